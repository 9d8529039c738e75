"""What the theorem of Linial, Mansour and Nisan needs. A plan's degree and sample count are all that a learner gets."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from ..base import limits
from ..base.arguments import as_fraction, proper_fraction, whole_number
from ..base.budget import DEFAULT_BUDGET, Budget, next_effort
from ..base.errors import ArgumentError, LimitError
from ..base.ladder import at_rising_effort
from ..base.names import input_names
from ..base.quantity import Quantity
from ..base.stopping import Interruptible
from ..engine.bits import LANE_BITS
from ..engine.sets import highest_degree
from ..fourier.base import Spectrum
from ..fourier.low_degree import require_feasible
from ..fourier.spectra import spectrum as compute_spectrum
from ..functions.distribution import UNIFORM, Bias, Distribution
from ..functions.protocol import Function, as_boolean
from .classes import FunctionClass, Monotone, NarrowDnfs, ShallowTrees, SmallCircuits, SmallTrees

EPSILON, DELTA = 0.1, 0.05
COUNTLESS = 10**300  # counts stop here
_LEAST_EPSILON = 1e-12
_RUN_CORRELATIONS, _RUN_EVALUATION = 2 * 10**13, 5 * 10**10  # each about half a minute
_SURVEY_CORRELATIONS, _SURVEY_EVALUATION = 10**11, 2 * 10**8
_LEAST_SAMPLES, _MOST_SAMPLES = 1 << 12, 1 << 24
_TOLERABLE_NOISE = 0.05
_LIGHT_SHARE = 0.1  # of epsilon
_SHARE_OF_MARGIN = 0.1  # a sampled weight this far below its upper end is within a few deviations of 0
_NEGLIGIBLE_SHARE = 0.005  # of epsilon. By default, so little weight changes the error by less than the test can see


@dataclass(frozen=True)
class Plan(Interruptible):
    """The degree and the number of examples that the low-degree algorithm needs. `plan_learning` makes one.

    From `theorem_samples` random examples, with probability 1 - delta, the error is at most the weight above the
    degree plus epsilon / 2. Where there is a `reason` and no `violation`, that weight is at most epsilon / 2 as well.

    Attributes
    ----------
    inputs, degree, coefficients : int
        The number of inputs, the degree, and the number of sets up to that degree.
    samples, theorem_samples : int
        The examples to be drawn, and those that the theorem needs.
    epsilon, delta : float
        The error planned for, and the chance of missing it.
    reason : str or None
        Why this degree is enough.
    assumption : FunctionClass or None
        The class that the function is assumed to be in. Its `str` names it.
    violation : str or None
        Why the function at hand is not in that class, where that was found.
    distribution : Distribution
        That of the examples. Under a bias, weights are those in its own basis.
    empty_up_to : int or None
        In an analysis, a higher degree that was affordable, where the levels up to it add next to no weight.

    Examples
    --------
    >>> print(lmn.plan_learning(12, tree_depth=3).guarantee)
    if the function is a tree of depth 3, then with probability 0.95, the error on uniform inputs is at most 0.1
    """

    inputs: int
    degree: int
    samples: int  # to be drawn
    coefficients: int
    theorem_samples: int
    epsilon: float
    delta: float
    reason: str | None
    assumption: FunctionClass | None = None
    violation: str | None = None
    distribution: Distribution = UNIFORM
    empty_up_to: int | None = None

    @property
    def is_feasible(self) -> bool:
        """Whether the coefficients can be stored, and estimated in about half a minute."""
        return self.coefficients <= limits.COEFFICIENTS and self.coefficients * self.samples <= _RUN_CORRELATIONS

    @property
    def needs(self) -> str:
        """The degree, the coefficients and the examples, in words."""
        reason = f" ({self.reason})" if self.reason else ""
        counts = f"{count_text(self.coefficients)} coefficients and {count_text(self.theorem_samples)} examples"
        return f"degree {self.degree:,} on {self.inputs:,} inputs{reason}, so {counts}"

    @property
    def guarantee(self) -> str:
        """What the theorem promises and on which hypothesis, or why it promises nothing."""
        if self.violation:
            return f"none, since the function is not {self.assumption}: {self.violation}"
        condition = f"if the function is {self.assumption}, then " if self.assumption else ""
        bound = f"{self.epsilon:g}"
        if not self.reason:
            bound = f"{self.epsilon / 2:g} plus the weight above degree {self.degree:,}"
        inputs = "uniform inputs" if self.distribution.is_uniform else "inputs with these biases"
        return f"{condition}with probability {1 - self.delta:g}, the error on {inputs} is at most {bound}"

    def __str__(self) -> str:
        link = "The guarantee is" if self.violation else "Then,"
        return f"The theorem needs {self.needs}. {link} {self.guarantee}."


@at_rising_effort
def plan_learning(
    f: Function | int,
    epsilon: float = EPSILON,
    delta: float = DELTA,
    *,
    degree: int | None = None,
    tree_depth: int | None = None,
    tree_size: int | None = None,
    monotone: bool = False,
    dnf_width: int | None = None,
    circuit_size: int | None = None,
    circuit_depth: int | None = None,
    bias: Bias = None,
    seed: int = 0,
    budget: Budget = DEFAULT_BUDGET,
) -> Plan:
    """What the theorem of Linial, Mansour and Nisan needs, for a known function or for any in a class.

    Of several classes, the one with the lowest degree is used. A known function is checked against them: a class
    that it is found to be outside comes last, and gives no guarantee.

    Parameters
    ----------
    f : Function or int
        The function, or just its number of inputs.
    epsilon, delta : float
        The error to plan for, and the chance of missing it.
    degree : int, optional
        A degree, in place of a class. Nothing is then promised about the weight above it.
    tree_depth, tree_size, dnf_width : int, optional
        The class of decision trees of this depth, of those with so many leaves, or of DNFs of this width.
    monotone : bool
        The class of monotone functions.
    circuit_size, circuit_depth : int, optional
        Together, a class of AND/OR circuits.
    bias : float or mapping, optional
        The probability that an input is 1, as for `spectrum`. Of the classes, only `tree_depth` then holds.
    seed : int
        Fixes the draws, where the function's spectrum has to be sampled.
    budget : Budget
        For that spectrum.

    Returns
    -------
    Plan

    Raises
    ------
    ArgumentError
        If there is both a degree and a class, or neither of them and no function.

    Examples
    --------
    >>> plan = lmn.plan_learning(12, tree_depth=3)
    >>> plan.degree, plan.coefficients, plan.theorem_samples
    (3, 299, 112297)
    >>> lmn.plan_learning(lmn.parse("input x[5]  output f = XOR(x)"), tree_depth=2).violation
    'every tree for it has depth at least 5'
    """
    inputs = len(f.inputs) if isinstance(f, Function) else whole_number("the number of inputs", f)
    limits.require_at_most(inputs, limits.INPUTS, "inputs")
    epsilon = checked_epsilon(epsilon)
    delta = proper_fraction("delta", delta)
    classes: list[FunctionClass] = []
    if tree_depth is not None:
        classes.append(ShallowTrees(_size("tree_depth", tree_depth, 0)))
    if tree_size is not None:
        classes.append(SmallTrees(_size("tree_size", tree_size)))
    if monotone:
        classes.append(Monotone())
    if dnf_width is not None:
        classes.append(NarrowDnfs(_size("dnf_width", dnf_width)))
    if circuit_size is not None or circuit_depth is not None:
        classes.append(SmallCircuits(_size("circuit_size", circuit_size), _size("circuit_depth", circuit_depth)))
    distribution = UNIFORM
    if bias is not None:
        distribution = Distribution.of(bias, f.inputs if isinstance(f, Function) else input_names(None, inputs))
    for each in classes:
        if not distribution.is_uniform and not isinstance(each, ShallowTrees):
            raise ArgumentError(
                f"the theorem for {each} is about uniform inputs, and does not apply under a bias; "
                "plan for a degree, a tree's depth or the function itself"
            )
    if degree is not None:
        if classes:
            raise ArgumentError("give a degree or a class of functions, not both")
        return plan_for(inputs, whole_number("degree", degree), epsilon, delta, None, distribution)
    classes.sort(key=lambda each: each.degree(inputs, epsilon / 2))
    plans = [_class_plan(inputs, each, epsilon, delta, distribution) for each in classes]
    if not isinstance(f, Function):
        if not plans:
            raise ArgumentError(
                "a plan needs a degree, or a class such as a tree's depth or a DNF's width, or the circuit"
            )
        return plans[0]
    spectrum = compute_spectrum(as_boolean(f), bias=distribution, seed=seed, budget=budget)
    if not plans:
        return measured_plan(inputs, spectrum, epsilon, delta)
    return min((checked_against(plan, spectrum) for plan in plans), key=lambda plan: plan.violation is not None)


def checked_against(plan: Plan, spectrum: Spectrum) -> Plan:
    """The plan, with what shows that this function is outside the class assumed, if anything does."""
    if plan.assumption is None:
        return plan
    violation = plan.assumption.refutation(spectrum)
    left_out = spectrum.weight_above(plan.degree)
    if violation is None and left_out.low > plan.epsilon / 2:
        violation = f"its weight above degree {plan.degree:,} is {left_out}"
    return replace(plan, violation=violation)


def _class_plan(
    inputs: int, assumption: FunctionClass, epsilon: float, delta: float, distribution: Distribution
) -> Plan:
    degree = math.ceil(round(assumption.degree(inputs, epsilon / 2), 9))
    plan = plan_for(inputs, degree, epsilon, delta, f"enough for {assumption}", distribution)
    return replace(plan, assumption=assumption)


def measured_plan(inputs: int, spectrum: Spectrum, epsilon: float, delta: float) -> Plan:
    degree = spectrum.concentration_degree(as_fraction(epsilon) / 2)
    source = "its concentration degree" if degree.method == "exact" else "the top of its sampled concentration degree"
    return plan_for(
        inputs, int(degree.high), epsilon, delta, f"{source} at {epsilon / 2:g}", spectrum.settings.distribution
    )


def plan_for(
    inputs: int, degree: int, epsilon: float, delta: float, reason: str | None, distribution: Distribution
) -> Plan:
    degree = min(degree, inputs)
    count = sets_of_size = 1
    for size in range(degree):
        sets_of_size = sets_of_size * (inputs - size) // (size + 1)
        count = min(count + sets_of_size, COUNTLESS)
        if count == COUNTLESS:
            break
    if distribution.is_uniform:  # Hoeffding's inequality, for each coefficient
        examples = 4 * count / epsilon * (math.log(2 * count) - math.log(delta))
    else:  # φ has no useful bound, so Markov's inequality, for the sum of the squared errors
        examples = 2 * count / epsilon / delta
    needed = min(math.ceil(min(examples, float(COUNTLESS))), COUNTLESS)
    return Plan(inputs, degree, needed, count, needed, epsilon, delta, reason, distribution=distribution)


def require_runnable(plan: Plan, work_per_lane: int, budget: Budget) -> None:
    """Refuses the theorem's own number of examples where drawing them would take minutes at the usual effort."""

    def effort_for(each: Plan) -> Fraction:
        labelling = Fraction(each.samples * (work_per_lane + 4 * each.inputs), _RUN_EVALUATION * LANE_BITS)
        return max(labelling, Fraction(each.coefficients * each.samples, _RUN_CORRELATIONS))

    def fits(each: Plan) -> bool:
        return each.coefficients <= limits.COEFFICIENTS and effort_for(each) <= budget.effort

    if not fits(plan):
        too_high = 0
        while fits(plan_for(plan.inputs, too_high, plan.epsilon, plan.delta, None, plan.distribution)):
            too_high += 1
        options = f"degree {too_high - 1}, " if too_high else ""
        if plan.coefficients <= limits.COEFFICIENTS:
            options += "a number of samples, "
            if effort_for(plan) <= limits.EFFORT:
                options += f"effort {next_effort(budget, float(effort_for(plan)) / budget.effort):.12g}, "
        raise LimitError(
            f"for epsilon = {plan.epsilon:g} and delta = {plan.delta:g}, the theorem needs {plan.needs}. That is not "
            f"feasible. Try a larger epsilon, {options}or the method 'auto' or 'queries'"
        )


