"""The facts about an output's Fourier spectrum."""

from ...fourier.noise import majority_noise_limit
from ...functions.polynomial import Polynomial
from ...theory.bounds import Bound
from ..spectrum_summary import SpectrumSummary
from .fact import Column, Fact, Row, Section, Style
from .named_measures import NAMED_MEASURES
from .wording import bound_text, polynomial_text, set_text

_SOURCES = {
    "table": "exact, from the truth table",
    "symmetry": "exact, by symmetry",
    "expansion": "exact, from the expansion",
    "diagram": "exact, from a decision diagram",
    "parts": "exact, from independent parts",
    "samples": "sampled, since no table or decision diagram fits the budget",
}
_NOISE = 0.1
_CORRELATION = 0.8  # the same noise
_APPROXIMATION_TERMS = 32
_BRIEF_COEFFICIENTS = 3
_PAGE_COEFFICIENTS = 5
_NEARLY_CONSTANT = 0.05  # the chance of the rarer value
_BRIEF_EXPANSION_CHARACTERS = 300


def bound_record(bound: Bound, variable: str) -> dict[str, object]:
    """`variable` is the key of the depth or the level in each check."""
    record: dict[str, object] = {
        "name": bound.name,
        "statement": bound.statement,
        "applies": bound.applies,
        "reason": bound.reason,
        "checks": [
            {
                variable: check.at,
                "measured": check.measured,
                "bound": check.bound,
                "vacuous": check.is_vacuous,
                "slack": check.slack,
            }
            for check in bound.checks
        ],
    }
    if bound.fitted_constant is not None:
        record["fitted_constant"] = bound.fitted_constant
    return record


def largest_label(spectrum: SpectrumSummary, label: str = "largest coefficients") -> str:
    return label if spectrum.is_ranking_complete else f"{label} found"


def _remark(spectrum: SpectrumSummary, style: Style) -> str:
    if spectrum.is_real and spectrum.method != "exact":
        if spectrum.total_influence.method == "sampled":
            return "estimated from samples; the intervals allow for rare rows with any value in the function's range"
        return "estimated from samples; the intervals hold only if no rare row has a value far outside those seen"
    advice = spectrum.advice_on_effort
    return f"{_SOURCES[spectrum.source]}; {advice}" if advice else _SOURCES[spectrum.source]


def _terms_record(polynomial: Polynomial | None) -> list[dict[str, object]] | None:
    if polynomial is None:
        return None
    return [{"inputs": names, "coefficient": each} for names, each in polynomial.coefficients.items()]


def _approximation_record(spectrum: SpectrumSummary) -> dict[str, object]:
    best = spectrum.approximation
    return {
        "degree": best.degree,
        "text": best.polynomial.text(most=_APPROXIMATION_TERMS),
        "terms": best.polynomial.term_count,
        "margin": best.polynomial.margin,
        "squared_error": best.squared_error,
        "sign_error": best.sign_error,
    }


def _paths_record(spectrum: SpectrumSummary) -> list[dict[str, object]] | None:
    return None if spectrum.paths is None else [{"tests": path.tests, "value": path.value} for path in spectrum.paths]


def _expansion(spectrum: SpectrumSummary, style: Style) -> str:
    return "" if spectrum.expansion is None else polynomial_text(spectrum.expansion, style.rational)


def _brief_expansion(spectrum: SpectrumSummary, style: Style) -> str:
    text = _expansion(spectrum, style)
    return text if len(text) <= _BRIEF_EXPANSION_CHARACTERS else ""


def _monotonicity(spectrum: SpectrumSummary, style: Style) -> str:
    if spectrum.is_real:
        return ""
    if spectrum.is_monotone:
        return "monotone"
    if spectrum.is_monotone is None:
        return "unate, and perhaps monotone" if spectrum.is_unate else "perhaps monotone"
    if spectrum.is_unate is None:
        return "not monotone, perhaps unate"
    return "unate, not monotone" if spectrum.is_unate else "not monotone or unate"


def _shape(spectrum: SpectrumSummary, style: Style) -> str:
    kind = "real values" if spectrum.is_real else _monotonicity(spectrum, style)
    return f"degree {spectrum.degree}, junta size {spectrum.junta_size}, {kind}"


def _largest(spectrum: SpectrumSummary, style: Style, count: int, most_names: int) -> str:
    terms = spectrum.largest_coefficients[:count]
    text = "; ".join(f"{style.show(coefficient)} on {set_text(names, most_names)}" for names, coefficient in terms)
    return text or "none stands out from chance"


def _compares_with_majority(spectrum: SpectrumSummary) -> bool:
    """Majority's limit is for fair coins, and a nearly constant function is far below it for no deeper reason."""
    true = spectrum.probability_true
    assert true is not None
    return not spectrum.is_biased and true.high >= _NEARLY_CONSTANT and true.low <= 1 - _NEARLY_CONSTANT


def _noise(spectrum: SpectrumSummary, style: Style) -> str:
    if spectrum.is_real:
        return f"stability {style.show(spectrum.noise_stability[_CORRELATION])}"
    limit = f" (majority's limit {majority_noise_limit(_NOISE):.3g})" if _compares_with_majority(spectrum) else ""
    return (
        f"sensitivity {style.show(spectrum.noise_sensitivity[_NOISE])}{limit}, "
        f"stability {style.show(spectrum.noise_stability[_CORRELATION])}"
    )


