"""Writes a trained network as a model folder, with most of its work in 8-bit integers."""

import logging
import re
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static
from torch import nn

from earmark_onset.features import Features
from earmark_onset.model import GRAPH_FILE, GRAPH_INPUT, GRAPH_OUTPUT, MANIFEST_FILE, Manifest
from earmark_onset.training.networks import ARCHITECTURES, Network

# Only further training reads this.
WEIGHTS_FILE = "weights.pt"

logging.getLogger().addFilter(lambda record: "pre-processing before quantization" not in record.getMessage())


class _Crops(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, crops: Sequence[Features]) -> None:
        self._inputs = ({GRAPH_INPUT: crop[None].copy()} for crop in crops)

    def get_next(self) -> dict[str, Features] | None:
        return next(self._inputs, None)


def export_model(network: Network, manifest: Manifest, typical: Sequence[Features], folder: Path) -> None:
    """`typical` holds crops of ordinary features, which set the ranges of the integers."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch_name:
        scratch = Path(scratch_name)
        graph = _trace(network, typical[0], scratch / "traced.onnx")
        quantize_static(
            graph,
            scratch / GRAPH_FILE,
            _Crops(typical),
            # In floating point, the last layer leaves peaks with no flat tops.
            nodes_to_quantize=[
                node.name for node in graph.graph.node if re.search("/spectral|/temporal|/Add|/Slice", node.name)
            ],
            quant_format=QuantFormat.QOperator,
            activation_type=QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # Or processors without VNNI would overflow.
        )
        weights = network.state_dict()
        torch.save({name: one.half() if one.ndim > 1 else one for name, one in weights.items()}, scratch / WEIGHTS_FILE)
        (scratch / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=1) + "\n", encoding="utf-8")
        for name in (GRAPH_FILE, WEIGHTS_FILE, MANIFEST_FILE):
            (scratch / name).replace(folder / name)


def load_network(folder: Path, architecture: str) -> Network:
    network = ARCHITECTURES[architecture]()
    network.load_state_dict(torch.load(folder / WEIGHTS_FILE, weights_only=True))
    return network.eval()


def _trace(network: Network, features: Features, path: Path) -> onnx.ModelProto:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            nn.Sequential(network, nn.Sigmoid()).eval(),
            (torch.from_numpy(features[None]),),
            path,
            input_names=[GRAPH_INPUT],
            output_names=[GRAPH_OUTPUT],
            dynamic_axes={GRAPH_INPUT: {2: "frames"}, GRAPH_OUTPUT: {1: "inner_frames"}},
            opset_version=17,
            dynamo=False,
        )
    return onnx.load(path)
