"""Reading back what the index holds on a few recordings."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

import sqlalchemy as sa

from earmark_core.database import chunked
from earmark_core.messages import Verdict
from earmark_core.predictions import RunScores, Scores, join_runs
from earmark_core.vocabulary import Vocabulary
from earmark_search.moments import Moment, find_moments, verdicts_on
from earmark_search.tables import runs, verdicts


@dataclass
class Evidence:
    tracks: dict[str, Scores] = field(default_factory=dict)
    verdicts: dict[str, list[Verdict]] = field(default_factory=dict)

    def moments(self, class_id: str, vocabulary: Vocabulary, duration_s: float) -> list[Moment]:
        judged = verdicts_on(class_id, self.verdicts)
        return find_moments(self.tracks.get(class_id), vocabulary.threshold_of(class_id), judged, duration_s)


def read_evidence(connection: sa.Connection, recording_ids: Collection[str]) -> dict[str, Evidence]:
    found = {recording_id: Evidence() for recording_id in recording_ids}
    for chunk in chunked(recording_ids):
        stored = defaultdict(list)
        for run in connection.execute(runs.select().where(runs.c.recording_id.in_(chunk))):
            stored[run.recording_id].append((run.run_index, RunScores.model_validate_json(run.scores)))
        for recording_id, its_runs in stored.items():
            found[recording_id].tracks = join_runs(its_runs)
        for row in connection.execute(verdicts.select().where(verdicts.c.recording_id.in_(chunk))):
            found[row.recording_id].verdicts[row.class_id] = [Verdict(**verdict) for verdict in row.verdicts]
    return found
