"""ONNX Runtime sessions, set up the same way for every model."""

from pathlib import Path

import onnxruntime

# Azure's provider, which every build lists, would send inputs over the network.
PROVIDERS_BY_PREFERENCE = (
    "CUDAExecutionProvider",
    "MIGraphXExecutionProvider",
    "DmlExecutionProvider",
    "CPUExecutionProvider",
)


def open_session(path: Path) -> onnxruntime.InferenceSession:
    """Load a graph on a GPU where its provider is installed, and otherwise on one CPU thread.

    Workers bring their own threads, one batch each, which wastes less than splitting a small graph.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    installed = onnxruntime.get_available_providers()
    providers = [name for name in PROVIDERS_BY_PREFERENCE if name in installed]
    return onnxruntime.InferenceSession(path, options, providers=providers)
