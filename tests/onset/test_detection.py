import io

import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark_core.errors import EarmarkError
from earmark_core.run_audio import MARGIN_S
from earmark_core.runs import cut_runs
from earmark_onset.detection import detect, runs_holding
from earmark_onset.features import SAMPLE_RATE_HZ
from earmark_onset.model import BUILT_IN_FOLDER, GRAPH_FILE, MANIFEST_FILE, OnsetModel
from earmark_onset.peaks import between, keep_strong
from tests import sounds
from tests.onset.knocks import knocks

TIMES_S = [0.31, 0.8, 0.95, 1.723, 2.4]


@pytest.fixture(scope="module")
def model():
    return OnsetModel()


def onsets_in(model, samples, rate_hz=sounds.RATE_HZ, subtype="FLOAT", workers=1):
    file = io.BytesIO()
    soundfile.write(file, samples, rate_hz, subtype, format="WAV")
    return detect(model, file, "take.wav", 0.5, workers).onsets_s


@settings(max_examples=15)
@given(st.lists(st.floats(0.08, 0.9), min_size=1, max_size=8))
def test_each_knock_is_found_within_15_ms(model, gaps_s):
    times_s = np.cumsum(gaps_s)
    assert onsets_in(model, knocks(times_s, times_s[-1] + 0.5)) == pytest.approx(times_s, abs=0.015)


@pytest.mark.parametrize(
    "samples",
    [sounds.silence(3), sounds.silence(1 / sounds.RATE_HZ), sounds.noise(3, amplitude=0.4 / 32768)],
    ids=["zeros", "one zero", "dither"],
)
def test_silence_has_no_onsets(model, samples):
    assert onsets_in(model, np.rint(samples * 32768).astype(np.int16), subtype="PCM_16") == []


def test_steady_noise_has_no_onsets_once_it_has_begun(model):
    assert [time_s for time_s in onsets_in(model, sounds.noise(10)) if time_s > 0.03] == []


@pytest.mark.parametrize(
    "samples",
    [knocks([0], 1), knocks([0], 0.05), sounds.tone(2), np.r_[1, sounds.silence(1)]],
    ids=["knock", "50 ms", "steady tone", "impulse"],
)
def test_a_sound_at_the_first_sample_is_found_and_its_end_is_not(model, samples):
    [onset_s] = onsets_in(model, samples)
    assert 0 <= onset_s < 0.015


@pytest.mark.parametrize("gain_db", [-50, -20, 12])
def test_the_level_changes_nothing(model, spoken, gain_db):
    speech = spoken[: 3 * sounds.RATE_HZ]
    expected = onsets_in(model, speech)
    assert len(expected) > 4
    assert onsets_in(model, speech * 10 ** (gain_db / 20)) == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("rate_hz", [8_000, 16_000, 22_050, 48_000, 96_000])
def test_the_sample_rate_changes_nothing(model, rate_hz):
    samples = knocks(TIMES_S, 3)
    resampled = soxr.resample(samples, sounds.RATE_HZ, rate_hz)
    assert onsets_in(model, resampled, rate_hz) == pytest.approx(onsets_in(model, samples), abs=0.005)


def test_a_quiet_passage_is_heard_after_a_loud_one(model):
    samples = knocks([0.5, 1, 3, 3.5], 4, gains=[1, 1, 0.001, 0.001])
    assert onsets_in(model, samples) == pytest.approx([0.5, 1, 3, 3.5], abs=0.015)


@settings(max_examples=10)
@given(st.integers(0, 100))
def test_nothing_beyond_a_runs_margin_matters(model, spoken, cut_at):
    samples = soxr.resample(spoken, sounds.RATE_HZ, SAMPLE_RATE_HZ)
    cut_s = cut_at * 0.02
    whole = between(model.peaks(samples), cut_s + MARGIN_S, cut_s + MARGIN_S + 1.5)
    piece = samples[round(cut_s * SAMPLE_RATE_HZ) :][: round((2 * MARGIN_S + 1.5) * SAMPLE_RATE_HZ)]
    alone = between(model.peaks(piece), MARGIN_S, MARGIN_S + 1.5)
    assert len(whole) > 2
    assert alone["time_s"] + cut_s == pytest.approx(whole["time_s"], abs=0.001)


def test_runs_join_without_a_trace(model):
    times_s = [1, 113.99, 114.9, 115.0, 116.05, 116.15, 117.14]
    samples = knocks(times_s, 118, SAMPLE_RATE_HZ)
    found_s = onsets_in(model, samples, SAMPLE_RATE_HZ, workers=2)
    assert found_s == pytest.approx(keep_strong(model.peaks(samples))["time_s"], abs=0.001)
    assert found_s == pytest.approx(times_s, abs=0.015)


@given(st.integers(0, 3), st.integers(-3, 120))
def test_the_runs_awaited_are_the_runs_that_are_cut(whole_runs, extra):
    count = max(1, whole_runs * 11_500 + extra)
    cut = list(cut_runs([np.zeros(count, np.float32)], 100, MARGIN_S))
    assert runs_holding(0, count / 100) == range(len(cut))


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(EarmarkError, match="is not an onset model"):
        OnsetModel(tmp_path)
    (tmp_path / MANIFEST_FILE).write_bytes((BUILT_IN_FOLDER / MANIFEST_FILE).read_bytes())
    (tmp_path / GRAPH_FILE).write_bytes(b"not a graph")
    with pytest.raises(EarmarkError, match="can't be run"):
        OnsetModel(tmp_path)
