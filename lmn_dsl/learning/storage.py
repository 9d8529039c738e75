"""A hypothesis as JSON, in the format that docs/data.md states."""

import json
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ..base import limits
from ..base.errors import ArgumentError, ReadError
from ..base.files import InputFile
from ..base.names import input_names
from ..base.text import quoted, shorten
from ..engine.terms import WHOLE, Level, Terms
from ..io.datasets.cells import is_value
from ..io.datasets.encoding import BITS, SIGNS, Encoding
from ..io.datasets.schema import Layout, Schema
from ..network.builder import NetworkBuilder
from ..network.gates import Count, Gate, Kind
from .model import Model
from .naming import kind_of

KIND = "lmndsl hypothesis"
VERSION = 2
POLYNOMIAL = ("a polynomial",)
_LARGEST_WEIGHT = 1e120  # far above what the largest labels give, and no sum of squares overflows
_TYPES = {np.dtype(code).name: np.dtype(code) for code in "?bBhHiIqQefdg"}


@dataclass(frozen=True, eq=False)
class HypothesisFields:
    """All that a hypothesis consists of, and so all that its file holds."""

    model: Model
    method: str
    schema: Schema
    queries: int | None = None
    learners: tuple[str, ...] = POLYNOMIAL
    stand_in_terms: Terms | None = None


def hypothesis_json(hypothesis: HypothesisFields) -> str:
    schema = hypothesis.schema
    labels = schema.label_encoding
    model = hypothesis.model
    fields = {
        "kind": KIND,
        "version": VERSION,
        "method": hypothesis.method,
        "learners": hypothesis.learners,
        "queries": hypothesis.queries,
        "inputs": schema.inputs,
        "named": schema.has_names,
        "signed": schema.row_encoding.is_signed,
        "layout": None if schema.layout is None else schema.layout._asdict(),
        "label": {
            "kind": "real" if schema.is_real else "boolean",
            "name": schema.label,
            "signed": labels.is_signed,
            "type": labels.dtype.name,
            "texts": labels.texts,
        },
        "model": {"kind": "polynomial", "gates": list(map(_gate_json, model.gates)), **_terms_json(model.terms)},
        "stand_in": hypothesis.stand_in_terms and _terms_json(hypothesis.stand_in_terms),
    }
    return json.dumps(fields, separators=(",", ":")) + "\n"


def _terms_json(terms: Terms) -> dict[str, Any]:
    listed = [
        [int(weight) if terms.is_rational else weight, *members]
        for sets, weights in terms.levels
        for members, weight in zip(sets.tolist(), weights.tolist(), strict=True)
    ]
    return {"scale": terms.scale, "terms": listed}


def _gate_json(gate: Gate) -> list[Any]:
    rule = gate.rule
    return [gate.kind.name.lower(), gate.operands, *((rule.low, rule.high, rule.modulus) if rule else ())]


def read_fields(file: InputFile) -> HypothesisFields:
    source = file.source
    try:
        fields = json.loads(source.text)
    except json.JSONDecodeError as error:
        raise source.error(error.pos, f"this is not a saved hypothesis, which is JSON: {error.msg}") from None
    except (ValueError, RecursionError):  # endless digits, or endless brackets
        fields = None
    if not isinstance(fields, dict) or fields.get("kind") != KIND:
        raise ReadError(f"{source.name} is not a saved hypothesis; `lmndsl learn --save` writes one")
    version = fields.get("version")
    if version not in (1, VERSION):
        found = shorten(repr(version))
        raise ReadError(
            f"{source.name} has format version {found}, and this release reads up to {VERSION}; upgrade lmndsl"
        )
    try:
        return _hypothesis(_from_version_1(fields) if version == 1 else fields, source.name)
    except ArgumentError as error:
        raise ReadError(f"{source.name} is damaged: {error}") from None


def _from_version_1(fields: dict[str, Any]) -> dict[str, Any]:
    """It had only polynomials and Boolean labels, and kept no layout."""
    model = {"kind": "polynomial", "scale": fields.get("scale"), "terms": fields.get("terms")}
    return fields | {"layout": None, "label": _field(fields, "label", dict) | {"kind": "boolean"}, "model": model}


