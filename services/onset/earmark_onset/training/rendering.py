"""Random phrases played by FluidSynth, whose onsets are known exactly."""

import itertools
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from earmark_core.errors import EarmarkError
from earmark_onset.features import SAMPLE_RATE_HZ
from earmark_onset.training.clips import Clip

PHRASE_S = 8
# Each phrase is left this long to die away before the next.
REST_S = 1
PHRASES_PER_RENDERING = 100
DRUM_CHANNEL = 9
DRUM_KEYS = (35, 36, 36, 37, 38, 38, 40, 41, 42, 42, 42, 44, 45, 46, 48, 49, 51, 51, 53, 54, 56, 60, 62, 63, 70, 75)
MODULATION, EXPRESSION, ALL_SOUND_OFF = 1, 11, 120

# General MIDI programs, each with the lowest and highest key that it plays.
Instruments = dict[int, tuple[int, int]]
STRINGS: Instruments = {40: (55, 91), 41: (48, 79), 42: (36, 72), 43: (28, 55), 110: (55, 86)}
WINDS: Instruments = {
    56: (54, 82), 57: (40, 70), 58: (29, 57), 59: (56, 80), 60: (41, 74), 64: (56, 84), 65: (49, 79), 66: (44, 74),
    67: (37, 67), 68: (58, 88), 69: (52, 79), 70: (34, 70), 71: (50, 86), 72: (74, 98), 73: (60, 93), 74: (60, 88),
}  # fmt: skip
OTHER_SOFT: Instruments = dict.fromkeys((19, 20, 21, 22, 48, 52, 53, 53, 54, 75, 77, 78, 79, 85, 109, 111), (50, 79))
SOFT = STRINGS | WINDS | OTHER_SOFT
STRUCK: Instruments = dict.fromkeys((*range(18), *range(24, 31), 45, 46, 61, 62, 80, 81, *range(104, 109)), (43, 86))
BASSES: Instruments = dict.fromkeys(range(32, 40), (28, 52))


class Event(NamedTuple):
    time_s: float
    message: bytes


def solo(rng: Generator, instruments: Instruments = SOFT) -> list[Event]:
    """One line, mostly legato, with repeated notes, rests, swells and vibrato."""
    pace_s = rng.uniform(0.13, 0.45)
    lengths_s = pace_s * rng.choice([1, 1, 1, 2, 2, 3, 5], 80) * rng.uniform(0.85, 1.15, 80)
    starts_s = rng.choice([0, rng.uniform(0, 0.6)]) + np.cumsum([0, *lengths_s])
    events = _line(rng, 0, instruments, starts_s[starts_s < PHRASE_S], voices=1)
    events.append(Event(0, bytes([0xB0, MODULATION, rng.choice([0, int(rng.integers(90))])])))
    depth, rate_hz = rng.uniform(0, 20), rng.uniform(0.2, 1)
    for time_s in np.arange(0, PHRASE_S, 0.02):
        level = 106 + depth * np.sin(2 * np.pi * rate_hz * time_s)
        events.append(Event(time_s, bytes([0xB0, EXPRESSION, int(level)])))
    return events


def ensemble(rng: Generator) -> list[Event]:
    """One to four parts on one grid, as loosely as a band keeps to it."""
    grid_s = np.arange(rng.choice([0, rng.uniform(0, 0.3)]), PHRASE_S, rng.uniform(0.1, 0.3))
    events = [Event(0, bytes([0xB0, MODULATION, 0])), Event(0, bytes([0xB0, EXPRESSION, 110]))]
    parts = [(STRUCK, 3), (BASSES, 1), (SOFT, 1), (None, 2)]
    for channel in rng.permutation(len(parts))[: rng.integers(1, 5)].tolist():
        instruments, voices = parts[channel]
        starts_s = grid_s[rng.random(len(grid_s)) < rng.uniform(0.25, 0.9)]
        starts_s = np.abs(starts_s + rng.normal(0, 0.004, len(starts_s)))
        events += _line(rng, channel, instruments, starts_s, voices) if instruments else _drums(rng, starts_s, voices)
    return events


def drumming(rng: Generator) -> list[Event]:
    """A kit alone, with quiet strokes between the loud ones."""
    grid_s = np.arange(rng.choice([0, rng.uniform(0, 0.3)]), PHRASE_S, rng.uniform(0.07, 0.2))
    starts_s = np.abs(grid_s + rng.normal(0, 0.005, len(grid_s)))
    return _drums(rng, starts_s[rng.random(len(grid_s)) < rng.uniform(0.4, 0.9)], voices=2, softest=42)


