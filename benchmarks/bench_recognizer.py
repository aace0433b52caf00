"""The built-in model's embedding, ranking, speed and size, beside YAMNet."""

import json
import sys
import tempfile
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.recognition_measures import YAMNET_CLASSES, Pair, earmark, recognition_speed, search_precision
from benchmarks.report import Figure, report
from benchmarks.scoring_sets import Clip, esc50, reserved_music, urbansound8k
from benchmarks.yamnet import EMBEDDING_TENSOR, MODEL, Yamnet
from earmark_recognizer.models.catalogue import BUILT_IN_FOLDER

Split = tuple[NDArray[np.intp], NDArray[np.intp]]

FOLDS = 5
SHUFFLES = 4
SCORE_BANDS = (0.1, 0.35, 0.65, 0.9, 1)


def probe(clips: Sequence[Clip], splits: list[Split]) -> Pair:
    """The accuracy of a logistic regression on each model's one vector a file."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "embeddings.npz")
        earmark(Path(scratch, "library"), "embed", *(clip.path for clip in clips), "--out", out)
        ours = np.load(out)["embeddings"]
    yamnet = Yamnet()
    windows = (yamnet.run(clip.path, EMBEDDING_TENSOR) for clip in clips)
    theirs = np.array([np.concatenate([rows.mean(axis=0), rows.max(axis=0)]) for rows in windows])
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    labels = [clip.label for clip in clips]
    with threadpool_limits(1):
        return Pair(*(cross_val_score(model, vectors, labels, cv=splits).mean() for vectors in (ours, theirs)))


def probe_reserved_esc50() -> Pair:
    training, reserved = esc50(reserved=False), esc50(reserved=True)
    return probe(training + reserved, [(np.arange(len(training)), len(training) + np.arange(len(reserved)))])


def probe_across_groups(clips: Sequence[Clip]) -> Pair:
    labels, groups = [clip.label for clip in clips], [clip.group for clip in clips]
    splitters = (StratifiedGroupKFold(FOLDS, shuffle=True, random_state=seed) for seed in range(SHUFFLES))
    return probe(clips, [split for splitter in splitters for split in splitter.split(labels, labels, groups)])


def reliability() -> list[Figure]:
    """How often a score on the reserved fold names the clip's own label, for the classes nearest to ESC-50's labels."""
    clips = esc50(reserved=True)
    names = {YAMNET_CLASSES[clip.label] for clip in clips}
    with tempfile.TemporaryDirectory() as scratch:
        lines = earmark(Path(scratch), "recognize", "--json", "--top", "50", *(clip.path for clip in clips))
    answers = [
        (label["score"], label["name"] == YAMNET_CLASSES[clip.label])
        for clip, line in zip(clips, lines.splitlines(), strict=True)
        for label in json.loads(line)["labels"]
        if label["name"] in names
    ]
    return [
        Figure(
            f"Share right among scores of {low} to {high}",
            float(np.mean([right for score, right in answers if low < score <= high])),
        )
        for low, high in pairwise(SCORE_BANDS)
    ]


def beside_yamnet(measure: str, pair: Pair, ratio: float) -> Figure:
    return Figure(measure, *pair, at_least=ratio * pair.yamnet)


def main() -> int:
    size_mb = sum(path.stat().st_size for path in BUILT_IN_FOLDER.iterdir()) / 1e6
    figures = [
        Figure("Probe, reserved ESC-50 fold", *probe_reserved_esc50(), at_least=0.9),
        beside_yamnet("Search precision@8, reserved ESC-50 fold", search_precision(esc50(reserved=True)), 1.1),
        beside_yamnet("Probe, UrbanSound8K, split by recording", probe_across_groups(urbansound8k()), 1),
        beside_yamnet("Probe, reserved music, split by artist", probe_across_groups(reserved_music()), 1),
        beside_yamnet("Search precision@8, UrbanSound8K", search_precision(urbansound8k()), 0.9),
        beside_yamnet("Recognition of 5 s clips, times real time", recognition_speed(file_s=5), 3),
        beside_yamnet("Recognition of 30 min files, times real time", recognition_speed(file_s=1800), 3),
        Figure("Size, MB", size_mb, MODEL.stat().st_size / 1e6, at_most=10),
        *reliability(),
    ]
    return report("Recognizer", figures, "YAMNet")


if __name__ == "__main__":
    sys.exit(main())
