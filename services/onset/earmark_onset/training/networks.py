"""The networks. Each turns [crops, windows, frames, bands] into logits for all but `reach` frames at either end.

They are fully convolutional, so each frame's work is done once however many outputs depend on it. Inside,
time is the last axis, which trains a quarter faster.
"""

from collections.abc import Callable
from functools import partial

from torch import Tensor, nn
from torch.nn import functional

from earmark_onset.features import BANDS, WINDOWS

# Onsets are rare, so training starts from saying so.
INITIAL_LOGIT = -2.0


class Network(nn.Module):
    reach: int


def _layer(convolution: nn.Conv2d, pooled_bands: int = 1) -> nn.Module:
    pooling = [nn.MaxPool2d((pooled_bands, 1))] if pooled_bands > 1 else []
    return nn.Sequential(convolution, nn.BatchNorm2d(convolution.out_channels), nn.ReLU(inplace=True), *pooling)


def _output(width: int) -> nn.Module:
    output = nn.Conv2d(width, 1, 1)
    assert output.bias is not None
    nn.init.constant_(output.bias, INITIAL_LOGIT)
    return output


class PaperNetwork(Network):
    """AR3 and AR4, with the dense layer as a convolution over its whole input.

    The paper doesn't give its pooling. By three and then four bands, the dense layer is as large as it says.
    """

    def __init__(self, frames: int, hidden: int) -> None:
        super().__init__()
        self.reach = frames // 2
        self.spectral = nn.Sequential(
            _layer(nn.Conv2d(len(WINDOWS), 40, (3, 9), bias=False), pooled_bands=3),
            _layer(nn.Conv2d(40, 50, (3, 5), bias=False), pooled_bands=4),
            _layer(nn.Conv2d(50, hidden, (6, frames - 12), bias=False)),
        )
        self.output = nn.Sequential(nn.Dropout(0.3), _output(hidden))

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = self.output(self.spectral(features.transpose(2, 3)))
        return logits.flatten(1)


class FastNetwork(Network):
    """Small convolutions over time and frequency, then dilated ones over time alone."""

    DILATIONS = (1, 2, 4, 8)
    WIDTH = 96

    def __init__(self) -> None:
        super().__init__()
        self.reach = 5 + sum(self.DILATIONS)
        self.spectral = nn.Sequential(
            _layer(nn.Conv2d(8, 32, 3, padding=(1, 0), bias=False)),
            _layer(nn.Conv2d(32, 32, 3, stride=(2, 1), padding=(1, 0), bias=False)),
            _layer(nn.Conv2d(32, 48, 3, padding=(1, 0), dilation=(1, 2), bias=False), pooled_bands=2),
            _layer(nn.Conv2d(48, 64, 3, padding=(1, 0), bias=False), pooled_bands=2),
            nn.Dropout2d(0.1),
            _layer(nn.Conv2d(64, self.WIDTH, (BANDS // 16, 1), bias=False)),
        )
        self.temporal = nn.ModuleList(
            nn.Sequential(nn.Dropout(0.1), _layer(nn.Conv2d(self.WIDTH, self.WIDTH, (1, 3), dilation=(1, step))))
            for step in self.DILATIONS
        )
        self.output = _output(self.WIDTH)

    def forward(self, features: Tensor) -> Tensor:
        # Fast integer kernels want channels in fours, so an empty window is added and pairs of bands become channels.
        # ONNX Runtime moves one axis at a time far faster than several.
        crops = features.shape[0]
        pairs = functional.pad(features - 0.5, (0, 0, 0, 0, 0, 1)).reshape(crops, 4, -1, 2).transpose(1, 2)
        hidden: Tensor = self.spectral(pairs.reshape(crops, -1, BANDS // 2, 8).permute(0, 3, 2, 1))
        for step, layer in zip(self.DILATIONS, self.temporal, strict=True):
            hidden = hidden[..., step:-step] + layer(hidden)
        logits: Tensor = self.output(hidden)
        return logits.flatten(1)


ARCHITECTURES: dict[str, Callable[[], Network]] = {
    "fast": FastNetwork,
    "ar3": partial(PaperNetwork, frames=25, hidden=512),
    "ar4": partial(PaperNetwork, frames=23, hidden=256),
}
