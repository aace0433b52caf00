import json

import numpy as np
import onnx
import pytest
from onnx import numpy_helper, parser

from earmark_recognizer.models.catalogue import BUILT_IN_FOLDER
from earmark_recognizer.models.sound_model import SoundModel


@pytest.fixture(scope="session")
def built_in():
    return SoundModel(BUILT_IN_FOLDER)


@pytest.fixture(scope="session")
def onnx_bytes():
    """Builds a small ONNX file from its textual form and its constants."""

    def build(text, **constants):
        model = parser.parse_model(f'<ir_version: 8, opset_import: ["": 17]> {text}')
        model.graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in constants.items())
        onnx.checker.check_model(model)
        return model.SerializeToString()

    return build


@pytest.fixture
def own_model(tmp_path, onnx_bytes):
    """Writes a user's model, whose score for each class is a segment's peak times that class's gain."""

    def write(classes, gains, **graph_changes):
        (tmp_path / "peak.onnx").write_bytes(
            onnx_bytes(
                """peak (float[batch, samples] audio) => (float[batch, classes] scores, float[batch, 1] peak) {
                    peak = ReduceMax<axes = [1]>(audio)
                    scores = Mul(peak, gains)
                }""",
                gains=np.array([gains], np.float32),
            )
        )
        graph = {
            "file": "peak.onnx",
            "input": "audio",
            "sample_rate_hz": 8000,
            "scores": "scores",
            "embeddings": "peak",
        }
        manifest = {"name": "own", "licence": "CC0", "graphs": [graph | graph_changes], "classes": classes}
        (tmp_path / "manifest.json").write_text(json.dumps(manifest))
        return tmp_path

    return write
