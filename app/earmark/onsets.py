"""A library's onsets, as `library.onsets`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol
from urllib.parse import quote

from earmark.library import Failure, PathLike, checked
from earmark_core.errors import EarmarkError
from earmark_core.segments import Stretch
from earmark_core.text import displayable
from earmark_onset.schemas import (
    DEFAULT_SENSITIVITY,
    DEFAULT_WINDOW_S,
    Choices,
    Detection,
    Format,
    Hits,
    OnsetList,
    RecordingOnsets,
    Score,
    Selection,
    Start,
)

if TYPE_CHECKING:
    from earmark.client import Client
    from earmark.local import LocalLibrary
    from earmark_onset.service import Onset


class SearchHit(Stretch, Protocol):
    @property
    def id(self) -> str: ...


class Onsets(ABC):
    def detect(
        self, files: Iterable[PathLike], sensitivity: float = DEFAULT_SENSITIVITY
    ) -> Iterator[Detection | Failure]:
        """One result a file, in order. Stores nothing."""
        return self._detect(list(files), checked(Choices, sensitivity=sensitivity).sensitivity)

    def of(
        self,
        recording_id: str,
        sensitivity: float = DEFAULT_SENSITIVITY,
        start_s: float = 0,
        end_s: float | None = None,
    ) -> RecordingOnsets:
        """A recording's stored onsets."""
        return self._of(recording_id, checked(Selection, sensitivity=sensitivity, start_s=start_s, end_s=end_s))

    def starts(self, hits: Iterable[SearchHit]) -> list[Start]:
        """Where to start playing each search hit."""
        stretches = [{"id": hit.id, "start_s": hit.start_s, "end_s": hit.end_s} for hit in hits]
        return self._starts(checked(Hits, hits=stretches))

    def save_slices(
        self,
        recording_id: str,
        path: PathLike,
        sensitivity: float = DEFAULT_SENSITIVITY,
        start_s: float = 0,
        end_s: float | None = None,
    ) -> None:
        """Write a zip of WAV files, cut at the onsets."""
        selection = checked(Selection, sensitivity=sensitivity, start_s=start_s, end_s=end_s)
        _write(self._slices(recording_id, selection), path)

    @staticmethod
    def save(onsets: OnsetList, path: PathLike, format: Format | str = Format.TIMES) -> None:
        from earmark_onset.formats import WRITERS

        if format not in WRITERS:
            raise EarmarkError(f"The format must be one of {', '.join(Format)}.")
        _write(WRITERS[Format(format)].write(onsets), path)

    @staticmethod
    def score(onsets: OnsetList, reference: PathLike, window_s: float = DEFAULT_WINDOW_S) -> Score:
        """Precision, recall and F against a file of annotations."""
        from earmark_onset.annotations import read_annotations
        from earmark_onset.scoring import score_against

        return score_against(onsets, read_annotations(Path(reference)), checked(Choices, window_s=window_s).window_s)

    @abstractmethod
    def _detect(self, files: Sequence[PathLike], sensitivity: float) -> Iterator[Detection | Failure]: ...

    @abstractmethod
    def _of(self, recording_id: str, selection: Selection) -> RecordingOnsets: ...

    @abstractmethod
    def _starts(self, asked: Hits) -> list[Start]: ...

    @abstractmethod
    def _slices(self, recording_id: str, selection: Selection) -> Iterable[bytes]: ...


class LocalOnsets(Onsets):
    def __init__(self, library: LocalLibrary) -> None:
        self._library = library

    def _detect(self, files: Sequence[PathLike], sensitivity: float) -> Iterator[Detection | Failure]:
        from earmark_onset.detection import detect_files
        from earmark_onset.model import OnsetModel

        settings = self._library.settings
        results = detect_files(OnsetModel(settings.onset_model), files, sensitivity, settings.workers)
        for path, result in zip(files, results, strict=True):
            yield result if isinstance(result, Detection) else Failure(displayable(path), str(result))

    def _of(self, recording_id: str, selection: Selection) -> RecordingOnsets:
        return self._service.onsets(recording_id, selection)

    def _starts(self, asked: Hits) -> list[Start]:
        return self._service.starts(asked.hits)

    def _slices(self, recording_id: str, selection: Selection) -> Iterable[bytes]:
        return self._service.slices(recording_id, selection)

    @property
    def _service(self) -> Onset:
        from earmark_onset.service import Onset

        return self._library.services.get(Onset)


class RemoteOnsets(Onsets):
    def __init__(self, client: Client) -> None:
        self._client = client

    def _detect(self, files: Sequence[PathLike], sensitivity: float) -> Iterator[Detection | Failure]:
        return (self._client.analyse(Detection, f"/onsets?sensitivity={sensitivity}", path) for path in files)

    def _of(self, recording_id: str, selection: Selection) -> RecordingOnsets:
        return RecordingOnsets.model_validate_json(self._get(recording_id, "", selection))

    def _starts(self, asked: Hits) -> list[Start]:
        return [
            Start(**start) for start in self._client.request("POST", "/onsets/starts", json=asked.model_dump()).json()
        ]

    def _slices(self, recording_id: str, selection: Selection) -> Iterable[bytes]:
        return [self._get(recording_id, "/slices", selection)]

    def _get(self, recording_id: str, part: str, selection: Selection) -> bytes:
        route = f"/onsets/{quote(recording_id, '')}{part}"
        return self._client.request("GET", route, params=selection.model_dump(exclude_none=True)).content


def _write(pieces: Iterable[bytes], path: PathLike) -> None:
    try:
        with Path(path).open("wb") as file:
            file.writelines(pieces)
    except OSError as error:
        raise EarmarkError(f"{displayable(path)} can't be written: {error.strerror}.") from error
