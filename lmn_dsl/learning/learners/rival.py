"""Enters a real polynomial that was found in another way in the competition."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...network.gates import TRUE
from ..features import Features, weighted_sum
from ..model import Model
from ..sample import Sample
from .interface import Learner, Stage, Task


def rival(model: Model) -> Learner:
    return Learner("a polynomial", partial(_stages, model), patience=1, doubt=0, is_polynomial=True)


def _stages(model: Model, task: Task) -> Iterator[Stage]:
    yield Stage(_calibrated(model, task.training).evaluate(task.check.rows), partial(_calibrated, model))


def _calibrated(model: Model, sample: Sample) -> Model:
    """Scaled and shifted to fit the sample's targets, which have a unit and a centre of their own."""
    values = model.evaluate(sample.rows)
    spread = np.ptp(values)
    slope = np.polyfit((values - values.mean()) / spread, sample.targets, 1)[0] / spread if spread else 0.0
    one = Features(model.inputs).sum_of([TRUE], [1], is_real=True)
    return weighted_sum([model, one], [slope, sample.targets.mean() - slope * values.mean()], is_real=True)
