"""Small pieces of made-up music and noise."""

import numpy as np

from earmark_similarity.descriptors.layout import SAMPLE_RATE_HZ
from earmark_similarity.descriptors.summary import merge_summaries, summarise_run
from tests import sounds


def tune(duration_s, bpm=120, seed=0, rate_hz=SAMPLE_RATE_HZ):
    """A plucked note and a burst of noise on each beat."""
    random, samples = np.random.default_rng(seed), sounds.noise(duration_s + 1, seed, rate_hz, 0.001)
    times_s = np.arange(rate_hz // 2) / rate_hz
    for start_s in np.arange(0, duration_s, 60 / bpm):
        pitch_hz = 220 * 2 ** (random.choice([0, 2, 4, 5, 7, 9, 12]) / 12)
        note = sum(np.sin(2 * np.pi * pitch_hz * partial * times_s) / partial for partial in range(1, 6))
        burst = random.normal(0, 1, len(times_s)) * np.exp(-60 * times_s)
        start = round(start_s * rate_hz)
        samples[start : start + len(note)] += random.uniform(0.05, 0.2) * (note * np.exp(-9 * times_s) + burst)
    return samples[: round(duration_s * rate_hz)]


def vector_of(samples):
    return merge_summaries([summarise_run(np.asarray(samples, np.float32), 0)])
