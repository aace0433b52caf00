"""Loudness in 24 critical bands, and the two descriptors made from it: SSD and Rhythm Patterns."""

from functools import cache

import numpy as np

from earmark_core.channels import Samples
from earmark_similarity.descriptors.frames import filter_spectra
from earmark_similarity.descriptors.layout import Floats

BAND_COUNT = 24
FRAME_RATE_HZ = 44_100 / 512
# A span is the 5.944 s that the reference implementation calls a segment.
SPAN_HOPS = 512
SPAN_FRAMES = SPAN_HOPS - 1
MODULATION_BINS = 60
HEARING_THRESHOLD_GAIN = 0.0875 * 32768
# In sone squared. Below this a band is constant but for rounding, and has no skewness or kurtosis.
MIN_VARIANCE = 1e-12

# fmt: off
BARK_EDGES_HZ = np.array([
    0, 100, 200, 300, 400, 510, 630, 770, 920, 1080, 1270, 1480, 1720, 2000, 2320, 2700, 3150, 3700, 4400, 5300, 6400,
    7700, 9500, 12000, 15500,
])
CONTOUR_HZ = (
    31.62, 50, 70.7, 100, 141.4, 200, 316.2, 500, 707.1, 1000, 1414, 1682, 2000, 2515, 3162, 3976, 5000, 7071, 10000,
    11890, 14140, 15500,
)
CONTOURS_DB_BY_PHON = {
    3: (55, 40, 32, 24, 19, 14, 10, 6, 4, 3, 2, 2, 0, -2, -5, -4, 0, 5, 10, 14, 25, 35),
    20: (66, 52, 43, 37, 32, 27, 23, 21, 20, 20, 20, 20, 19, 16, 13, 13, 18, 22, 25, 30, 40, 50),
    40: (76, 64, 57, 51, 47, 43, 41, 41, 40, 40, 40, 39.5, 38, 35, 33, 33, 35, 41, 46, 50, 60, 70),
    60: (89, 79, 74, 70, 66, 63, 61, 60, 60, 60, 60, 59, 56, 53, 52, 53, 56, 61, 65, 70, 80, 90),
    80: (103, 96, 92, 88, 85, 83, 81, 80, 80, 80, 80, 79, 76, 72, 70, 70, 75, 79, 83, 87, 95, 105),
    100: (118, 110, 107, 105, 103, 102, 101, 100, 100, 100, 100, 99, 97, 94, 90, 90, 95, 100, 103, 105, 108, 115),
}
# fmt: on


