"""The spectrum section of one output's terminal report."""

from collections.abc import Callable, Iterator

from ..fourier.noise import majority_noise_limit
from ..fourier.paths import Path
from ..fourier.polynomial import Polynomial
from ..fourier.summary import SpectrumSummary
from ..names import listed, shorten
from ..quantity import Quantity
from .bounds_text import hypotheses, tail_table
from .layout import Blocks, bar, counted, facts, heading, sentence, table

Show = Callable[[Quantity], str]

_MOST_INFLUENCES = 8
_MOST_LEVELS, _SINGLE_LEVELS = 26, 8
_NEGLIGIBLE_TAIL = 1e-6
_APPROXIMATION_TERMS = 8
_FRACTION_BITS = 64
_SOURCES = {
    "table": "exact, from the truth table",
    "symmetry": "exact, by symmetry",
    "expansion": "exact, from the expansion",
    "diagram": "exact, from a decision diagram",
    "parts": "exact, from independent parts",
    "samples": "sampled, since no table or decision diagram fits the budget",
}


def number_text(quantity: Quantity, rational: bool) -> str:
    fraction = quantity.fraction if rational else None
    return str(fraction if fraction is not None and fraction.denominator.bit_length() <= _FRACTION_BITS else quantity)


def spectrum_section(spectrum: SpectrumSummary, epsilon: float, rational: bool) -> Blocks:
    def show(quantity: Quantity) -> str:
        return number_text(quantity, rational)

    def written(polynomial: Polynomial, most: int | None = None) -> str:
        return polynomial.text(rational=rational and polynomial.is_rational and not polynomial.margin, most=most)

    yield heading("Spectrum", _SOURCES[spectrum.source])
    yield facts(
        [
            *([("expansion", written(spectrum.expansion))] if spectrum.expansion else []),
            ("Pr[true]", show(spectrum.probability_true)),
            ("degree", spectrum.degree),
            ("junta size", spectrum.junta_size),
            ("monotone", _monotone_text(spectrum)),
            (f"concentration degree at epsilon {epsilon:g}", spectrum.concentration_degree),
            ("total influence", show(spectrum.total_influence)),
        ]
    )
    yield table(
        ("level", "weight", "weight above", ""),
        (
            (
                f"{first:,}" + f"-{last:,}" * (last > first),
                show(weight),
                show(spectrum.weights_above[last]),
                bar(weight.low),
            )
            for first, last, weight in _bands(spectrum)
        ),
    )
    yield from _coefficients(spectrum, show)
    yield from _influences(spectrum, show)
    noise = zip(spectrum.noise_sensitivity.items(), spectrum.noise_stability.items(), strict=True)
    yield table(
        ("noise", "sensitivity", "majority's limit", "correlation", "stability"),
        (
            (f"{delta:g}", show(sensitivity), f"{majority_noise_limit(delta):.4g}", f"{rho:g}", show(stability))
            for (delta, sensitivity), (rho, stability) in noise
        ),
    )
    if spectrum.paths:
        yield table(("leaf", "its term in the expansion"), ((path.value, _path_text(path)) for path in spectrum.paths))
    best = spectrum.approximation
    margin = f"terms are within {best.polynomial.margin:.2g}, and smaller ones are left out"
    yield heading(f"Best approximation of degree {best.degree}", margin * bool(best.polynomial.margin))
    yield facts(
        [
            ("polynomial", written(best.polynomial, _APPROXIMATION_TERMS)),
            ("squared distance", show(best.squared_error)),
            ("Pr[its sign is wrong]", show(best.sign_error)),
        ]
    )
    yield heading("Concentration", "bounds on the weight above level k")
    yield hypotheses(spectrum.concentration_bounds)
    yield from tail_table(spectrum.concentration_bounds)


def _monotone_text(spectrum: SpectrumSummary) -> str:
    if spectrum.is_monotone is None:
        return "no counterexample in the samples" + ("; unate" if spectrum.is_unate else "")
    others = {True: "no, but unate", False: "no, nor unate", None: "no; it may be unate"}
    return "yes" if spectrum.is_monotone else others[spectrum.is_unate]


def _bands(spectrum: SpectrumSummary) -> Iterator[tuple[int, int, Quantity]]:
    """Single levels where they are few, and otherwise ever wider runs of them."""
    top, above, first = int(spectrum.degree.high), spectrum.weights_above, 0
    while first <= top:
        last = first
        if first > _SINGLE_LEVELS and (top > _MOST_LEVELS or spectrum.method != "exact"):
            is_rest = above[first - 1].high < _NEGLIGIBLE_TAIL
            last = top if is_rest else min(first - 1 + (1 << (first - 1).bit_length() - 2), top)
        if first == last:
            yield first, last, spectrum.level_weights[first]
        elif spectrum.method == "exact":
            yield first, last, Quantity.total(each.number for each in spectrum.level_weights[first : last + 1])
        else:
            low, high = above[first - 1].low - above[last].high, above[first - 1].high - above[last].low
            yield first, last, Quantity(None, max(low, 0.0), high, "sampled")
        first = last + 1


def _coefficients(spectrum: SpectrumSummary, show: Show) -> Blocks:
    terms, ceiling = spectrum.largest_coefficients, spectrum.coefficient_ceiling
    is_complete = ceiling <= min((abs(float(term.coefficient)) for term in terms), default=0)
    if terms:
        yield table(
            ("largest coefficients" + " found" * (not is_complete), "set"),
            (("+" * (float(term.coefficient) > 0) + show(term.coefficient), _set_text(term.inputs)) for term in terms),
        )
    if not is_complete:
        bound = Quantity(None, 0.0, ceiling, "sampled")
        yield sentence(f"The magnitude of {'any other' if terms else 'every'} coefficient lies in {bound}.")
    if spectrum.spectral_sample:
        yield sentence(
            f"Draws from the spectral sample: {', '.join(_set_text(each, 4) for each in spectrum.spectral_sample)}"
        )


def _influences(spectrum: SpectrumSummary, show: Show) -> Blocks:
    # Rounded, so that equal influences keep the inputs' order whatever their last digits are.
    ranked = sorted(spectrum.influences.items(), key=lambda item: -float(f"{item[1].value or 0:.12g}"))
    if ranked:
        yield table(
            ("input", "influence", ""),
            ((shorten(name), show(each), bar(each.value or 0)) for name, each in ranked[:_MOST_INFLUENCES]),
        )
    if len(ranked) > _MOST_INFLUENCES:
        yield sentence(f"and {counted(len(ranked) - _MOST_INFLUENCES, 'more input')}, down to {show(ranked[-1][1])}")


def _set_text(names: tuple[str, ...], most: int = 26) -> str:
    return f"{{{listed(names, most)}}}"


def _path_text(path: Path) -> str:
    factors = (f"(1{'+−'[bit]}{shorten(name)})/2" for name, bit in path.tests.items())
    return "+−"[path.value] + ("·".join(factors) or "1")
