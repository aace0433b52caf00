"""What `earmark add` costs beyond its analyses, in time and in memory, and how quickly the command starts."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.report import Figure, report
from benchmarks.scoring_sets import esc50, reserved_music
from earmark_core.machine import count_cores

EARMARK = [str(Path(sys.executable).with_name("earmark"))]
ANALYSES = ("recognize", "onsets", "describe")
DECODE = """
import sys
from earmark_core.decoding import AudioFile
for path in sys.argv[1:]:
    with open(path, "rb") as file, AudioFile(file, path) as audio:
        sum(1 for _ in audio.blocks(audio.sample_rate_hz))
"""


class Cost(NamedTuple):
    cpu_s: float
    wall_s: float
    peak_mb: float


def measure(command: list[str | Path], library: Path) -> Cost:
    environment = os.environ | {"EARMARK_LIBRARY": str(library), "OPENBLAS_NUM_THREADS": "1"}
    started = time.perf_counter()
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command[:2]} failed.")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, peak_bytes / 1e6)


def adding(name: str, files: list[Path], library: Path) -> list[Figure]:
    """Each analysis command decodes the files for itself, so all decoding but one is taken off their sum."""
    analyses_s = sum(measure([*EARMARK, analysis, "--json", *files], library).cpu_s for analysis in ANALYSES)
    analyses_s -= (len(ANALYSES) - 1) * measure([sys.executable, "-c", DECODE, *files], library).cpu_s
    cost = measure([*EARMARK, "add", *files], library)
    return [
        Figure(f"{name}: CPU time over that of the analyses", cost.cpu_s / analyses_s, at_most=1.5),
        Figure(f"{name}: cores kept busy", cost.cpu_s / cost.wall_s, at_least=0.8 * min(2, count_cores())),
        Figure(f"{name}: seconds", cost.wall_s),
    ]


def ffmpeg(*arguments: str | Path) -> Path:
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *arguments], check=True)
    return Path(arguments[-1])


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch_name:
        scratch = Path(scratch_name)
        clips = [clip.path for reserved in (True, False) for clip in esc50(reserved=reserved)]
        figures = adding(f"{len(clips):,} FLAC clips of 5 s", clips, scratch / "clips")
        music = [clip.path for clip in reserved_music()]
        figures += adding(f"{len(music)} Opus excerpts of 20 s", music, scratch / "music")

        minute = ffmpeg("-f", "lavfi", "-i", "anoisesrc=d=60:r=48000:a=0.001", "-sample_fmt", "s16", scratch / "1.wav")
        hours = ffmpeg("-stream_loop", "179", "-i", minute, "-compression_level", "0", scratch / "180.flac")
        short, long = (measure([*EARMARK, "add", path], scratch / path.stem) for path in (minute, hours))
        figures += [
            Figure("One minute at 48 kHz: peak MB", short.peak_mb),
            Figure("Three hours at 48 kHz: peak MB", long.peak_mb, at_most=600),
            Figure("Three hours at 48 kHz: cores kept busy", long.cpu_s / long.wall_s),
            Figure("Three hours at 48 kHz: seconds", long.wall_s),
        ]
        help_s = statistics.median(measure([*EARMARK, "--help"], scratch).wall_s for _ in range(7))
    return report("Adding", [*figures, Figure("`earmark --help`: seconds", help_s, at_most=0.3)])


if __name__ == "__main__":
    sys.exit(main())
