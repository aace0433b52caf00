"""Write the shipped model's training folders. Folders that exist are kept, so an interrupted run goes on."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from earmark_recognizer.training.folders import Source
from earmark_recognizer.training.gathering import debian, rendering, research_sets
from earmark_recognizer.training.gathering.clips import Clip, decode_all, write_folder
from earmark_recognizer.training.gathering.fingerprints import ReservedAudio
from earmark_recognizer.training.gathering.signals import signals

DEBIAN_TERMS = "Free licences, many GPL or CC BY-SA: see each package's copyright file"


def plan(data: Path, cache: Path) -> dict[str, tuple[Source, Iterator[Clip]]]:
    return {
        "esc50": (
            Source(name="ESC-50 folds 2-4 (Karol Piczak)", terms="CC BY-NC 3.0", weight=2.5),
            research_sets.esc50(data),
        ),
        "open-collections": (
            Source(
                name="24 open sound collections, led by the OLPC Berklee Sound Library",
                terms="Open licences, some share-alike",
            ),
            research_sets.unlabelled(data / "broad"),
        ),
        "ambiences": (
            Source(
                name="Blanket's ambiences and IBM MAX's samples",
                terms="Per file: Creative Commons or public domain",
                weight=2.0,
            ),
            research_sets.unlabelled(data / "assorted/blanket", data / "assorted/ibm-max-samples"),
        ),
        "dcase": (
            Source(name="DCASE 2016 task 2 office events (Grégoire Lafay)", terms="None stated"),
            research_sets.dcase(data),
        ),
        "emotify": (
            Source(
                name="Emotify, tracks 1-25 of each genre (Aljanaki, Wiering, Veltkamp)",
                terms="Citation requested; no audio licence stated",
                weight=1.8,
            ),
            research_sets.emotify(data),
        ),
        "boeck": (
            Source(name="The Böck onset set, folds 1-7", terms="Research use; commercial excerpts", weight=0.7),
            research_sets.boeck(data),
        ),
        "signals": (Source(name="Computed tones, alarms and noises", terms="Apache-2.0", weight=0.4), signals()),
        "instruments": (
            Source(name="Phrases rendered with the FluidR3 and MuseScore General soundfonts", terms="MIT", weight=0.5),
            rendering.instruments(cache),
        ),
        "synthetic-speech": (
            Source(name="Speech synthesised by eSpeak NG", terms="Output of a GPL-3.0 program", weight=0.4),
            rendering.synthetic_speech(),
        ),
        "debian-speech": (
            Source(name="Speech from Debian packages", terms=DEBIAN_TERMS, weight=1.2),
            debian.speech(cache),
        ),
        "debian-effects": (
            Source(name="Sound effects from Debian packages", terms=DEBIAN_TERMS, weight=0.7),
            debian.sample_packages(debian.EFFECT_PACKAGES, cache),
        ),
        "debian-music": (
            Source(name="Music from Debian packages", terms=DEBIAN_TERMS, weight=1.5),
            debian.sample_packages(debian.MUSIC_PACKAGES, cache),
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of research sets")
    parser.add_argument("--packages", type=Path, required=True, help="where to unpack Debian packages")
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    reserved_paths = [*research_sets.reserved_files(arguments.data), *debian.audio_files("scratch", arguments.packages)]
    reserved = ReservedAudio((path.name, samples) for path, samples in decode_all(reserved_paths))
    for name, (source, clips) in plan(arguments.data, arguments.packages).items():
        if not (arguments.out / name).exists():
            write_folder(arguments.out / name, source, clips, reserved)


if __name__ == "__main__":
    main()
