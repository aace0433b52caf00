"""What search asks the recognizer when the model in use reads text."""

from pydantic import BaseModel


class AcousticMatch(BaseModel):
    """The segment of a recording that sounds most like a text, with a score from 0 to 1."""

    recording_id: str
    start_s: float
    end_s: float
    score: float
