"""Single passes over all layers of a decision diagram, as lmn_dsl.structure.diagrams.layered describes them."""

from libc.stdint cimport int32_t, int64_t, uint8_t

import numpy as np


def spread_over_layers(const int32_t[::1] levels, const int32_t[:, :] children, int root, used_levels):
    cdef int32_t[::1] nodes = np.empty(levels.shape[0], np.int32), next_nodes = np.empty_like(nodes)
    cdef int32_t[::1] numbers = np.empty_like(nodes)  # in the next layer, where `named_at` is this level
    cdef int32_t[::1] named_at = np.full_like(nodes, -1)
    cdef int32_t[:, ::1] rows
    cdef int32_t level, row, side, child, width = 1, next_width
    nodes[0] = root >> 1
    layers = []
    for level in used_levels:
        layer = np.empty((width, 2), np.int32)
        rows = layer
        next_width = 0
        for row in range(width):
            for side in range(2):
                child = children[nodes[row], side] if levels[nodes[row]] == level else 2 * nodes[row]
                if named_at[child >> 1] != level:
                    named_at[child >> 1] = level
                    numbers[child >> 1] = next_width
                    next_nodes[next_width] = child >> 1
                    next_width += 1
                rows[row, side] = 2 * numbers[child >> 1] + (child & 1)
        layers.append(layer)
        nodes, next_nodes, width = next_nodes, nodes, next_width
    return tuple(layers)


def longest_paths(layers, lengths):
    cdef int64_t[::1] below = np.zeros(max(map(len, layers), default=1), np.int64), longest = np.empty_like(below)
    cdef const int32_t[:, ::1] children
    cdef Py_ssize_t node
    cdef int64_t length, height
    heights = [0]
    for children, length in zip(reversed(layers), reversed(lengths)):
        height = 0
        for node in range(children.shape[0]):
            longest[node] = max(below[children[node, 0] >> 1], below[children[node, 1] >> 1])
            if children[node, 0] != children[node, 1]:
                longest[node] += length
            height = max(height, longest[node])
        heights.append(height)
        below, longest = longest, below
    return heights[::-1]


def reach_nodes(layers, int root, branch_chances):
    cdef Py_ssize_t nodes = sum(map(len, layers)), first = 0, below, node, side, child, is_negated
    all_chances = np.zeros(nodes + 1)  # the constant comes last
    all_signs = np.zeros((nodes + 1, 2), np.bool_)
    cdef double[::1] chances = all_chances
    cdef uint8_t[:, ::1] signs = all_signs.view(np.uint8)
    cdef const int32_t[:, ::1] children
    cdef double if_false, if_true
    chances[0] = signs[0, root] = 1
    for children, (if_false, if_true) in zip(layers, branch_chances):
        below = first + children.shape[0]
        for node in range(first, below):
            for side in range(2):
                child = below + (children[node - first, side] >> 1)
                is_negated = children[node - first, side] & 1
                chances[child] += chances[node] * (if_true if side else if_false)
                signs[child, is_negated] |= signs[node, 0]
                signs[child, 1 - is_negated] |= signs[node, 1]
        first = below
    return all_chances[:nodes], all_signs[:nodes]