def bark_powers(samples: Samples, sample_rate_hz: int) -> Floats:
    """[bands, frames], at least one frame. The rate is 11,025, 22,050 or 44,100 Hz."""
    window, filters = _bark_filters(sample_rate_hz)
    if len(samples) < len(window):
        samples = np.pad(samples, (len(window) - len(samples) + 1) // 2)
    return np.ascontiguousarray(filter_spectra(samples, window, filters).T)


def to_sone(powers: Floats) -> Floats:
    """Masking, then decibels, phon and sone, as [bands, frames]."""
    spreading, contours_db, slope_changes = _hearing()
    level_db = 10 * np.log10(np.maximum(spreading @ powers, 1))
    phon: Floats = np.full_like(level_db, min(CONTOURS_DB_BY_PHON))
    for contour_db, slope_change in zip(contours_db, slope_changes, strict=True):
        phon += slope_change * np.maximum(level_db - contour_db, 0)
    return np.asarray(np.where(phon >= 40, np.exp2(phon / 10 - 4), (phon / 40) ** 2.642))


def cut_spans(sone: Floats, *, skip_ends: bool) -> Floats:
    """[spans, bands, frames]. The tail is dropped, unless it is all there is."""
    count = (sone.shape[1] + 1) // SPAN_HOPS
    if not count:
        return sone[np.newaxis]
    starts = range(0, count * SPAN_HOPS, SPAN_HOPS)
    return np.stack([sone[:, start : start + SPAN_FRAMES] for start in (starts[1:-1] if skip_ends else starts)])


def spectrum_statistics(spans: Floats) -> Floats:
    """SSD: each band's mean, variance, skewness, kurtosis, median, minimum and maximum, averaged over spans."""
    count, ordered = spans.shape[2], np.sort(spans)
    mean, deviations = _centre(spans)
    variance = np.vecdot(deviations, deviations) / count
    varies = variance > MIN_VARIANCE
    scores = deviations * (varies / np.sqrt(np.maximum(variance, MIN_VARIANCE)))[..., np.newaxis]
    squares = scores * scores
    skewness, kurtosis = np.vecdot(squares, scores) / count, np.vecdot(squares, squares) / count
    median = (ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2
    statistics = np.hstack([mean, variance, skewness, kurtosis, median, ordered[..., 0], ordered[..., -1]])
    return np.asarray(statistics.mean(axis=0), np.float32)


def rhythm_patterns(spans: Floats) -> Floats:
    """How strongly each band's loudness swings at each rate from 0.17 to 10 Hz: the median over spans."""
    count = spans.shape[2]
    if count < SPAN_FRAMES:
        # A short sound is padded with its own mean, which adds no step, and scaled as if it went on alike.
        mean, deviations = _centre(spans)
        spans = np.repeat(mean[..., np.newaxis], SPAN_FRAMES, axis=2)
        spans[..., :count] += deviations * np.float32(np.sqrt(SPAN_FRAMES / count))
    swings = 2 * np.abs(np.fft.rfft(spans, SPAN_HOPS, norm="forward")[..., 1 : MODULATION_BINS + 1])
    ordered = np.sort(swings.T)
    median = (ordered[..., (len(spans) - 1) // 2] + ordered[..., len(spans) // 2]) / 2
    rates_hz = np.arange(1, MODULATION_BINS + 1)[:, np.newaxis] * FRAME_RATE_HZ / SPAN_HOPS
    return np.asarray(median / (rates_hz / 4 + 4 / rates_hz), np.float32).ravel()


def _centre(spans: Floats) -> tuple[Floats, Floats]:
    """Means and deviations. Counting from the first frame leaves a constant band at exactly zero."""
    shifted = spans - spans[..., :1]
    mean = shifted.mean(axis=2, keepdims=True)
    return (mean + spans[..., :1])[..., 0], shifted - mean


@cache
def _bark_filters(sample_rate_hz: int) -> tuple[Floats, Floats]:
    window = np.hanning(round(2 * sample_rate_hz / FRAME_RATE_HZ))
    bins_hz = np.fft.rfftfreq(len(window), 1 / sample_rate_hz)[:, np.newaxis]
    filters = ((BARK_EDGES_HZ[:-1] <= bins_hz) & (bins_hz < BARK_EDGES_HZ[1:])) * np.where(bins_hz > 0, 2, 1)
    # The published levels are those at 44,100 Hz. A shorter window gathers less power, which is made up here.
    gain = HEARING_THRESHOLD_GAIN**2 / (window @ window) / (2 * np.pi) * 44_100 / sample_rate_hz
    return window.astype(np.float32), np.asarray(filters * gain, np.float32)


@cache
def _hearing() -> tuple[Floats, Floats, Floats]:
    """Schroeder's spreading between bands, each contour's level in each band, and how the slope changes there."""
    gaps = np.subtract.outer(np.arange(BAND_COUNT), np.arange(BAND_COUNT)) + 0.474
    spreading_db = 15.81 + 7.5 * gaps - 17.5 * np.sqrt(1 + gaps**2)
    spreading = np.where(spreading_db > -150, 10 ** (spreading_db / 10), 0)
    contours_db = np.array([np.interp(BARK_EDGES_HZ[1:], CONTOUR_HZ, each) for each in CONTOURS_DB_BY_PHON.values()])
    slopes = np.diff(list(CONTOURS_DB_BY_PHON))[:, np.newaxis] / np.diff(contours_db, axis=0)
    return (
        spreading.astype(np.float32),
        contours_db[:-1, :, np.newaxis].astype(np.float32),
        np.diff(slopes, axis=0, prepend=0)[..., np.newaxis].astype(np.float32),
    )
