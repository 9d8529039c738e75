"""The shift-reduce loop of an LALR parser. lmn_dsl.language.lalr gives it the tables and the tokens."""

cimport cython
from cpython cimport array
from libc.stdint cimport int32_t

from lmn_dsl.engine._kernels.scanning cimport push

import array


@cython.final
cdef class Rule:
    cdef readonly int origin, size
    cdef list kept, spliced
    cdef bint passes_on
    cdef object build

    def __init__(self, int origin, int size, list kept, list spliced, bint passes_on, build):
        self.origin = origin
        self.size = size
        self.kept = kept
        self.spliced = spliced
        self.passes_on = passes_on
        self.build = build

    cdef int reduce(self, list values, end) except -1:
        """Replaces the rule's values, on top of the stack, by one."""
        cdef Py_ssize_t first = len(values) - self.size
        cdef list children = []
        for position in self.kept:
            child = values[first + <Py_ssize_t>position]
            if position not in self.spliced:
                children.append(child)
            elif children:
                children += <list>child
            else:
                children = child  # reused, so that a long repetition takes linear time
        if self.passes_on:
            value = children[0]
        else:
            value = children if self.build is None else self.build(children, end)
        del values[first:]
        values.append(value)
        return 0


@cython.final
cdef class Terminal:
    cdef readonly int symbol
    cdef readonly str name
    cdef bint is_name, is_kept
    cdef object stands_for

    def __init__(self, int symbol, str name, bint is_name, bint is_kept, stands_for=None):
        self.symbol = symbol
        self.name = name
        self.is_name = is_name
        self.is_kept = is_kept
        self.stands_for = stands_for


def run_parser(const int32_t[:, ::1] actions, list rules, int accepted, dict literals, dict patterns,
               str text, matches, Py_ssize_t base, build_name, build_token, list values):
    cdef array.array states = array.array("i", [0])
    cdef int state = 0, action
    cdef Py_ssize_t start, end
    cdef Terminal terminal
    cdef Rule rule
    last_end = base
    for match in matches:
        start = match.end(1)
        end = match.end()
        word = text[start:end]
        terminal = literals.get(word) or patterns[match.lastgroup]
        if terminal.stands_for is not None:
            terminal = terminal.stands_for(terminal, state, text, end)
        action = actions[state, terminal.symbol]
        while action < 0:
            rule = rules[-1 - action]
            if rule.size != 1 or not rule.passes_on:  # most only carry an operand up one level of precedence
                rule.reduce(values, last_end)
                array.resize_smart(states, len(values) + 1)
            state = actions[states.data.as_ints[len(values) - 1], rule.origin]
            if state == accepted:
                return None
            states.data.as_ints[len(values)] = state
            action = actions[state, terminal.symbol]
        last_end = end + base
        if action == 0:
            return build_token(start + base, last_end, terminal.name, word), states.tolist()
        state = action
        push(states, state)
        if terminal.is_name:
            values.append(build_name(start + base, last_end, word))
        else:
            values.append(build_token(start + base, last_end, terminal.name, word) if terminal.is_kept else None)
