import pytest

import lmn_dsl as lmn
from lmn_dsl.restriction.replay import trial_of_depth


def test_it_finds_the_next_trial_of_each_depth():
    f = lmn.random_dnf(8, 5, 3, seed=2)
    restrictions = [lmn.random_restriction(f, 0.4, 3, trial=trial) for trial in range(40)]
    depths = [lmn.decision_tree_depth(f.restrict(rho)).value for rho in restrictions]
    assert len(set(depths)) > 3
    for depth in set(depths):
        for start in (0, 7, 39, 40, 99):
            in_turn = [*range(start, 40), *range(40)]
            assert trial_of_depth(f, 0.4, 3, depth, 40, start) == next(t for t in in_turn if depths[t] == depth)
    with pytest.raises(lmn.ArgumentError, match="none of these 40 trials"):
        trial_of_depth(f, 0.4, 3, 9, 40)
