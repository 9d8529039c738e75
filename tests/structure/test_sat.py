import numpy as np
from generators import multiplier, single_outputs
from hypothesis import given, settings
from hypothesis import strategies as st

from lmn_dsl.base.meter import Meter
from lmn_dsl.engine.netlist import miter
from lmn_dsl.functions.protocol import cone_of
from lmn_dsl.structure.sat import find_row


@settings(max_examples=120)
@given(single_outputs(6), st.booleans())
def test_a_row_is_found_exactly_where_the_table_has_one(case, value):
    cone = cone_of(case.circuit)
    verdict = find_row(cone.subcircuit, value, Meter(10**9))
    assert verdict.is_settled
    assert (verdict.row is not None) == (value in case.table)
    if verdict.row is not None:
        assert case.table[(verdict.row.astype(int) << cone.positions).sum()] == value


def test_a_hard_formula_is_left_open():
    cone = cone_of(multiplier(12)["p[11]"])
    positions = np.arange(24, dtype=np.int32)
    commuted = miter(24, (cone.subcircuit, positions), (cone.subcircuit, np.roll(positions, 12)))
    for work in (0, 3 * 10**7):
        assert find_row(commuted, True, Meter(work)) == (None, False)
