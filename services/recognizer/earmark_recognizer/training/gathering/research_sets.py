"""The research sets, less the parts reserved for scoring."""

import csv
from collections.abc import Iterator
from pathlib import Path

from earmark_recognizer.training.folders import Labels, group_by_name
from earmark_recognizer.training.gathering.clips import Clip, decode_all

RESERVED_ESC50_FOLD = "1"
LAST_TRAINING_TRACK = 25

ESC50_CLASSES = {
    "airplane": "Fixed-wing aircraft, airplane",
    "breathing": "Breathing",
    "brushing_teeth": "Toothbrush",
    "can_opening": "",
    "car_horn": "Vehicle horn, car horn, honking",
    "cat": "Cat;Meow",
    "chainsaw": "Chainsaw",
    "chirping_birds": "Chirp, tweet",
    "church_bells": "Church bell",
    "clapping": "Clapping;Applause",
    "clock_alarm": "Alarm clock",
    "clock_tick": "Tick-tock;Tick;Clock",
    "coughing": "Cough",
    "cow": "Moo",
    "crackling_fire": "Fire;Crackle",
    "crickets": "Cricket",
    "crow": "Caw",
    "crying_baby": "Baby cry, infant cry",
    "dog": "Dog;Bark",
    "door_wood_creaks": "Creak",
    "door_wood_knock": "Knock",
    "drinking_sipping": "",
    "engine": "Engine",
    "fireworks": "Fireworks",
    "footsteps": "Walk, footsteps",
    "frog": "Frog;Croak",
    "glass_breaking": "Shatter;Breaking",
    "hand_saw": "Sawing",
    "helicopter": "Helicopter",
    "hen": "Cluck",
    "insects": "Insect;Buzz;Fly, housefly",
    "keyboard_typing": "Computer keyboard",
    "laughing": "Laughter",
    "mouse_click": "Clicking",
    "pig": "Pig;Oink",
    "pouring_water": "Pour",
    "rain": "Rain",
    "rooster": "Crowing, cock-a-doodle-doo",
    "sea_waves": "Waves, surf",
    "sheep": "Sheep;Bleat",
    "siren": "Siren",
    "sneezing": "Sneeze",
    "snoring": "Snoring",
    "thunderstorm": "Thunderstorm;Thunder",
    "toilet_flush": "Toilet flush",
    "train": "Train",
    "vacuum_cleaner": "Vacuum cleaner",
    "washing_machine": "",
    "water_drops": "Drip",
    "wind": "Wind",
}
DCASE_CLASSES = {
    "clearthroat": "Throat clearing",
    "cough": "Cough",
    "doorslam": "Slam;Door",
    "drawer": "Drawer open or close",
    "keyboard": "Computer keyboard",
    "keysDrop": "Keys jangling",
    "knock": "Knock",
    "laughter": "Laughter",
    "pageturn": "Rustle",
    "phone": "Telephone",
    "speech": "Speech",
}
GENRE_CLASSES = {
    "classical": "Classical music",
    "electronic": "Electronic music",
    "pop": "Pop music",
    "rock": "Rock music",
}


def reserved_files(data: Path) -> list[Path]:
    return [
        *(data / "esc50/audio" / row["filename"] for row in _esc50_rows(data) if row["fold"] == RESERVED_ESC50_FOLD),
        *sorted((data / "urbansound8k/audio").rglob("*.opus")),
        *(path for path in sorted((data / "music").rglob("*.opus")) if int(path.stem) > LAST_TRAINING_TRACK),
        *(data / "onsets/boeck" / f"{name}.opus" for name in _reserved_boeck_names(data)),
        *sorted((data / "onsets/unseen").rglob("*.opus")),
    ]


def esc50(data: Path) -> Iterator[Clip]:
    rows = {data / "esc50/audio" / row["filename"]: row for row in _esc50_rows(data)}
    for path, samples in decode_all(path for path, row in rows.items() if row["fold"] != RESERVED_ESC50_FOLD):
        category = rows[path]["category"]
        classes = tuple(filter(None, ESC50_CLASSES[category].split(";")))
        yield Clip(path.stem, samples, Labels(classes, f"esc50/{category}", rows[path]["src_file"]))


def dcase(data: Path) -> Iterator[Clip]:
    for path, samples in decode_all(sorted((data / "assorted/dcase2016-task2").rglob("*.opus"))):
        yield Clip(path.stem, samples, Labels(tuple(DCASE_CLASSES[path.parent.name].split(";")), group=path.stem))


def emotify(data: Path) -> Iterator[Clip]:
    paths = sorted((data / "music").rglob("*.opus"))
    for path, samples in decode_all(path for path in paths if int(path.stem) <= LAST_TRAINING_TRACK):
        genre = path.parent.name
        name = f"{genre}/{path.stem}"
        yield Clip(name, samples, Labels((GENRE_CLASSES[genre],), f"genre/{genre}", name))


def boeck(data: Path) -> Iterator[Clip]:
    reserved = _reserved_boeck_names(data)
    paths = sorted((data / "onsets/boeck").glob("*.opus"))
    for path, samples in decode_all(path for path in paths if path.stem not in reserved):
        yield Clip(path.stem, samples, Labels(group=path.stem))


def unlabelled(*folders: Path) -> Iterator[Clip]:
    for folder in folders:
        for path, samples in decode_all(sorted(folder.rglob("*.opus"))):
            name = path.relative_to(folder).as_posix()
            labels = Labels(
                ("Baby cry, infant cry",) if path.parent.name == "donateacry" else (), "", group_by_name(name)
            )
            yield Clip(name.removesuffix(".opus"), samples, labels)


def _esc50_rows(data: Path) -> list[dict[str, str]]:
    with (data / "esc50/meta/esc50.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def _reserved_boeck_names(data: Path) -> list[str]:
    return (data / "onsets/boeck/folds/0.txt").read_text().splitlines()
