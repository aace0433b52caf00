"""Audio with its onsets."""

from dataclasses import dataclass, field

import numpy as np

from earmark_core.channels import Samples
from earmark_onset.peaks import Times


@dataclass(frozen=True)
class Clip:
    samples: Samples
    onsets_s: Times
    unknown_s: Times = field(default_factory=lambda: np.empty((0, 2)))
    """The starts and ends of stretches that may hold onsets which aren't listed."""
