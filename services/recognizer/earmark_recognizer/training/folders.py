"""A training folder: any audio files, an optional `labels.csv` and an optional `source.json`."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, PositiveFloat

SAMPLE_RATE_HZ = 16_000
LABELS_FILE = "labels.csv"
SOURCE_FILE = "source.json"
LABEL_COLUMNS = ("file", "classes", "category", "group")
NOT_AUDIO = {".csv", ".json", ".md", ".txt"}


class Source(BaseModel):
    """Where a folder's audio came from, for the manifest, and how often to draw on it."""

    name: str
    terms: str = "Not stated"
    weight: PositiveFloat = 1.0


@dataclass(frozen=True)
class Labels:
    """What is known about one file."""

    classes: tuple[str, ...] = ()
    """Ontology names of the sounds present."""
    category: str = ""
    """One of a set of exclusive categories, as `set/name`. Classes of the set's other categories count as absent."""
    group: str = ""
    """Files of a group, such as takes of one recording, stay on one side of the validation split."""


def read_source(folder: Path) -> Source:
    path = folder / SOURCE_FILE
    return Source.model_validate_json(path.read_bytes()) if path.exists() else Source(name=folder.name)


def list_audio(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return sorted(path.relative_to(folder).as_posix() for path in paths if path.suffix.lower() not in NOT_AUDIO)


def read_labels(folder: Path) -> dict[str, Labels]:
    path = folder / LABELS_FILE
    if not path.exists():
        return {}
    with path.open(newline="", encoding="utf-8") as file:
        return {
            row["file"]: Labels(
                classes=tuple(name.strip() for name in (row.get("classes") or "").split(";") if name.strip()),
                category=row.get("category") or "",
                group=row.get("group") or "",
            )
            for row in csv.DictReader(file)
        }


def write_labels(folder: Path, labels: dict[str, Labels]) -> None:
    with (folder / LABELS_FILE).open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(LABEL_COLUMNS)
        writer.writerows((name, ";".join(row.classes), row.category, row.group) for name, row in labels.items())


def group_by_name(file: str) -> str:
    """The name without take numbers or cut points, so that `door2-at10s.wav` joins `door1.wav`."""
    name = Path(file).with_suffix("")
    return (name.parent / (re.sub(r"(-takes|-at\d+s|[-_ ]*\d[a-d]?)+$", "", name.name) or name.name)).as_posix().lower()
