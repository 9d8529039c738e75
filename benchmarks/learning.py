"""The low-degree algorithm beside float32 matrix products, then the default learner and the one with queries.

Exits with 1 if the two low-degree results differ, or if a goal is missed.
"""

import sys
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np
from measuring import CORPUS

import lmn_dsl as lmn

Result = TypeVar("Result")

INPUTS, EXAMPLES, TREES = 64, 131_072, 20
GOAL_RATIO, GOAL_ACCURACY, GOAL_QUERIES = 25, 0.98, 156_672


def fastest(job: Callable[[], Result], repeats: int) -> tuple[float, Result]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def sums_by_matrix_products(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """One product for each first input, over only the inputs after it."""
    signs, labels = 1 - 2 * np.ascontiguousarray(X.T, np.float32), 1 - 2 * y.astype(np.float32)
    weighted = signs * labels
    sums = [[labels.sum()], weighted.sum(axis=1), (weighted @ signs.T)[np.triu_indices(INPUTS, 1)]]
    for first in range(INPUTS - 2):
        later = signs[first + 1 :]
        sums.append(((later * weighted[first]) @ later.T)[np.triu_indices(len(later), 1)])
    return np.concatenate(sums)


def low_degree() -> bool:
    X, y = lmn.sample(lmn.random_tree(INPUTS, 5), EXAMPLES)
    ours, hypothesis = fastest(lambda: lmn.learn(X, y, method="lmn", degree=3), 20)
    theirs, sums = fastest(lambda: sums_by_matrix_products(X, y), 3)
    agree = np.array_equal(sums / EXAMPLES, list(hypothesis.coefficients.values()))
    print(f"degree 3: {1000 * ours:.1f} ms, NumPy {1000 * theirs:.0f} ms, {theirs / ours:.0f} times; agree: {agree}")
    return agree and theirs / ours >= GOAL_RATIO


def contest() -> bool:
    accuracies = []
    for path in sorted((CORPUS / "iwls2020").glob("*.train.pla")):
        seconds, hypothesis = fastest(lambda path=path: lmn.learn(lmn.load_examples(path)), 1)
        test = lmn.load_examples(path.with_name(path.name.replace("train", "test")))
        accuracies.append(1 - float(hypothesis.error(test)))
        print(f"{path.name}: {accuracies[-1]:.4f} with {hypothesis.polynomial.term_count} terms, in {seconds:.1f} s")
    print(f"mean accuracy {np.mean(accuracies):.4f}")
    return bool(np.mean(accuracies) >= GOAL_ACCURACY)


def queries() -> bool:
    trees = [lmn.random_tree(50, 6, seed=seed) for seed in range(TREES)]
    learned = [lmn.learn_by_queries(tree.evaluate, n=50) for tree in trees]
    exact = sum(h.polynomial == lmn.spectrum(tree).polynomial() for h, tree in zip(learned, trees, strict=True))
    counts = sorted(h.queries or 0 for h in learned)
    print(f"{exact} of {TREES} trees recovered exactly, with {counts[0]:,} to {counts[-1]:,} queries")
    return exact == TREES and counts[-1] < GOAL_QUERIES


if __name__ == "__main__":
    sys.exit(int(not all([low_degree(), contest(), queries()])))
