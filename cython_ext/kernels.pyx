# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
# cython: auto_pickle=False
"""The compiled kernels. They trust their arguments, print nothing, and release the GIL while they work."""

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t, uintptr_t
from libc.string cimport memcmp, memcpy, memset

from loops cimport *

import numpy as np

cdef Loops loops
fill_lookup_tables()
find_loops(b"baseline", &loops)


def supports_instruction_set(str name):
    cdef Loops found
    return bool(find_loops(name.encode(), &found))


def select_instruction_set(str name):
    find_loops(name.encode(), &loops)


include "workspace.pxi"
include "random.pxi"
include "netlist.pxi"
include "simplify.pxi"
include "lowering.pxi"
include "program.pxi"
include "table.pxi"
include "table_depth.pxi"
include "solver.pxi"
include "probe.pxi"
include "netlist_depth.pxi"
include "trials.pxi"
include "census.pxi"
include "modules.pxi"
include "diagram.pxi"
include "arrays.pxi"
