"""One batch of examples trains the low-degree learner for many outputs, since evaluating the circuit gives them all."""

import threading
from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from ..base.caching import cached_property
from ..base.threads import checkpoint
from ..engine.bits import Words
from ..engine.evaluator import Evaluator
from ..fourier.low_degree import ExampleSource
from ..functions.circuit import Circuit
from ..functions.settings import Settings
from ..learning.textbook import TRAINING

_LEAST_OPERANDS = 4000  # a smaller cone costs less to evaluate than to learn from
_MOST_LABELS = 1 << 30  # that are kept, in bits
_BLOCK = 1 << 15  # examples


class SharedTraining:
    """Large outputs that read the same inputs get the same examples anyway, so sharing changes no result."""

    def __init__(self, circuit: Circuit, settings: Settings) -> None:
        self._circuit = circuit
        self._settings = settings

    def source(self, output: str, examples: int) -> ExampleSource | None:
        """So many labelled examples over the output's cone, or None if it shares them with no other."""
        if output not in self._rows or examples * len(self._rows) > _MOST_LABELS:
            return None
        batch, row = self._rows[output]
        return partial(batch.labelled, row)

    @cached_property
    def _rows(self) -> dict[str, tuple["_Batch", int]]:
        by_inputs: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for name in self._circuit.outputs:
            checkpoint()
            cone = self._circuit.output_cone(name)
            if cone.size >= _LEAST_OPERANDS:
                by_inputs[cone.inputs].append(name)
        rows: dict[str, tuple[_Batch, int]] = {}
        for inputs, names in by_inputs.items():
            if len(names) > 1:
                roots = [self._circuit.network.outputs[name] for name in names]
                draw = partial(self._settings.examples, TRAINING, inputs)
                batch = _Batch(self._circuit.compiled.cone_evaluator(roots), draw)
                rows |= {name: (batch, row) for row, name in enumerate(names)}
        return rows


class _Batch:
    def __init__(self, evaluator: Evaluator, draw: Callable[[int, int], Words]) -> None:
        self._evaluator = evaluator
        self._draw = draw
        self._blocks: dict[int, Words] = {}
        self._locks: dict[int, threading.Lock] = {}

    def labelled(self, row: int, first: int, count: int) -> tuple[Words, Words]:
        columns = self._draw(first, count)
        start = first - first % _BLOCK
        blocks = [self._block(each)[row] for each in range(start, first + 64 * columns.shape[1], _BLOCK)]
        return columns, np.concatenate(blocks)[(first - start) // 64 :][: columns.shape[1]]

    def _block(self, first: int) -> Words:
        with self._locks.setdefault(first, threading.Lock()):
            if first not in self._blocks:
                self._blocks[first] = self._evaluator.evaluate(self._draw(first, _BLOCK))
        return self._blocks[first]
