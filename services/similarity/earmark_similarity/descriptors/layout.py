"""Where each descriptor lies in a recording's vector."""

from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

SAMPLE_RATE_HZ = 22_050

# The first six hold their means over time, then their standard deviations. A tempo of zero means that there is none.
SIZES = {
    "mfcc": 26,
    "centroid": 2,
    "chroma": 24,
    "tonnetz": 12,
    "rms": 2,
    "zcr": 2,
    "bpm": 1,
    "ssd": 168,
    "rhythm_patterns": 1440,
}
PLACES = {name: slice(end - SIZES[name], end) for name, end in zip(SIZES, accumulate(SIZES.values()), strict=True)}
VECTOR_SIZE = sum(SIZES.values())