def affordable_plan(
    work_per_lane: int, spectrum: Spectrum, epsilon: float, degree: int | None, samples: int | None, share: float = 1.0
) -> Plan:
    """Aims to leave out at most epsilon / 2 of the weight, and steps down from there to fit its share of a report."""
    inputs = len(spectrum.cone_inputs)
    scaled = spectrum.settings.budget.scaled
    correlations = math.ceil(share * scaled(_SURVEY_CORRELATIONS))
    lanes = math.ceil(share * scaled(_SURVEY_EVALUATION)) // (work_per_lane + 4 * inputs)
    affordable = min(lanes * LANE_BITS, scaled(_MOST_SAMPLES))
    plan = measured_plan(inputs, spectrum, epsilon, DELTA)
    empty_up_to = None
    if degree is None:
        # M means of m examples each have a total squared error of about M / m.
        noise = max(epsilon / 2, _TOLERABLE_NOISE)
        most = min(noise * (samples or affordable), math.sqrt(noise * correlations))
        highest = min(plan.degree, highest_degree(inputs, min(most, limits.COEFFICIENTS)))
        degree = highest if highest == plan.degree else _without_empty_levels(spectrum, highest, epsilon)
        empty_up_to = highest if degree < highest else None
    if degree != plan.degree:
        plan = plan_for(inputs, degree, epsilon, DELTA, None, plan.distribution)
    require_feasible(inputs, plan.degree)
    most_samples = max(min(affordable, correlations // plan.coefficients), _LEAST_SAMPLES)
    left_out = spectrum.weight_above(plan.degree).low
    if share < 1 and left_out > epsilon:  # more examples would lower the squared error by next to nothing
        enough = round(plan.coefficients / (_TOLERABLE_NOISE * left_out))
        most_samples = min(most_samples, max(enough, _LEAST_SAMPLES))
    return replace(plan, samples=samples or min(plan.theorem_samples, most_samples), empty_up_to=empty_up_to)


def _without_empty_levels(spectrum: Spectrum, degree: int, epsilon: float) -> int:
    """The lowest degree that keeps nearly as much weight. Estimating the levels above it only adds noise."""
    if degree == 1 and _keeps_sign_of_mean(spectrum, epsilon):
        return 0
    tolerated = spectrum.weight_above(degree).low + _NEGLIGIBLE_SHARE * epsilon

    def is_empty_above(lower: int) -> bool:
        if spectrum.weight_above(lower).high <= tolerated:
            return True
        if spectrum.method == "exact":
            return False
        weight = Quantity.total(spectrum.cone_level_weights[lower + 1 : degree + 1])
        return (
            weight.value is not None and weight.value <= _SHARE_OF_MARGIN * weight.high and weight.high <= epsilon / 2
        )

    return next(filter(is_empty_above, range(degree)), degree)


def _keeps_sign_of_mean(spectrum: Spectrum, epsilon: float) -> bool:
    """Whether level 1 is light, and seldom outweighs the mean. That chance is at most exp(-W0 / 2 W1) (Hoeffding)."""
    mean, linear = spectrum.cone_level_weights[:2]
    is_light = spectrum.settings.distribution.is_uniform and linear.high <= _LIGHT_SHARE * epsilon
    return is_light and mean.low >= -2 * linear.high * math.log(_LIGHT_SHARE * epsilon)


def checked_epsilon(epsilon: object) -> float:
    value = proper_fraction("epsilon", epsilon)
    if value < _LEAST_EPSILON:
        raise ArgumentError(f"epsilon must be at least {_LEAST_EPSILON}, not {epsilon}")
    return value


def count_text(count: int) -> str:
    if count == COUNTLESS:
        return f"over {count:.3g}"
    return f"{count:,}" if count < 10**15 else f"{count:.3g}"


def _size(name: str, value: object, least: int = 1) -> int:
    size = whole_number(name, value, least)
    limits.require_at_most(size, limits.DRAWS, f"as {name}")
    return size
