"""Search by what files sound like, and the speed of recognition, beside YAMNet."""

import sys

from benchmarks.recognition_measures import recognition_speed, search_precision
from benchmarks.report import Figure, report
from benchmarks.scoring_sets import esc50


def main() -> int:
    precision = search_precision(esc50(reserved=True))
    speed = recognition_speed(file_s=5)
    figures = [
        Figure("Search precision@8, reserved ESC-50 fold", *precision, at_least=precision.yamnet),
        Figure("Recognition of 5 s clips, times real time", *speed, at_least=2 * speed.yamnet),
    ]
    return report("Search", figures, "YAMNet")


if __name__ == "__main__":
    sys.exit(main())
