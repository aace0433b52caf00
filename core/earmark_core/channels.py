"""Mixing channels to mono without losing the sound."""

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

# Energy relative to the loudest channel. Below -30 dB a channel is taken for an unused input.
UNUSED_ENERGY = 1e-3
INVERTED_CORRELATION = -0.5


class Downmixer:
    """Averages the channels in use, flipping those in opposite phase, which a plain mean would cancel.

    The choice rests on all the audio so far, so it settles at once and does not flutter between blocks.
    """

    def __init__(self) -> None:
        self._products = np.zeros((0, 0))

    def mix(self, block: Samples) -> Samples:
        """Turn `[channels, samples]` into `[samples]`."""
        if len(block) == 1:
            return block.reshape(-1)
        if len(self._products) != len(block):
            self._products = np.zeros((len(block), len(block)))
        sparse = block[:, :: 7 if block.shape[1] > 4096 else 1].copy()
        self._products += sparse @ sparse.T
        energy = self._products.diagonal()
        loudest = energy.argmax()
        used = energy >= energy[loudest] * UNUSED_ENERGY
        inverted = self._products[loudest] < INVERTED_CORRELATION * np.sqrt(energy * energy[loudest])
        weights = np.where(inverted, -1.0, 1.0) * used / used.sum()
        # Keep the first used channel's polarity, whichever channel is the loudest.
        weights *= np.sign(weights[used.argmax()])
        mono: Samples = weights.astype(np.float32) @ block
        return mono
