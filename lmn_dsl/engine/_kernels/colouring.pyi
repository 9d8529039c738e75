from ..netlist import Netlist
from ._types import Words

def refine_by_gates(netlist: Netlist, colours: Words) -> Words:
    """From the colours of the inputs' literals, a hash of each one's part in the netlist."""