def _hypothesis(fields: dict[str, Any], file: str) -> HypothesisFields:
    fields = {"learners": list(POLYNOMIAL), "stand_in": None} | fields
    label = _field(fields, "label", dict)
    model = {"gates": []} | _field(fields, "model", dict)
    for part, known, what in ((label, ("boolean", "real"), "label"), (model, ("polynomial",), "model")):
        kind = _field(part, "kind", str)
        if kind not in known:
            raise ReadError(f"{file} has a {what} of kind {quoted(kind)}, which this release lacks; upgrade lmndsl")
    inputs = input_names(_field(fields, "inputs", list))
    layout = _field(fields, "layout", dict, type(None))
    schema = Schema(
        inputs,
        _field(label, "name", str, type(None)),
        _field(fields, "named", bool),
        SIGNS if _field(fields, "signed", bool) else BITS,
        _label_encoding(label),
        None if layout is None else _layout(layout, len(inputs)),
        is_real=label["kind"] == "real",
    )
    gates = [_gate(gate, node) for node, gate in enumerate(_field(model, "gates", list), len(inputs) + 1)]
    terms = _terms(model, len(inputs) + len(gates), schema.is_real)
    if any((level.sets >= len(inputs)).any() for level in terms.levels[2:]):
        raise ArgumentError("a gate must stand alone in its term")
    stand_in = _field(fields, "stand_in", dict, type(None))
    learners = _field(fields, "learners", list)
    if not all(isinstance(name, str) and name.isprintable() for name in learners):
        raise ArgumentError("its learners must be names")
    built = Model(len(inputs), terms, NetworkBuilder(inputs, gates).finish({}, ()).gates)
    if len(learners) == 1:  # the files of 0.3.0 call a tree with any tests a decision tree
        learners = [kind_of(built, learners[0])]
    return HypothesisFields(
        built,
        _field(fields, "method", str),
        schema,
        _field(fields, "queries", int, type(None)),
        tuple(learners),
        None if stand_in is None else _terms(stand_in, len(inputs), schema.is_real),
    )


def _gate(fields: Any, node: int) -> Gate:
    def are_below(numbers: list[Any], end: int) -> bool:
        return all(type(number) is int and 0 <= number < end for number in numbers)

    match fields:
        case ["and", [_, _] as operands] | ["xor", [_, _, *_] as operands] | ["mux", [_, _, _] as operands]:
            if are_below(operands, 2 * node):
                return Gate(Kind[fields[0].upper()], tuple(operands))
        case ["count", [_, *_] as operands, low, high, modulus]:
            is_sound = are_below(operands, 2 * node) and are_below([modulus], limits.MODULUS)
            if is_sound and are_below([low, high], modulus or len(operands) + 1) and low <= high:
                return Gate(Kind.COUNT, tuple(operands), Count((1,) * len(operands), low, high, modulus))
    raise ArgumentError(f"its node {node:,} is no gate over earlier nodes")


def _label_encoding(label: dict[str, Any]) -> Encoding:
    texts = _field(label, "texts", list)
    dtype = _TYPES.get(_field(label, "type", str))
    is_signed = _field(label, "signed", bool)
    if len(texts) != 2 or not all(isinstance(text, str) and text.isprintable() and is_value(text) for text in texts):
        raise ArgumentError("the label's texts must be two values")
    if dtype is None or (is_signed and dtype.kind not in "if"):
        raise ArgumentError("its label's type is impossible")
    return Encoding(is_signed, dtype, (texts[0], texts[1]))


def _layout(fields: dict[str, Any], inputs: int) -> Layout:
    layout = Layout(_field(fields, "width", int), tuple(_field(fields, "inputs", list)), _field(fields, "label", int))
    columns = (*layout.inputs, layout.label)
    are_columns = all(type(column) is int and 0 <= column < layout.width for column in columns)
    if not are_columns or not len(set(columns)) == len(columns) == inputs + 1:
        raise ArgumentError("its layout must give the label and each input a column of its own")
    return layout


def _field(fields: dict[str, Any], key: str, *types: type) -> Any:
    if key not in fields or type(fields[key]) not in types:
        raise ArgumentError(f"{key!r} is missing or of the wrong type")
    return fields[key]


def _terms(fields: dict[str, Any], inputs: int, is_real: bool) -> Terms:
    listed = _field(fields, "terms", list)
    scale = _field(fields, "scale", int)
    limits.require_at_most(len(listed), limits.TERMS, "terms of a polynomial")
    if not 0 < scale < WHOLE:
        raise ArgumentError("its scale is impossible")
    by_size: dict[int, list[list[int]]] = {}
    for number, term in enumerate(listed, 1):
        if not _is_term(term, inputs):
            raise ArgumentError(f"term {number:,} is not a weight followed by ascending positions of inputs")
        if not abs(term[0]) <= _LARGEST_WEIGHT:
            raise ArgumentError(f"the weight of term {number:,} is not a number of at most {_LARGEST_WEIGHT:g}")
        by_size.setdefault(len(term) - 1, []).append(term)
    levels = []
    for size in range(max(by_size, default=0) + 1):
        rows = by_size.get(size, [])
        if any(before[1:] >= after[1:] for before, after in pairwise(rows)):
            raise ArgumentError(f"its sets of {size:,} inputs are repeated or out of order")
        table = np.array(rows, np.float64).reshape(-1, size + 1)
        levels.append(Level(table[:, 1:].astype(np.int32, order="C"), table[:, 0].copy()))
    is_whole = not is_real and all(type(term[0]) is int for term in listed)  # a bias gives lmn other weights
    return Terms(tuple(levels), scale, is_rational=is_whole)


def _is_term(term: Any, inputs: int) -> bool:
    if not isinstance(term, list) or not term:
        return False
    weight, *members = term
    is_whole = type(weight) is int and abs(weight) < WHOLE
    if not is_whole and type(weight) is not float:
        return False
    return all(type(each) is int for each in members) and all(a < b for a, b in pairwise([-1, *members, inputs]))
