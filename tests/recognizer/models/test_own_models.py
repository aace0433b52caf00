import numpy as np
import pytest

from earmark_core.errors import EarmarkError
from earmark_core.ontology import load_ontology
from earmark_recognizer.models.sound_model import SoundModel

IDS = {sound.name: sound.id for sound in load_ontology().classes.values()}
BARK = [{"id": IDS["Bark"]}]
HOP = 9200


def pulse(peak):
    return np.array([0, peak], np.float32)


def by_name(model, values):
    return {
        model.class_names[class_id]: value for class_id, value in zip(model.class_ids, values.tolist(), strict=True)
    }


def test_each_segment_is_two_hops_of_its_own_stretch(own_model):
    model = SoundModel(own_model(BARK, [1], batch_size=2))
    stretch = np.zeros(4 * HOP + 1, np.float32)
    stretch[[HOP - 1, 2 * HOP, 4 * HOP]] = 0.5, 0.25, 0.125
    first, second = model.analyse([stretch, pulse(0.75)])
    assert first.embeddings.ravel().tolist() == [0.5, 0.25, 0.25, 0.125]
    assert second.embeddings.ravel().tolist() == [0.75]


def test_presence_climbs_only_the_curated_links(own_model):
    model = SoundModel(own_model([{"id": IDS["Bark"]}, {"id": IDS["Hiss"]}, {"id": IDS["Meow"]}], [0.5, 1, 0.25]))
    scores = by_name(model, model.analyse([pulse(1)])[0].scores[0])
    assert (scores["Dog"], scores["Cat"], scores["Animal"]) == (0.5, 0.25, 0.5)


def test_an_ancestor_is_uncertain_only_if_all_that_imply_it_are(own_model):
    classes = [{"id": IDS["Bark"], "threshold": 0.5}, {"id": IDS["Meow"], "uncertain": True}]
    model = SoundModel(own_model(classes, [1, 1]))
    uncertain = by_name(model, model.uncertain)
    assert (uncertain["Dog"], uncertain["Cat"], uncertain["Animal"]) == (False, True, False)
    assert by_name(model, model.thresholds)["Dog"] == 0.5


def test_classes_outside_the_ontology_keep_their_names(own_model):
    model = SoundModel(own_model([{"id": "bats/pip", "name": "Pipistrelle"}], [1]))
    assert model.class_ids == ("bats/pip",)
    assert model.class_names == {"bats/pip": "Pipistrelle"}


def test_logits_become_probabilities(own_model):
    model = SoundModel(own_model(BARK, [-8], scores_are="logits"))
    assert model.analyse([pulse(0.25)])[0].scores[0, 0] == pytest.approx(1 / (1 + np.exp(2)))


def test_the_id_follows_the_weights(own_model):
    first, same, other = (SoundModel(own_model(BARK, [gain])).id for gain in (1, 1, 0.5))
    assert first == same != other
    assert first.startswith("own-")


@pytest.mark.parametrize(
    ("classes", "gains", "changes", "cause"),
    [
        (BARK, [1], {"file": "missing.onnx"}, "lacks missing.onnx"),
        (BARK, [1], {"file": "../peak.onnx"}, "inside the model's folder"),
        (BARK, [1], {"file": "manifest.json"}, "not an ONNX model"),
        (BARK, [1], {"input": "waveform"}, "no input named 'waveform'. It has: audio"),
        (BARK, [1], {"scores": "logits"}, "no output named 'logits'"),
        (BARK, [1], {"embeddings": None}, "exactly one graph must give embeddings"),
        (BARK, [1], {"sample_rate_hz": 22_050}, "graphs.0.sample_rate_hz"),
        (BARK, [1], {"channel_axis": True}, "failed on the input"),
        (BARK, [1], {"takes": "halves"}, r"the shape \(2, 1\)"),
        (BARK, [1], {"windows_s": 10}, "windows_s"),
        (BARK, [1, 1], {}, "gives 2 scores, but lists 1"),
        (BARK, [-8], {}, "scores outside 0 to 1"),
        (BARK * 2, [1, 1], {}, "listed 2 times"),
        ([{"id": "bats/pip"}], [1], {}, "needs a name"),
    ],
)
def test_a_bad_folder_is_refused_with_the_cause(own_model, classes, gains, changes, cause):
    with pytest.raises(EarmarkError, match=cause):
        SoundModel(own_model(classes, gains, **changes))


def test_a_missing_or_broken_manifest_is_named(tmp_path):
    with pytest.raises(EarmarkError, match="not a model folder"):
        SoundModel(tmp_path)
    (tmp_path / "manifest.json").write_text("{")
    with pytest.raises(EarmarkError, match="not a valid manifest"):
        SoundModel(tmp_path)
