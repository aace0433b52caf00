"""The onset service's tables."""

from sqlmodel import Field, SQLModel

from earmark_core.database import table_of
from earmark_core.known_recordings import known_recordings_table


class OnsetRun(SQLModel, table=True):
    __tablename__ = "onset_run"

    recording_id: str = Field(primary_key=True)
    run_index: int = Field(primary_key=True)
    model_id: str
    # The model that made the peaks, or a later one that has asked for the audio again and needn't ask twice.
    seen_by_model_id: str = Field(index=True)
    # Every peak that some sensitivity keeps, as an array of `PEAK`.
    peaks: bytes


runs = table_of(OnsetRun)
known_recordings = known_recordings_table("onset")
