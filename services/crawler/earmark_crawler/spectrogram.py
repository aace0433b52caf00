"""A picture of a stretch of audio, on a mel axis from 0 to 16 kHz."""

import io
from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from earmark_core.channels import Samples

SAMPLE_RATE_HZ = 32_000
MAX_DURATION_S = 300
HEIGHT = 256
WINDOW_SAMPLES = 1024
RANGE_DB = 80
# Pictures of anything quieter are not brightened, so that silence stays dark.
QUIETEST_TOP_DB = -30
# From silence to loud. Lightness rises throughout, so it reads without colour too.
COLOURS = ((12, 10, 28), (58, 22, 100), (140, 42, 122), (222, 84, 92), (251, 166, 96), (252, 248, 200))


def draw_spectrogram(blocks: Iterable[Samples], duration_s: float, width: int) -> bytes:
    """A PNG of the first `duration_s` of the blocks. Each column keeps its loudest frame, so no click is missed."""
    samples = _take(blocks, max(1, round(duration_s * SAMPLE_RATE_HZ)))
    frames_per_column = -(-2 * len(samples) // (width * WINDOW_SAMPLES))
    centres = (np.arange(width * frames_per_column) + 0.5) * len(samples) / (width * frames_per_column)
    windows = sliding_window_view(np.pad(samples, WINDOW_SAMPLES // 2), WINDOW_SAMPLES)
    taper = np.hanning(WINDOW_SAMPLES).astype(np.float32)
    columns = np.concatenate(
        [
            np.abs(np.fft.rfft(windows[starts] * taper)).max(axis=1)
            for starts in np.array_split(centres.astype(int).reshape(width, -1), 16)
        ]
    )
    levels_db = 20 * np.log10(np.maximum.reduceat(columns, _first_bin_of_each_row(), axis=1) + 1e-9)
    brightness = 1 + (levels_db - max(levels_db.max(), QUIETEST_TOP_DB)) / RANGE_DB
    image = Image.fromarray((255 * brightness.clip(0, 1)).astype(np.uint8).T[::-1])
    ramp = [np.interp(np.arange(256), np.linspace(0, 255, len(COLOURS)), channel) for channel in np.transpose(COLOURS)]
    image.putpalette(np.transpose(ramp).astype(np.uint8).tobytes())
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    return png.getvalue()


def _take(blocks: Iterable[Samples], count: int) -> Samples:
    samples, filled = np.zeros(count, np.float32), 0
    for block in blocks:
        part = block[: count - filled]
        samples[filled : filled + len(part)] = part
        filled += len(part)
        if filled == count:
            break
    return samples


def _first_bin_of_each_row() -> np.ndarray:
    edges_hz = np.geomspace(700, 700 + SAMPLE_RATE_HZ / 2, HEIGHT, endpoint=False) - 700
    return np.rint(edges_hz * WINDOW_SAMPLES / SAMPLE_RATE_HZ).astype(int)
