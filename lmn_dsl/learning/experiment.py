"""Learns a circuit or a set of examples, and tests the result on examples that the learner never saw."""

import math
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import numpy as np

from ..base.arguments import draw_count, probability, proper_fraction, several, whole_number
from ..base.budget import DEFAULT_BUDGET, Budget
from ..base.errors import ArgumentError, LimitError, TimeLimitError
from ..base.ladder import samples_at, within_time
from ..base.lookup import look_up
from ..base.stopping import in_full, long_job, unhurried, until_stopped
from ..engine.seeds import shuffled, stream_key
from ..formats.netlist_writers import count_and_gates
from ..fourier.choice import spectrum_of
from ..functions.distribution import Bias
from ..functions.protocol import Function, as_boolean, as_function
from ..functions.sampling import ExampleStream, real_examples
from ..functions.settings import Settings
from ..io.datasets.examples import Examples
from ..io.datasets.schema import Schema
from . import checked_max_gates, learn
from .hypothesis import Hypothesis
from .learners import LEARNERS
from .planning import (
    DELTA,
    EPSILON,
    Plan,
    checked_against,
    checked_epsilon,
    measured_plan,
    plan_learning,
    require_runnable,
)
from .queries import DEFAULT_MOST_QUERIES, learn_by_queries
from .result import CurvePoint, LearningCurve, LearningResult
from .score import Score
from .testing import score_on_examples, score_on_function, share_among
from .textbook import learn_streamed, run_plan, seen_share
from .uniformity import departure_from_uniform

METHODS = (*LEARNERS, "lmn", "queries")
_DEFAULT_SAMPLES = 10_000
_MOST_DEFAULT_VALUES = 1 << 28
_TEST_SHARE = 5  # one example in so many
_FIRST_CURVE_SIZE = 25


@long_job
def learn_and_test(
    target: Function | Examples,
    method: str = "auto",
    *,
    degree: int | None = None,
    samples: int | None = None,
    epsilon: float = EPSILON,
    delta: float = DELTA,
    plan: Plan | None = None,
    noise: float = 0.0,
    test: Examples | None = None,
    bias: Bias = None,
    seed: int = 0,
    budget: Budget = DEFAULT_BUDGET,
    max_gates: int | None = None,
) -> LearningResult:
    """Learns a function or a set of examples, and measures the error on examples that played no part in that.

    Parameters
    ----------
    target : Function or Examples
        A function of up to about 20 inputs is tested on every row, which gives the exact error, and a wider one on
        20,000 random examples. Of given examples, a fifth is held out.
    method : {"auto", "tree", "lmn", "queries"}
        The learner. `lmn` follows `plan`, or else the theorem's plan for `degree` or for the function's own
        concentration degree. `queries` needs a function.
    degree : int, optional
        The degree for `lmn`, or the highest for `auto` and `tree`.
    samples : int, optional
        The number of examples to learn from, or the most queries.
    epsilon, delta : float
        The error that `lmn` plans for, and the chance of missing it.
    plan : Plan, optional
        From `plan_learning`. Its class is checked against the function.
    noise : float
        The probability with which each of a function's training labels is flipped.
    test : Examples, optional
        What to test on instead.
    bias : float or mapping, optional
        The probability that an input is 1, as for `spectrum`. A function's examples are drawn by it.
    seed : int
        Fixes every random draw.
    budget : Budget
        As for `learn`, and for the spectrum by which `lmn` is planned and judged.
    max_gates : int, optional
        As for `learn`. The error is then that of the circuit that fits.

    Returns
    -------
    LearningResult

    Raises
    ------
    LimitError
        If the theorem needs more examples than there are, or than can be drawn.

    Examples
    --------
    >>> result = lmn.learn_and_test(lmn.parse("input x[30]  output f = x[3] ^ x[4]"), samples=500)
    >>> result.hypothesis.degree, result.test_error.value
    (2, 0.0)
    """
    look_up(method, dict.fromkeys(METHODS), "method")
    epsilon = checked_epsilon(epsilon)
    delta = proper_fraction("delta", delta)
    noise = probability("noise", noise)
    samples = None if samples is None else draw_count("samples", samples)
    is_real = target.schema.is_real if isinstance(target, Examples) else as_function(target).is_real
    inputs = len(target.inputs)
    max_gates = checked_max_gates(max_gates, method, is_real)
    if is_real and (method == "lmn" or noise):
        raise ArgumentError("method 'lmn' and label noise are for Boolean labels")
    settings = Settings.checked(seed, budget=budget).with_bias(bias, target.inputs)
    if isinstance(target, Examples) and not settings.distribution.is_uniform:
        raise ArgumentError("a bias is for examples that are drawn from a function; given examples have their own")
    if isinstance(plan, Plan) and plan.distribution != settings.distribution:
        raise ArgumentError(f"the plan is for other biases ({plan.distribution}); give both calls the same `bias`")
    if test is not None and not isinstance(test, Examples):
        raise ArgumentError("test must be what load_examples returns")
    if plan is not None and not (isinstance(plan, Plan) and (method, degree, plan.inputs) == ("lmn", None, inputs)):
        raise ArgumentError("a plan, or a class of functions, goes with method 'lmn', the same inputs and no degree")
    if method == "lmn" and degree is not None:
        plan = plan_learning(inputs, epsilon, delta, degree=degree, bias=settings.distribution)
    learner = partial(learn, method=method, seed=settings.seed, max_gates=max_gates, budget=settings.budget)
    if isinstance(target, Examples):
        if noise:
            raise ArgumentError("noise is added to a circuit's labels, not to those of given examples")
        if method == "lmn" and plan is None:
            raise ArgumentError(
                "method 'lmn' needs a degree, or a class such as a tree's depth, to learn from examples"
            )
        learner = partial(learner, degree=plan.degree if plan else degree)
        result = _from_examples(learner, *_split(target, test, seed), samples, plan)
        return result if max_gates is None else _with_size(result)
    target.only_output()
    if method == "lmn":
        run = partial(_by_theorem, target, plan, samples, epsilon, delta, noise, settings)
        result = within_time(run, settings.budget, samples)
    elif method in LEARNERS:
        examples = drawn_examples(target, samples or _default_samples(inputs), noise, settings)
        result = tested(learner(examples, degree=degree), target, len(examples), settings)
    elif noise or degree is not None or not settings.distribution.is_uniform:
        raise ArgumentError("method 'queries' takes neither noise nor a degree, and its theorem allows no bias")
    else:
        result = _from_queries(target, samples or DEFAULT_MOST_QUERIES, settings)
    result = result if max_gates is None else _with_size(result)
    return result if test is None else replace(result, score=score_on_examples(result.hypothesis, test))


