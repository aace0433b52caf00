"""A run's audio, as the crawler leaves it in the store for the services that analyse it.

A file is decoded once, from its start, so runs join exactly whatever its format. Each analyser wants a rate of its
own, so the audio keeps the file's, with a margin that lets a resampler settle before the run begins.
"""

import struct

import numpy as np

from earmark_core.channels import Samples
from earmark_core.decoding import BLOCK_VALUES, resample_stream
from earmark_core.runs import run_length
from earmark_core.storage import Store

MARGIN_S = 1
# The rate, the number of samples, and the value of one step of the int16 samples that follow.
HEADER = struct.Struct("<IIf")


def run_audio_key(recording_id: str, run_index: int) -> str:
    return f"runs/{recording_id}-{run_index}"


def pack_run(samples: Samples, sample_rate_hz: int, peak: float) -> bytes:
    """16 bits below the run's own peak, so that a quiet recording loses no more than a loud one."""
    step = max(peak, 1e-20) / 32767
    pieces = (np.rint(piece * np.float32(1 / step)).astype("<i2").data for piece in _in_pieces(samples))
    return b"".join([HEADER.pack(sample_rate_hz, len(samples), step), *pieces])


def unpack_with_margins(content: bytes, sample_rate_hz: int) -> Samples:
    """What `cut_runs` gives with a margin of `MARGIN_S`. Raises ValueError if the blob was cut short."""
    if len(content) < HEADER.size:
        raise ValueError("The run's audio has no header.")
    stored_rate_hz, count, step = HEADER.unpack_from(content)
    pieces = (piece * np.float32(step) for piece in _in_pieces(np.frombuffer(content, "<i2", count, HEADER.size)))
    return np.concatenate(list(resample_stream(pieces, stored_rate_hz, sample_rate_hz)))


def _in_pieces(samples: np.ndarray) -> list[np.ndarray]:
    """A whole run as floats is 22 MB; pieces stay in the CPU's cache."""
    return np.split(samples, range(BLOCK_VALUES, len(samples), BLOCK_VALUES))


def load_run(store: Store, recording_id: str, run_index: int, sample_rate_hz: int) -> Samples | None:
    """A run with its margins, or None if its audio is lost, which calls for an `AudioWanted`."""
    try:
        return unpack_with_margins(store.get(run_audio_key(recording_id, run_index)), sample_rate_hz)
    except (FileNotFoundError, ValueError):
        return None


def without_margins(samples: Samples, run_index: int, sample_rate_hz: int) -> Samples:
    first = MARGIN_S * sample_rate_hz if run_index else 0
    return samples[first : first + run_length(sample_rate_hz)]
