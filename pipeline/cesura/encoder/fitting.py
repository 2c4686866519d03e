"""Fitting a network to examples, for a fixed number of steps."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from cesura.encoder.examples import Examples
from cesura.encoder.network import Network, inputs_of, keras
from cesura.errors import CesuraError
from cesura.model.outputs import CLAUSE, COMMA, IMPORTANCE, IMPORTANCE_CLASSES, QUESTION, SENTENCE

# The rate changes between stretches, not inside the compiled step, so all runs share one compilation.
_STRETCHES, _WARM_UP_STRETCHES = 25, 3
_COMMA_WEIGHT, _IMPORTANCE_WEIGHT, _CLASS_WEIGHT = 0.5, 10, 0.2


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch_windows: int
    learning_rate: float

    @property
    def windows(self) -> int:
        return self.steps * self.batch_windows


def fit(network: Network, examples: Examples, schedule: Schedule) -> pd.DataFrame:
    """Shows each example once, and returns the learning curve."""
    stretches = min(_STRETCHES, schedule.steps)
    rising = np.arange(1, stretches + 1) / _WARM_UP_STRETCHES
    falling = np.arange(stretches, 0, -1) / max(stretches - _WARM_UP_STRETCHES + 1, 1)
    rates = schedule.learning_rate * np.minimum(rising, falling)
    ends = np.linspace(0, schedule.steps, stretches + 1).round().astype(int)
    optimizer = keras.optimizers.AdamW(weight_decay=0.01, beta_2=0.98, epsilon=1e-7, global_clipnorm=1.0)
    network.model.compile(optimizer, _loss)

    def take_step(step: int) -> float:
        rows = slice(step * schedule.batch_windows, (step + 1) * schedule.batch_windows)
        targets = examples.targets[rows].astype(np.float32)
        return float(network.model.train_on_batch(inputs_of(examples.pieces[rows]), targets))

    losses = []
    for rate, (first, last) in zip(rates, pairwise(ends), strict=True):
        optimizer.learning_rate = rate
        losses.append(np.mean([take_step(step) for step in range(first, last)]))
        if not np.isfinite(losses[-1]):
            raise CesuraError("Training diverged. Lower its learning rate.")
        print(f"Step {last} of {schedule.steps}: loss {losses[-1]:.4f}", flush=True)
    return pd.DataFrame({"step": ends[1:], "loss": losses})


def _loss(targets: Any, logits: Any) -> Any:
    """Targets may be a teacher's probabilities. One below 0 is unknown, and adds nothing."""
    ops = keras.ops
    known = ops.cast(targets >= 0, "float32")
    targets = targets * known
    entropy = known * (ops.softplus(logits) - targets * logits)
    ends_sentence = targets[..., SENTENCE]
    squared_error = (
        known[..., IMPORTANCE] * (ops.sigmoid(logits[..., IMPORTANCE]) - targets[..., IMPORTANCE]) ** 2
    )
    classes = targets[..., IMPORTANCE_CLASSES] * ops.log_softmax(logits[..., IMPORTANCE_CLASSES])
    return (
        entropy[..., SENTENCE]
        + entropy[..., CLAUSE]
        + _COMMA_WEIGHT * (1 - ends_sentence) * entropy[..., COMMA]
        + ends_sentence * entropy[..., QUESTION]
        + _IMPORTANCE_WEIGHT * squared_error
        - _CLASS_WEIGHT * ops.sum(classes, axis=-1)
    )