@long_job
def learning_curve(
    target: Function | Examples,
    sizes: int | Iterable[int] | None = None,
    method: str = "auto",
    *,
    degree: int | None = None,
    noise: float = 0.0,
    test: Examples | None = None,
    bias: Bias = None,
    seed: int = 0,
    max_gates: int | None = None,
    budget: Budget = DEFAULT_BUDGET,
) -> LearningCurve:
    """The test error after so many examples, always on the same test set.

    Parameters
    ----------
    target : Function or Examples
        What to learn.
    sizes : int or iterable of int, optional
        The numbers of examples. By default they double, from 25.
    method : {"auto", "tree", "lmn"}
        The learner.
    degree, noise, test, bias, seed, max_gates, budget
        As for `learn_and_test`.

    Returns
    -------
    LearningCurve
        A pair of a size and an error for each size.

    Raises
    ------
    ArgumentError
        If a size is more than the examples given.

    Examples
    --------
    >>> curve = lmn.learning_curve(lmn.random_tree(20, 3), [20, 2000])
    >>> [(samples, error.value == 0) for samples, error in curve]
    [(20, False), (2000, True)]
    """
    if method == "queries":
        raise ArgumentError("a learning curve is for the methods that take examples, 'auto', 'tree' and 'lmn'")
    if sizes is None and isinstance(target, Examples):
        sizes = doubling_sizes(len(_split(target, test, seed)[0]))
    elif sizes is None:
        sizes = doubling_sizes(_default_samples(len(as_function(target).inputs)))
    counts = [draw_count("a size", size) for size in several(sizes)]
    if not counts:
        raise ArgumentError("a learning curve needs at least one size")

    def score_after(count: int) -> Score:
        if method != "lmn" or degree is None or test is not None or not isinstance(target, Function):
            return learn_and_test(
                target,
                method,
                degree=degree,
                samples=count,
                noise=noise,
                test=test,
                bias=bias,
                seed=seed,
                max_gates=max_gates,
                budget=budget,
            ).score
        # Only the errors are wanted, so the spectrum is never computed.
        most = min(whole_number("degree", degree), len(as_boolean(target).inputs))
        settings = Settings.checked(seed).with_bias(bias, target.inputs)
        hypothesis = learn_streamed(target, most, count, probability("noise", noise), settings)
        return score_on_function(hypothesis, target, settings)

    scores: list[Score] = []
    with until_stopped():
        for count in counts:  # a learner that is cut short would bend the curve
            scores.append(in_full(partial(score_after, count), overtime=not scores))
    if not scores:
        raise TimeLimitError
    points = (CurvePoint(count, score.error) for count, score in zip(counts, scores, strict=False))
    return LearningCurve.of(points, scores[0].baseline_error)


