"""Tempo beside librosa's, on game music rendered from MIDI files, which state their tempo."""

import io
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import mido
import numpy as np

from benchmarks.report import Figure
from benchmarks.scoring_sets import esc50
from benchmarks.similarity.analysed import CACHE, cached, describe_clips, read_clip, vector_of
from earmark_similarity.descriptors.layout import PLACES, SAMPLE_RATE_HZ, Floats

# Debian packages. The estimator's constants were chosen on the first three, and it is scored on the last.
TUNING_PACKAGES = ("openttd-openmsx", "planetblupi-music-midi", "freedoom")
SCORING_PACKAGE = "simutrans-data"
SOUND_FONT = "/usr/share/sounds/sf2/TimGM6mb.sf2"
FROM_S, TO_S = 10, 35
TOLERANCE = 0.04
BEATLESS_CLASSES = ("rain", "wind", "sea_waves", "crackling_fire", "thunderstorm", "vacuum_cleaner", "toilet_flush")


def rendered(package: str) -> list[tuple[Floats, float]]:
    """The samples and tempo of each piece that keeps one tempo, counted in quarter notes, throughout the excerpt."""

    def make() -> list[tuple[Floats, float]]:
        needs = Path(__file__).parents[2] / "scripts/need-programs"
        subprocess.run([needs, "fluidsynth"], check=True)
        if not Path(SOUND_FONT).exists():
            raise SystemExit("The tempo benchmark needs Debian's timgm6mb-soundfont.")
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            unpack = f"apt-get -qq download {package} && dpkg-deb --extract *.deb ."
            subprocess.run(unpack, shell=True, cwd=scratch, check=True, stderr=subprocess.DEVNULL)
            pieces = [_render(midi, Path(scratch)) for midi in dict.fromkeys(_midi_files(Path(scratch)))]
        return [piece for piece in pieces if piece]

    return cached("tempo", [package, FROM_S, TO_S], make)


def _midi_files(folder: Path) -> Iterator[bytes]:
    yield from (path.read_bytes() for path in sorted(folder.rglob("*.mid")))
    for path in sorted(folder.rglob("*.wad")):
        content = path.read_bytes()
        count, directory = struct.unpack_from("<ii", content, 4)
        for start, size, _ in struct.iter_unpack("<ii8s", content[directory : directory + 16 * count]):
            if size and content.startswith(b"MThd", start):
                yield content[start : start + size]


def _render(midi: bytes, scratch: Path) -> tuple[Floats, float] | None:
    try:
        messages = iter(mido.MidiFile(file=io.BytesIO(midi), clip=True))
    except (OSError, EOFError, ValueError, mido.KeySignatureError):
        return None
    excerpt, time_s, written_ms, tempos_bpm = mido.MidiTrack(), 0.0, 0, [120.0]
    for message in messages:
        if (time_s := time_s + message.time) > TO_S:
            break
        if message.type == "set_tempo":
            tempos_bpm = [*(tempos_bpm if time_s > FROM_S else []), mido.tempo2bpm(message.tempo)]
        elif message.type == "time_signature" and message.denominator != 4:
            return None
        elif not message.is_meta:
            excerpt.append(message.copy(time=round(time_s * 1000) - written_ms))
            written_ms = round(time_s * 1000)
    if time_s < TO_S or max(tempos_bpm) > 1.02 * min(tempos_bpm):
        return None
    excerpt.extend(mido.Message("control_change", channel=channel, control=120) for channel in range(16))
    # At the default tempo, a tick is then a millisecond.
    mido.MidiFile(ticks_per_beat=500, tracks=[excerpt]).save(scratch / "excerpt.midi")
    render = ["fluidsynth", "-niq", "-g", "0.6", "-r", str(SAMPLE_RATE_HZ), "-F", "excerpt.wav", SOUND_FONT]
    subprocess.run([*render, "excerpt.midi"], cwd=scratch, check=True, capture_output=True)
    return read_clip(scratch / "excerpt.wav")[FROM_S * SAMPLE_RATE_HZ : TO_S * SAMPLE_RATE_HZ], tempos_bpm[0]


def share_right(found_bpm: list[float], true_bpm: list[float], multiples: tuple[float, ...] = (1,)) -> float:
    errors = np.abs(np.divide(found_bpm, true_bpm)[:, np.newaxis] / multiples - 1)
    return float((errors.min(axis=1) <= TOLERANCE).mean())


def shares_right(packages: Sequence[str], multiples: tuple[float, ...] = (1,)) -> tuple[int, float, float]:
    """The number of pieces, and the shares of them that Earmark and librosa get right."""
    import librosa

    pieces = [piece for package in packages for piece in rendered(package)]
    ours = [float(vector_of(samples)[PLACES["bpm"]][0]) for samples, _ in pieces]
    theirs = [float(librosa.feature.tempo(y=samples, sr=SAMPLE_RATE_HZ)[0]) for samples, _ in pieces]
    truth = [bpm for _, bpm in pieces]
    return len(pieces), share_right(ours, truth, multiples), share_right(theirs, truth, multiples)


def figures() -> list[Figure]:
    count, ours, theirs = shares_right([SCORING_PACKAGE])
    _, *related = shares_right([SCORING_PACKAGE], (1 / 3, 1 / 2, 1, 2, 3))
    tuning_count, *tuning = shares_right(TUNING_PACKAGES)
    beatless = [clip.path for clip in esc50(reserved=True) if clip.label in BEATLESS_CLASSES]
    tempoless = np.mean([vector[PLACES["bpm"]][0] == 0 for vector, _ in describe_clips(beatless)])
    return [
        Figure(f"Tempo within 4%, {count} pieces (librosa)", ours, theirs, at_least=theirs),
        Figure("The same, allowing factors of 2 and 3 (librosa)", *related),
        Figure(f"Tempo within 4%, the {tuning_count} pieces tuned on (librosa)", *tuning),
        Figure(f"No tempo for {len(beatless)} clips of rain, wind, fire and the like", float(tempoless)),
    ]
