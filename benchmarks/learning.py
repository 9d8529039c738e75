"""The default learner on a contest's data, and learning by queries. Exits with 1 if a goal is missed."""

import sys

import numpy as np
from measuring import CORPUS, fastest

import lmn_dsl as lmn

TREES, GOAL_ACCURACY, GOAL_QUERIES = 20, 0.98, 156_672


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
    sys.exit(int(not all([contest(), queries()])))
