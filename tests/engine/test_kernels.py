"""What the kernels and their callers must agree on."""

import os

import numpy as np
import pytest

import lmn_dsl as lmn
from lmn_dsl.engine._kernels import arrays, diagram, netlist
from lmn_dsl.engine.netlist import Netlist
from lmn_dsl.network.gates import Kind

checked_build = pytest.mark.skipif(os.environ.get("LMNDSL_CHECKED") != "1", reason="`make sanitize` runs this")


@pytest.mark.parametrize("kind", [kind for kind in Kind if kind != Kind.LOOKUP])
def test_the_kernels_number_gates_as_networks_do(kind):
    assert getattr(netlist, kind.name) == kind


def test_a_gate_that_the_kernels_would_misread_makes_no_netlist():
    f = lmn.parse("input x[80] output f = sum(2**i * x[i] for i in range(80)) > 3**45")
    with pytest.raises(ValueError, match="misread"):
        Netlist.of(f.network.gates)
    assert f.size == 1


@checked_build
def test_a_checked_build_runs_assertions():
    with pytest.raises(AssertionError):
        arrays.pack_rows(np.zeros((600, 1), np.uint8), np.zeros((1, 8), np.uint64))


@checked_build
def test_a_checked_build_checks_indices():
    with pytest.raises(IndexError):
        diagram.swap_layers(np.array([[0, 2]], np.int32), np.zeros((1, 2), np.int32))
