"""Runs a model's ONNX graphs as its manifest describes them."""

import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import soxr
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from earmark_core.errors import EarmarkError
from earmark_core.onnx_sessions import open_session
from earmark_recognizer.models.front_end import LogMelFrontEnd
from earmark_recognizer.models.manifest import Graph, TextGraph

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

Floats = NDArray[np.float32]


class AudioGraph:
    def __init__(self, folder: Path, spec: Graph, source_rate_hz: int) -> None:
        self._spec = spec
        self._path = folder / spec.file
        self._source_rate_hz = source_rate_hz
        outputs = {"scores": spec.scores, "embeddings": spec.embeddings}
        self._outputs = {role: name for role, name in outputs.items() if name}
        self._session = _open(self._path, spec.input, list(self._outputs.values()))
        self._front_end = LogMelFrontEnd(spec.log_mel, spec.sample_rate_hz) if spec.log_mel else None

    def run(self, halves: Floats, firsts: NDArray[np.intp]) -> dict[str, Floats]:
        """The `scores`, `embeddings` or both of each segment, given the row in `halves` of its first half."""
        if self._spec.takes == "halves":
            parts = [self._run_batch(batch, len(batch) - 1) for batch in self._batches_of_halves(halves)]
            # Pairs that straddle two stretches are no segments.
            results = [np.concatenate(output)[firsts] for output in zip(*parts, strict=True)]
        else:
            parts = [self._run_batch(batch, len(batch)) for batch in self._batches_of_segments(halves, firsts)]
            results = [np.concatenate(output) for output in zip(*parts, strict=True)]
        outputs = dict(zip(self._outputs, results, strict=True))
        if "scores" in outputs and self._spec.scores_are == "logits":
            outputs["scores"] = (1 + np.tanh(outputs["scores"] / 2)) / 2
        return outputs

    def _batches_of_halves(self, halves: Floats) -> Iterator[Floats]:
        for first in range(0, len(halves) - 1, self._spec.batch_size - 1):
            yield halves[first : first + self._spec.batch_size]

    def _batches_of_segments(self, halves: Floats, firsts: NDArray[np.intp]) -> Iterator[Floats]:
        for start in range(0, len(firsts), self._spec.batch_size):
            rows = firsts[start : start + self._spec.batch_size]
            yield np.concatenate([halves[rows], halves[rows + 1]], axis=1)

    def _run_batch(self, windows: Floats, segment_count: int) -> list[Floats]:
        spec = self._spec
        if spec.sample_rate_hz != self._source_rate_hz:
            # Each window alone, so that no segment hears its neighbours.
            windows = np.stack([soxr.resample(row, self._source_rate_hz, spec.sample_rate_hz) for row in windows])
        if spec.window_s:
            repeats, spare = divmod(round(spec.window_s * spec.sample_rate_hz), windows.shape[1])
            windows = np.pad(np.tile(windows, repeats), ((0, 0), (0, spare)))
        features = self._front_end(windows) if self._front_end else windows
        feed = {spec.input: features[:, None] if spec.channel_axis else features}
        return _run(self._session, self._path, feed, list(self._outputs.values()), segment_count)


class TextEncoder:
    """Loads on first use, since only search needs it and it is large."""

    def __init__(self, folder: Path, spec: TextGraph) -> None:
        self._folder = folder
        self._spec = spec
        self._lock = threading.Lock()
        self._loaded: tuple[CompiledTokenizer, InferenceSession] | None = None

    def embed(self, text: str) -> Floats:
        with self._lock:
            tokenizer, session = self._loaded = self._loaded or self._load()
        tokens = np.array([tokenizer.encode(self._spec.prompt.replace("{}", text)).ids], np.int64)
        path = self._folder / self._spec.file
        return np.asarray(_run(session, path, {self._spec.input: tokens}, [self._spec.embeddings], 1)[0][0])

    def _load(self) -> tuple["CompiledTokenizer", InferenceSession]:
        from tokenizers import Tokenizer, Truncation

        path = self._folder / self._spec.tokenizer
        try:
            tokenizer = Tokenizer.from_file(str(path))
        except Exception as error:  # The library raises nothing narrower.
            raise EarmarkError(f"{path} is not a tokenizer that can be loaded: {error}") from error
        # The graph takes no attention mask, so padding would change its answer.
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=self._spec.most_tokens)
        return tokenizer.compile(), _open(self._folder / self._spec.file, self._spec.input, [self._spec.embeddings])


def _open(path: Path, input_name: str, output_names: list[str]) -> InferenceSession:
    try:
        session = open_session(path)
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise EarmarkError(f"{path} is not an ONNX model that can be loaded: {error}") from error
    for kind, wanted, nodes in (
        ("input", [input_name], session.get_inputs()),
        ("output", output_names, session.get_outputs()),
    ):
        names = [node.name for node in nodes]
        for name in wanted:
            if name not in names:
                raise EarmarkError(f"{path} has no {kind} named {name!r}. It has: {', '.join(names)}.")
    return session


def _run(session: InferenceSession, path: Path, feed: dict[str, Any], outputs: list[str], rows: int) -> list[Floats]:
    try:
        results = [np.asarray(result, np.float32) for result in session.run(outputs, feed)]
    except Exception as error:
        raise EarmarkError(f"{path} failed on the input that its manifest describes: {error}") from error
    for name, result in zip(outputs, results, strict=True):
        if result.ndim != 2 or len(result) != rows:
            raise EarmarkError(f"{path} gave {name!r} the shape {result.shape}, where ({rows}, size) was expected.")
    # Some graphs take the logarithm of silence.
    return [result if np.isfinite(result).all() else np.nan_to_num(result, posinf=0, neginf=0) for result in results]
