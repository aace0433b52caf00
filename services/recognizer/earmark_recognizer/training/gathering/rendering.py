"""Instruments rendered by FluidSynth, and speech by eSpeak NG."""

import random
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from earmark_core.decoding import read_mono
from earmark_core.ontology import load_ontology
from earmark_recognizer.training.folders import SAMPLE_RATE_HZ, Labels
from earmark_recognizer.training.gathering.clips import Clip, Samples
from earmark_recognizer.training.gathering.debian import unpack

SOUNDFONTS = {"fluid-soundfont-gm": "FluidR3_GM.sf2", "musescore-general-soundfont-small": "*.sf3"}
PHRASE_S = 6
GAP_S = 2
TAKES = 2
TICKS_PER_S = 200
DRUM_CHANNEL = 9

# Classes, General MIDI programs counted from zero, lowest and highest note, most notes at once.
INSTRUMENTS = (
    ("Piano", (0, 1, 3), 36, 88, 4),
    ("Electric piano", (4, 5), 45, 80, 4),
    ("Harpsichord", (6,), 45, 84, 3),
    ("Glockenspiel", (9,), 72, 100, 1),
    ("Vibraphone", (11,), 55, 86, 2),
    ("Marimba, xylophone", (12, 13), 55, 90, 2),
    ("Tubular bells", (14,), 58, 77, 1),
    ("Zither", (15, 107), 50, 80, 2),
    ("Hammond organ", (16, 17, 18), 45, 84, 4),
    ("Organ", (19, 20), 36, 84, 4),
    ("Accordion", (21, 23), 50, 82, 3),
    ("Harmonica", (22,), 60, 86, 2),
    ("Acoustic guitar", (24, 25), 40, 74, 5),
    ("Electric guitar", (26, 27, 29, 30), 40, 78, 3),
    ("Bass guitar", (33, 34, 35, 36), 28, 52, 1),
    ("Double bass", (32, 43), 28, 52, 1),
    ("Violin, fiddle", (40,), 55, 92, 1),
    ("Cello", (42,), 36, 68, 1),
    ("Pizzicato", (45,), 45, 80, 2),
    ("Harp", (46,), 40, 88, 2),
    ("Timpani", (47,), 38, 55, 1),
    ("String section", (44, 48, 49), 40, 84, 4),
    ("Choir", (52, 53), 48, 76, 4),
    ("Synthetic singing", (54, 85), 50, 76, 1),
    ("Trumpet", (56, 59), 55, 82, 1),
    ("Trombone", (57,), 40, 68, 1),
    ("French horn", (60,), 44, 74, 2),
    ("Brass instrument", (58, 61), 36, 70, 2),
    ("Saxophone", (64, 65, 66, 67), 48, 76, 1),
    ("Wind instrument, woodwind instrument", (68, 70), 48, 76, 1),
    ("Clarinet", (71,), 50, 86, 1),
    ("Flute", (72, 73, 75, 77), 62, 92, 1),
    ("Whistling", (78,), 74, 96, 1),
    ("Synthesizer", (38, 62, 80, 81, 87, 89, 90, 95), 40, 80, 3),
    ("Sitar", (104,), 48, 76, 1),
    ("Banjo", (105,), 50, 80, 2),
    ("Bagpipes", (109,), 55, 78, 2),
    ("Steelpan", (114,), 55, 84, 2),
    ("Wood block", (115,), 55, 75, 1),
    ("Applause", (126,), 57, 64, 1),
)
# Classes and the General MIDI drum keys that play them.
DRUMS = (
    ("Drum kit", (36, 38, 42, 42, 46, 45, 48, 49)),
    ("Drum kit", (35, 40, 42, 51, 51)),
    ("Snare drum", (38, 40)),
    ("Bass drum", (35, 36)),
    ("Hi-hat", (42, 44, 46)),
    ("Cymbal", (49, 51, 52, 57)),
    ("Tambourine", (54,)),
    ("Cowbell", (56,)),
    ("Maraca", (70, 82)),
    ("Rimshot", (37,)),
)
SCALES = ((0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10), (0, 3, 5, 7, 10))
VOICES = {"Speech synthesizer": ("m1", "m3", "m7", "f2", "f4", "klatt"), "Whispering": ("whisper", "whisperf")}

Event = tuple[float, bytes]


