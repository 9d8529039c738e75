"""The sections of `analyze`."""

from typing import Any

from .fact import Section
from .learning import LEARNING
from .spectrum import SPECTRUM
from .structure import STRUCTURE
from .switching import SWITCHING

# In the order shown. Each name is also a field of `OutputAnalysis`.
SECTIONS: tuple[Section[Any], ...] = (STRUCTURE, SPECTRUM, SWITCHING, LEARNING)
