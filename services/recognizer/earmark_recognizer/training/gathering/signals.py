"""Tones, alarms and noises that are defined well enough to compute."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from earmark_recognizer.training.folders import SAMPLE_RATE_HZ, Labels
from earmark_recognizer.training.gathering.clips import Clip

Wave = NDArray[np.float64]

TAKES = 16
TIME_S = np.arange(5 * SAMPLE_RATE_HZ) / SAMPLE_RATE_HZ
DTMF_ROWS_HZ = (697, 770, 852, 941)
DTMF_COLUMNS_HZ = (1209, 1336, 1477)


def signals() -> Iterator[Clip]:
    rng = np.random.default_rng(0)
    for number, (name, make) in enumerate(RECIPES.items()):
        for take in range(TAKES):
            clip_name = f"{number}-{take}"
            yield Clip(clip_name, make(rng).astype(np.float32), Labels((name,), group=clip_name))


def _tone(frequency_hz: float | Wave, harmonics: int = 1, rolloff: float = 1.0) -> Wave:
    hz = np.broadcast_to(frequency_hz, TIME_S.shape)
    phase = 2 * np.pi * hz.cumsum() / SAMPLE_RATE_HZ
    partials = [np.sin(k * phase) / k**rolloff * (k * hz < SAMPLE_RATE_HZ / 2) for k in range(1, harmonics + 1)]
    return np.asarray(np.sum(partials, axis=0))


def _gate(period_s: float, duty: float) -> Wave:
    return np.convolve((TIME_S % period_s < duty * period_s).astype(float), np.ones(32) / 32, "same")


def _pitch_hz(rng: Generator, low_hz: float, high_hz: float) -> float:
    return float(np.exp(rng.uniform(np.log(low_hz), np.log(high_hz))))


def _noise(rng: Generator, exponent: float) -> Wave:
    spectrum = np.fft.rfft(rng.standard_normal(len(TIME_S)))
    return np.fft.irfft(spectrum / np.maximum(np.arange(len(spectrum)), 100) ** (exponent / 2))


def _chirp(rng: Generator) -> Wave:
    start_hz, end_hz = rng.permutation([_pitch_hz(rng, 60, 500), _pitch_hz(rng, 2000, 7500)])
    return _tone(start_hz * (end_hz / start_hz) ** (TIME_S / rng.uniform(1, 5) % 1))


def _dtmf(rng: Generator) -> Wave:
    period_s = rng.uniform(0.15, 0.45)
    key = (TIME_S // period_s).astype(int)
    rows, columns = (rng.choice(tones, key[-1] + 1)[key].astype(float) for tones in (DTMF_ROWS_HZ, DTMF_COLUMNS_HZ))
    return (_tone(rows) + _tone(columns)) * _gate(period_s, rng.uniform(0.4, 0.7))


def _siren(rng: Generator) -> Wave:
    cycle = np.sin(2 * np.pi * (TIME_S / rng.choice([0.3, 1.2, 4.5]) / rng.uniform(0.8, 1.2) + rng.random()))
    sweep = np.sign(cycle) * 0.4 if rng.random() < 0.3 else cycle
    return _tone(rng.uniform(650, 1050) * 1.45**sweep, 6, rng.uniform(1, 2.5))


def _ding_dong(rng: Generator) -> Wave:
    first_hz, gap_s, decay_s = rng.uniform(550, 850), rng.uniform(0.35, 0.8), rng.uniform(0.4, 0.9)
    wave = np.zeros_like(TIME_S)
    for start_s, pitch_hz in ((0, first_hz), (gap_s, first_hz * 0.8), (2.5, first_hz), (2.5 + gap_s, first_hz * 0.8)):
        age_s = np.maximum(TIME_S - start_s, 0)
        for ratio, gain in ((1, 1), (2.76, rng.uniform(0.05, 0.5)), (5.4, rng.uniform(0.02, 0.3))):
            wave += gain * np.sin(2 * np.pi * pitch_hz * ratio * age_s) * np.exp(-age_s * ratio / decay_s)
    return wave


RECIPES: dict[str, Callable[[Generator], Wave]] = {
    "Sine wave": lambda rng: _tone(_pitch_hz(rng, 90, 6000)),
    "Chirp tone": _chirp,
    "White noise": lambda rng: _noise(rng, rng.uniform(-0.1, 0.1)),
    "Pink noise": lambda rng: _noise(rng, rng.uniform(0.9, 1.1)),
    "Noise": lambda rng: _noise(rng, rng.uniform(1.5, 2.2)),
    "Mains hum": lambda rng: _tone(rng.choice([50.0, 60.0, 100.0, 120.0]), 30, rng.uniform(0.7, 2)),
    "Telephone dialing, DTMF": _dtmf,
    "Dial tone": lambda rng: _tone(350) + _tone(rng.choice([440.0, 450.0]), 3, rng.uniform(3, 8)),
    "Busy signal": lambda rng: (_tone(480) + _tone(620)) * _gate(rng.uniform(0.5, 1), 0.5),
    "Beep, bleep": lambda rng: (
        _tone(_pitch_hz(rng, 600, 3000), 3, rng.uniform(1, 5)) * _gate(rng.uniform(0.9, 2), 0.12)
    ),
    "Reversing beeps": lambda rng: _tone(rng.uniform(1000, 1400), 4, 2.5) * _gate(rng.uniform(0.7, 1.1), 0.5),
    "Smoke detector, smoke alarm": lambda rng: _tone(rng.uniform(2900, 3500), 2, 3) * _gate(rng.uniform(0.6, 1), 0.6),
    "Buzzer": lambda rng: _tone(_pitch_hz(rng, 110, 450), 40, rng.uniform(0.2, 0.8)) * _gate(rng.uniform(1, 2), 0.7),
    "Siren": _siren,
    "Ding-dong": _ding_dong,
}
