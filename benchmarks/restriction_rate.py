"""Trials a second on a random width-4 DNF of 16 inputs at p = 0.25, with lmndsl and with boofun.

Exits with 1 if either mean depth is far from the exact one, or if the goal is missed.
"""

import math
import sys
import time

import boofun
import numpy as np
from boofun.analysis.restrictions import average_restricted_decision_tree_depth

import lmn_dsl as lmn

P, TERMS = 0.25, 11  # so many terms make the DNF about balanced
OUR_TRIALS, PEER_TRIALS = 5_000_000, 1000
GOAL_RATIO = 10_000


def main() -> int:
    f = lmn.random_dnf(16, TERMS, 4, seed=0)
    peer_function = boofun.create(np.asarray(f.truth_table()).astype(int).tolist())
    average_restricted_decision_tree_depth(peer_function, P, 5)  # so that any compiling is not timed

    start = time.perf_counter()
    peer_mean = average_restricted_decision_tree_depth(peer_function, P, PEER_TRIALS, np.random.default_rng(0))
    peer_rate = PEER_TRIALS / (time.perf_counter() - start)

    start = time.perf_counter()
    run = lmn.switching(f, p=P, trials=OUR_TRIALS)
    our_rate = OUR_TRIALS / (time.perf_counter() - start)

    exact = lmn.switching(f, p=P, exact=True)
    truth = float(exact.mean)
    deviation = math.sqrt(sum(float(chance) * (t - truth) ** 2 for t, chance in enumerate(exact.distribution)))
    agree = True
    for name, rate, mean, trials in [
        ("lmndsl", our_rate, float(run.mean), OUR_TRIALS),
        ("boofun", peer_rate, peer_mean, PEER_TRIALS),
    ]:
        errors = (mean - truth) / deviation * math.sqrt(trials)
        agree &= abs(errors) < 4
        print(f"{name:<8}{rate:12,.0f} trials/s   mean depth {mean:.4f}, {errors:+.1f} standard errors from exact")
    print(f"{our_rate / peer_rate:,.0f} times as fast; goal: {GOAL_RATIO:,}")
    return int(not agree or our_rate < GOAL_RATIO * peer_rate)


if __name__ == "__main__":
    sys.exit(main())
