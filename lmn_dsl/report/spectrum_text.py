"""The spectrum section of one output's terminal report."""

from collections.abc import Iterator

from ..analysis.facts.fact import Style
from ..analysis.facts.named_measures import by_magnitude
from ..analysis.facts.spectrum import largest_label
from ..analysis.facts.wording import polynomial_text, set_text
from ..analysis.spectrum_summary import SpectrumSummary, ranked_influences
from ..base.quantity import Quantity
from ..base.text import counted, shorten
from ..fourier.noise import majority_noise_limit
from ..fourier.paths import Path
from .bounds_text import hypotheses, tail_table
from .layout import Blocks, bar, heading, listing, sentence, table

LEVEL_TITLES = ("level", "weight", "weight above", "")

_MOST_INFLUENCES = 8
_MOST_MEMBERS = 64
_MOST_LEVELS = 26
_SINGLE_LEVELS = 8
_NEGLIGIBLE_TAIL = 1e-6
_APPROXIMATION_TERMS = 8


def spectrum_details(spectrum: SpectrumSummary, style: Style) -> Blocks:
    show = style.show
    yield table(LEVEL_TITLES, (band_row(spectrum, first, last, style) for first, last in _bands(spectrum)))
    yield from _coefficients(spectrum, style)
    yield from _influences(spectrum, style)
    yield from _power(spectrum, style)
    yield from _noise(spectrum, style)
    if spectrum.paths:
        yield table(("leaf", "its term in the expansion"), ((path.value, _path_text(path)) for path in spectrum.paths))
    best = spectrum.approximation
    margin = f"terms are within {best.polynomial.margin:.2g}, and smaller ones are left out"
    yield heading(f"Best approximation of degree {best.degree}", margin if best.polynomial.margin else "")
    rows = [
        ("polynomial", polynomial_text(best.polynomial, style.rational, _APPROXIMATION_TERMS)),
        ("squared distance", show(best.squared_error)),
    ]
    if best.sign_error is not None:
        rows.append(("Pr[its sign is wrong]", show(best.sign_error)))
    yield listing(rows)
    yield heading("Concentration", "bounds on the weight above level k")
    yield hypotheses(spectrum.concentration_bounds)
    yield from tail_table(spectrum.concentration_bounds)


def band_row(spectrum: SpectrumSummary, first: int, last: int, style: Style) -> tuple[str, ...]:
    """For the levels from `first` to `last` together."""
    after = spectrum.weights_above[last]
    if first == last:
        weight = spectrum.level_weights[first]
    elif spectrum.method == "exact":
        weight = Quantity.total(spectrum.level_weights[first : last + 1])
    else:
        total = spectrum.level_weights[0] + spectrum.weights_above[0] if spectrum.is_real else Quantity.exact(1)
        before = spectrum.weights_above[first - 1] if first else total
        weight = Quantity(None, max(before.low - after.high, 0.0), before.high - after.low, "sampled")
    share = 0 if spectrum.is_real and not first else weight.low / spectrum.full_weight  # the mean is no variance
    label = f"{first:,}" if first == last else f"{first:,}-{last:,}"
    return label, style.show(weight), style.show(after), bar(share)


def influence_title(spectrum: SpectrumSummary) -> str:
    if spectrum.is_real:
        return "weight of its sets"
    return "Birnbaum importance" if spectrum.is_biased and spectrum.is_monotone else "influence"


def influence_rows(ranked: list[tuple[str, Quantity]], style: Style) -> list[tuple[str, ...]]:
    """The bars compare them with the first, since in a wide function all are small."""
    largest = ranked[0][1].value or 1
    return [(label, style.show(each), bar((each.value or 0) / largest)) for label, each in ranked]


def _bands(spectrum: SpectrumSummary) -> Iterator[tuple[int, int]]:
    """Single levels where they are few, and otherwise ever wider runs of them."""
    top = int(spectrum.degree.high)
    first = 0
    while first <= top:
        last = first
        if first > _SINGLE_LEVELS and (top > _MOST_LEVELS or spectrum.method != "exact"):
            is_rest = spectrum.weight_above(first - 1).high < _NEGLIGIBLE_TAIL * spectrum.full_weight
            step = 1 << ((first - 1).bit_length() - 2)  # two runs for each doubling
            last = top if is_rest else min(first - 1 + step, top)
        yield first, last
        first = last + 1


def _coefficients(spectrum: SpectrumSummary, style: Style) -> Blocks:
    terms = spectrum.largest_coefficients
    if terms:
        rows = []
        for names, coefficient in terms:
            sign = "+" if float(coefficient) > 0 else ""
            rows.append((sign + style.show(coefficient), set_text(names)))
        yield table((largest_label(spectrum), "set"), rows)
    if not spectrum.is_ranking_complete:
        bound = Quantity(None, 0.0, spectrum.coefficient_ceiling, "sampled")
        yield sentence(f"The magnitude of {'any other' if terms else 'every'} coefficient lies in {bound}.")
    if spectrum.spectral_sample:
        yield sentence(
            f"Draws from the spectral sample: {', '.join(set_text(each, 4) for each in spectrum.spectral_sample)}"
        )


def _influences(spectrum: SpectrumSummary, style: Style) -> Blocks:
    ranked = ranked_influences(spectrum.influences)
    if ranked:
        yield table(
            ("input", influence_title(spectrum), ""),
            influence_rows([(shorten(name), each) for name, each in ranked[:_MOST_INFLUENCES]], style),
        )
    if len(ranked) > _MOST_INFLUENCES:
        yield sentence(
            f"and {counted(len(ranked) - _MOST_INFLUENCES, 'more input')}, down to {style.show(ranked[-1][1])}"
        )


def _power(spectrum: SpectrumSummary, style: Style) -> Blocks:
    banzhaf = spectrum.measures.banzhaf
    shapley = spectrum.measures.shapley
    if banzhaf and shapley:
        names = by_magnitude(shapley)[: _MOST_MEMBERS if spectrum.is_weighted_vote else _MOST_INFLUENCES]
        rows = ((shorten(name), style.show(banzhaf[name]), style.show(shapley[name])) for name in names)
        yield table(("input", "Banzhaf value", "Shapley value"), rows)
        if len(names) < len(shapley):
            yield sentence(f"and {counted(len(shapley) - len(names), 'more input')}, which --json lists")


def _noise(spectrum: SpectrumSummary, style: Style) -> Blocks:
    stabilities = [(f"{rho:g}", style.show(stability)) for rho, stability in spectrum.noise_stability.items()]
    if spectrum.is_real:
        yield table(("correlation", "stability"), stabilities)
        return
    rows = []
    for (delta, sensitivity), stability in zip(spectrum.noise_sensitivity.items(), stabilities, strict=True):
        limit = [] if spectrum.is_biased else [f"{majority_noise_limit(delta):.4g}"]
        rows.append((f"{delta:g}", style.show(sensitivity), *limit, *stability))
    limit_title = [] if spectrum.is_biased else ["majority's limit"]
    yield table(("noise", "sensitivity", *limit_title, "correlation", "stability"), rows)


def _path_text(path: Path) -> str:
    factors = (f"(1{'+−'[bit]}{shorten(name)})/2" for name, bit in path.tests.items())
    return "+−"[path.value] + ("·".join(factors) or "1")
