"""Where to start playing a hit, and where to cut slices."""

from collections.abc import Sequence

from earmark_core.segments import SEGMENT_S
from earmark_onset.peaks import Peaks, between, keep_strong
from earmark_onset.schemas import HitStretch, Start

# Starting this much early keeps the whole attack, wherever in its frame it lies.
LEAD_S = 0.01
# The sound that a segment heard may have begun a little before it.
LOOK_BACK_S = 0.3
# A weaker onset before the clearest one is more likely something in the background.
CLEAR_SHARE = 0.8
SHORTEST_SLICE_S = 0.02


def stretch_to_search(hit: HitStretch) -> tuple[float, float]:
    """A hit's sound begins in its first segment, if it begins in the hit at all."""
    return hit.start_s - LOOK_BACK_S, min(hit.end_s, hit.start_s + SEGMENT_S)


def start_of(hit: HitStretch, peaks: Peaks) -> Start:
    near = keep_strong(between(peaks, *stretch_to_search(hit)))
    if not len(near):
        return Start(id=hit.id, onset_s=None, play_from_s=hit.start_s)
    onset_s = float(near["time_s"][near["strength"] >= CLEAR_SHARE * near["strength"].max()][0])
    return Start(id=hit.id, onset_s=onset_s, play_from_s=round(max(0, onset_s - LEAD_S), 4))


def slice_edges(onsets_s: Sequence[float], start_s: float, end_s: float) -> list[float]:
    """The slices cover the whole stretch, so that joining them gives it back."""
    cuts_s = (onset_s - LEAD_S for onset_s in onsets_s)
    return [start_s, *(cut_s for cut_s in cuts_s if start_s + SHORTEST_SLICE_S <= cut_s < end_s), end_s]
