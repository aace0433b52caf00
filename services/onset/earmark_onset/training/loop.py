"""Training for a given amount of processor time."""

import copy
import time
from collections.abc import Callable

import numpy as np
import torch
from torch.nn import functional

from earmark_onset.features import Features
from earmark_onset.model import activate_in_passes
from earmark_onset.training.examples import Batches
from earmark_onset.training.networks import Network
from earmark_onset.training.optimiser import Optimiser
from earmark_onset.training.validation import Activate

WARM_UP_SHARE = 0.03
STEADY_UNTIL_SHARE = 0.4
# The average of the weights spans about this share of the steps so far.
AVERAGED_SHARE = 0.1
STEPS_PER_AVERAGING = 8
REPORTS = 5


def train(
    network: Network,
    batches: Batches,
    budget: float,
    report: Callable[[float, float, Network], None] = lambda share, loss, average: None,
    clock: Callable[[], float] = time.thread_time,
) -> Network:
    """Train until the clock has advanced by `budget`, and return the running average of the weights.

    Now and then `report` is given the share done, the loss and that average.
    """
    network.to(memory_format=torch.channels_last).train()
    average, optimiser = copy.deepcopy(network).eval(), Optimiser(network)
    fast_bfloat16 = torch.cpu._is_avx512_bf16_supported()
    start, step, reported, losses = clock(), 0, 0, []
    while reported < REPORTS:
        share = min(1.0, (clock() - start) / budget)
        features, targets, weights = map(torch.from_numpy, batches.draw())
        inner = slice(network.reach, -network.reach)
        with torch.autocast("cpu", torch.bfloat16, enabled=fast_bfloat16):
            logits = network(features)
        loss = functional.binary_cross_entropy_with_logits(logits.float(), targets[:, inner], weights[:, inner])
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step(float(np.interp(share, (0, WARM_UP_SHARE, STEADY_UNTIL_SHARE, 1), (0.05, 1, 1, 0.03))))
        losses.append(loss.item())
        if step % STEPS_PER_AVERAGING == 0:
            _follow(average, network, STEPS_PER_AVERAGING / max(STEPS_PER_AVERAGING, AVERAGED_SHARE * step))
        step += 1
        if share * REPORTS >= reported + 1:
            report(share, float(np.mean(losses)), average)
            reported, losses = reported + 1, []
    return average


def _follow(average: Network, network: Network, weight: float) -> None:
    for averaged, current in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
        if averaged.is_floating_point():
            averaged.lerp_(current, weight)


def activator(network: Network) -> Activate:
    """Runs a network in evaluation mode as `OnsetModel` runs its graph."""

    @torch.no_grad()
    def activate(features: Features) -> Features:
        return torch.sigmoid(network(torch.from_numpy(features[None])))[0].numpy()

    return lambda features: activate_in_passes(activate, network.reach, features)
