"""Chooses the methods for the measures that take linear programmes or eigenvalues."""

from collections.abc import Callable

from ..base.meter import Meter
from ..fourier.choice import spectrum_of
from ..fourier.votes import Vote
from ..functions.protocol import Function, class_of, cone_of
from ..functions.settings import Settings
from . import chebyshev, randomized_depth
from .composition import SMALL_INPUTS, Composition, Tabulated, composition_of, undivided
from .fractional_blocks import fractional_block_sensitivity
from .relations import Interval
from .spectral_sensitivity import spectral_square
from .threshold_degree import table_threshold_degree, threshold_degree


class CostlyMethods:
    """Each starts from what the cheaper measures imply, which often leaves nothing to solve."""

    def __init__(
        self, f: Function, settings: Settings, composition: Composition | None, cheaper: Callable[[str], Interval]
    ) -> None:
        self._function = f
        self._cone = cone_of(f)
        self._settings = settings
        self._cheaper = cheaper
        # The cheaper measures take a small function as one table, but these gain from its parts.
        is_small = len(self._cone.inputs) <= SMALL_INPUTS
        self._composition = composition_of(self._cone, settings.budget, divides_small=True) if is_small else composition

    def find(self, name: str, meter: Meter) -> Interval:
        methods = {
            "spectral_square": self._spectral_square,
            "fractional_block_sensitivity": self._fractional_block_sensitivity,
            "threshold_degree": self._threshold_degree,
            "randomized_depth": self._randomized_depth,
        }
        return methods[name](meter)

    def _by_parts(self, known: Interval, method: Callable[[Composition], Interval]) -> Interval:
        if known.low == known.high or self._composition is None:
            return known
        return known.meet(method(self._composition))

    def _whole_table(self, known: Interval, most_inputs: int) -> Tabulated | None:
        """For a small function whose parts leave a measure open."""
        is_divided = self._composition is None or len(self._composition.gates) > 1
        if known.low == known.high or not is_divided or len(self._cone.inputs) > most_inputs:
            return None
        whole = undivided(self._cone, self._settings.budget)
        if whole is None:
            return None
        outer = whole.top.outer
        return outer if isinstance(outer, Tabulated) else outer.tabulated()

    def _spectral_square(self, meter: Meter) -> Interval:
        if_false, if_true = self._cheaper("sensitivity_0"), self._cheaper("sensitivity_1")
        known = Interval(max(if_false.low, if_true.low), if_false.high * if_true.high)
        return self._by_parts(known, lambda parts: spectral_square(parts, meter))

    def _fractional_block_sensitivity(self, meter: Meter) -> Interval:
        known = Interval(self._cheaper("block_sensitivity").low, self._cheaper("certificate").high)
        return self._by_parts(known, lambda parts: fractional_block_sensitivity(parts, known.low, meter))

    def _randomized_depth(self, meter: Meter) -> Interval:
        known = Interval(self._cheaper("certificate").low, len(self._cone.inputs))
        if self._composition and isinstance(self._composition.top.outer, Tabulated):
            known = known._replace(high=self._cheaper("depth").high)
        known = self._by_parts(known, lambda parts: randomized_depth.randomized_depth(parts, meter))
        table = self._whole_table(known, randomized_depth.MOST_INPUTS)
        if table and known.low < self._cheaper("depth").high:
            exact = randomized_depth.table_depth(table.values, meter)
            return known if exact is None else Interval(exact, exact)
        return known

    def _threshold_degree(self, meter: Meter) -> Interval:
        known = Interval(min(self._cheaper("sensitivity").low, 1), self._written_threshold_degree())
        known = self._by_parts(known, lambda parts: threshold_degree(parts, meter))
        if table := self._whole_table(known, chebyshev.MOST_INPUTS):
            known = table_threshold_degree(table.values, meter, known)
        if known.low < min(known.high, 2) and spectrum_of(self._function, self._settings).is_unate is False:
            return known._replace(low=2)
        return known

    def _written_threshold_degree(self) -> int:
        """A DNF is the sign of the sum of its terms, and a range of a weighted sum is that of a parabola."""
        most = len(self._cone.inputs)
        if vote := Vote.of(self._cone.subcircuit):
            least_sum = sum(weight for weight in vote.weights if weight < 0)
            greatest_sum = sum(weight for weight in vote.weights if weight > 0)
            most = min(most, (vote.low > least_sum) + (vote.high < greatest_sum))
        kind = class_of(self._function)
        if kind and kind.name in ("DNF", "CNF") and kind.width is not None:
            most = min(most, kind.width)
        return most
