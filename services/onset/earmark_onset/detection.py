"""Finding onsets run by run. Each run's margins hold all that its results depend on, so the cuts leave no trace."""

import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from earmark_core.batches import map_in_order
from earmark_core.channels import Samples
from earmark_core.decoding import AudioFile
from earmark_core.errors import UnreadableAudioError
from earmark_core.files import open_file
from earmark_core.run_audio import MARGIN_S
from earmark_core.runs import cut_runs
from earmark_core.segments import HOP_S, RUN_S
from earmark_core.text import displayable
from earmark_onset.features import SAMPLE_RATE_HZ
from earmark_onset.model import OnsetModel
from earmark_onset.peaks import Peaks, between, join, keep_strong
from earmark_onset.schemas import Detection

TIME_DECIMALS = 4


def peaks_of_run(model: OnsetModel, run_index: int, samples: Samples) -> Peaks:
    """`samples` has the run's margins. Two runs overlap by a hop, which belongs to the earlier."""
    peaks = model.peaks(samples)
    peaks["time_s"] = (peaks["time_s"] + max(0, run_index * RUN_S - MARGIN_S)).round(TIME_DECIMALS)
    return between(peaks, run_index * RUN_S + HOP_S if run_index else 0, (run_index + 1) * RUN_S + HOP_S)


def runs_holding(start_s: float, end_s: float) -> range:
    """The runs that answer for a stretch."""
    first = max(0, math.floor((start_s - HOP_S) / RUN_S))
    # A recording that ends exactly where a run does has no further one.
    return range(first, max(first + 1, math.ceil((end_s - HOP_S - 1e-5) / RUN_S)))


def listed(peaks: Peaks, sensitivity: float) -> dict[str, Any]:
    """The fields of an `OnsetList` that hold the onsets."""
    kept = keep_strong(peaks, sensitivity)
    return {"onsets_s": kept["time_s"].tolist(), "strengths": kept["strength"].astype(float).round(3).tolist()}


def detect(model: OnsetModel, file: IO[bytes], source: str, sensitivity: float, workers: int = 1) -> Detection:
    try:
        with AudioFile(file, source) as audio:
            runs = enumerate(cut_runs(audio.blocks(SAMPLE_RATE_HZ), SAMPLE_RATE_HZ, MARGIN_S))
            peaks = join(map_in_order(lambda run: peaks_of_run(model, *run), runs, workers, ahead=workers))
    except OSError as error:
        raise UnreadableAudioError(f"The file can't be read: {error.strerror}.") from error
    facts = {"source": source, "duration_s": round(audio.duration_s, 6), "warnings": audio.warnings}
    return Detection(model=model.id, score=None, **facts, **listed(peaks, sensitivity))


def detect_files(
    model: OnsetModel, paths: Sequence[str | os.PathLike[str]], sensitivity: float, workers: int
) -> Iterator[Detection | UnreadableAudioError]:
    """In order. Workers that have no file of their own share the runs of the others."""

    def detect_one(path: str | os.PathLike[str]) -> Detection | UnreadableAudioError:
        try:
            with open_file(Path(path)) as file:
                return detect(model, file, displayable(path), sensitivity, math.ceil(workers / len(paths)))
        except UnreadableAudioError as error:
            return error

    return map_in_order(detect_one, paths, min(workers, len(paths)), ahead=8 * workers)
