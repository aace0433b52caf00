"""Muon for the hidden convolutions, which learns more from each step than Adam does, and Adam for the rest."""

import torch
from torch import nn

PEAK_LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.1
# Orthogonalising a larger layer's update would cost more than the step itself.
MOST_MUON_WEIGHTS = 100_000


class Optimiser:
    def __init__(self, network: nn.Module) -> None:
        self._kernels = [
            layer.weight
            for layer in network.modules()
            if isinstance(layer, nn.Conv2d) and layer.out_channels > 1 and layer.weight.numel() <= MOST_MUON_WEIGHTS
        ]
        # Muon takes matrices. These share their memory with the kernels, whose channels come last.
        self._matrices = [_as_matrix(kernel.detach()) for kernel in self._kernels]
        rest = [weight for weight in network.parameters() if all(weight is not kernel for kernel in self._kernels)]
        self._network = network
        self._optimisers = [
            torch.optim.Muon(self._matrices, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(rest, weight_decay=0, fused=True),
        ]

    def step(self, rate_share: float) -> None:
        """Update at this share of the peak learning rate, and clear the gradients."""
        for kernel, matrix in zip(self._kernels, self._matrices, strict=True):
            assert kernel.grad is not None
            matrix.grad = _as_matrix(kernel.grad)
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = PEAK_LEARNING_RATE * rate_share
            optimiser.step()
        self._network.zero_grad()


def _as_matrix(kernel: torch.Tensor) -> torch.Tensor:
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)
