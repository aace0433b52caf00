"""The models that Earmark knows by name, and fetching one as a model folder."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from earmark_core.errors import EarmarkError, NotFoundError, UnavailableError
from earmark_core.ontology import load_ontology
from earmark_recognizer.models.manifest import (
    Graph,
    LogMel,
    Manifest,
    ModelClass,
    TextGraph,
    TrainingSet,
    read_manifest,
    write_manifest,
)

BUILT_IN = "built-in"
BUILT_IN_FOLDER = Path(__file__).with_name("built_in")

# Both makers' graphs are quantised on the fly over the whole batch, so a batch's mates would sway a segment's result.
CED_GRAPH = Graph(file="model.onnx", input="waveform", sample_rate_hz=16_000, batch_size=1, scores="logits")
CLAP_GRAPH = Graph(
    file="onnx/audio_model_quantized.onnx",
    input="input_features",
    sample_rate_hz=48_000,
    window_s=10,
    log_mel=LogMel(fft_size=1024, hop=480, bands=64, low_hz=50, high_hz=14_000, scale="slaney", centred=True),
    channel_axis=True,
    batch_size=1,
    embeddings="audio_embeds",
)
CLAP_TEXT = TextGraph(
    file="onnx/text_model_quantized.onnx",
    tokenizer="tokenizer.json",
    input="input_ids",
    embeddings="text_embeds",
    prompt="This is a sound of {}",
)


def _as_built_in(folder: Path, built_in: Manifest) -> dict[str, Any]:
    return {}


def _as_ced(folder: Path, built_in: Manifest) -> dict[str, Any]:
    try:
        labels = json.loads((folder / "config.json").read_bytes())["id2label"]
        names = [labels[str(column)] for column in range(len(labels))]
    except (ValueError, KeyError, TypeError) as error:
        raise EarmarkError("The model's config.json doesn't list its classes.") from error
    ids = {sound.name: sound.id for sound in load_ontology().classes.values()}
    classes = [ModelClass(id=ids[name]) if name in ids else ModelClass(id=f"ced/{name}", name=name) for name in names]
    return {
        "graphs": [CED_GRAPH, built_in.graphs[0].model_copy(update={"scores": None})],
        "classes": classes,
        "training_data": [TrainingSet(name="AudioSet (Google)", terms="Labels CC BY 4.0"), *built_in.training_data],
    }


def _as_clap(folder: Path, built_in: Manifest) -> dict[str, Any]:
    clap_data = TrainingSet(name="Audio and captions gathered by LAION", terms="See the model's page")
    return {
        "graphs": [CLAP_GRAPH, built_in.graphs[0].model_copy(update={"embeddings": None})],
        "text": CLAP_TEXT,
        "training_data": [clap_data, *built_in.training_data],
    }


@dataclass(frozen=True)
class CatalogueEntry:
    description: str
    licence: str
    download_mb: int
    describe: Callable[[Path, Manifest], dict[str, Any]] = _as_built_in
    """Given the downloaded files, how the manifest differs from the built-in model's."""
    repository: str = ""
    revision: str = ""
    files: dict[str, str | None] = field(default_factory=dict)
    """Paths in the repository, each with its SHA-256 where one is known."""


CATALOGUE = {
    BUILT_IN: CatalogueEntry(
        description="Small and very fast. Comes with Earmark.",
        licence="Apache-2.0; some training audio is for non-commercial or research use",
        download_mb=0,
    ),
    "ced-tiny": CatalogueEntry(
        description="CED tiny labels sounds, more accurately and more slowly. The built-in model embeds them.",
        licence="Apache-2.0",
        download_mb=7,
        describe=_as_ced,
        repository="mispeech/ced-tiny",
        revision="ace276d29dd0bb3f3517b0fa8cf300738c409019",
        files={"config.json": None, "model.onnx": "3890f227660be71886ff48633d11a731993e0206db8a486781412c28a0873435"},
    ),
    "ced-base": CatalogueEntry(
        description="CED base, the most accurate and the slowest, labels sounds. The built-in model embeds them.",
        licence="Apache-2.0",
        download_mb=87,
        describe=_as_ced,
        repository="mispeech/ced-base",
        revision="db3e14a8db4c21b56b165261c39649741a900e7f",
        files={"config.json": None, "model.onnx": "1cb33c4300b6c52ae099a5af72058982e673ec79862855961b8b8c10eeaba74c"},
    ),
    "clap": CatalogueEntry(
        description="CLAP adds search by any description of a sound. The built-in model labels sounds.",
        licence="Apache-2.0",
        download_mb=163,
        describe=_as_clap,
        repository="Xenova/clap-htsat-unfused",
        revision="c28f2883575e590e04d3146ff0713c2448d691ba",
        files={CLAP_TEXT.tokenizer: None, CLAP_GRAPH.file: None, CLAP_TEXT.file: None},
    ),
}


def fetch_model(name: str, into: Path) -> Path:
    """Write a complete model folder at `into`. A model already there is replaced only once the new one runs."""
    from earmark_recognizer.models.sound_model import SoundModel  # Listing the catalogue needn't load ONNX Runtime.

    if name not in CATALOGUE:
        raise NotFoundError(f"There is no model named {name!r}. The choices are: {', '.join(CATALOGUE)}.")
    entry = CATALOGUE[name]
    try:
        into.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=into.parent, prefix=".fetching-") as scratch:
            folder = shutil.copytree(BUILT_IN_FOLDER, Path(scratch, "new"), copy_function=shutil.copyfile)
            for file in entry.files:
                _download(entry, file, Path(scratch, "downloads"), folder / file)
            if name != BUILT_IN:
                built_in = read_manifest(BUILT_IN_FOLDER)
                about = {"name": name, "description": entry.description, "licence": entry.licence}
                write_manifest(
                    folder, Manifest.model_validate(dict(built_in) | about | entry.describe(folder, built_in))
                )
            model = SoundModel(folder)
            if model.reads_text:
                model.embed_text("rain")
            if into.exists():
                read_manifest(into)  # Nothing but a model may be replaced.
                into.rename(Path(scratch, "old"))
            folder.rename(into)
    except OSError as error:
        raise EarmarkError(f"The model {name} can't be written to {into}: {error.strerror or error}.") from error
    return into


def _download(entry: CatalogueEntry, file: str, downloads: Path, destination: Path) -> None:
    from huggingface_hub import hf_hub_download

    endpoint = os.environ.get("HF_ENDPOINT")
    try:
        path = Path(
            hf_hub_download(entry.repository, file, revision=entry.revision, local_dir=downloads, endpoint=endpoint)
        )
    except Exception as error:  # The client passes on errors of the network, the hub and the disk, with no common base.
        reason = str(error.__cause__ or error).strip().partition("\n")[0]
        raise UnavailableError(f"Can't download {file} of {entry.repository} from Hugging Face: {reason}") from error
    with path.open("rb") as downloaded:
        if entry.files[file] not in (None, hashlib.file_digest(downloaded, "sha256").hexdigest()):
            raise EarmarkError(f"The download of {file} from {entry.repository} doesn't match its checksum.")
    destination.parent.mkdir(exist_ok=True)
    path.rename(destination)
