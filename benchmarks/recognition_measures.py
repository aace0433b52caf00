"""Measures that the search and recognizer benchmarks share. Earmark is always run through its command line."""

import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import wave
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.scoring_sets import Clip, urbansound8k
from benchmarks.yamnet import LOGITS_TENSOR, Yamnet
from earmark_core.decoding import read_mono

EARMARK = str(Path(sys.executable).with_name("earmark"))
HITS = 8
WAV_RATE_HZ = 44_100
TIMED_AUDIO_S = 4 * 3600
TIMING_ROUNDS = 3

# YAMNet's class nearest in meaning to each label.
YAMNET_CLASSES = {
    "air_conditioner": "Air conditioning",
    "airplane": "Fixed-wing aircraft, airplane",
    "breathing": "Breathing",
    "brushing_teeth": "Toothbrush",
    "can_opening": "Burst, pop",
    "car_horn": "Vehicle horn, car horn, honking",
    "cat": "Cat",
    "chainsaw": "Chainsaw",
    "children_playing": "Children playing",
    "chirping_birds": "Chirp, tweet",
    "church_bells": "Church bell",
    "clapping": "Clapping",
    "clock_alarm": "Alarm clock",
    "clock_tick": "Tick-tock",
    "coughing": "Cough",
    "cow": "Cattle, bovinae",
    "crackling_fire": "Fire",
    "crickets": "Cricket",
    "crow": "Crow",
    "crying_baby": "Baby cry, infant cry",
    "dog": "Dog",
    "dog_bark": "Bark",
    "door_wood_creaks": "Creak",
    "door_wood_knock": "Knock",
    "drilling": "Drill",
    "drinking_sipping": "Gurgling",
    "engine": "Engine",
    "engine_idling": "Idling",
    "fireworks": "Fireworks",
    "footsteps": "Walk, footsteps",
    "frog": "Frog",
    "glass_breaking": "Shatter",
    "gun_shot": "Gunshot, gunfire",
    "hand_saw": "Sawing",
    "helicopter": "Helicopter",
    "hen": "Chicken, rooster",
    "insects": "Insect",
    "jackhammer": "Jackhammer",
    "keyboard_typing": "Computer keyboard",
    "laughing": "Laughter",
    "mouse_click": "Clicking",
    "pig": "Pig",
    "pouring_water": "Pour",
    "rain": "Rain",
    "rooster": "Crowing, cock-a-doodle-doo",
    "sea_waves": "Waves, surf",
    "sheep": "Sheep",
    "siren": "Siren",
    "sneezing": "Sneeze",
    "snoring": "Snoring",
    "street_music": "Music",
    "thunderstorm": "Thunderstorm",
    "toilet_flush": "Toilet flush",
    "train": "Train",
    "vacuum_cleaner": "Vacuum cleaner",
    "washing_machine": "Mechanisms",
    "water_drops": "Drip",
    "wind": "Wind",
}


class Pair(NamedTuple):
    earmark: float
    yamnet: float


def earmark(library: Path, *arguments: str | Path) -> str:
    environment = os.environ | {"EARMARK_LIBRARY": str(library)}
    return subprocess.run([EARMARK, *arguments], env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def search_precision(clips: Sequence[Clip]) -> Pair:
    """Mean precision@8 of searching by each label's name, in a library whose file names say nothing."""
    clips = random.Random(0).sample(clips, len(clips))
    labels = sorted({clip.label for clip in clips})
    with tempfile.TemporaryDirectory() as scratch:
        sounds, library = Path(scratch, "sounds"), Path(scratch, "library")
        sounds.mkdir()
        for number, clip in enumerate(clips):
            shutil.copyfile(clip.path, sounds / f"{number:04}{clip.path.suffix}")
        earmark(library, "add", sounds)
        found = 0
        for label in labels:
            hits = earmark(library, "search", label.replace("_", " "), "--limit", str(HITS), "--json").splitlines()
            found += sum(clips[int(Path(json.loads(hit)["source"]).stem)].label == label for hit in hits)

    yamnet = Yamnet()
    best_logits = np.array([yamnet.run(clip.path, LOGITS_TENSOR).max(axis=0) for clip in clips])
    peer_found = 0
    for label in labels:
        ranking = np.argsort(-best_logits[:, yamnet.names.index(YAMNET_CLASSES[label])], kind="stable")
        peer_found += sum(clips[row].label == label for row in ranking[:HITS])
    return Pair(found / (HITS * len(labels)), peer_found / (HITS * len(labels)))


def recognition_speed(file_s: int) -> Pair:
    """Seconds of 44.1 kHz WAV files labelled in a second of one core's time, start-up and decoding included."""
    sound = np.concatenate([read_mono(clip.path, WAV_RATE_HZ) for clip in urbansound8k()[::5]])
    sound = (sound.clip(-1, 1) * 32767).astype("<i2")
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"{number}.wav") for number in range(TIMED_AUDIO_S // file_s)]
        distinct = max(1, len(sound) // (file_s * WAV_RATE_HZ))
        for path, samples in zip(paths, np.resize(sound, (distinct, file_s * WAV_RATE_HZ)), strict=False):
            with wave.open(str(path), "wb") as file:
                file.setparams((1, 2, WAV_RATE_HZ, 0, "NONE", ""))
                file.writeframes(samples.tobytes())
        for number in range(distinct, len(paths)):
            paths[number].hardlink_to(paths[number % distinct])
        programs = ([EARMARK, "recognize", "--json"], [sys.executable, "-m", "benchmarks.yamnet"])
        library = Path(scratch, "library")
        rounds = [[cpu_time_s(program, paths, library) for program in programs] for _ in range(TIMING_ROUNDS)]
    return Pair(*(TIMED_AUDIO_S / np.median(rounds, axis=0)).tolist())


def cpu_time_s(program: list[str], paths: list[Path], library: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output(
        [*program, *paths],
        env=os.environ | {"EARMARK_LIBRARY": str(library)},
        stderr=subprocess.DEVNULL,
        preexec_fn=_keep_to_one_core,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if len(output.splitlines()) != len(paths):
        raise SystemExit(f"{' '.join(program)} didn't label every file.")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _keep_to_one_core() -> None:
    if sys.platform == "linux":
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
