"""The paper's automatic evaluation: how many of a recording's nearest neighbours share its category."""

import random
from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np

from earmark_core.errors import ConflictError, InvalidError, NotFoundError
from earmark_similarity.schemas import (
    Category,
    CategoryPrecision,
    Example,
    Filters,
    PrecisionQuery,
    PrecisionReport,
    SimilarQuery,
)
from earmark_similarity.service import Similarity
from earmark_similarity.weights import read_weights

CUT_OFFS = [1, 2, 3, 5, 10]
MAX_QUERIES = 2_000
DEFAULT_FOLDERS = 20


def precision_at(cut_offs: Sequence[int], ranked_ids: Sequence[str], members: Collection[str]) -> list[float]:
    """A list that is shorter than a cut-off is judged by the hits that it has."""
    tops = [ranked_ids[:cut_off] for cut_off in cut_offs]
    return [sum(id_ in members for id_ in top) / max(len(top), 1) for top in tops]


def measure_precision(service: Similarity, query: PrecisionQuery) -> PrecisionReport:
    read_weights(query.weights)
    categories = query.categories or _largest_folders(service)
    members = [_members(service, category) for category in categories]
    # Seeded, so that two sets of weights meet the same queries.
    samples = [random.Random(0).sample(sorted(ids), min(len(ids), query.queries_per_category)) for ids in members]
    if (total := sum(map(len, samples))) > MAX_QUERIES:
        raise InvalidError(f"That makes {total:,} queries, and the limit is {MAX_QUERIES:,}. Ask for fewer at a time.")

    reports, everything = [], []
    for category, ids, sample in zip(categories, members, samples, strict=True):
        precisions = []
        for recording_id in sample:
            asked = SimilarQuery(like=[Example(recording_id=recording_id)], weights=query.weights, limit=CUT_OFFS[-1])
            # Search may know a recording that is still being analysed here, or has just been removed.
            with suppress(NotFoundError, ConflictError):
                precisions.append(precision_at(CUT_OFFS, [hit.id for hit in service.similar(asked).results], ids))
        report = CategoryPrecision(
            name=category.name, size=len(ids), queries=len(precisions), precision=_mean(precisions)
        )
        reports.append(report)
        everything += precisions
    return PrecisionReport(cut_offs=CUT_OFFS, categories=reports, mean=_mean(everything))


def _members(service: Similarity, category: Category) -> set[str]:
    ids = service.matching_ids(category.filters)
    if ids is None:
        raise InvalidError(f"The category {category.name!r} needs a text or a filter that says what belongs to it.")
    return set(ids)


def _largest_folders(service: Similarity) -> list[Category]:
    """Without those that hold other folders, which would hold most of the library."""
    facets = service.resources.peers.ask("search", "GET", "/search/facets").json()
    folders = [facet["value"] for facet in facets["folders"] if facet["count"] > 1]
    leaves = [folder for folder in folders if not any(other.startswith(folder + "/") for other in folders)]
    return [Category(name=folder, filters=Filters(folder=folder)) for folder in leaves[:DEFAULT_FOLDERS]]


def _mean(precisions: list[list[float]]) -> list[float]:
    return list(np.mean(precisions, axis=0).round(4).tolist()) if precisions else []
