"""What the onset service takes and answers."""

from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel, Field, computed_field

from earmark_core.segments import Seconds
from earmark_core.text import Text

DEFAULT_SENSITIVITY = 0.5
DEFAULT_WINDOW_S = 0.05
MAX_WINDOW_S = 1
MAX_HITS = 1000

Sensitivity = Annotated[float, Field(ge=0, le=1, description="A higher one only ever adds onsets.")]
Window = Annotated[float, Field(gt=0, le=MAX_WINDOW_S, description="How far a detection may be from its reference.")]


class Format(StrEnum):
    TIMES = "times"
    AUDACITY = "audacity"
    JAMS = "jams"
    CLICKS = "clicks"


class Choices(BaseModel):
    sensitivity: Sensitivity = DEFAULT_SENSITIVITY
    window_s: Window = DEFAULT_WINDOW_S


class Selection(BaseModel):
    """Which of a recording's onsets are meant."""

    sensitivity: Sensitivity = DEFAULT_SENSITIVITY
    start_s: Seconds = 0
    end_s: Seconds | None = None


class Score(BaseModel):
    window_s: float
    references: int
    detections: int
    matches: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def precision(self) -> float:
        return self.matches / max(self.detections, 1)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def recall(self) -> float:
        return self.matches / max(self.references, 1)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def f_measure(self) -> float:
        return 2 * self.matches / max(self.references + self.detections, 1)


class OnsetList(BaseModel):
    duration_s: float
    model: str
    onsets_s: list[float]
    strengths: list[float] = Field(description="A sensitivity of s keeps the strengths from 0.95 - 0.9 s upwards.")


class Detection(OnsetList):
    source: str
    warnings: list[str]
    score: Score | None = Field(description="Present when reference annotations were given.")


class RecordingOnsets(OnsetList):
    recording_id: str
    complete: bool = Field(description="False while part of the stretch still waits for its analysis.")


class HitStretch(BaseModel):
    """A search hit, or any other stretch of a recording."""

    id: Text
    start_s: Seconds
    end_s: Seconds


class Hits(BaseModel):
    hits: list[HitStretch] = Field(max_length=MAX_HITS)


class Start(BaseModel):
    id: str
    onset_s: float | None = Field(description="Null if no sound begins there, or the recording is not yet analysed.")
    play_from_s: float = Field(description="Just before the onset, or else the hit's own start.")
