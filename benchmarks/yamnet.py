"""YAMNet, the recognizer's peer. As a program it labels files, for timing beside `earmark recognize`."""

import json
import sys
import warnings
import zipfile
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from benchmarks.scoring_sets import DATA
from earmark_core.decoding import read_mono

MODEL = DATA / "models/yamnet.tflite"
SAMPLE_RATE_HZ = 16_000
WINDOW = 15_600
HOP = 7680
EMBEDDING_TENSOR = 115
LOGITS_TENSOR = 118
SCORES_TENSOR = 120


class Yamnet:
    def __init__(self, *, keep_inner_tensors: bool = True) -> None:
        with zipfile.ZipFile(MODEL) as archive:
            self.names = archive.read("yamnet_label_list.txt").decode().splitlines()
        with warnings.catch_warnings(action="ignore"):
            self._interpreter = Interpreter(
                str(MODEL), num_threads=1, experimental_preserve_all_tensors=keep_inner_tensors
            )
        self._interpreter.allocate_tensors()

    def run(self, path: Path, tensor: int) -> NDArray[np.float32]:
        """One row of a tensor for each window. Inner tensors stay quantised, which neither ranks nor probes mind."""
        samples = read_mono(path, SAMPLE_RATE_HZ)
        samples = np.pad(samples, (0, max(0, WINDOW - len(samples))))
        rows = []
        for start in range(0, len(samples) - WINDOW + 1, HOP):
            self._interpreter.set_tensor(0, samples[start : start + WINDOW])
            self._interpreter.invoke()
            rows.append(self._interpreter.get_tensor(tensor).ravel())
        return np.array(rows, np.float32)

    def zero_of(self, tensor: int) -> int:
        """The quantised value that stands for zero, which a cosine does mind."""
        return int(self._interpreter.get_tensor_details()[tensor]["quantization"][1])


if __name__ == "__main__":
    yamnet = Yamnet(keep_inner_tensors=False)
    for name in sys.argv[1:]:
        best = yamnet.run(Path(name), SCORES_TENSOR).max(axis=0).argsort()[::-1][:5]
        print(json.dumps({"source": name, "labels": [yamnet.names[column] for column in best]}))
