"""Gathered clips, and writing them as a training folder."""

import shutil
import sys
import wave
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from earmark_core.decoding import read_mono
from earmark_core.errors import EarmarkError
from earmark_recognizer.training.folders import SAMPLE_RATE_HZ, SOURCE_FILE, Labels, Source, write_labels
from earmark_recognizer.training.gathering.fingerprints import ReservedAudio

Samples = NDArray[np.float32]

LONGEST_CLIP_S = 24
SHORTEST_CLIP_S = 0.03


@dataclass(frozen=True)
class Clip:
    name: str
    samples: Samples
    labels: Labels = field(default_factory=Labels)


def decode_all(paths: Iterable[Path]) -> Iterator[tuple[Path, Samples]]:
    """Decode what can be decoded, keeping the middle of a long file."""
    for path in paths:
        try:
            samples = read_mono(path, SAMPLE_RATE_HZ)
        except EarmarkError as error:
            print(f"Skipped {path}: {error}", file=sys.stderr)
            continue
        start = max(0, (len(samples) - LONGEST_CLIP_S * SAMPLE_RATE_HZ) // 2)
        yield path, samples[start : start + LONGEST_CLIP_S * SAMPLE_RATE_HZ].copy()


def write_folder(folder: Path, source: Source, clips: Iterable[Clip], reserved: ReservedAudio) -> None:
    """Write clips as WAV files, leaving out repeats and copies of reserved audio."""
    partial = folder.with_name(f".{folder.name}")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    labels: dict[str, Labels] = {}
    seen: set[int] = set()
    for clip in clips:
        digest = hash(clip.samples.tobytes())
        if digest in seen or len(clip.samples) < SHORTEST_CLIP_S * SAMPLE_RATE_HZ or not clip.samples.any():
            continue
        seen.add(digest)
        if original := reserved.find(clip.samples):
            print(f"Left out {clip.name}: it matches the reserved {original}")
            continue
        _write_wav(partial / f"{clip.name}.wav", clip.samples)
        labels[f"{clip.name}.wav"] = clip.labels
    write_labels(partial, labels)
    (partial / SOURCE_FILE).write_text(source.model_dump_json())
    partial.rename(folder)
    print(f"{folder.name}: {len(labels)} clips", flush=True)


def _write_wav(path: Path, samples: Samples) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE_HZ, 0, "NONE", ""))
        file.writeframes((samples * (32767 / np.abs(samples).max())).round().astype("<i2").tobytes())
