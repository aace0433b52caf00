"""The paper's experiment: each network trained with and without augmentation, and scored with and without it."""

import argparse
import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from earmark_onset.training import corpus
from earmark_onset.training.examples import Batches, Example, Group
from earmark_onset.training.loop import activator, train
from earmark_onset.training.networks import ARCHITECTURES
from earmark_onset.training.transforms import PAPER_GRID
from earmark_onset.training.validation import WINDOW_S, choose_threshold, measure


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m earmark_onset.training.experiment", description=__doc__)
    parser.add_argument("folder", type=Path, help="of annotated audio")
    parser.add_argument("--test", type=Path, required=True, help="lists the files to score on, without their suffixes")
    parser.add_argument("--files", type=int, help="train on only this many")
    parser.add_argument("--variants", type=int, default=len(PAPER_GRID), help="of each training file (%(default)s)")
    parser.add_argument("--steps", type=int, default=20_000, help="for each network (%(default)s)")
    parser.add_argument("--architectures", nargs="+", choices=ARCHITECTURES, default=["ar3", "ar4"])
    options = parser.parse_args(arguments)
    torch.set_num_threads(1)
    rng = np.random.default_rng(0)

    test_names = set(options.test.read_text("utf-8-sig").splitlines())
    other_names = sorted({path.stem for path in options.folder.rglob("*") if path.is_file()} - test_names)
    training, held = corpus.split(list(corpus.read_annotated(options.folder, test_names)))
    chosen = [training[index] for index in rng.permutation(len(training))[: options.files]]
    families = [corpus.make_family(clip, rng, options.variants, 0) for clip in chosen]
    tests = [corpus.make_family(clip, rng, 1, 0) for clip in corpus.read_annotated(options.folder, other_names)]
    validation = [Example.of(clip) for clip in held]
    training_sets = {"original": [family.original for family in families], "augmented": corpus.members(families)}
    test_sets = [[family.original for family in tests], [family.variants[0][1] for family in tests]]

    minutes = sum(family.original.duration_s for family in families) / 60
    print(f"Training on {minutes:.1f} minutes. F at ±{WINDOW_S * 1000:g} ms:\n")
    print("| Network | Trained on | Original | Augmented | Loss |\n|---|---|---|---|---|")
    for architecture, (name, examples) in itertools.product(options.architectures, training_sets.items()):
        torch.manual_seed(0)
        batches = Batches([Group(1, examples)], vary=False, rng=np.random.default_rng(0))
        # Counting steps gives both trainings the same amount, however busy the machine.
        activate = activator(
            train(ARCHITECTURES[architecture](), batches, options.steps, clock=itertools.count().__next__)
        )
        threshold, _ = choose_threshold(validation, activate)
        original, augmented = (
            measure(test, [activate(one.features) for one in test], threshold, WINDOW_S).f_measure for test in test_sets
        )
        print(
            f"| {architecture.upper()} | {name} | {original:.3f} | {augmented:.3f} | {original - augmented:.3f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