def _line(rng: Generator, channel: int, instruments: Instruments, starts_s: np.ndarray, voices: int) -> list[Event]:
    program = int(rng.choice(list(instruments)))
    low, high = instruments[program]
    events = [Event(0, bytes([0xC0 | channel, program]))]
    key, loudness, detached_share = int(rng.integers(low, high)), rng.uniform(65, 105), rng.uniform(0, 0.5)
    for start_s, next_s in itertools.pairwise(starts_s):
        key += int(rng.choice([-7, -4, -3, -2, -2, -1, -1, 0, 1, 1, 2, 2, 3, 5, 7]))
        key += 12 * ((key < low) - (key > high))
        length_s = (next_s - start_s) * (rng.uniform(0.5, 0.9) if rng.random() < detached_share else 0.995)
        for interval in (0, -5, -9)[: rng.integers(1, voices + 1)]:
            velocity = int(np.clip(rng.normal(loudness, 10), 40, 127))
            events.append(Event(start_s, bytes([0x90 | channel, key + interval, velocity])))
            events.append(Event(start_s + length_s, bytes([0x80 | channel, key + interval, 0])))
    return events


def _drums(rng: Generator, starts_s: np.ndarray, voices: int, softest: int = 55) -> list[Event]:
    events = [Event(0, bytes([0xC0 | DRUM_CHANNEL, rng.choice([0, 8, 16, 24, 25, 32])]))]
    kit = rng.choice(DRUM_KEYS, 5)
    for start_s in starts_s:
        for key in rng.choice(kit, rng.integers(1, voices + 1)):
            events.append(Event(start_s, bytes([0x90 | DRUM_CHANNEL, key, rng.integers(softest, 127)])))
    return events


def render(phrases: Sequence[list[Event]], soundfont: Path) -> Iterator[Clip]:
    """One clip for each phrase."""
    slot_s = PHRASE_S + REST_S
    for first in range(0, len(phrases), PHRASES_PER_RENDERING):
        batch = phrases[first : first + PHRASES_PER_RENDERING]
        events = []
        for index, phrase in enumerate(batch):
            events += [Event(index * slot_s + time_s, message) for time_s, message in phrase]
            silence_s = (index + 1) * slot_s - 0.05
            events += [Event(silence_s, bytes([0xB0 | channel, ALL_SOUND_OFF, 0])) for channel in range(16)]
        samples = _synthesise(_midi_file(events), soundfont)
        for index, phrase in enumerate(batch):
            start = index * slot_s * SAMPLE_RATE_HZ
            onsets_s = [time_s for time_s, message in phrase if message[0] >> 4 == 0x9]
            yield Clip(samples[start : start + int((slot_s - 0.1) * SAMPLE_RATE_HZ)].copy(), np.unique(onsets_s))


def _midi_file(events: list[Event]) -> bytes:
    """At the default tempo, 500 ticks a beat are one a millisecond."""
    track, last_ms = bytearray(), 0
    for time_s, message in sorted(events, key=lambda event: (round(event.time_s * 1000), event.message[0] < 0xB0)):
        wait_ms = round(time_s * 1000) - last_ms
        track += bytes([0x80 | wait_ms >> 7, wait_ms & 0x7F]) + message
        last_ms += wait_ms
    track += b"\x00\xff\x2f\x00"
    return struct.pack(">4sIHHH4sI", b"MThd", 6, 0, 1, 500, b"MTrk", len(track)) + track


def _synthesise(midi: bytes, soundfont: Path) -> np.ndarray:
    if not shutil.which("fluidsynth") or not soundfont.is_file():
        raise EarmarkError(f"Rendering needs the program fluidsynth and the soundfont {soundfont}.")
    with tempfile.TemporaryDirectory() as scratch:
        score, audio = Path(scratch, "score.mid"), Path(scratch, "audio.raw")
        score.write_bytes(midi)
        options = f"-niq -R 0 -C 0 -r {SAMPLE_RATE_HZ} -T raw -O float -o synth.lock-memory=0".split()
        played = subprocess.run(["fluidsynth", *options, "-F", audio, soundfont, score], capture_output=True, text=True)
        samples = np.fromfile(audio, np.float32) if audio.exists() else np.zeros(0, np.float32)
    if played.returncode or not samples.any():
        raise EarmarkError(f"FluidSynth could not play {soundfont}: {played.stderr.strip()}")
    mono: np.ndarray = samples[::2] + samples[1::2]
    return mono
