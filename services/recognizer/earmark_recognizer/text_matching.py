"""Finding segments by what a text describes, with a model that embeds sound and text alike."""

import heapq

import sqlalchemy as sa

from earmark_core.acoustic_match import AcousticMatch
from earmark_core.embeddings import unpack_embeddings
from earmark_core.segments import HOP_S, SEGMENT_S, SEGMENTS_PER_RUN
from earmark_recognizer.models.sound_model import SoundModel
from earmark_recognizer.tables import runs

MAX_MATCHES = 200
# The cosines that map to scores of 0 and 1.
UNRELATED_COSINE = 0.2
CERTAIN_COSINE = 0.65


def match_text(connection: sa.Connection, model: SoundModel, text: str) -> list[AcousticMatch]:
    """Each recording's closest segment, best first, by one pass over the stored embeddings."""
    query = model.embed_text(text)
    best: dict[str, tuple[float, int]] = {}
    stored = sa.select(runs.c.recording_id, runs.c.run_index, runs.c.embeddings).where(runs.c.model_id == model.id)
    for recording_id, run_index, packed in connection.execute(stored.execution_options(yield_per=500)):
        cosines = unpack_embeddings(packed, len(query)) @ query
        if cosines.max() > best.get(recording_id, (UNRELATED_COSINE, 0))[0]:
            best[recording_id] = float(cosines.max()), run_index * SEGMENTS_PER_RUN + int(cosines.argmax())
    return [
        AcousticMatch(
            recording_id=recording_id,
            start_s=round(segment * HOP_S, 2),
            end_s=round(segment * HOP_S + SEGMENT_S, 2),
            score=min(1.0, (cosine - UNRELATED_COSINE) / (CERTAIN_COSINE - UNRELATED_COSINE)),
        )
        for recording_id, (cosine, segment) in heapq.nlargest(MAX_MATCHES, best.items(), key=lambda entry: entry[1])
    ]
