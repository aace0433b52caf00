import numpy as np
import pytest
import soundfile
from scipy.special import expit

from earmark_core.ontology import load_ontology
from earmark_recognizer.training.calibration import Evidence, fit_scaling, is_known, pick_threshold
from earmark_recognizer.training.corpus import load_corpus
from earmark_recognizer.training.folders import Labels, group_by_name, write_labels
from earmark_recognizer.training.gathering.fingerprints import ReservedAudio
from earmark_recognizer.training.name_labels import NameLabeller
from earmark_recognizer.training.teacher import Teacher


def test_a_name_is_a_label_only_where_the_teacher_finds_it_plausible():
    sounds = list(load_ontology().classes.values())
    names = [sound.name for sound in sounds]
    logits = np.zeros((2, len(sounds)), np.float16)
    logits[:, names.index("Drill")] = -5
    logits[1, names.index("Quack")] = 1
    labeller = NameLabeller([sound.id for sound in sounds])
    assert [names[column] for column in labeller.label("farm/TwoDucks_drilling2.wav", logits)] == ["Duck", "Quack"]


def test_takes_and_cuts_of_one_recording_share_a_group():
    assert {group_by_name(name) for name in ("a/Door1.wav", "a/door_2b-at10s.opus", "a/door-takes.ogg")} == {"a/door"}


def test_numbered_files_are_separate_recordings():
    assert group_by_name("001.wav") != group_by_name("002.wav")


def test_a_category_makes_its_sets_other_classes_absent(teacher_path, tmp_path):
    labels = {
        "a.wav": Labels(("Hum",), "x/hum"),
        "b.wav": Labels(("Buzzer",), "x/buzz"),
        "c.wav": Labels(("Whistle",), "y/whistle"),
    }
    (tmp_path / "audio").mkdir()
    write_labels(tmp_path / "audio", labels)
    for name in labels:
        soundfile.write(tmp_path / "audio" / name, np.sin(np.arange(8000)) / 2, 16_000)
    clips = load_corpus([tmp_path / "audio"], Teacher(teacher_path), tmp_path / "cache").clips
    assert [(clip.present, clip.absent) for clip in clips] == [([0], [2]), ([2], [0]), ([1], [])]


def test_scaling_recovers_the_true_odds():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 3, (20_000, 3)).astype(np.float32)
    slope, offsets = fit_scaling(logits, rng.random(logits.shape) < expit(0.6 * logits + [-1, 0, 2]))
    assert (slope, *offsets) == pytest.approx((0.6, -1, 0, 2), abs=0.08)


def test_a_threshold_moves_as_far_as_the_evidence_allows():
    scores = np.linspace(0, 1, 10_001, dtype=np.float32)
    assert pick_threshold(scores, scores >= 0.55) == 0.55
    assert pick_threshold(scores[::1000], scores[::1000] >= 0.55) == 0.42


def test_held_out_audio_outweighs_training_audio_as_it_grows():
    assert is_known(held_out=Evidence(0, 0), training=Evidence(20, 0.9))
    assert not is_known(held_out=Evidence(20, 0.1), training=Evidence(20, 0.9))
    assert not is_known(held_out=Evidence(0, 0), training=Evidence(2, 0.9))


def test_a_noisy_excerpt_of_reserved_audio_is_found():
    rng = np.random.default_rng(0)

    def melody():
        pitches_hz = rng.uniform(200, 5000, (3, 60)).repeat(1600, axis=1)
        envelope = np.tile(np.hanning(1600), 60)
        return (np.sin(2 * np.pi * pitches_hz.cumsum(axis=1) / 16_000).sum(axis=0) * envelope).astype(np.float32)

    originals = {"first": melody(), "second": melody()}
    reserved = ReservedAudio(originals.items())
    assert (
        reserved.find(0.1 * originals["second"][12_345:60_000] + rng.normal(0, 0.003, 47_655).astype(np.float32))
        == "second"
    )
    assert reserved.find(melody()) is None
