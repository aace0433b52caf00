"""The contract of a model folder: what its `manifest.json` says about the ONNX files beside it."""

from collections import Counter
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from earmark_core.errors import EarmarkError
from earmark_core.segments import SEGMENT_S
from earmark_core.spectra import MelScale

MANIFEST_FILE = "manifest.json"


def _inside_folder(name: str) -> str:
    if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
        raise ValueError("must be a path inside the model's folder")
    return name


FileName = Annotated[str, Field(min_length=1), AfterValidator(_inside_folder)]
# A hop of 1.15 s is a whole number of samples only at multiples of 20 Hz.
SampleRateHz = Annotated[int, Field(ge=4000, le=192_000, multiple_of=20)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class LogMel(Part):
    """Mel-band power in decibels, from frames under a periodic Hann window."""

    fft_size: int = Field(ge=16, le=4096)
    hop: PositiveInt
    bands: PositiveInt
    low_hz: float = Field(ge=0)
    high_hz: PositiveFloat
    scale: MelScale = "htk"
    centred: bool = False
    floor_db: float = -100


class Graph(Part):
    """An ONNX file that takes a batch of audio. It gives scores, embeddings or both."""

    file: FileName
    input: str
    sample_rate_hz: SampleRateHz
    takes: Literal["segments", "halves"] = "segments"
    """A graph that takes n consecutive half-segments gives the n - 1 segments that they form."""
    window_s: float | None = Field(default=None, ge=SEGMENT_S, le=60)
    """For a graph that needs a longer input: the segment is repeated whole, then padded with zeros."""
    log_mel: LogMel | None = None
    """Without one, the graph takes the waveform."""
    channel_axis: bool = False
    batch_size: int = Field(default=16, ge=1, le=256)
    scores: str | None = None
    scores_are: Literal["logits", "probabilities"] = "probabilities"
    embeddings: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.scores or self.embeddings):
            raise ValueError("must name an output for scores or for embeddings")
        if self.takes == "halves" and (self.window_s or self.batch_size < 2):
            raise ValueError("a graph that takes halves has no window_s, and a batch_size of at least 2")
        return self


class TextGraph(Part):
    """An ONNX file that puts the tokens of one text into the same space as the audio's embeddings."""

    file: FileName
    tokenizer: FileName
    input: str
    embeddings: str
    prompt: str = Field(default="{}", pattern=r"\{\}")
    most_tokens: PositiveInt = 77


class ModelClass(Part):
    id: str = Field(min_length=1)
    name: str | None = None
    """Needed only for a class outside the ontology."""
    threshold: float = Field(default=0.3, gt=0, le=1)
    uncertain: bool = False


class TrainingSet(Part):
    name: str
    terms: str
    hours: float | None = None


class Manifest(Part):
    name: str = Field(pattern=r"^[\w.-]{1,40}$")
    description: str = ""
    licence: str
    training_data: tuple[TrainingSet, ...] = ()
    graphs: tuple[Graph, ...] = Field(min_length=1, max_length=2)
    text: TextGraph | None = None
    classes: tuple[ModelClass, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for output in ("scores", "embeddings"):
            if sum(getattr(graph, output) is not None for graph in self.graphs) != 1:
                raise ValueError(f"exactly one graph must give {output}")
        class_id, count = Counter(sound.id for sound in self.classes).most_common(1)[0]
        if count > 1:
            raise ValueError(f"the class {class_id} is listed {count} times")
        return self

    @property
    def files(self) -> list[str]:
        text_files = [self.text.file, self.text.tokenizer] if self.text else []
        return [*(graph.file for graph in self.graphs), *text_files]


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_FILE
    try:
        manifest = Manifest.model_validate_json(path.read_bytes())
    except OSError as error:
        raise EarmarkError(f"{folder} is not a model folder: can't read {MANIFEST_FILE} ({error.strerror}).") from error
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        raise EarmarkError(f"{path} is not a valid manifest: {where}{': ' * bool(where)}{problem['msg']}.") from error
    for name in manifest.files:
        if not (folder / name).is_file():
            raise EarmarkError(f"The model in {folder} lacks {name}, which its manifest names.")
    return manifest


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Write one class a line, so that two models' manifests can be compared."""
    head = manifest.model_dump_json(indent=1, exclude={"classes"}, exclude_none=True).removesuffix("\n}")
    classes = ",\n".join(f"  {sound.model_dump_json(exclude_none=True)}" for sound in manifest.classes)
    (folder / MANIFEST_FILE).write_text(f'{head},\n "classes": [\n{classes}\n ]\n}}\n', encoding="utf-8")
