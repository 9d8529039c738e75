"""The values and the power indices of sums of decision trees, as lmn_dsl.engine.trees describes them."""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int8_t, int32_t, uint8_t

import numpy as np


cdef enum:
    ABREAST = 8  # so many rows walk down a tree together, which hides the wait for each node


@cython.boundscheck(False)  # the rows may have no columns
def add_trees(const uint8_t[:, ::1] rows, const int32_t[::1] roots, const int32_t[::1] tests,
              const int32_t[:, ::1] children, const double[::1] values, double[::1] totals):
    assert totals.shape[0] == rows.shape[0]
    cdef const uint8_t* row[ABREAST]
    cdef const int32_t* following = &children[0, 0]
    cdef int32_t node[ABREAST]
    cdef int32_t child, moved
    cdef Py_ssize_t tree, group, first, lane, count = rows.shape[0]
    with nogil:
        for tree in range(roots.shape[0]):
            for group in range((count + ABREAST - 1) // ABREAST):
                first = ABREAST * group
                for lane in range(ABREAST):
                    row[lane] = &rows[min(first + lane, count - 1), 0]
                    node[lane] = roots[tree]
                moved = following[2 * node[0]] != node[0]
                while moved:
                    moved = 0
                    for lane in range(ABREAST):
                        child = following[2 * node[lane] + row[lane][tests[node[lane]]]]
                        moved |= child ^ node[lane]
                        node[lane] = child
                for lane in range(min(ABREAST, count - first)):
                    totals[first + lane] += values[node[lane]]


cdef inline double chance_of_answer(bint is_fair, int alike, int asked) noexcept nogil:
    """After `alike` of so many answers were the same. Under a bias drawn uniformly, that is Laplace's rule."""
    return 0.5 if is_fair else (alike + 1.0) / (asked + 2.0)


cdef inline void add_share(double[:, ::1] sums, Py_ssize_t place, double share) noexcept nogil:
    sums[0, place] += share
    sums[1, place] += fabs(share)
    sums[2, place] += 1


def add_leaf_shares(const int32_t[::1] roots, const int32_t[::1] tests, const int32_t[:, ::1] children,
                    const double[::1] values, int inputs, int order, bint is_fair, double[:, ::1] sums):
    assert sums.shape[1] == (inputs if order == 1 else inputs * inputs)
    cdef int8_t[::1] answers = np.full(inputs + 1, -1, np.int8)  # by input, on the current path
    cdef int32_t[::1] path = np.empty(inputs + 1, np.int32)  # its decisions
    cdef double[::1] chances = np.ones(inputs + 1)  # of reaching each of those, and then the leaf
    cdef int counts[2]  # of its answers
    cdef int tree, node, depth, step, later, first, second, deepest = 0
    cdef double share, joint
    with nogil:
        for tree in range(roots.shape[0]):
            node = roots[tree]
            depth = counts[0] = counts[1] = 0
            while True:
                while children[node, 0] != node:
                    if answers[tests[node]] < 0:
                        answers[tests[node]] = 0
                        path[depth] = node
                        chances[depth + 1] = chances[depth] * chance_of_answer(is_fair, counts[0], depth)
                        counts[0] += 1
                        depth += 1
                    node = children[node, answers[tests[node]]]
                deepest = max(deepest, depth)

                # The answers are exchangeable, so any one can be divided out of the chance as if it came last.
                for step in range(depth):
                    first = tests[path[step]]
                    share = values[node] * chances[depth] * (2 * answers[first] - 1)
                    share /= chance_of_answer(is_fair, counts[answers[first]] - 1, depth - 1)
                    if order == 1:
                        add_share(sums, first, share)
                        continue
                    counts[answers[first]] -= 1
                    for later in range(step + 1, depth):
                        second = tests[path[later]]
                        joint = share * (2 * answers[second] - 1)
                        joint /= chance_of_answer(is_fair, counts[answers[second]] - 1, depth - 2)
                        add_share(sums, min(first, second) * inputs + max(first, second), joint)
                    counts[answers[first]] += 1

                # Back to the last decision that has yet to be answered with 1.
                while depth and answers[tests[path[depth - 1]]] == 1:
                    depth -= 1
                    answers[tests[path[depth]]] = -1
                    counts[1] -= 1
                if not depth:
                    break
                answers[tests[path[depth - 1]]] = 1
                chances[depth] = chances[depth - 1] * chance_of_answer(is_fair, counts[1], depth - 1)
                counts[0] -= 1
                counts[1] += 1
                node = children[path[depth - 1], 1]
    return deepest
