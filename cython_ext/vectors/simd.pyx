"""Chooses an instruction set, and gives Python the constants of the vector loops."""

fill_lookup_tables()
find_loops(b"baseline", &loops)


def supports_instruction_set(str name):
    cdef Loops found
    return bool(find_loops(name.encode(), &found))


def select_instruction_set(str name):
    find_loops(name.encode(), &loops)
