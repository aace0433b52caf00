"""The labelled clips that the recognizer is scored on."""

import csv
import os
from dataclasses import dataclass
from pathlib import Path

DATA = Path(os.environ.get("EARMARK_BENCH_DATA", Path(__file__).parents[2] / "shared" / "data"))
RESERVED_ESC50_FOLD = "1"
LAST_TRAINING_TRACK = 25


@dataclass(frozen=True)
class Clip:
    path: Path
    label: str
    group: str
    """Clips of one group must stay on one side of a split."""


def esc50(*, reserved: bool) -> list[Clip]:
    rows = (row for row in _rows("esc50/meta/esc50.csv") if (row["fold"] == RESERVED_ESC50_FOLD) == reserved)
    return [Clip(DATA / "esc50/audio" / row["filename"], row["category"], row["src_file"]) for row in rows]


def urbansound8k() -> list[Clip]:
    return [
        Clip(DATA / f"urbansound8k/audio/fold{row['fold']}" / row["slice_file_name"], row["class"], row["fsID"])
        for row in _rows("urbansound8k/metadata/UrbanSound8K.csv")
    ]


def music(*, reserved: bool) -> list[Clip]:
    clips = (Clip(DATA / "music" / row["file"], row["label"], row["artist"]) for row in _rows("music/labels.csv"))
    return [clip for clip in clips if (int(clip.path.stem) > LAST_TRAINING_TRACK) == reserved]


def reserved_music() -> list[Clip]:
    return music(reserved=True)


def _rows(name: str) -> list[dict[str, str]]:
    if not (DATA / name).exists():
        raise SystemExit(f"{DATA / name} is missing. Set EARMARK_BENCH_DATA to the folder of scoring sets.")
    with (DATA / name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
