import json
import os
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from earmark_core.decoding import read_mono
from earmark_core.runs import cut_runs
from earmark_similarity.describing import describe
from earmark_similarity.descriptors import sonogram
from earmark_similarity.descriptors.layout import PLACES, VECTOR_SIZE
from earmark_similarity.descriptors.layout import SAMPLE_RATE_HZ as RATE_HZ
from earmark_similarity.descriptors.summary import merge_summaries, summarise_run
from tests import sounds
from tests.similarity.music import tune, vector_of

PUBLISHED = Path(os.environ.get("EARMARK_BENCH_DATA", Path(__file__).parents[3] / "shared/data")) / "rhythm-patterns"
needs_published = pytest.mark.skipif(not PUBLISHED.exists(), reason="The reference track is not part of the project.")


def describe_path(path):
    with path.open("rb") as file:
        return describe(file, path.name)


def test_frame_descriptors_match_librosa():
    import librosa

    samples = tune(6)
    frames = {"y": samples, "hop_length": 1024}
    chroma = librosa.feature.chroma_stft(**frames, tuning=0)
    expected = {
        "mfcc": librosa.feature.mfcc(**frames, n_mfcc=13),
        "centroid": librosa.feature.spectral_centroid(**frames),
        "chroma": chroma,
        "tonnetz": librosa.feature.tonnetz(chroma=chroma),
        "rms": librosa.feature.rms(**frames),
        "zcr": librosa.feature.zero_crossing_rate(**frames),
    }
    vector = vector_of(samples)
    for name, values in expected.items():
        moments = np.concatenate([values.mean(axis=1), values.std(axis=1)])
        # librosa pads with the edge's value for zero crossings, and counts one pair fewer in each frame.
        assert vector[PLACES[name]] == pytest.approx(moments, rel=5e-3 if name == "zcr" else 1e-3, abs=1e-5), name


@needs_published
def test_the_sonogram_gives_the_published_values():
    published = json.loads((PUBLISHED / "published-values.json").read_text())
    powers = sonogram.bark_powers(read_mono(PUBLISHED / "epic-song.mp3", 44_100), 44_100)
    powers[-1] = 0  # As in the version that printed them.
    spans = sonogram.cut_spans(sonogram.to_sone(powers), skip_ends=True)
    for name, values in (("rp", sonogram.rhythm_patterns(spans)), ("ssd", sonogram.spectrum_statistics(spans))):
        assert values[:10] == pytest.approx(published[name]["first10"], rel=1e-3)
        assert values[-10:] == pytest.approx(published[name]["last10"], rel=1e-3)


@needs_published
def test_describe_gives_the_published_values_below_its_highest_bands():
    published = json.loads((PUBLISHED / "published-values.json").read_text())
    description = describe_path(PUBLISHED / "epic-song.mp3").description()
    for name, values in (("rp", description.rhythm_patterns), ("ssd", description.ssd)):
        assert values[:10] == pytest.approx(published[name]["first10"], rel=0.02)
        assert values[-10:-3] == pytest.approx(published[name]["last10"][:-3], rel=0.02)


def test_ssd_holds_the_seven_statistics_band_by_band():
    from scipy import stats

    spans = np.random.default_rng(0).gamma(2, 1, (3, 24, 511)).astype(np.float32)
    kurtosis = stats.kurtosis(spans, axis=2, fisher=False)
    moments = [spans.mean(2), spans.var(2), stats.skew(spans, axis=2), kurtosis]
    expected = np.hstack([*moments, np.median(spans, 2), spans.min(2), spans.max(2)]).mean(axis=0)
    assert sonogram.spectrum_statistics(spans) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("duration_s", [3, 13])
def test_rhythm_patterns_peak_at_the_band_and_rate_of_a_tremolo(duration_s):
    tremolo = 1 + sounds.tone(duration_s, 18 / 5.944, RATE_HZ, 0.8)
    patterns = vector_of(sounds.tone(duration_s, 1000, RATE_HZ) * tremolo)[PLACES["rhythm_patterns"]]
    assert divmod(patterns.argmax(), 24) == (17, 8)


@pytest.mark.parametrize("bpm", [72, 97, 120, 143, 160])
def test_tempo(bpm):
    assert vector_of(tune(15, bpm))[PLACES["bpm"]] == pytest.approx([bpm], rel=0.01)


def rain():
    drops = np.random.default_rng(1).random(20 * RATE_HZ) < 4 / RATE_HZ
    return np.convolve(drops, sounds.noise(0.01, 2, RATE_HZ))


BEATLESS = {
    "silence": lambda: sounds.silence(10, RATE_HZ),
    "tone": lambda: sounds.tone(10, 440, RATE_HZ),
    "low tone": lambda: sounds.tone(10, 220, RATE_HZ),
    "hum": lambda: sounds.tone(10, 50, RATE_HZ),
    "noise": lambda: sounds.noise(20, 0, RATE_HZ),
    "click": lambda: sounds.noise(0.2, 0, RATE_HZ) * np.exp(-np.arange(4410) / 200),
    "speech": lambda: sounds.speech(rate_hz=RATE_HZ),
    "rain": rain,
}


@pytest.mark.parametrize("name", BEATLESS)
def test_a_sound_without_a_beat_has_no_tempo(name):
    assert vector_of(BEATLESS[name]())[PLACES["bpm"]] == [0]


def test_silence_is_exactly_alike_at_any_length():
    short, long = (vector_of(sounds.silence(duration_s, RATE_HZ)) for duration_s in (0.2, 7))
    for name in ("centroid", "chroma", "tonnetz", "rms", "zcr"):
        assert not long[PLACES[name]].any()
    assert short == pytest.approx(long, rel=1e-6, abs=0)


@settings(max_examples=30)
@given(
    st.sampled_from([0, 1, 511, 512, 1024, 1103, 4410, 17_000, 131_071, 131_072]), st.floats(-40, 1.5), st.booleans()
)
def test_any_length_and_level_gives_finite_values(count, log_level, steady):
    samples = np.ones(count) if steady else np.random.default_rng(count).uniform(-1, 1, count)
    vector = vector_of(samples * 10**log_level)
    assert vector.shape == (VECTOR_SIZE,)
    assert np.isfinite(vector).all()


def test_runs_merge_in_any_order_to_about_the_whole():
    samples = np.concatenate([tune(120, seed=1), tune(50, seed=2) / 2])
    summaries = [summarise_run(run, index) for index, run in enumerate(cut_runs([samples], RATE_HZ))]
    merged, whole = merge_summaries(summaries), vector_of(samples)
    assert merge_summaries(summaries[::-1]) == pytest.approx(merged, rel=1e-5)
    for name, place in PLACES.items():
        tolerance = 0.3 if name == "rhythm_patterns" else 0.03
        assert np.abs(merged[place] - whole[place]).sum() < tolerance * np.abs(whole[place]).sum(), name


def test_memory_does_not_grow_with_length(tmp_path):
    peaks = []
    for duration_s in (240, 720):
        path = sounds.write_wav(tmp_path / "long.wav", sounds.silence(duration_s, RATE_HZ), RATE_HZ)
        tracemalloc.start()
        assert describe_path(path).duration_s == duration_s
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]


def test_samples_that_are_not_numbers_are_flagged(tmp_path):
    samples = sounds.tone(1)
    samples[[10, 20]] = np.nan, np.inf
    described = describe_path(sounds.write_wav(tmp_path / "nan.wav", samples, subtype="FLOAT"))
    assert np.isfinite(described.vector).all()
    assert "not numbers" in described.warnings[0]
