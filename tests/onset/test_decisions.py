import itertools

import mir_eval
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark_onset.cuts import slice_edges, start_of
from earmark_onset.peaks import PEAK, find_peaks, keep_strong, merge_close
from earmark_onset.schemas import HitStretch
from earmark_onset.scoring import pool, score

times = st.lists(st.floats(0, 5), min_size=1, max_size=30).map(np.sort)


@given(st.floats(0.1, 0.9))
def test_a_peak_is_timed_between_frames(time_s):
    activation = np.exp(-0.5 * ((np.arange(100) / 100 - time_s) / 0.012) ** 2).astype(np.float32)
    assert find_peaks(activation, 0.4)["time_s"] == pytest.approx([time_s], abs=0.001)


@given(st.lists(st.sampled_from([0, 0.1, 0.5, 0.9, 1]), max_size=60), st.floats(0, 1), st.floats(0, 1))
def test_more_sensitivity_only_adds_onsets_and_they_keep_apart(activation, first, second):
    peaks = find_peaks(np.array(activation, np.float32), 0.3)
    fewer, more = (set(keep_strong(peaks, one)["time_s"]) for one in sorted((first, second)))
    assert fewer <= more
    assert (np.diff(peaks["time_s"]) > 0.0199).all()


@given(times, times, st.sampled_from([0.025, 0.05]))
def test_scores_are_mir_evals(reference_s, detected_s, window_s):
    ours = score(reference_s, detected_s, window_s)
    expected = mir_eval.onset.f_measure(reference_s, detected_s, window_s)
    assert (ours.f_measure, ours.precision, ours.recall) == pytest.approx(expected)


def test_pooling_weighs_onsets_and_not_files():
    many, none = np.arange(9.0), np.array([])
    pooled = pool([score(many, many, 0.05), score(np.array([1.0]), none, 0.05)])
    assert (pooled.precision, pooled.recall) == (1, 0.9)


def test_close_annotations_merge():
    assert merge_close(np.array([2, 1, 1.02, 1.5, 1.54])) == pytest.approx([1.01, 1.5, 1.54, 2])


@pytest.mark.parametrize(
    ("peaks", "onset_s", "play_from_s"),
    [
        ([(9.0, 1), (11.2, 0.55), (11.6, 0.9), (12.0, 0.95)], 11.6, 11.59),
        ([(9.9, 0.9), (11.0, 0.9)], 9.9, 9.89),
        ([(11.0, 0.2), (14.0, 0.9)], None, 10),
    ],
    ids=["the first clear one", "just before the hit", "none in its first segment"],
)
def test_a_hit_starts_at_its_sound(peaks, onset_s, play_from_s):
    start = start_of(HitStretch(id="a", start_s=10, end_s=20), np.array(peaks, PEAK))
    assert (start.onset_s, start.play_from_s) == (onset_s, play_from_s)


@given(st.sets(st.integers(0, 200)), st.floats(0, 2), st.floats(3, 6))
def test_slices_cover_the_stretch_and_none_is_empty(steps, start_s, end_s):
    edges_s = slice_edges([step * 0.03 for step in sorted(steps)], start_s, end_s)
    assert (edges_s[0], edges_s[-1]) == (start_s, end_s)
    assert all(earlier < later for earlier, later in itertools.pairwise(edges_s))
