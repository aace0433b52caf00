"""Peaks, so that a browser can draw hours of audio without decoding any."""

import numpy as np

from earmark_core.channels import Samples

PEAKS_PER_S = 50


def measure_peaks(samples: Samples, sample_rate_hz: int) -> Samples:
    """The highest amplitude in each 20 ms."""
    count = -(-len(samples) * PEAKS_PER_S // sample_rate_hz)
    starts = np.arange(count) * sample_rate_hz // PEAKS_PER_S
    peaks: Samples = np.maximum(np.maximum.reduceat(samples, starts), -np.minimum.reduceat(samples, starts))
    return peaks


def pack_peaks(peaks: Samples) -> bytes:
    """A byte each, as the fourth root of the amplitude, which keeps the shape of quiet recordings."""
    return bytes(np.rint(255 * np.sqrt(np.sqrt(np.minimum(peaks, 1)))).astype(np.uint8))


def reduce_peaks(packed: bytes, start_s: float, end_s: float, count: int) -> list[float]:
    """At most `count` peaks for a stretch."""
    first = min(int(start_s * PEAKS_PER_S), len(packed) - 1)
    steps = np.frombuffer(packed, np.uint8)[first : max(first + 1, round(end_s * PEAKS_PER_S))]
    if len(steps) > count:
        steps = np.maximum.reduceat(steps, np.arange(count) * len(steps) // count)
    peaks: list[float] = ((steps / 255) ** 4).round(5).tolist()
    return peaks