def instruments(cache: Path) -> Iterator[Clip]:
    rng = random.Random(0)
    for package, pattern in SOUNDFONTS.items():
        phrases = [
            (name, f"{program}-{take}", _melody(rng, program, lowest, highest, voices))
            for name, programs, lowest, highest, voices in INSTRUMENTS
            for program in programs
            for take in range(TAKES * (2 if len(programs) == 1 else 1))
        ]
        phrases += [(name, f"drums{keys[0]}-{take}", _beat(rng, keys)) for name, keys in DRUMS for take in range(TAKES)]
        slot_s = PHRASE_S + GAP_S
        events = [(slot * slot_s + at_s, data) for slot, (*_, notes) in enumerate(phrases) for at_s, data in notes]
        samples = _render(events, next(unpack(package, cache).rglob(pattern)))
        for slot, (name, take, _) in enumerate(phrases):
            start = slot * slot_s * SAMPLE_RATE_HZ
            clip_name = f"{package}/{len(name)}-{take}"
            yield Clip(clip_name, samples[start : start + PHRASE_S * SAMPLE_RATE_HZ], Labels((name,), group=clip_name))


def synthetic_speech() -> Iterator[Clip]:
    rng = random.Random(0)
    sentences = [sound.description for sound in load_ontology().classes.values() if sound.description]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "speech.wav")
        for name, voices in VOICES.items():
            for number in range(30):
                voice = f"{rng.choice(('en', 'en-us', 'de', 'es', 'fr'))}+{rng.choice(voices)}"
                pace = ["-s", str(rng.randint(120, 190)), "-p", str(rng.randint(25, 75))]
                subprocess.run(
                    ["espeak-ng", "-v", voice, *pace, "-w", path, " ".join(rng.sample(sentences, 2))], check=True
                )
                clip_name = f"{voice}-{number}"
                yield Clip(clip_name, read_mono(path, SAMPLE_RATE_HZ), Labels((name,), group=clip_name))


def _melody(rng: random.Random, program: int, lowest: int, highest: int, most_voices: int) -> list[Event]:
    key, scale = rng.randrange(12), rng.choice(SCALES)
    notes = [note for note in range(lowest, highest + 1) if (note - key) % 12 in scale]
    beat_s, position, at_s = rng.uniform(0.14, 0.45), rng.randrange(len(notes)), 0.0
    events = [(0.0, bytes((0xC0, program)))]
    while at_s < PHRASE_S - 0.3:
        length_s = min(beat_s * rng.choice((1, 1, 1, 2, 2, 4)), PHRASE_S - at_s)
        position = min(max(position + rng.randint(-3, 3), 0), len(notes) - 1)
        for voice in range(rng.randint(1, most_voices)):
            note = notes[(position - 2 * voice) % len(notes)]
            events.append((at_s + 0.012 * voice, bytes((0x90, note, rng.randint(60, 120)))))
            events.append((at_s + length_s * 0.97, bytes((0x80, note, 0))))
        at_s += length_s
    return [*events, (PHRASE_S + 0.2, bytes((0xB0, 120, 0)))]


def _beat(rng: random.Random, keys: tuple[int, ...]) -> list[Event]:
    step_s = rng.uniform(0.11, 0.3)
    bar = [rng.sample(keys, min(len(keys), rng.choice((0, 1, 1, 2)))) for _ in range(7)] + [[keys[0]]]
    hits = [(step * step_s, key) for step in range(int(PHRASE_S / step_s)) for key in bar[step % len(bar)]]
    events = [(at_s, bytes((0x90 | DRUM_CHANNEL, key, rng.randint(70, 125)))) for at_s, key in hits]
    return [*events, (PHRASE_S + 0.2, bytes((0xB0 | DRUM_CHANNEL, 120, 0)))]


def _render(events: list[Event], soundfont: Path) -> Samples:
    track, previous_tick = bytearray(), 0
    for at_s, data in sorted(events, key=lambda event: event[0]):
        tick = round(at_s * TICKS_PER_S)
        delay = tick - previous_tick
        track += bytes((0x80 | delay >> 7, delay & 0x7F)) + data
        previous_tick = tick
    track += b"\x00\xff\x2f\x00"
    # At MIDI's default tempo a quarter note lasts half a second.
    header = b"MThd" + struct.pack(">IHHH", 6, 0, 1, TICKS_PER_S // 2) + b"MTrk" + struct.pack(">I", len(track))
    with tempfile.TemporaryDirectory() as scratch:
        score, audio = Path(scratch, "score.mid"), Path(scratch, "audio.wav")
        score.write_bytes(header + track)
        options = ["-niq", "-R0", "-C0", "-g", "0.6", "-r", "32000", "-F", str(audio)]
        subprocess.run(["fluidsynth", *options, soundfont, score], check=True, capture_output=True)
        return read_mono(audio, SAMPLE_RATE_HZ)
