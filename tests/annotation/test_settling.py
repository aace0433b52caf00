from hypothesis import given
from hypothesis import strategies as st

from earmark_annotation.schemas import Vote
from earmark_annotation.settling import settle


def votes(*answers):
    """Each is `(person, answer)`, with optional fields after."""
    common = {"recording_id": "r", "class_id": "c", "start_s": 0, "end_s": 2.3, "role": "contributor", "cast_at": 0}
    return [
        Vote(**common | dict(*extra), id=number, person_id=person, answer=answer)
        for number, (person, answer, *extra) in enumerate(answers)
    ]


def outcomes(*answers):
    return [verdict.present for verdict in settle(votes(*answers))]


def test_a_persons_latest_answer_counts():
    assert outcomes(("a", "present"), ("a", "present"), ("a", "absent")) == [False]
    assert outcomes(("a", "absent"), ("a", "predominant", {"end_s": 3.45})) == [True]
    assert outcomes(("a", "present"), ("a", "unsure")) == []


def test_the_majority_decides_unless_a_curator_does():
    assert outcomes(("a", "present"), ("b", "absent")) == []
    assert outcomes(("a", "present"), ("b", "absent"), ("c", "present")) == [True]
    assert outcomes(("d", "absent", {"role": "curator"}), ("a", "present"), ("c", "present")) == [False]


def test_neighbouring_segments_are_separate_moments():
    assert outcomes(("a", "present"), ("a", "absent", {"start_s": 1.15, "end_s": 3.45})) == [True, False]


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["present", "absent", "unsure"])), min_size=1))
def test_repeating_an_answer_changes_nothing(answers):
    assert outcomes(*answers, answers[-1]) == outcomes(*answers)
