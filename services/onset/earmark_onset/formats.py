"""Onsets as files that other programs read."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from earmark_onset.schemas import Format, OnsetList
from earmark_onset.streams import stream_wav

JAMS_VERSION = "0.3.4"
CLICK_RATE_HZ = 44_100
# A WAV file holds at most 4 GB, so a longer click track takes the lower rate.
LONG_TRACK_S, LONG_TRACK_RATE_HZ = 12 * 3600, 8_000
CLICK_S, CLICK_PITCH_HZ, CLICK_PEAK = 0.025, 1500, 24_000
CLICK_BLOCK_SAMPLES = 2**19


class Writer(NamedTuple):
    suffix: str
    media_type: str
    write: Callable[[OnsetList], Iterable[bytes]]


def _times(onsets: OnsetList) -> list[bytes]:
    return ["".join(f"{time_s:.4f}\n" for time_s in onsets.onsets_s).encode()]


def _audacity(onsets: OnsetList) -> list[bytes]:
    lines = (f"{time_s:.6f}\t{time_s:.6f}\t{number}\n" for number, time_s in enumerate(onsets.onsets_s, 1))
    return ["".join(lines).encode()]


def _jams(onsets: OnsetList) -> list[bytes]:
    observations = [
        {"time": time_s, "duration": 0.0, "value": None, "confidence": strength}
        for time_s, strength in zip(onsets.onsets_s, onsets.strengths, strict=True)
    ]
    annotation = {
        "namespace": "onset",
        "annotation_metadata": {"annotation_tools": "Earmark", "data_source": "program", "version": onsets.model},
        "time": 0,
        "duration": onsets.duration_s,
        "data": observations,
        "sandbox": {},
    }
    about = {"duration": onsets.duration_s, "jams_version": JAMS_VERSION}
    return [json.dumps({"file_metadata": about, "annotations": [annotation], "sandbox": {}}).encode() + b"\n"]


def _click_track(onsets: OnsetList) -> Iterator[bytes]:
    """Clicks alone, as long as the audio, to lay beside it."""
    rate_hz = CLICK_RATE_HZ if onsets.duration_s <= LONG_TRACK_S else LONG_TRACK_RATE_HZ
    sample_count = round(onsets.duration_s * rate_hz)
    time_s = np.arange(round(CLICK_S * rate_hz)) / rate_hz
    click = (CLICK_PEAK * np.cos(2 * np.pi * CLICK_PITCH_HZ * time_s) * np.exp(-8 * time_s / CLICK_S)).astype("<i2")
    starts = np.rint(np.array(onsets.onsets_s) * rate_hz).astype(int)

    def block_from(first: int) -> bytes:
        block = np.zeros(min(CLICK_BLOCK_SAMPLES, sample_count - first), "<i2")
        for start in starts[(starts > first - len(click)) & (starts < first + len(block))] - first:
            heard = click[max(0, -start) : len(block) - start]
            block[max(0, start) :][: len(heard)] = heard
        return block.tobytes()

    return stream_wav(map(block_from, range(0, sample_count, CLICK_BLOCK_SAMPLES)), sample_count, rate_hz, 1)


WRITERS = {
    Format.TIMES: Writer(".onsets.txt", "text/plain", _times),
    Format.AUDACITY: Writer(".labels.txt", "text/plain", _audacity),
    Format.JAMS: Writer(".onsets.jams", "application/json", _jams),
    Format.CLICKS: Writer(".clicks.wav", "audio/wav", _click_track),
}
