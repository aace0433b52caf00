import pytest

from earmark_core.ontology import load_ontology

ONTOLOGY = load_ontology()
IDS = {sound.name: sound.id for sound in ONTOLOGY.classes.values()}


def audioset_ancestors(class_id):
    parents = ONTOLOGY.classes[class_id].parent_ids
    return set(parents).union(*map(audioset_ancestors, parents))


def test_the_table_has_the_shape_of_audioset():
    classes = ONTOLOGY.classes.values()
    assert len(classes) == len(IDS) == 632
    assert sum(not sound.parent_ids for sound in classes) == 7
    assert sum(len(sound.parent_ids) > 1 for sound in classes) == 38
    assert {word for sound in classes for word in sound.restrictions} == {"abstract", "blacklist"}


def test_parents_mirror_children():
    downward = {(sound.id, child) for sound in ONTOLOGY.classes.values() for child in sound.child_ids}
    assert downward == {(parent, sound.id) for sound in ONTOLOGY.classes.values() for parent in sound.parent_ids}


def test_every_class_has_its_own_description_and_every_concrete_one_has_phrases():
    assert len({sound.description for sound in ONTOLOGY.classes.values()} - {""}) == 632
    assert all(sound.phrases or "abstract" in sound.restrictions for sound in ONTOLOGY.classes.values())


def test_curated_links_lead_only_to_audioset_ancestors():
    for class_id in ONTOLOGY.classes:
        assert ONTOLOGY.implied_by(class_id) <= audioset_ancestors(class_id) - {class_id}


def test_implying_is_the_inverse_of_implied_by():
    upward = {(low, high) for low in ONTOLOGY.classes for high in ONTOLOGY.implied_by(low)}
    assert upward == {(low, high) for high in ONTOLOGY.classes for low in ONTOLOGY.implying(high)}


def test_presence_climbs_all_the_way():
    assert ONTOLOGY.implied_by(IDS["Bark"]) == {IDS["Dog"], IDS["Domestic animals, pets"], IDS["Animal"]}


@pytest.mark.parametrize(
    ("present", "follows", "does_not_follow"),
    [
        ("Hiss", "Onomatopoeia", "Cat"),
        ("Growling", "Animal", "Dog"),
        ("Bleat", "Livestock, farm animals, working animals", "Goat"),
        ("Church bell", "Bell", "Music"),
        ("Ambulance (siren)", "Alarm", "Car"),
        ("Tick", "Clicking", "Clock"),
        ("Rain", "Natural sounds", "Thunderstorm"),
    ],
)
def test_presence_climbs_only_where_it_must_hold(present, follows, does_not_follow):
    implied = ONTOLOGY.implied_by(IDS[present])
    assert IDS[follows] in implied
    assert IDS[does_not_follow] not in implied


def test_an_unknown_class_has_no_relatives():
    assert ONTOLOGY.implied_by("taught/1") == ONTOLOGY.implying("taught/1") == frozenset()
