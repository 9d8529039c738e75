"""The facts about a learner's plan, and about its result."""

from collections.abc import Callable

from ...base.text import counted
from ...functions.polynomial import Polynomial
from ...learning.hypothesis import largest_terms
from ...learning.planning import COUNTLESS, Plan, count_text
from ...learning.result import LearningResult
from ...learning.storage import POLYNOMIAL
from .fact import Column, Fact, Row, Section, Style

COIN_ERROR = 0.5

_METHODS = {
    "auto": "chosen among several learners by held-out examples",
    "tree": "one tree, pruned as far as held-out examples support it",
    "lmn": "the low-degree algorithm of Linial, Mansour and Nisan",
    "queries": "the heavy coefficients, found by queries",
}
_OF_A_POLYNOMIAL: dict[str, Callable[[Polynomial], object]] = {
    "degree": lambda polynomial: polynomial.degree,
    "coefficients": lambda polynomial: polynomial.term_count,
    "largest_terms": lambda polynomial: [
        {"inputs": names, "coefficient": each} for names, each in largest_terms(polynomial).items()
    ],
}
_INFEASIBLE = "no; try a larger epsilon, or the method 'auto' or 'queries'"


def tested_rows(result: LearningResult) -> str:
    """The adjective for test examples that were drawn from a function."""
    return "fresh" if result.is_test_fresh else "random"


def guarantee_text(result: LearningResult) -> str:
    """The theorem's bound on the error. A coin does as well as a bound of a half."""
    bound = result.guaranteed_error
    if bound is None:
        return "none"
    return f"{bound:.3g}" if bound < COIN_ERROR else f"{bound:.3g}, which says nothing"


def _if_counted(count: int) -> int | None:
    return count if count < COUNTLESS else None


def _planned_degree(plan: Plan, style: Style) -> str:
    return f"{plan.degree:,} ({plan.reason})" if plan.reason else f"{plan.degree:,}"


def _learned_degree(result: LearningResult, style: Style) -> str:
    hypothesis = result.hypothesis
    if not hypothesis.is_short:
        return ""
    terms = counted(hypothesis.polynomial.term_count, "coefficient")
    return f"{hypothesis.degree} ({terms} on {counted(len(hypothesis.inputs), 'input')})"


def _model(result: LearningResult, style: Style) -> str:
    return "" if result.hypothesis.learners == POLYNOMIAL else result.hypothesis.summary


def _test_label(result: LearningResult, style: Style) -> str:
    error = "share of the variance left" if result.hypothesis.is_real else "error"
    if result.is_error_exact:
        return f"exact {error}, over {counted(result.test_samples, 'row')}"
    return f"{error} on {result.test_samples:,} {style.tested_on or tested_rows(result)} examples"


def _practical(result: LearningResult) -> dict[str, object] | None:
    run = result.practical
    if run is None:
        return None
    return {"learners": run.hypothesis.learners, "samples": run.samples, "test_error": run.test_error}


def _practical_text(result: LearningResult, style: Style) -> str:
    run = result.practical
    return f"error {run.test_error} from {counted(run.samples, 'example')}" if run else ""


def _assumption(plan: Plan | None) -> str | None:
    return str(plan.assumption) if plan and plan.assumption else None


def _own(key: str) -> Callable[[LearningResult], object]:
    """Reads one fact about the hypothesis's own polynomial, or None if it has none."""
    return lambda result: _OF_A_POLYNOMIAL[key](result.hypothesis.polynomial) if result.hypothesis.is_expanded else None


def _stand_in(result: LearningResult) -> dict[str, object] | None:
    polynomial = result.hypothesis.stand_in
    return None if polynomial is None else {key: read(polynomial) for key, read in _OF_A_POLYNOMIAL.items()}


def _test_error_text(result: LearningResult, style: Style) -> str:
    """No interval can be proved for real labels, so a perfect fit is stated for the test rows alone."""
    return "0" if result.hypothesis.is_real and not result.test_error.value else style.show(result.test_error)


PLAN = Section[Plan](
    "plan",
    "Plan",
    lambda plan, _: f"for epsilon = {plan.epsilon:g} and delta = {plan.delta:g}",
    (
        Fact("epsilon"),
        Fact("delta"),
        Fact("degree", row=Row("degree", _planned_degree)),
        Fact("reason"),
        Fact("assumption", _assumption),
        Fact("violation"),
        Fact(
            "coefficients",
            lambda plan: _if_counted(plan.coefficients),
            row=Row("coefficients", lambda plan, _: count_text(plan.coefficients)),
        ),
        Fact(
            "theorem_samples",
            lambda plan: _if_counted(plan.theorem_samples),
            row=Row("examples", lambda plan, _: count_text(plan.theorem_samples)),
        ),
        Fact("guarantee", row=Row("guarantee"), in_json=False),
        Fact(
            "feasible",
            lambda plan: plan.is_feasible,
            row=Row("feasible", lambda plan, _: "yes" if plan.is_feasible else _INFEASIBLE),
        ),
    ),
)

LEARNING = Section[LearningResult](
    "learning",
    "How well it is learned",
    lambda result, _: _METHODS[result.hypothesis.method],
    (
        Fact("method", lambda result: result.hypothesis.method),
        Fact("label", lambda result: result.hypothesis.label),
        Fact("real", lambda result: result.hypothesis.is_real),
        Fact("learners", lambda result: result.hypothesis.learners, row=Row("hypothesis", _model)),
        Fact("and_gates", row=Row("two-input AND gates")),
        Fact("epsilon", lambda result: result.plan and result.plan.epsilon),
        Fact("delta", lambda result: result.plan and result.plan.delta),
        Fact(
            "degree",
            _own("degree"),
            row=Row("degree", _learned_degree),
            column=Column("LMN\ndeg", importance=3),
        ),
        Fact("coefficients", _own("coefficients")),
        Fact(
            "samples",
            row=Row(
                lambda result, _: "examples" if result.hypothesis.queries is None else "queries",
                lambda result, _: f"{result.samples:,}",
            ),
        ),
        Fact("queries", lambda result: result.hypothesis.queries),
        Fact("theorem_samples", lambda result: result.plan and result.plan.theorem_samples),
        Fact("weight_left_out", row=Row(lambda result, _: f"weight above degree {result.plan and result.plan.degree}")),
        Fact("estimation_error", row=Row("squared error of the estimates")),
        Fact("test_samples"),
        Fact(
            "test_error",
            row=Row(_test_label, _test_error_text),
            column=Column("LMN\nerror", meaning="LMN: the low-degree learner."),
            measure="learning error",
        ),
        Fact(
            "baseline_error",
            row=Row("error of the best constant"),
            column=Column("const\nerror", meaning="const: the best constant."),
        ),
        Fact(
            "guaranteed_error",
            row=Row("the theorem's bound on the error", lambda result, _: guarantee_text(result), in_terminal=False),
        ),
        Fact("assumption", lambda result: _assumption(result.plan)),
        Fact("violation", lambda result: result.plan and result.plan.violation),
        Fact(
            "practical",
            _practical,
            row=Row("a practical learner", _practical_text),
            brief=Row("a practical learner", _practical_text),
        ),
        Fact(
            "practical_error",
            lambda result: result.practical and result.practical.test_error,
            column=Column("auto\nerror", meaning="auto: a practical learner."),
            measure="practical learning error",
            in_json=False,
        ),
        Fact("non_uniformity"),
        Fact("seen_share"),
        Fact("is_expanded", lambda result: result.hypothesis.is_expanded),
        Fact("largest_terms", _own("largest_terms")),
        Fact("stand_in", _stand_in),
    ),
    is_nested=True,
)
