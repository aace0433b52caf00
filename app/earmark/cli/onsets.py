"""The command that finds onsets."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from earmark.cli.analysing import Files, successes
from earmark.cli.options import AsJson, LibraryFolder, ServerUrl, Token, reach
from earmark.cli.output import complain, print_json, print_table
from earmark_core.errors import EarmarkError

if TYPE_CHECKING:
    from earmark_onset.schemas import Detection, Format, Score

TIMES_SHOWN = 8


def onsets(
    files: Files,
    sensitivity: Annotated[float, typer.Option(min=0, max=1, help="A higher one finds more onsets.")] = 0.5,
    format_name: Annotated[
        Literal["times", "audacity", "jams", "clicks"] | None,
        typer.Option("--format", help="Write this, to --out or else to standard output."),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The file to write or, for several inputs, a folder.")] = None,
    reference: Annotated[
        Path | None,
        typer.Option(exists=True, help="Annotations to score against, or a folder of them named after the inputs."),
    ] = None,
    window_s: Annotated[
        float, typer.Option("--window", min=0.001, max=1, help="Seconds that an onset may be from its reference.")
    ] = 0.05,
    library: LibraryFolder = None,
    server: ServerUrl = None,
    token: Token = None,
    as_json: AsJson = False,
) -> None:
    """Say when each sound or note begins."""
    from earmark_core.text import displayable
    from earmark_onset.formats import WRITERS
    from earmark_onset.schemas import Format

    format = Format(format_name) if format_name else _format_for(out)
    prints_format = bool(format_name and not out)
    if prints_format and (len(files) > 1 or as_json or (format is Format.CLICKS and sys.stdout.isatty())):
        raise EarmarkError("Say with --out where to write. Standard output takes one file's onsets, without --json.")
    if reference and len(files) > 1 and not reference.is_dir():
        raise EarmarkError("For several files, --reference is a folder of annotations that are named after them.")
    paths = {displayable(file): Path(file) for file in files}
    references = {source: _reference_for(path, reference) for source, path in paths.items()}
    targets = _targets(paths, out, WRITERS[format].suffix, [*paths.values(), *references.values()]) if out else {}

    found: list[Detection] = []
    done = 0
    with reach(library, server, token, read_only=True) as opened:
        for detection in successes(opened.onsets.detect(files, sensitivity), len(files)):
            try:
                if out:
                    opened.onsets.save(detection, targets[detection.source], format)
                if annotations := references[detection.source]:
                    detection.score = opened.onsets.score(detection, annotations, window_s)
                elif reference:
                    raise EarmarkError(f"No annotations in {reference} are named after it.")
                done += 1
            except EarmarkError as error:
                complain(f"{detection.source}: {error}")
            if as_json:
                print_json(detection.model_dump_json(exclude_none=True))
            elif prints_format:
                sys.stdout.buffer.writelines(WRITERS[format].write(detection))
                if detection.score:
                    complain("Precision {}, recall {}, F {}".format(*_figures(detection.score)))
            else:
                found.append(detection)
    if found:
        _print_scores(found) if reference else _print_times(found)
    raise typer.Exit(done < len(files))


def _format_for(out: Path | None) -> Format:
    from earmark_onset.schemas import Format

    return {".jams": Format.JAMS, ".wav": Format.CLICKS}.get(out.suffix.lower() if out else "", Format.TIMES)


def _reference_for(audio: Path, reference: Path | None) -> Path | None:
    from earmark_onset.annotations import find_annotations

    return find_annotations(audio, reference) if reference and reference.is_dir() else reference


def _targets(paths: dict[str, Path], out: Path, suffix: str, inputs: Sequence[Path | None]) -> dict[str, Path]:
    """Where each file's onsets go. Every refusal comes before any work."""
    into_folder = out.is_dir() or len(paths) > 1 or not out.suffix
    targets = {source: out / (path.stem + suffix) if into_folder else out for source, path in paths.items()}
    target, count = Counter(targets.values()).most_common(1)[0]
    if count > 1:
        raise EarmarkError(f"{count} inputs have the same name, so all would be written to {target}.")
    if clashes := {path.resolve() for path in inputs if path} & {path.resolve() for path in targets.values()}:
        raise EarmarkError(f"{min(clashes)} is an input, so it was not overwritten.")
    if (
        not into_folder
        and out.exists()
        and out.suffix.lower() not in (".txt", ".jams")
        and not out.name.endswith(suffix)
    ):
        raise EarmarkError(f"{out} exists and may be something else than onsets, so it was not overwritten.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EarmarkError(f"The folder {target.parent} can't be made: {error.strerror}.") from error
    return targets


def _print_times(found: Sequence[Detection]) -> None:
    rows = []
    for detection in found:
        shown = detection.onsets_s if len(found) == 1 else detection.onsets_s[:TIMES_SHOWN]
        times = " ".join(f"{time_s:.3f}" for time_s in shown)
        more = len(detection.onsets_s) - len(shown)
        rows.append((detection.source, f"{len(detection.onsets_s):,}", f"{times} and {more:,} more" if more else times))
    print_table(("Source", "Onsets", "Seconds"), rows)


def _print_scores(found: Sequence[Detection]) -> None:
    from earmark_onset.scoring import pool

    scores = [(detection.source, detection.score) for detection in found if detection.score]
    if len(scores) > 1:
        scores.append(("All together", pool(score for _, score in scores)))
    rows = [(source, f"{score.detections:,}", f"{score.references:,}", *_figures(score)) for source, score in scores]
    if rows:
        print_table(("Source", "Onsets", "References", "Precision", "Recall", "F"), rows)


def _figures(score: Score) -> list[str]:
    return [f"{figure:.3f}" for figure in (score.precision, score.recall, score.f_measure)]
