"""An onset model: a folder with an ONNX file and a manifest."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from earmark_core.channels import Samples
from earmark_core.errors import EarmarkError
from earmark_core.onnx_sessions import open_session
from earmark_onset.features import BANDS, FRAMES_PER_S, SAMPLE_RATE_HZ, WINDOWS, Features, extract_features
from earmark_onset.peaks import Peaks, between, find_peaks

BUILT_IN_FOLDER = Path(__file__).parent / "built_in"
MANIFEST_FILE = "manifest.json"
GRAPH_FILE = "onsets.onnx"
GRAPH_INPUT = "features"
GRAPH_OUTPUT = "activation"
# Frames of silence heard on either side of the audio. With the front end's own reach, a run's margin covers them.
MARGIN_FRAMES = 24
# A sound at the very first sample can peak a little before it.
EARLIEST_S = -0.02
# Few enough that the layers' outputs stay in the processor's cache.
FRAMES_PER_PASS = 640


class TrainingSet(BaseModel):
    name: str
    terms: str


class Manifest(BaseModel):
    """The graph turns [1, windows, frames, bands] into probabilities, for all but `reach_frames` at either end."""

    model_config = ConfigDict(extra="forbid")

    name: str
    architecture: str
    licence: str
    sample_rate_hz: Literal[24_000] = 24_000
    front_end: Literal["three-mel-windows.v1"] = "three-mel-windows.v1"
    reach_frames: int = Field(ge=0, le=MARGIN_FRAMES - 4)
    threshold: float = Field(gt=0, lt=1)
    training_data: list[TrainingSet] = []


class OnsetModel:
    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or BUILT_IN_FOLDER
        try:
            manifest_json, graph = (folder / MANIFEST_FILE).read_bytes(), (folder / GRAPH_FILE).read_bytes()
            self.manifest = Manifest.model_validate_json(manifest_json)
        except (OSError, ValidationError) as error:
            problem = f"it needs {GRAPH_FILE} and a valid {MANIFEST_FILE}, as training writes them"
            raise EarmarkError(f"{folder} is not an onset model: {problem}.") from error
        self.id = hashlib.sha256(manifest_json + graph).hexdigest()[:12]
        try:
            self._session = open_session(folder / GRAPH_FILE)
            self._activate(np.zeros((len(WINDOWS), 2 * MARGIN_FRAMES, BANDS), np.float32))
        except Exception as error:  # ONNX Runtime's errors share no narrower class.
            raise EarmarkError(f"The onset model in {folder} can't be run: {error}") from error

    def peaks(self, samples: Samples) -> Peaks:
        """Every possible onset in audio at `SAMPLE_RATE_HZ`."""
        features, audible = extract_features(samples, MARGIN_FRAMES)
        return locate(self.activation(features) * audible, self.manifest.threshold, len(samples) / SAMPLE_RATE_HZ)

    def activation(self, features: Features) -> Features:
        return activate_in_passes(self._activate, self.manifest.reach_frames, features)

    def _activate(self, features: Features) -> Features:
        activation: Features = self._session.run([GRAPH_OUTPUT], {GRAPH_INPUT: features[None]})[0][0]
        return activation


def activate_in_passes(activate: Callable[[Features], Features], reach_frames: int, features: Features) -> Features:
    """One value for each frame. Those too near the ends for the network are zero."""
    activation = np.zeros(features.shape[1], np.float32)
    inner = activation[reach_frames : len(activation) - reach_frames]
    for first in range(0, len(inner), FRAMES_PER_PASS):
        heard = features[:, first : first + FRAMES_PER_PASS + 2 * reach_frames]
        inner[first : first + FRAMES_PER_PASS] = activate(heard)
    return activation


def locate(activation: Features, threshold: float, duration_s: float) -> Peaks:
    """The peaks of an activation that has `MARGIN_FRAMES` on either side."""
    peaks = find_peaks(activation, threshold)
    peaks["time_s"] -= MARGIN_FRAMES / FRAMES_PER_S
    peaks = between(peaks, EARLIEST_S, duration_s)
    peaks["time_s"] = peaks["time_s"].clip(min=0)
    return peaks
