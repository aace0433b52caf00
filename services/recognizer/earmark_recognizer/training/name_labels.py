"""Weak labels: classes that a file's name mentions and that the teacher finds plausible."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np
import Stemmer
from numpy.typing import NDArray

from earmark_core.ontology import load_ontology

# A name counts only if the teacher puts its class among this many, for some window of the file.
PLAUSIBLE_RANK = 30

# Words that sound libraries use, beyond the classes' own names.
ALIASES = {
    "Accelerating, revving, vroom": "accel, revup",
    "Air conditioning": "aircon, hvac",
    "Bass drum": "kick, bd, bassdrum",
    "Bee, wasp, etc.": "bees, bumblebee",
    "Bird vocalization, bird call, bird song": "bird, sparrow, warbler, robin, blackbird, thrush, meadowlark, finch",
    "Bleat": "sheep, goat, lamb",
    "Caw": "crow, raven",
    "Chewing, mastication": "eat",
    "Chop": "woodcutting",
    "Church bell": "churchbells",
    "Cluck": "hen, chicken",
    "Coin (dropping)": "coinspin, pennies",
    "Crowing, cock-a-doodle-doo": "rooster, cockerel",
    "Didgeridoo": "digeridoo, digeradoo",
    "Drill": "powerdrill, machinedrill, dremel",
    "Drip": "droplet",
    "Explosion": "explode",
    "Fixed-wing aircraft, airplane": "plane",
    "Gunshot, gunfire": "gun, rifle, pistol, shotgun, musket",
    "Hi-hat": "hihat, hh",
    "Honk": "goose, geese",
    "Hoot": "owl",
    "Howl": "wolf, wolves, coyote",
    "Keys jangling": "keys, keyring",
    "Machine gun": "machinegun, minigun, gatling",
    "Maraca": "shaker",
    "Meow": "cat, kitten",
    "Moo": "cow, mooo, cattle",
    "Neigh, whinny": "horse",
    "Oink": "pig, boar",
    "Power tool": "powertool",
    "Quack": "duck",
    "Roar": "lion, tiger",
    "Shatter": "glass break, break glass, bulbpop",
    "Slam": "doorslam",
    "Snare drum": "snare",
    "Stream": "river, creek, brook",
    "Tearing": "rip",
    "Telephone": "phone",
    "Toilet flush": "flush, toilet",
    "Vacuum cleaner": "vacuum",
    "Vehicle horn, car horn, honking": "carhorn",
    "Walk, footsteps": "step",
    "Water tap, faucet": "running water",
    "Whale vocalization": "whale",
    "Wind chime": "windchime",
}
# Class names that file names mostly use in another sense.
AMBIGUOUS = {"Effects unit", "Mouse", "Pulse", "Roll", "Run", "Sampler", "Silence", "Song", "Noise", "Wood", "Fire"}


class NameLabeller:
    def __init__(self, class_ids: Sequence[str]) -> None:
        self._stemmer = Stemmer.Stemmer("english")
        self._columns_by_phrase: dict[str, list[int]] = defaultdict(list)
        for column, class_id in enumerate(class_ids):
            name = load_ontology().classes[class_id].name
            if name not in AMBIGUOUS:
                phrases = re.sub(r"\(.*\)", "", name).split(",") + ALIASES.get(name, "").split(",")
                for phrase in filter(str.strip, phrases):
                    self._columns_by_phrase[" ".join(self._stems(phrase))].append(column)

    def label(self, file: str, teacher_logits: NDArray[np.float16]) -> list[int]:
        """The classes' columns, given the teacher's logits for the file as [windows, classes]."""
        stems = self._stems(PurePosixPath(file).stem)
        phrases = {" ".join(stems[first : first + length]) for first in range(len(stems)) for length in (1, 2, 3)}
        named = {column for phrase in phrases for column in self._columns_by_phrase.get(phrase, ())}
        return sorted(
            column for column in named if (teacher_logits > teacher_logits[:, [column]]).sum(1).min() < PLAUSIBLE_RANK
        )

    def _stems(self, text: str) -> list[str]:
        return list(
            self._stemmer.stemWords([word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text)])
        )
