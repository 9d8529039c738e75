"""The text of a BLIF file, as a list of models."""

import re
from dataclasses import dataclass, field

from ..base import limits
from ..base.caching import cached_property
from ..base.lookup import nearest
from ..base.source import Source
from ..base.text import listed, quoted
from ..engine import BlifScanner, Names

_READ = (".model", ".inputs", ".outputs", ".names", ".latch", ".subckt", ".exdc", ".end")
_WITHOUT_EFFECT = re.compile(
    r"\.(clock|clock_event|cycle|area|delay|wire|wire_load_slope|latch_order|code|cname|attr|param"
    r"|(default_)?(input_arrival|output_required|input_drive|max_input_load|output_load))"
)
_REFUSED = {
    ".gate": "it needs a cell library; have ABC write the circuit after `unmap`",
    ".mlatch": "it needs a cell library; have ABC write the circuit after `unmap`",
    ".search": "put the models of the other file into this one",
}


@dataclass
class BlifModel:
    """Each entry of a list ends with its offset in the text."""

    name: str
    at: int
    first_cover: int  # among those of the whole file
    cover_count: int = 0
    signals: Names = field(default_factory=Names)
    inputs: list[tuple[str, int]] = field(default_factory=list)
    outputs: list[tuple[str, int]] = field(default_factory=list)
    latches: list[tuple[str, str, int]] = field(default_factory=list)
    subcircuits: list[tuple[str, list[tuple[str, str]], int]] = field(default_factory=list)
    dont_care_cubes: int = 0
    is_black_box: bool = False
    has_end: bool = False

    @cached_property
    def is_input(self) -> dict[str, bool]:
        """Whether each port is an input."""
        return {name: False for name, _ in self.outputs} | {name: True for name, _ in self.inputs}


def parse_models(source: Source) -> tuple[dict[str, BlifModel], BlifScanner]:
    """The models, and the scanner that holds their covers."""
    limits.require_at_most(source.text.count("\n.names"), limits.GATES, "gates")
    models: dict[str, BlifModel] = {}
    model: BlifModel | None = None
    scanner = BlifScanner(source.text, source.error)
    skipping = None  # the directive that began a section with no bearing on the function
    for at, words in scanner:
        keyword = words[0].lower()
        if skipping and model and keyword not in (".end", ".model"):
            if skipping == ".exdc" and not keyword.startswith("."):
                model.dont_care_cubes += 1
            if keyword == ".end_kiss":
                skipping = None
        elif not keyword.startswith("."):
            raise source.error(at, f"found {quoted(words[0])} where a directive such as .model or .names should be")
        elif keyword == ".end":
            if model:
                model.has_end = True
            model = skipping = None
        else:
            if keyword == ".model" or model is None:
                if models and keyword != ".model":
                    raise source.error(at, "after .end, only another .model may follow")
                name = " ".join(words[1:]) if keyword == ".model" else ""
                if name in models:
                    raise source.error(at, f"there are two models named {quoted(name)}")
                model = models[name] = BlifModel(name, at, len(scanner.signals))
            skipping = keyword if keyword in (".exdc", ".start_kiss") else None
            if not skipping and keyword != ".model":
                _add_directive(source, scanner, model, keyword, words[1:], at)
                model.cover_count = len(scanner.signals) - model.first_cover
    return models, scanner


def top_model(source: Source, models: dict[str, BlifModel]) -> tuple[BlifModel, list[str]]:
    """The model that no other instantiates, and notes on that choice. Among several, BLIF takes the file's first."""
    circuits = [
        model
        for model in models.values()
        if (model.inputs or model.outputs or model.latches) and not model.is_black_box
    ]
    if not circuits:
        raise source.error(0, "there is no model with .inputs or .outputs in this file")
    instantiated = {name for model in models.values() for name, _, _ in model.subcircuits}
    # With no root, some model contains itself, which flattening reports.
    top, *others = [model for model in circuits if model.name not in instantiated] or circuits[:1]
    if len(models) == 1:
        return top, []
    if not others:
        return top, [f"the top model is {quoted(top.name)}, which no other model instantiates"]
    unused = listed([model.name for model in others])
    if top is not circuits[0]:
        message = f"the top model could be {quoted(top.name)} or {unused}, since nothing instantiates them"
        raise source.error(top.at, f"{message}; move the one that you want to the start of the file")
    return top, [f"the top model is {quoted(top.name)}, the first in the file; these were not used: {unused}"]


def _add_directive(
    source: Source, scanner: BlifScanner, model: BlifModel, keyword: str, words: list[str], at: int
) -> None:
    if keyword in (".inputs", ".input", ".outputs", ".output"):
        ports = model.inputs if keyword.startswith(".in") else model.outputs
        limits.require_at_most(len(ports) + len(words), limits.INPUTS, "inputs" if ports is model.inputs else "outputs")
        ports += ((name, at) for name in words)
    elif keyword == ".names" and words:
        scanner.read_covers(model.signals)
    elif keyword in (".conn", ".barbuff") and len(words) == 2:
        scanner.read_buffer(model.signals)
    elif keyword == ".latch" and 2 <= len(words) <= 5:
        model.latches.append((words[0], words[1], at))
    elif keyword == ".subckt" and words and all("=" in pin[1:-1] for pin in words[1:]):
        model.subcircuits.append((words[0], [_formal_and_actual(pin) for pin in words[1:]], at))
    elif keyword == ".blackbox":
        model.is_black_box = True
    elif keyword in (*_READ, ".conn", ".barbuff"):
        forms = {".names": "INPUTS... OUTPUT", ".latch": "INPUT OUTPUT", ".subckt": "MODEL PORT=SIGNAL..."}
        raise source.error(at, f"this line must read {keyword} {forms.get(keyword, 'INPUT OUTPUT')}")
    elif keyword in _REFUSED:
        raise source.error(at, f"{keyword} is not read: {_REFUSED[keyword]}")
    elif not _WITHOUT_EFFECT.fullmatch(keyword):
        raise source.error(at, f"unknown directive {quoted(keyword)}{nearest(keyword, _READ)}")


def _formal_and_actual(pin: str) -> tuple[str, str]:
    equals = pin.index("=", 1)
    return pin[:equals], pin[equals + 1 :]
