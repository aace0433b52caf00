"""The four transformations of Roebel, Jacques and Aknin (MIREX 2018), with labels that follow the audio."""

import itertools
from dataclasses import dataclass

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from earmark_core.channels import Samples
from earmark_core.spectra import hann_window
from earmark_onset.features import SAMPLE_RATE_HZ
from earmark_onset.training.clips import Clip

Spectra = NDArray[np.complexfloating]
Magnitudes = NDArray[np.float32]

WINDOW = hann_window(1024)
OVERLAP = 4
HOP = len(WINDOW) // OVERLAP
ENVELOPE_BINS = 17
# A partial that grows by this factor within one hop has just been struck.
ATTACK_GROWTH = 2.0
# Peaks of noise seldom stay this far above the geometric mean of their surroundings.
SINUSOID_PROMINENCE = 2.5
TINY = np.float32(1e-9)


@dataclass(frozen=True)
class Transformation:
    transposition_cents: float = 0
    stretch: float = 1
    envelope_cents: float = 0
    noise_db: float = 0
    """The gain of all that is not a sinusoid."""


# The paper doesn't give its three remixes.
PAPER_GRID = tuple(
    Transformation(*values) for values in itertools.product((-200, 0, 200), (0.9, 1, 1.1), (-100, 0, 100), (-6, 0, 6))
)


def transform(clip: Clip, how: Transformation) -> Clip:
    """Transposition keeps the spectral envelope where it is, so that the four changes are independent."""
    if how == Transformation():
        return clip
    speed = 2 ** (how.transposition_cents / 1200)
    length = round(len(clip.samples) * how.stretch * speed)
    centres = np.rint(np.arange(length // HOP + 2) * HOP / (how.stretch * speed)).astype(int)
    padded = np.pad(clip.samples, (len(WINDOW) // 2, 2 * len(WINDOW)))
    spectra = np.fft.rfft(sliding_window_view(padded, len(WINDOW))[centres] * WINDOW, norm="ortho")
    magnitudes = np.abs(spectra) + TINY
    if how.stretch * speed != 1:
        spectra *= _phase_corrections(spectra, magnitudes, np.diff(centres))
    if how.envelope_cents != how.transposition_cents:
        spectra *= _envelope_gains(magnitudes, 2 ** ((how.envelope_cents - how.transposition_cents) / 1200))
    if how.noise_db:
        spectra *= _remix_gains(magnitudes, 10 ** (how.noise_db / 20))
    scale = how.stretch * speed
    return change_speed(Clip(_overlap_add(spectra)[:length], clip.onsets_s * scale, clip.unknown_s * scale), speed)


def change_speed(clip: Clip, speed: float) -> Clip:
    """Transpose and stretch together, as a tape would, which leaves no artefacts."""
    if speed == 1:
        return clip
    samples = soxr.resample(clip.samples, SAMPLE_RATE_HZ * speed, SAMPLE_RATE_HZ)
    return Clip(samples, clip.onsets_s / speed, clip.unknown_s / speed)


def _phase_corrections(spectra: Spectra, magnitudes: Magnitudes, hops: NDArray[np.int_]) -> Spectra:
    """A phase vocoder whose bins turn with their nearest peak, and whose attacks keep their own phases."""
    bin_speeds = np.linspace(0, np.pi, spectra.shape[1], dtype=np.float32)
    taken = hops[:, None].astype(np.float32)
    deviations = np.diff(np.angle(spectra), axis=0) - bin_speeds * taken
    deviations -= 2 * np.pi * np.rint(deviations / (2 * np.pi))
    advances = (bin_speeds + deviations / taken) * (HOP - taken)
    advances -= 2 * np.pi * np.rint(advances / (2 * np.pi))
    sustained = magnitudes[1:] < ATTACK_GROWTH * maximum_filter1d(magnitudes[:-1], 3)
    turns = np.zeros_like(magnitudes)
    for frame, peaks in enumerate(_nearest_peaks(magnitudes[1:])):
        turns[frame + 1] = ((turns[frame] + advances[frame]) * sustained[frame])[peaks]
    corrections: Spectra = np.cos(turns) + np.complex64(1j) * np.sin(turns)
    return corrections


def _nearest_peaks(magnitudes: Magnitudes) -> NDArray[np.int16]:
    bins = np.arange(magnitudes.shape[1], dtype=np.int16)
    is_peak = magnitudes == maximum_filter1d(magnitudes, 5)
    below = np.maximum.accumulate(np.where(is_peak, bins, -len(bins)), axis=1)
    above = np.minimum.accumulate(np.where(is_peak, bins, 2 * len(bins))[:, ::-1], axis=1)[:, ::-1]
    return np.where(bins - below <= above - bins, below, above)


def _envelope_gains(magnitudes: Magnitudes, ratio: float) -> Magnitudes:
    """The envelope is a smooth curve over the peaks."""
    envelope = uniform_filter1d(np.log(maximum_filter1d(magnitudes, ENVELOPE_BINS)), ENVELOPE_BINS)
    sources = np.rint(np.arange(envelope.shape[1]) / ratio).astype(int).clip(max=envelope.shape[1] - 1)
    gains: Magnitudes = np.exp((envelope[:, sources] - envelope).clip(-2, 2))
    return gains


def _remix_gains(magnitudes: Magnitudes, noise_gain: float) -> Magnitudes:
    lasting = uniform_filter1d(np.log(magnitudes), 5, axis=0)
    prominence = maximum_filter1d(lasting - uniform_filter1d(lasting, ENVELOPE_BINS), 3)
    sinusoidal = (2 * (prominence - float(np.log(SINUSOID_PROMINENCE))) + 0.5).clip(0, 1)
    gains: Magnitudes = sinusoidal + (1 - sinusoidal) * noise_gain
    return gains


def _overlap_add(spectra: Spectra) -> Samples:
    window = WINDOW * HOP / np.square(WINDOW).sum()
    pieces = (np.fft.irfft(spectra, norm="ortho") * window).reshape(len(spectra), OVERLAP, HOP)
    samples = np.zeros((len(spectra) + OVERLAP, HOP), np.float32)
    for piece in range(OVERLAP):
        samples[piece : piece + len(spectra)] += pieces[:, piece]
    return samples.ravel()[len(WINDOW) // 2 :]
