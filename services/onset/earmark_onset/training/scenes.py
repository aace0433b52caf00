"""Everyday sounds at known times, and the rooms and noise that any recording may have."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.signal import oaconvolve

from earmark_core.channels import Samples
from earmark_onset.features import SAMPLE_RATE_HZ
from earmark_onset.training.clips import Clip

SCENE_S = 6
# An excerpt of real audio surely starts where it is faded in, but may hold more onsets after this long.
CERTAIN_S = 0.04


def make_scene(rng: Generator, recordings: Sequence[Samples]) -> Clip:
    """Knocks, bursts, beeps and excerpts of the recordings, over silence or steady noise. Some scenes are empty."""
    samples = np.zeros(SCENE_S * SAMPLE_RATE_HZ, np.float32)
    onsets_s, unknown_s = [], []
    start_s = rng.choice([0, rng.uniform(0, 1), SCENE_S], p=[0.45, 0.45, 0.1])
    pace_s = rng.uniform(0.1, 1)
    while start_s < SCENE_S - 0.05:
        real = bool(recordings) and rng.random() < 0.4
        sound = _excerpt(rng, recordings) if real else (_knock, _burst, _beep)[rng.integers(3)](rng)
        length_s = len(sound) / SAMPLE_RATE_HZ
        place = samples[round(start_s * SAMPLE_RATE_HZ) :][: len(sound)]
        place += (sound / (np.abs(sound).max() + 1e-9) * _gain(rng.uniform(-22, 0)))[: len(place)]
        onsets_s.append(start_s)
        if real:
            unknown_s.append((start_s + CERTAIN_S, start_s + length_s))
        start_s += max(0.06, length_s * rng.uniform(0.5, 1.2)) + rng.exponential(pace_s)
    if not onsets_s or rng.random() < 0.7:
        samples += _background(rng, len(samples)) * _gain(rng.uniform(-75, -36))
    return Clip(samples, np.array(onsets_s), np.reshape(unknown_s, (-1, 2)))


def roughen(clip: Clip, rng: Generator, chance: float) -> Clip:
    """Perhaps add a room, and perhaps noise."""
    samples = clip.samples
    if rng.random() < chance:
        decay_s = rng.uniform(0.2, 1.8)
        time_s = _time_s(decay_s)
        response = _coloured_noise(rng, len(time_s), rng.uniform(-0.6, 0)) * _gain(-60 * time_s / decay_s)
        response *= _gain(rng.uniform(-18, -2)) / np.linalg.norm(response)
        response[0] = 1
        samples = oaconvolve(samples, response.astype(np.float32))[: len(samples)]
    if rng.random() < chance:
        samples = samples + _background(rng, len(samples)) * samples.std() * _gain(rng.uniform(-55, -22))
    return replace(clip, samples=samples.astype(np.float32))


def _gain(decibels: float | np.ndarray) -> np.ndarray:
    return np.asarray(10 ** (decibels / 20), np.float32)


def _time_s(length_s: float) -> np.ndarray:
    return np.arange(max(2, round(length_s * SAMPLE_RATE_HZ)), dtype=np.float32) / SAMPLE_RATE_HZ


def _log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def _coloured_noise(rng: Generator, length: int, slope: float) -> np.ndarray:
    """Noise of unit power, whose amplitude follows a power of frequency with a few bumps."""
    size = 1 << (length - 1).bit_length()
    octaves = np.log2(np.fft.rfftfreq(size, 1 / SAMPLE_RATE_HZ).astype(np.float32) / 40 + 1)
    shape = 2 ** (slope * octaves + np.interp(octaves, range(10), rng.normal(0, 0.6, 10))).astype(np.float32)
    noise = np.fft.irfft(rng.standard_normal(2 * len(shape), np.float32).view(np.complex64) * shape)[:length]
    return np.asarray(noise / noise.std())


def _background(rng: Generator, length: int) -> np.ndarray:
    time_s = _time_s(length / SAMPLE_RATE_HZ)[:length]
    swell = 1 + rng.choice([0, rng.uniform(0, 0.6)]).item() * np.sin(rng.uniform(0.5, 6) * time_s + rng.uniform(0, 7))
    hum = np.sin(2 * np.pi * rng.choice([50, 60, 100, 120]).item() * time_s) * (rng.random() < 0.2)
    return np.asarray(_coloured_noise(rng, length, rng.uniform(-1.1, 0.3)) * swell + hum)


def _envelope(rng: Generator, time_s: np.ndarray, decay_db: float) -> np.ndarray:
    """Some sounds are cut off, which clicks but is no onset."""
    attack = (time_s + 1 / SAMPLE_RATE_HZ) / _log_uniform(rng, 1e-4, 0.015)
    release = time_s[::-1] / _log_uniform(rng, 1e-5, 0.05)
    return np.asarray(attack.clip(max=1) * release.clip(max=1) * _gain(-decay_db * time_s / time_s[-1]))


def _knock(rng: Generator) -> np.ndarray:
    time_s = _time_s(_log_uniform(rng, 0.01, 1))
    lowest_hz = _log_uniform(rng, 50, 3000)
    modes_hz = [lowest_hz, *(_log_uniform(rng, lowest_hz, 10_000) for _ in range(rng.integers(6)))]
    modes = [np.sin(2 * np.pi * hz * time_s) * _gain(-rng.uniform(50, 120) * time_s / time_s[-1]) for hz in modes_hz]
    return np.asarray(sum(modes))


def _burst(rng: Generator) -> np.ndarray:
    time_s = _time_s(_log_uniform(rng, 0.001, 0.8))
    return np.asarray(
        _coloured_noise(rng, len(time_s), rng.uniform(-1, 1)) * _envelope(rng, time_s, rng.uniform(0, 60))
    )


def _beep(rng: Generator) -> np.ndarray:
    time_s = _time_s(_log_uniform(rng, 0.03, 2.5))
    glide = rng.choice([0, rng.normal(0, 0.4)]) * time_s / time_s[-1]
    vibrato = rng.choice([0, rng.uniform(0, 0.06)]) * np.sin(2 * np.pi * rng.uniform(4, 7) * time_s)
    pitch_hz = _log_uniform(rng, 80, 4000) * 2 ** (glide + vibrato)
    phase = 2 * np.pi * (np.cumsum(pitch_hz, dtype=float) / SAMPLE_RATE_HZ % 1).astype(np.float32)
    harmonics = range(1, int(np.clip(11_000 / pitch_hz.max(), 1, rng.choice([1, 4, 12]))) + 1)
    tone = sum(np.sin(harmonic * phase) * rng.uniform(0.3, 1) / harmonic for harmonic in harmonics)
    return np.asarray(tone * _envelope(rng, time_s, rng.choice([0, rng.uniform(0, 50)]).item()))


def _excerpt(rng: Generator, recordings: Sequence[Samples]) -> np.ndarray:
    """It starts at a loud moment, so that its start can be heard."""
    recording = recordings[int(rng.integers(len(recordings)))]
    places = rng.integers(len(recording) - 1, size=200)
    sound = recording[places[np.abs(recording[places]).argmax()] :][: len(_time_s(_log_uniform(rng, 0.05, 0.6)))]
    return np.asarray(sound * _envelope(rng, _time_s(len(sound) / SAMPLE_RATE_HZ), rng.uniform(10, 50)))
