"""What is kept of each run, and how any number of runs merge into a recording's vector."""

from collections.abc import Sequence

import numpy as np

from earmark_core.channels import Samples
from earmark_similarity.descriptors.frames import FRAME_NAMES, frame_values
from earmark_similarity.descriptors.layout import PLACES, SAMPLE_RATE_HZ, SIZES, VECTOR_SIZE, Floats
from earmark_similarity.descriptors.sonogram import (
    bark_powers,
    cut_spans,
    rhythm_patterns,
    spectrum_statistics,
    to_sone,
)
from earmark_similarity.descriptors.tempo import LAG_COUNT, periodicity, tempo_bpm

# From this length on, the reference implementation leaves out a recording's fade-in and fade-out.
SKIP_ENDS_FROM_S = 45
FRAME_COLUMNS = sum(SIZES[name] for name in FRAME_NAMES) // 2
SUMMARY = np.dtype(
    [
        ("duration_s", "<f4"),
        ("means", "<f4", FRAME_COLUMNS),
        ("variances", "<f4", FRAME_COLUMNS),
        ("periodicity", "<f4", LAG_COUNT),
        ("ssd", "<f4", SIZES["ssd"]),
        ("rhythm_patterns", "<f4", SIZES["rhythm_patterns"]),
    ]
)


def summarise_run(samples: Samples, run_index: int) -> bytes:
    """One `SUMMARY` of a run at `SAMPLE_RATE_HZ`, without its margins."""
    duration_s = max(len(samples), 1) / SAMPLE_RATE_HZ
    frames = frame_values(samples).astype(np.float64)
    powers = bark_powers(samples, SAMPLE_RATE_HZ)
    spans = cut_spans(to_sone(powers), skip_ends=run_index == 0 and duration_s >= SKIP_ENDS_FROM_S)
    moments = frames.mean(axis=0), frames.var(axis=0)
    fields = (duration_s, *moments, periodicity(powers), spectrum_statistics(spans), rhythm_patterns(spans))
    return np.array(fields, SUMMARY).tobytes()


def merge_summaries(summaries: Sequence[bytes]) -> Floats:
    """The vector of the runs together, in any order. Each counts by its length."""
    runs = np.frombuffer(b"".join(summaries), SUMMARY)
    duration_s = runs["duration_s"].sum(dtype=np.float64)
    shares = runs["duration_s"] / duration_s
    means = shares @ runs["means"]
    deviations = np.sqrt(shares @ (runs["variances"] + (runs["means"] - means) ** 2))

    vector = np.empty(VECTOR_SIZE, np.float32)
    for name in FRAME_NAMES:
        columns = slice(PLACES[name].start // 2, PLACES[name].stop // 2)
        vector[PLACES[name]] = np.concatenate([means[columns], deviations[columns]])
    vector[PLACES["bpm"]] = tempo_bpm(shares @ runs["periodicity"], float(duration_s)) or 0
    vector[PLACES["ssd"]] = shares @ runs["ssd"]
    vector[PLACES["rhythm_patterns"]] = _weighted_median(runs["rhythm_patterns"], shares)
    return vector


def _weighted_median(rows: Floats, shares: Floats) -> Floats:
    if len(rows) == 1:
        return np.asarray(rows[0])
    order = rows.argsort(axis=0)
    middle = (shares[order].cumsum(axis=0) < 0.5).sum(axis=0)
    columns = np.arange(rows.shape[1])
    return np.asarray(rows[order[middle, columns], columns])
