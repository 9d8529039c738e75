"""The closures for calls, and for the dot after an imported file."""

from typing import TypeGuard

from ..base.text import quoted
from . import syntax
from .compiler import Compiler, LocalSlots
from .diagnostics import Mistake
from .imported import ImportedFile
from .loops import CallFrame, Closure
from .routines import BuiltinRoutine, DefRoutine
from .values import Routine, Value, describe

_ROUTINES = frozenset((DefRoutine, BuiltinRoutine, ImportedFile))


def is_routine(value: Value) -> TypeGuard[Routine]:
    return type(value) in _ROUTINES  # isinstance is slow on an abstract base


def call_of_routine(compiler: Compiler, routine: Routine, call: syntax.Call, scope: LocalSlots) -> Closure:
    """A call whose def or built-in is known before it runs."""
    last = call.arguments[-1] if call.arguments else None
    if isinstance(routine, BuiltinRoutine) and isinstance(last, syntax.Keyword) and routine.takes(last.keyword.name):
        *codes, by_keyword = compiler.compile_all([*call.arguments[:-1], last.value], scope)
        return lambda frame: routine.apply(tuple([code(frame) for code in codes]), call, by_keyword(frame))
    codes = compiler.compile_all(call.arguments, scope)
    apply = routine.apply
    if len(codes) == 1:  # most calls have one or two arguments, and are faster without a loop over them
        only = codes[0]
        return lambda frame: apply((only(frame),), call)
    if len(codes) == 2:
        first, second = codes
        return lambda frame: apply((first(frame), second(frame)), call)
    return lambda frame: apply(tuple([code(frame) for code in codes]), call)


def call_of_value(
    compiler: Compiler, callee: Closure, call: syntax.Call, scope: LocalSlots, hidden: Routine | None
) -> Closure:
    """A call of whatever `callee` gives. If that is no function, the one that its local name has `hidden` is meant."""
    codes = compiler.compile_all(call.arguments, scope)

    def run(frame: CallFrame) -> Value:
        value = callee(frame)
        routine = value if is_routine(value) else hidden
        if routine is None:
            called = quoted(call.function.name) if isinstance(call.function, syntax.Name) else "this"
            hint = "a product is written with *" if isinstance(value, int) else "an index goes in square brackets"
            raise Mistake(f"{called} is not a function, but {describe(value)}; {hint}", call.function)
        return routine.apply(tuple([code(frame) for code in codes]), call)

    return run


def member_of_file(owner: Closure, member: syntax.Member) -> Closure:
    def run(frame: CallFrame) -> Value:
        file = owner(frame)
        if not isinstance(file, ImportedFile):
            raise Mistake(
                f"a dot takes a name from an imported file, but this is {describe(file)}; a name with a dot goes in "
                "double quotes",
                member,
            )
        if file.member is None:
            raise Mistake(f"{file.description} is a netlist; call it, and pick an output by its position", member)
        return file.member(member.member)

    return run
