"""A synthetic singer. A soundfont starts each note afresh, but a voice glides from one to the next."""

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from earmark_onset.features import SAMPLE_RATE_HZ
from earmark_onset.training.clips import Clip

STEPS_PER_S = 500
PHRASE_STEPS = 7 * STEPS_PER_S
VOWEL_FORMANTS_HZ = ((730, 1100, 2450), (530, 1850, 2500), (290, 2250, 3000), (480, 850, 2450), (320, 800, 2250))
HIGHEST_PARTIAL_HZ = 5000


def sing(rng: Generator) -> Clip:
    """Each note follows a rest, a consonant or a glide, and has vibrato and a wandering pitch."""
    keys, loudness, hiss = np.zeros((3, PHRASE_STEPS))
    formants_hz = np.zeros((PHRASE_STEPS, 3))
    key, size, pace_s = rng.uniform(46, 72), rng.uniform(0.95, 1.2), rng.uniform(0.18, 0.4)
    keys[:], formants_hz[:] = key, VOWEL_FORMANTS_HZ[0]
    start, onsets, consonants = int(rng.integers(60, 300)), [], []
    while start < PHRASE_STEPS - 50:
        length = int(pace_s * rng.choice([1, 1, 2, 3]) * rng.uniform(0.8, 1.2) * STEPS_PER_S)
        glides = loudness[start - 1] > 0 and rng.random() < 0.35
        key += rng.choice([-4, -2, -1, 1, 2, 3] if glides else [-3, -2, 0, 0, 2, 3]).item()
        keys[start:] = key
        loudness[start : start + length] = (
            rng.uniform(0.5, 1) * np.linspace(1, rng.uniform(0.5, 1.2), length)[: PHRASE_STEPS - start]
        )
        if not glides:
            gap = int(rng.integers(15, 45))
            keys[start - gap : start + int(rng.integers(25))] = key - rng.uniform(0, 2)
            loudness[start - gap : start] *= rng.choice([0, 0.1, 0.35])
            formants_hz[start - gap : start] = (250, 1200, 2400)
            formants_hz[start:] = VOWEL_FORMANTS_HZ[rng.integers(len(VOWEL_FORMANTS_HZ))]
            hiss[start - gap : start] = rng.choice([0, 0, rng.uniform(0, 0.05)])
            consonants.append((start - gap - 5, start))
        onsets.append(start)
        start += length + int(rng.integers(100, 400)) * (rng.random() < 0.2)
    time_s = np.arange(PHRASE_STEPS) / STEPS_PER_S
    vibrato = rng.uniform(0, 0.7) * np.sin(2 * np.pi * rng.uniform(4.5, 6.5) * time_s)
    keys = gaussian_filter1d(keys, rng.uniform(6, 14)) + vibrato + gaussian_filter1d(rng.normal(0, 1, PHRASE_STEPS), 15)
    loudness = gaussian_filter1d(loudness, rng.uniform(3, 7))
    voice = _voice(rng, 440 * 2 ** ((keys - 69) / 12), loudness, size * gaussian_filter1d(formants_hz, 6, axis=0))
    breath = np.diff(rng.standard_normal(len(voice) + 1, np.float32))
    voice += breath * _per_sample(gaussian_filter1d(hiss, 4) + loudness * rng.uniform(0, 0.003))
    # Whether a consonant is an onset of its own is a matter of taste.
    return Clip(voice, np.array(onsets) / STEPS_PER_S, np.array(consonants) / STEPS_PER_S)


def _voice(rng: Generator, pitch_hz: np.ndarray, loudness: np.ndarray, formants_hz: np.ndarray) -> np.ndarray:
    phase = (2 * np.pi * (np.cumsum(_per_sample(pitch_hz), dtype=float) / SAMPLE_RATE_HZ % 1)).astype(np.float32)
    voice, tilt = np.zeros_like(phase), rng.uniform(0.6, 1.5)
    for partial in range(1, int(HIGHEST_PARTIAL_HZ / pitch_hz.mean()) + 1):
        resonance = (1 / np.hypot(1, (partial * pitch_hz[:, None] - formants_hz) / 70)).sum(axis=1)
        voice += np.sin(partial * phase) * _per_sample(loudness * resonance / partial**tilt)
    return np.asarray(voice)


def _per_sample(steps: np.ndarray) -> np.ndarray:
    ramp = np.linspace(0, 1, SAMPLE_RATE_HZ // STEPS_PER_S, endpoint=False, dtype=np.float32)
    values = steps.astype(np.float32)[:, None]
    return np.asarray((values + np.diff(values, axis=0, append=values[-1:]) * ramp).ravel())