def doubling_sizes(most: int) -> list[int]:
    sizes = (_FIRST_CURVE_SIZE << power for power in range(most.bit_length()))
    return [*(size for size in sizes if size < most), most]


def drawn_examples(f: Function, count: int, noise: float, settings: Settings) -> Examples:
    schema = Schema(f.inputs, f.only_output(), is_real=f.is_real)
    if f.is_real:
        return Examples(schema, *real_examples(f, settings, "examples", count))
    X, y = ExampleStream(f, count, settings, noise).draw(0, count)
    return Examples(schema, X.view(np.uint8), y[:, 0].view(np.uint8))


def tested(hypothesis: Hypothesis, f: Function, samples: int, settings: Settings) -> LearningResult:
    with unhurried() if f.as_circuit() else nullcontext():  # an oracle may be slow to answer
        score = score_on_function(hypothesis, f, settings)
    return LearningResult(hypothesis, samples, score, seen_share(f, samples, settings))


def _by_theorem(
    f: Function,
    plan: Plan | None,
    samples: int | None,
    epsilon: float,
    delta: float,
    noise: float,
    settings: Settings,
    rung: Budget,
) -> LearningResult:
    if plan and not samples:  # before the spectrum, which may take a while
        require_runnable(plan, f.work_per_lane, settings.budget)
    known = spectrum_of(f, replace(settings, budget=rung))
    plan = checked_against(plan, known) if plan else measured_plan(len(f.inputs), known, epsilon, delta)
    if not samples:
        require_runnable(plan, f.work_per_lane, settings.budget)
    return run_plan(f, replace(plan, samples=samples_at(rung, settings.budget, samples or plan.samples)), known, noise)


def _with_size(result: LearningResult) -> LearningResult:
    return replace(result, and_gates=count_and_gates(result.hypothesis.circuit().network))


def _from_queries(f: Function, most: int, settings: Settings) -> LearningResult:
    hypothesis = learn_by_queries(f.evaluate, seed=settings.seed, inputs=f.inputs, most_queries=most, real=f.is_real)
    hypothesis = replace(hypothesis, schema=Schema(f.inputs, f.only_output(), is_real=f.is_real))
    count = hypothesis.queries or 0
    seen = min(math.ldexp(count, -len(f.inputs)), 1)  # a subspace repeats no row
    return replace(tested(hypothesis, f, count, settings), seen_share=seen)


def _default_samples(inputs: int) -> int:
    return min(_DEFAULT_SAMPLES, _MOST_DEFAULT_VALUES // max(inputs, 1))


def _split(examples: Examples, test: Examples | None, seed: int) -> tuple[Examples, Examples]:
    """Shuffled, since files are often sorted by label."""
    order = shuffled(stream_key(seed, "test examples"), len(examples))
    if test is not None:
        return examples[order], test
    if len(examples) < 2:
        raise ArgumentError("one example cannot be both learned from and tested on; give more, or a test file")
    held_out = max(len(examples) // _TEST_SHARE, 1)
    return examples[order[held_out:]], examples[order[:held_out]]


def _from_examples(
    learner: Callable[[Examples], Hypothesis],
    training: Examples,
    test: Examples,
    samples: int | None,
    plan: Plan | None,
) -> LearningResult:
    if samples and samples > len(training):
        raise ArgumentError(f"{samples:,} examples were asked for, and there are {len(training):,} to learn from")
    if plan and plan.reason and not samples and plan.theorem_samples > len(training):
        raise LimitError(
            f"the theorem needs {plan.needs}, and there are {len(training):,} to learn from. Try a larger epsilon; "
            "a degree or a number of samples, to run with no guarantee; or the method 'auto'"
        )
    training = training[:samples]
    hypothesis = learner(training)
    with unhurried():
        flaw = departure_from_uniform(training)
    score = score_on_examples(hypothesis, test)
    guaranteed_error = None
    if plan:
        plan = replace(plan, samples=len(training))
        if plan.reason and not plan.violation and plan.samples >= plan.theorem_samples and not flaw:
            if score.error.low <= plan.epsilon:
                guaranteed_error = plan.epsilon
            elif plan.assumption:
                plan = replace(plan, violation=f"the test error is {score.error}")
    seen = share_among(hypothesis.rows_of(test), training.rows)
    return LearningResult(
        hypothesis, len(training), score, seen, plan, guaranteed_error=guaranteed_error, non_uniformity=flaw
    )
