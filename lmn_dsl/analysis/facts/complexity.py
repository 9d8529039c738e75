"""The facts about a function's query measures, and about their witnesses."""

import math
from collections.abc import Collection

from ...base import limits
from ...base.errors import LimitError
from ...base.quantity import Quantity
from ...base.text import counted, listed, shorten
from ...functions.circuit import Circuit
from ...measures.complexity import Complexity
from ...measures.methods import Witness
from ...measures.relations import SYMBOLS, USUAL_EPSILON
from ...measures.witnesses import Approximant, HardInput
from .fact import Column, Fact, Row, Section, Style
from .wording import set_text

MEASURE_NAMES = {
    "sensitivity": "sensitivity",
    "sensitivity_0": "0-sensitivity",
    "sensitivity_1": "1-sensitivity",
    "spectral_sensitivity": "spectral sensitivity",
    "block_sensitivity": "block sensitivity",
    "fractional_block_sensitivity": "fractional block sensitivity",
    "certificate_0": "0-certificate",
    "certificate_1": "1-certificate",
    "certificate": "certificate",
    "depth": "decision-tree depth",
    "randomized_depth": "randomised depth",
    "average_depth": "least average depth",
    "tree_size": "least tree size",
    "degree": "degree",
    "approximate_degree": "approximate degree",
    "threshold_degree": "threshold degree",
}
COSTLY_MEASURES = ("spectral_sensitivity", "fractional_block_sensitivity", "randomized_depth", "threshold_degree")
RELATIONS_REMARK = "true of every function; n counts the inputs that matter, and I is the total influence"

_MOST_PATTERN = 200
_MOST_SETS = 12


def log2_tree_size(c: Complexity) -> Quantity:
    return Quantity.proved(math.log2(c.tree_size.low), math.log2(c.tree_size.high))


def _storable(quantity: Quantity) -> Quantity | None:
    """JSON readers refuse very long whole numbers."""
    return None if quantity.high >= 1 << limits.INTEGER_BITS else quantity


def _measure_fact(key: str) -> Fact[Complexity]:
    def text(c: Complexity, style: Style) -> str:
        return style.show(getattr(c, key))

    def explained(c: Complexity, style: Style) -> str:
        relations = " and ".join(filter(None, c.narrowed_by(key)))
        return f"{text(c, style)}  (by {relations})" if relations else text(c, style)

    def label(c: Complexity, style: Style) -> str:
        is_unusual = key == "approximate_degree" and c.epsilon != USUAL_EPSILON
        return f"{name} within {c.epsilon}, {symbol}" if is_unusual else f"{name}, {symbol}"

    name = MEASURE_NAMES[key]
    symbol = "λ" if key == "spectral_sensitivity" else SYMBOLS[key]
    return Fact(
        key,
        lambda c: _storable(getattr(c, key)),
        row=Row(label, explained),
        column=Column(symbol, text, meaning=f"{symbol}: {name}."),
        measure=None if key == "tree_size" else name,  # which soon outgrows floats
    )


def _relation_records(c: Complexity) -> list[dict[str, object]]:
    return [each._asdict() | {"left": _storable(each.left), "right": _storable(each.right)} for each in c.relations]


COMPLEXITY = Section[Complexity](
    "complexity",
    "Query measures",
    "how much of the input must be seen",
    (
        *map(_measure_fact, MEASURE_NAMES),
        Fact("epsilon", lambda c: float(c.epsilon)),
        Fact("log2_tree_size", log2_tree_size, measure="log2 tree size"),
        Fact("relations", _relation_records),
    ),
)


def measures_section(keys: Collection[str]) -> Section[Complexity]:
    """With just these measures, and without the relations if some are left out."""
    if set(keys) == set(MEASURE_NAMES):
        return COMPLEXITY
    return COMPLEXITY.only(*keys, "epsilon", *(["log2_tree_size"] if "tree_size" in keys else []))


def relation_rows(c: Complexity, style: Style, with_trivial: bool = True) -> list[tuple[str, str, str]]:
    """Each statement, its numbers and its source. A trivial relation is one that is nobody's theorem."""
    shown = [each for each in c.relations if with_trivial or each.source]
    return [(each.statement, f"{style.show(each.left)} ≤ {style.show(each.right)}", each.source) for each in shown]


def witnesses(c: Complexity, keys: Collection[str]) -> dict[str, Witness]:
    """Those that exist and can be written out."""
    found = {}
    for key in keys:
        try:
            witness = c.witness(key)
        except LimitError:  # a tree with too many different subtrees, which the report then calls absent
            continue
        if witness is not None:
            found[key] = witness
    return found


def witness_text(witness: HardInput | Approximant | Circuit) -> str:
    if isinstance(witness, HardInput):
        where = f"at {shorten(witness.input.pattern, _MOST_PATTERN)} the value is {witness.value:d}"
        if witness.certificate is not None:
            return f"{where}, and a smallest proof of that shows {set_text(witness.certificate)}"
        if not witness.blocks:
            return where
        return (
            f"{where}, and flipping any of {listed([set_text(each) for each in witness.blocks], _MOST_SETS)} changes it"
        )
    if isinstance(witness, Approximant):
        upper = f"a polynomial of degree {witness.degree:,} is within {witness.epsilon}"
        return f"{upper}, and a dual polynomial rules out degree {witness.dual_degree - 1:,}" if witness.dual else upper
    kind = witness.structure.circuit_class
    assert kind and kind.tree
    return f"a decision tree of depth {kind.tree.depth:,}, written with {counted(witness.size, 'gate')}"


def witness_record(witness: HardInput | Approximant | Circuit) -> dict[str, object]:
    if isinstance(witness, HardInput):
        return vars(witness) | {"input": witness.input.pattern}
    if isinstance(witness, Approximant):
        fractions = {"values": list(map(str, witness.values)), "dual": list(map(str, witness.dual))}
        return vars(witness) | fractions | {"epsilon": str(witness.epsilon)}
    return {"tree": witness.to_circ()}
