"""`earmark describe` beside librosa, in seconds of audio for a second of one core, decoding included."""

import sys
import tempfile
from pathlib import Path

import soundfile

from benchmarks.recognition_measures import EARMARK, cpu_time_s
from benchmarks.report import Figure
from benchmarks.scoring_sets import reserved_music
from earmark_core.decoding import read_mono

PROGRAMS = ([EARMARK, "describe", "--json"], [sys.executable, "-m", "benchmarks.similarity.librosa_peer"])
WAV_RATE_HZ = 44_100


def speeds(paths: list[Path], library: Path) -> list[float]:
    """Start-up is left out, by taking off the time for one file: librosa's is seconds long."""
    audio_s, found = sum(soundfile.info(path).duration for path in paths[1:]), []
    for program in PROGRAMS:
        # Twice, since the first run may compile librosa's loops.
        first_s = min(cpu_time_s(program, paths[:1], library) for _ in range(2))
        found.append(audio_s / (cpu_time_s(program, paths, library) - first_s))
    return found


def figures() -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        opus, found = [clip.path for clip in reserved_music()], []
        wav = [Path(scratch, f"{number}.wav") for number in range(len(opus))]
        for source, path in zip(opus, wav, strict=True):
            soundfile.write(path, read_mono(source, WAV_RATE_HZ).clip(-1, 1), WAV_RATE_HZ)
        for name, paths in (("Opus", opus), ("44.1 kHz WAV", wav)):
            ours, theirs = speeds(paths, Path(scratch, "library"))
            found.append(Figure(f"Describing {name}, times real time (librosa)", ours, theirs, at_least=2 * theirs))
    return found
