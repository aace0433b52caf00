"""Precision, speed, tempo and scale of similarity search. Name some of those four to run only them."""

import sys
from importlib import import_module

from threadpoolctl import threadpool_limits

from benchmarks.report import report

PARTS = ("precision", "speed", "tempo", "scale")


def main(parts: list[str]) -> int:
    if unknown := set(parts) - set(PARTS):
        raise SystemExit(f"There is no part named {unknown.pop()}. Choose from: {', '.join(PARTS)}.")
    modules = [import_module(f"benchmarks.similarity.{part}") for part in parts or PARTS]
    with threadpool_limits(1):
        return report("Similarity", [figure for module in modules for figure in module.figures()])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
