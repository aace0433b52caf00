"""The audio that onset detectors are scored on. None of it trains or tunes the built-in model."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr

from benchmarks.scoring_sets import DATA
from earmark_core.decoding import read_mono
from earmark_onset.annotations import read_annotations
from earmark_onset.features import SAMPLE_RATE_HZ
from earmark_onset.peaks import merge_close
from earmark_onset.training import rendering
from earmark_onset.training.clips import Clip
from earmark_onset.training.corpus import read_clip
from earmark_onset.training.transforms import PAPER_GRID, transform

# It comes with FluidSynth on Debian.
HELD_OUT_SOUNDFONT = Path("/usr/share/sounds/sf2/TimGM6mb.sf2")
PHRASES_PER_INSTRUMENT = 2
CD_RATE_HZ = 44_100


class Item(NamedTuple):
    path: Path
    onsets_s: np.ndarray


def annotated(paths: Iterable[Path]) -> list[Item]:
    return [Item(path, merge_close(read_annotations(path.with_suffix(".onsets")))) for path in paths]


def reserved_fold() -> list[Item]:
    folder = DATA / "onsets" / "boeck"
    if not folder.is_dir():
        raise SystemExit(f"{folder} is missing. Set EARMARK_BENCH_DATA to the folder of scoring sets.")
    return annotated(folder / f"{name}.opus" for name in (folder / "folds" / "0.txt").read_text().splitlines())


def unseen() -> list[Item]:
    return annotated(sorted((DATA / "onsets" / "unseen").glob("*.opus")))


def augmented(items: list[Item], folder: Path) -> list[Item]:
    """The paper's 81 transformations, each used once, dealt out over the files in a random order."""
    order = np.random.default_rng(0).permutation(len(PAPER_GRID))
    clips = [Clip(read_clip(item.path).samples, item.onsets_s) for item in items]
    return _write((transform(clips[turn % len(clips)], PAPER_GRID[index]) for turn, index in enumerate(order)), folder)


def solos(instruments: rendering.Instruments, folder: Path) -> list[Item]:
    rng = np.random.default_rng(2018)
    phrases = [rendering.solo(rng, dict([one])) for one in instruments.items() for _ in range(PHRASES_PER_INSTRUMENT)]
    return _write(rendering.render(phrases, HELD_OUT_SOUNDFONT), folder)


def office_events() -> list[Item]:
    """Isolated impacts, which begin where they first reach a tenth of their peak. Later onsets aren't labelled."""
    items = []
    for kind in ("doorslam", "knock", "keysDrop", "cough"):
        for path in sorted((DATA / "assorted" / "dcase2016-task2").glob(f"{kind}/*.opus")):
            loudness = np.abs(read_mono(path, SAMPLE_RATE_HZ))
            items.append(Item(path, np.array([np.argmax(loudness > loudness.max() / 10) / SAMPLE_RATE_HZ])))
    return items


def as_cd_audio(items: list[Item], folder: Path, suffix: str) -> list[Path]:
    """16 bits at 44.1 kHz in mono, as the Böck set is published."""
    paths = [folder / f"{index}{suffix}" for index in range(len(items))]
    for item, path in zip(items, paths, strict=True):
        soundfile.write(path, read_mono(item.path, CD_RATE_HZ).clip(-1, 1), CD_RATE_HZ, "PCM_16")
    return paths


def _write(clips: Iterable[Clip], folder: Path) -> list[Item]:
    """At a healthy level and madmom's own rate, since its results depend on both."""
    folder.mkdir()
    items = []
    for index, clip in enumerate(clips):
        samples = soxr.resample(clip.samples, SAMPLE_RATE_HZ, CD_RATE_HZ)
        soundfile.write(folder / f"{index}.wav", samples * 0.9 / np.abs(samples).max(), CD_RATE_HZ, "PCM_16")
        items.append(Item(folder / f"{index}.wav", merge_close(clip.onsets_s)))
    return items
