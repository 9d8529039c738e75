"""The moves of multilevel splitting on a population of restrictions, and the states of gates that tilt them."""

from ._kernels.gate_states import Tilt, Watcher
from ._kernels.splitting import Walker

__all__ = ["Tilt", "Walker", "Watcher"]
