"""What all layouts share: the colours, the look of a node in each state, the key, and the frame around them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...base.text import printable
from ...functions.circuit import Circuit
from ...functions.restriction import Fixing, Restriction
from ...network.gates import TRUE
from ..svg import text_width
from .marks import Box, Label, Lines, Mark, Spot, Tagged
from .picture import Picture
from .states import NodeStates
from .svg import TITLE_SIZE

INK = "#1B2733"
WIRE = "#4A5866"
NOTE = "#55606B"
ACCENT = "#005A8C"
NEGATED = "#C24E00"
WHITE = "#FFFFFF"
GATE_FILL = "#D6E9F7"
VALUE_FILLS = ("#E2E5E9", "#FFCF66")  # for 0 and 1, which are always written out too
FADED_INK = "#8C96A0"
FADED_LINE = "#CFD5DB"
FADED_FILLS = ("#F7F8F9", "#FFF6E0")

MOST_WIDTH = 12_000  # TeX and PDF viewers take little more
MARGIN = 10
NAME_SIZE = 9
SMALL_SIZE = 7
CELL_HEIGHT = 14
_LONGEST_NAME = 24
_LEAST_WIDTH = 250
_KEY_SIZE = 8
_KEY_LINE = 14
_KEY_SAMPLE = 20


class Look(NamedTuple):
    """How a node stands under a restriction."""

    value: int | None = None
    is_live: bool = True

    @property
    def ink(self) -> str:
        return INK if self.is_live else FADED_INK

    @property
    def edge(self) -> str:
        return INK if self.is_live else FADED_LINE

    def fill(self, usual: str) -> str:
        if self.value is None:
            return usual if self.is_live else WHITE
        return (VALUE_FILLS if self.is_live else FADED_FILLS)[self.value]

    @property
    def data(self) -> dict[str, object]:
        return {"state": "live" if self.is_live else "dead"} | ({} if self.value is None else {"value": self.value})


class KeyEntry(NamedTuple):
    text: str
    sample: Sequence[Mark] = ()  # around the origin


def line_entry(text: str, colour: str = WIRE, is_dashed: bool = False) -> KeyEntry:
    return KeyEntry(text, [Lines([[(-8, 0), (8, 0)]], colour, is_dashed=is_dashed)])


def _disc_entry(text: str, look: Look) -> KeyEntry:
    digit = [] if look.value is None else [Label(0, 0, str(look.value), SMALL_SIZE, look.ink, is_bold=True)]
    return KeyEntry(text, [Box(0, 0, 10, 10, 5, look.fill(WHITE), look.edge), *digit])


_RESTRICTION_KEY = (
    _disc_entry("settled false", Look(0)),
    _disc_entry("settled true", Look(1)),
    _disc_entry("no longer matters", Look(is_live=False)),
)


class CircuitLayout(ABC):
    """The places of a circuit's parts. They are found once, and a restriction changes only how the parts look."""

    title: str
    width: float  # of the marks, which start at the origin and leave their own margins
    height: float
    key: Sequence[KeyEntry] = ()
    is_whole = True  # whether nothing is folded away

    def __init__(self, f: Circuit) -> None:
        self.f = f

    @abstractmethod
    def marks(self, states: NodeStates) -> Iterable[Mark | Tagged]: ...

    def picture(self, fixed: Fixing | None = None) -> Picture:
        states = NodeStates(self.f, Restriction(self.f, {} if fixed is None else fixed))
        entries = [*self.key, *_RESTRICTION_KEY]  # the last have their room even where they are not shown
        title_width = 1.1 * text_width(self.title, TITLE_SIZE) + MARGIN
        width = max(self.width, title_width, _LEAST_WIDTH, *(_entry_width(each) + MARGIN for each in entries))
        places = list(_key_places(entries, width, self.height + _KEY_LINE / 2))
        shown = entries if states.is_restricted else self.key
        key = [mark for entry, place in zip(shown, places, strict=False) for mark in _entry_marks(entry, *place)]
        return Picture(self.title, width, places[-1][1] + _KEY_LINE, [*self.marks(states), *key])

    def name_of(self, node: int) -> str:
        return short_name(self.f.inputs[node - 1])

    def literal_text(self, literal: int) -> str:
        """Of an input or a constant."""
        return str(literal) if literal <= TRUE else "¬" * (literal & 1) + self.name_of(literal >> 1)

    def input_data(self, node: int) -> dict[str, object]:
        is_input = 0 < node <= len(self.f.inputs)
        return {"input": node - 1, "name": printable(self.f.inputs[node - 1])} if is_input else {}

    def cell(self, x: float, y: float, width: float, text: str, literal: int, look: Look) -> Tagged:
        """A box with a name in it. If that is settled, a badge on its corner has the value."""
        marks: list[Mark] = [
            Box(x, y, width, CELL_HEIGHT, 3, look.fill(WHITE), look.edge, 0.7),
            Label(x, y, text, NAME_SIZE, look.ink),
        ]
        if look.value is not None and literal > TRUE:
            marks += badge(x + width / 2 - 1, y - CELL_HEIGHT / 2 + 1.5, look)
        return Tagged(marks, self.input_data(literal >> 1) | look.data)


def short_name(name: str) -> str:
    """A long one keeps its end too, where the names of a vector's elements differ."""
    half = _LONGEST_NAME // 2
    return printable(name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}")


def cell_width(text: str) -> float:
    return max(text_width(text, NAME_SIZE) + 9, CELL_HEIGHT + 2)


def badge(x: float, y: float, look: Look) -> list[Mark]:
    fill = INK if look.is_live else FADED_INK
    return [Box(x, y, 8, 8, 4, fill, WHITE, 0.5), Label(x, y, str(look.value), 6, WHITE, is_bold=True)]


def literal_dot(x: float, y: float, is_negated: bool, is_live: bool = True) -> Box:
    """Where a gate reads an input in a grid. It is hollow if it reads the negation."""
    colour = (NEGATED if is_negated else INK) if is_live else FADED_LINE
    return Box(x, y, 5, 5, 2.5, WHITE if is_negated else colour, colour, 1)


DOT_KEY = (KeyEntry("the input", [literal_dot(0, 0, False)]), KeyEntry("its negation", [literal_dot(0, 0, True)]))


def _entry_width(entry: KeyEntry) -> float:
    return _KEY_SAMPLE * bool(entry.sample) + text_width(entry.text, _KEY_SIZE) + MARGIN


def _key_places(entries: Iterable[KeyEntry], width: float, y: float) -> Iterator[Spot]:
    x: float = MARGIN
    for entry in entries:
        if x + _entry_width(entry) > width and x > MARGIN:
            x, y = MARGIN, y + _KEY_LINE
        yield x, y
        x += _entry_width(entry)


def _entry_marks(entry: KeyEntry, x: float, y: float) -> Iterator[Mark]:
    middle = x + _KEY_SAMPLE / 2 - 2
    for mark in entry.sample:
        if isinstance(mark, Lines):
            yield mark._replace(pieces=[[(middle + dx, y + dy) for dx, dy in piece] for piece in mark.pieces])
        else:
            yield mark._replace(x=middle + mark.x, y=y + mark.y)
    yield Label(x + _KEY_SAMPLE * bool(entry.sample), y, entry.text, _KEY_SIZE, NOTE, "left")
