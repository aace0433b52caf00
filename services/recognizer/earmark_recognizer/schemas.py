"""What the recognizer tells its callers."""

from pydantic import BaseModel, ConfigDict

from earmark_core.vocabulary import Label, LabelledEvent


class Recognition(BaseModel):
    source: str
    duration_s: float
    labels: list[Label]
    events: list[LabelledEvent]
    warnings: list[str]


class Embedding(BaseModel):
    source: str
    model: str
    vector: list[float]
    warnings: list[str]


class SegmentEmbeddings(BaseModel):
    """For each segment a float32 scale, and after those `size` int8 values a segment, all as URL-safe base64."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    model: str
    size: int
    embeddings: bytes


class Predictions(BaseModel):
    """`model` is null until the first run has been analysed."""

    model: str | None
    labels: list[Label]
    events: list[LabelledEvent]


class ModelSummary(BaseModel):
    name: str
    description: str
    licence: str
    download_mb: float
    fetched: bool
    active: bool


class ModelList(BaseModel):
    """After a switch, `job_id` names the job that analyses the library again. It appears within a moment."""

    models: list[ModelSummary]
    job_id: str | None = None