def _majority_limits(spectrum: SpectrumSummary) -> dict[float, float] | None:
    """They hold for fair coins."""
    return None if spectrum.is_biased else {delta: majority_noise_limit(delta) for delta in spectrum.noise_sensitivity}


def _mean_degree(spectrum: SpectrumSummary, style: Style) -> str:
    """Only where it is not the total influence."""
    return style.show(spectrum.mean_degree) if spectrum.is_biased and not spectrum.is_real else ""


def _approximation(spectrum: SpectrumSummary, style: Style) -> str:
    best = spectrum.approximation
    distance = f"squared distance {style.show(best.squared_error)}"
    return distance if best.sign_error is None else f"{distance}, sign wrong {style.show(best.sign_error)}"


def _tail_bounds(spectrum: SpectrumSummary, style: Style) -> str:
    """At the level nearest to the concentration degree, among those at which the most bounds say something."""
    near = max(int(spectrum.concentration_degree.high), 2)
    stated: dict[int, list[str]] = {}
    for bound in spectrum.concentration_bounds:
        for check in bound.checks:
            if not check.is_vacuous:
                stated.setdefault(check.at, []).append(f"{bound.name} {bound_text(check.bound, 2, check.trivial)}")
    if not stated:
        return ""
    level = max(stated, key=lambda each: (len(stated[each]), -abs(each - near)))
    return f"weight above {level:,} is {spectrum.weight_above(level)}; by {', '.join(stated[level])}"


SPECTRUM = Section[SpectrumSummary](
    "spectrum",
    "Where its weight lies",
    _remark,
    (
        Fact("method"),
        Fact("source", column=Column("method", importance=5)),
        Fact("expansion", lambda spectrum: _terms_record(spectrum.expansion), row=Row("expansion", _expansion)),
        Fact("probability_true", row=Row("Pr[true]"), column=Column("Pr[true]"), measure="Pr[true]"),
        Fact("weighted_count", row=Row("weighted count"), brief=Row("weighted count")),
        Fact("mean", row=Row("mean")),
        Fact("variance", lambda spectrum: spectrum.weights_above[0] if spectrum.is_real else None, row=Row("variance")),
        Fact(
            "degree",
            row=Row("degree"),
            brief=Row("shape", _shape),
            column=Column(
                "deg",
                meaning="deg: Fourier degree; at eps, the degree that holds all but that share of the weight.",
                importance=6,
            ),
        ),
        Fact("junta_size", row=Row("junta size")),
        Fact("monotone", lambda spectrum: spectrum.is_monotone, row=Row("shape", _monotonicity)),
        Fact("unate", lambda spectrum: spectrum.is_unate),
        Fact("level_weights"),
        Fact("weights_above"),
        Fact(
            "concentration_degree",
            row=Row(lambda _, style: f"concentration degree at epsilon {style.epsilon:g}"),
            column=Column(lambda _, style: f"deg at\neps {style.epsilon:g}", stem="deg at eps"),
            measure="concentration degree",
        ),
        Fact("influences"),
        Fact("total_influence", row=Row("total influence"), column=Column("influence"), measure="total influence"),
        Fact("mean_degree", row=Row("mean degree", _mean_degree), brief=Row("mean degree", _mean_degree)),
        Fact(
            "largest_coefficients",
            lambda spectrum: [term._asdict() for term in spectrum.largest_coefficients],
            row=Row(
                lambda spectrum, _: largest_label(spectrum),
                lambda spectrum, style: "" if spectrum.expansion else _largest(spectrum, style, _PAGE_COEFFICIENTS, 6),
                in_terminal=False,
            ),
            brief=Row(
                lambda spectrum, style: (
                    "expansion" if _brief_expansion(spectrum, style) else largest_label(spectrum, "largest")
                ),
                lambda spectrum, style: (
                    _brief_expansion(spectrum, style) or _largest(spectrum, style, _BRIEF_COEFFICIENTS, 3)
                ),
            ),
        ),
        Fact("coefficient_ceiling"),
        Fact("spectral_sample"),
        Fact("noise_sensitivity", brief=Row(f"noise {_NOISE}", _noise)),
        Fact(
            "common_noise_sensitivity",
            lambda spectrum: spectrum.noise_sensitivity.get(_NOISE),
            measure=f"noise sensitivity at {_NOISE}",
            in_json=False,
        ),
        Fact(
            "majority_noise_limit",
            _majority_limits,
        ),
        Fact("noise_stability"),
        Fact(
            "approximation",
            _approximation_record,
            brief=Row(lambda spectrum, _: f"up to degree {spectrum.approximation.degree}", _approximation),
        ),
        Fact(
            "concentration_bounds",
            lambda spectrum: [bound_record(bound, "k") for bound in spectrum.concentration_bounds],
            brief=Row("tail bounds", _tail_bounds),
        ),
        Fact("paths", _paths_record),
        *NAMED_MEASURES,
    ),
)
