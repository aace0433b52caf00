import numpy as np
import pytest
from scipy.signal import ShortTimeFFT, get_window

from earmark_core.spectra import mel_filterbank
from earmark_recognizer.models.catalogue import CLAP_GRAPH
from earmark_recognizer.models.front_end import LogMelFrontEnd
from earmark_recognizer.models.manifest import LogMel


def test_claps_front_end_gives_what_transformers_does():
    time_s = np.arange(480_000) / 48_000
    sweep = 0.3 * np.sin(2 * np.pi * (40 * time_s + 700 * time_s**2)) + 0.01 * np.random.default_rng(0).normal(
        size=480_000
    )
    decibels = LogMelFrontEnd(CLAP_GRAPH.log_mel, 48_000)(sweep.astype(np.float32)[None])[0]
    assert decibels.shape == (1001, 64)
    # From ClapFeatureExtractor(frequency_min=50, truncation="rand_trunc") of transformers 5.27.1, on the same sweep.
    expected = [
        [12.59, -19.81, -27.99, -29.04, -30.75, -35.04, -29.09, -30.5],
        [-29.92, -30.88, -27.78, -40.43, -34.28, -28.65, -29.6, -31.52],
        [-41.39, -32.92, -34.3, -30.82, -35.04, -31.43, -34.23, -30.89],
        [-34.31, -32.7, -27.45, -36.99, -34.38, -27.22, -27.75, -32.06],
        [-23.6, -30.87, -32.23, -25.64, -35.15, -33.12, -31.23, -13.6],
    ]
    np.testing.assert_allclose(decibels[::250, ::9], expected, atol=0.02)


def test_uncentred_frames_match_scipys():
    settings = LogMel(fft_size=512, hop=226, bands=40, low_hz=50, high_hz=7600)
    windows = np.random.default_rng(0).normal(size=(9, 18_400)).astype(np.float32)
    transform = ShortTimeFFT(get_window("hann", 512), hop=226, fs=16_000)
    power = transform.spectrogram(windows, p0=0, p1=80, k_offset=256).swapaxes(1, 2)
    expected = 10 * np.log10(power @ mel_filterbank(16_000, 512, 40, 50, 7600))
    np.testing.assert_allclose(LogMelFrontEnd(settings, 16_000)(windows), expected, atol=0.01)


def test_htk_filters_peak_at_even_steps_of_mel():
    filters = mel_filterbank(16_000, 16_000, 9, 0, 8000)
    peaks_mel = 1127 * np.log1p(filters.argmax(axis=0) / 700)
    assert peaks_mel == pytest.approx(284 * np.arange(1, 10), abs=1)
