"""YAMNet, the teacher, from its TensorFlow Lite file."""

import warnings
import zipfile
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray

from earmark_core.ontology import load_ontology

WINDOW = 15_600
EMBEDDING_TENSOR = 115
LOGITS_TENSOR = 118


class Teacher:
    def __init__(self, path: Path) -> None:
        with zipfile.ZipFile(path) as archive:
            names = archive.read("yamnet_label_list.txt").decode().splitlines()
        ids_by_name = {sound.name: sound.id for sound in load_ontology().classes.values()}
        self.class_ids = tuple(ids_by_name[name] for name in names)
        with warnings.catch_warnings(action="ignore"):  # It warns that keeping inner tensors is meant for debugging.
            self._interpreter = Interpreter(str(path), num_threads=1, experimental_preserve_all_tensors=True)
        self._interpreter.allocate_tensors()
        self._quantisation = {
            tensor["index"]: tensor["quantization"] for tensor in self._interpreter.get_tensor_details()
        }

    def listen(self, window: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The logits and the embedding of one window of 16 kHz samples."""
        self._interpreter.set_tensor(0, window)
        self._interpreter.invoke()
        return self._read(LOGITS_TENSOR), self._read(EMBEDDING_TENSOR)

    def _read(self, tensor: int) -> NDArray[np.float32]:
        scale, zero = self._quantisation[tensor]
        return np.asarray((self._interpreter.get_tensor(tensor).ravel().astype(np.float32) - zero) * scale)
