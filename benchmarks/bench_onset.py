"""The onset model's accuracy and speed, beside madmom's CNN, librosa and aubio."""

import sys
import tempfile
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table
from threadpoolctl import threadpool_limits

from benchmarks import onset_sets
from benchmarks.onset_peers import Detector, aubio_default, librosa_default, madmom_cnn
from benchmarks.onset_sets import Item
from benchmarks.report import Figure, report
from earmark_core.decoding import read_mono
from earmark_core.settings import Settings
from earmark_onset.detection import detect_files
from earmark_onset.features import SAMPLE_RATE_HZ
from earmark_onset.model import OnsetModel
from earmark_onset.schemas import DEFAULT_SENSITIVITY
from earmark_onset.scoring import pool, score
from earmark_onset.training.rendering import STRINGS, WINDS

OURS, MADMOM = "Earmark", "madmom's CNN"
FOLD, AUGMENTED = "Reserved Böck fold", "That fold, augmented"
UNSEEN = ("Unseen drums and singing", "Solo winds", "Solo strings")
# Speed is measured on every so many files of the fold.
TIMED_EVERY = 5
TIMING_ROUNDS = 2


def earmark() -> Detector:
    model = OnsetModel(Settings().onset_model)
    return lambda path: np.array(next(detect_files(model, [path], DEFAULT_SENSITIVITY, 1)).onsets_s)


def f_measure(detect: Detector, items: Sequence[Item], window_s: float) -> float:
    return pool(score(item.onsets_s, detect(item.path), window_s) for item in items).f_measure


def recall(detect: Detector, items: Sequence[Item], window_s: float) -> float:
    return pool(score(item.onsets_s, detect(item.path), window_s) for item in items).recall


def speeds(detectors: dict[str, Detector], paths: Sequence[Path]) -> dict[str, float]:
    """Times real time, by processor time. They take turns file by file, so that a busy machine slows all alike."""
    spent_s = {name: np.zeros((TIMING_ROUNDS, len(paths))) for name in detectors}
    for round_, index in np.ndindex(TIMING_ROUNDS, len(paths)):
        for name, detect in detectors.items():
            start_s = time.process_time()
            detect(paths[index])
            spent_s[name][round_, index] = time.process_time() - start_s
    duration_s = sum(len(read_mono(path, SAMPLE_RATE_HZ)) for path in paths) / SAMPLE_RATE_HZ
    return {name: duration_s / spent.min(axis=0).sum() for name, spent in spent_s.items()}


def measure(scratch: Path) -> list[Figure]:
    detectors = {OURS: earmark(), MADMOM: madmom_cnn(), "librosa": librosa_default(), "aubio": aubio_default()}
    remembering = {name: cache(detect) for name, detect in detectors.items()}
    fold = onset_sets.reserved_fold()
    unseen = (
        onset_sets.unseen(),
        onset_sets.solos(WINDS, scratch / "winds"),
        onset_sets.solos(STRINGS, scratch / "strings"),
    )
    sets = {
        FOLD: fold,
        AUGMENTED: onset_sets.augmented(fold, scratch / "augmented"),
        **dict(zip(UNSEEN, unseen, strict=True)),
    }

    table = Table("", *detectors, title="F at ±25 / ±50 ms (madmom trained on the Böck fold), and times real time")
    f = {}
    for title, items in sets.items():
        for name, detect in remembering.items():
            f[title, name] = [f_measure(detect, items, window_s) for window_s in (0.025, 0.05)]
        table.add_row(title, *("{:.3f} / {:.3f}".format(*f[title, name]) for name in detectors))
    events = onset_sets.office_events()
    found = ([recall(detect, events, window_s) for window_s in (0.025, 0.05)] for detect in remembering.values())
    table.add_row("Starts of office sounds found", *("{:.3f} / {:.3f}".format(*shares) for shares in found))

    def beside_madmom(title: str) -> Figure:
        ours, theirs = f[title, OURS][1], f[title, MADMOM][1]
        return Figure(f"F at ±50 ms: {title.lower()}", ours, theirs, at_least=theirs + 1e-9)

    losses = (f[FOLD, name][0] - f[AUGMENTED, name][0] for name in (OURS, MADMOM))
    figures = [
        Figure("F at ±25 ms: reserved Böck fold", f[FOLD, OURS][0], f[FOLD, MADMOM][0], at_least=0.905),
        *map(beside_madmom, UNSEEN),
        Figure("Loss of F at ±25 ms when that fold is augmented", *losses, at_most=0.03),
    ]
    timed = fold[::TIMED_EVERY]
    for kind, paths in {
        "WAV": onset_sets.as_cd_audio(timed, scratch, ".wav"),
        "FLAC": onset_sets.as_cd_audio(timed, scratch, ".flac"),
        "Opus": [item.path for item in timed],
    }.items():
        speed = speeds(detectors, paths)
        table.add_row(f"Speed from {kind}", *(f"{value:,.0f}" for value in speed.values()))
        figures.append(Figure(f"Times real time from {kind}", speed[OURS], speed[MADMOM], at_least=10 * speed[MADMOM]))
    Console(width=120).print(table)
    return figures


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        return report("Onsets", measure(Path(scratch)), MADMOM)


if __name__ == "__main__":
    sys.exit(main())
