"""How the votes on one class in one recording settle into verdicts."""

from collections import defaultdict
from collections.abc import Iterable

from earmark_annotation.schemas import Vote
from earmark_core.messages import Verdict
from earmark_core.roles import Role
from earmark_core.segments import same_moment


def current_votes(votes: Iterable[Vote]) -> list[Vote]:
    """Each person's latest answer on each moment, oldest first. A stretch may shift a little between answers."""
    kept: dict[tuple[str, str, str], list[Vote]] = defaultdict(list)
    for vote in sorted(votes, key=lambda vote: vote.id, reverse=True):
        later = kept[vote.person_id, vote.recording_id, vote.class_id]
        if not any(same_moment(vote, other) for other in later):
            later.append(vote)
    return sorted((vote for group in kept.values() for vote in group), key=lambda vote: vote.id)


def settle(votes: Iterable[Vote]) -> list[Verdict]:
    """On each moment the latest curator decides, or else the majority. A tie, or only "unsure", gives no verdict."""
    moments: list[list[Vote]] = []
    for vote in current_votes(votes):
        if vote.answer != "unsure":
            if moment := next((moment for moment in moments if same_moment(moment[0], vote)), None):
                moment.append(vote)
            else:
                moments.append([vote])
    verdicts = []
    for moment in moments:
        deciding = [vote for vote in moment if vote.role.includes(Role.CURATOR)][-1:] or moment
        if margin := sum(-1 if vote.answer == "absent" else 1 for vote in deciding):
            verdicts.append(Verdict(start_s=deciding[-1].start_s, end_s=deciding[-1].end_s, present=margin > 0))
    return verdicts
