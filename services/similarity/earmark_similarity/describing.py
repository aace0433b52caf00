"""From a file to its descriptors, storing nothing."""

from dataclasses import dataclass
from typing import IO

from earmark_core.decoding import AudioFile
from earmark_core.errors import UnreadableAudioError
from earmark_core.runs import cut_runs
from earmark_similarity.descriptors.layout import PLACES, SAMPLE_RATE_HZ, Floats
from earmark_similarity.descriptors.summary import merge_summaries, summarise_run
from earmark_similarity.schemas import Description


@dataclass(frozen=True)
class Described:
    source: str
    duration_s: float
    vector: Floats
    warnings: list[str]

    def description(self) -> Description:
        values = {name: self.vector[place].tolist() for name, place in PLACES.items()}
        bpm = round(values.pop("bpm")[0], 1) or None
        return Description(source=self.source, duration_s=self.duration_s, bpm=bpm, warnings=self.warnings, **values)


def describe(file: IO[bytes], source: str) -> Described:
    """Takes one run at a time, so a file of any length needs the same memory."""
    try:
        with AudioFile(file, source) as audio:
            runs = cut_runs(audio.blocks(SAMPLE_RATE_HZ), SAMPLE_RATE_HZ)
            summaries = [summarise_run(run, index) for index, run in enumerate(runs)]
            return Described(source, round(audio.duration_s, 6), merge_summaries(summaries), audio.warnings)
    except OSError as error:
        raise UnreadableAudioError(f"The file can't be read: {error.strerror}.") from error
