"""Audio whose onsets are known."""

import numpy as np

from tests import sounds


def knocks(times_s, duration_s, rate_hz=sounds.RATE_HZ, gains=None):
    """Damped tones of changing pitch, the same at any sample rate."""
    samples = sounds.silence(duration_s, rate_hz)
    time_s = np.arange(round(0.25 * rate_hz)) / rate_hz
    for index, start_s in enumerate(times_s):
        pitch_hz = 300 + 170 * (index % 5)
        knock = (np.sin(2 * np.pi * pitch_hz * time_s) + np.sin(7.1 * np.pi * pitch_hz * time_s)) * np.exp(-40 * time_s)
        place = samples[round(start_s * rate_hz) :][: len(knock)]
        place += 0.3 * (gains[index] if gains else 1) * knock[: len(place)]
    return samples
