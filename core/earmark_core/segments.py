"""The grid of half-overlapping segments that every service shares."""

import math

SEGMENT_S = 2.3
HOP_S = SEGMENT_S / 2

# A run is the unit of work. 100 hops are exactly 115 s, so runs start on a sample at any rate.
SEGMENTS_PER_RUN = 100
RUN_S = 115


def count_segments(sample_count: int, sample_rate_hz: int) -> int:
    """How many segments cover the audio. The last is padded with zeros, and holds at least one hop if the audio does."""
    hops = math.ceil(sample_count * SEGMENTS_PER_RUN / (sample_rate_hz * RUN_S))
    return max(1, hops - 1)
