"""How far the mean of independent draws may lie from the truth."""

import math


def beta_quantile(a: int, b: int, chance: float) -> float:
    from scipy.special import betainc, betaincinv  # slow to import, and exact results never need it

    quantile = float(betaincinv(a, b, chance))
    if abs(betainc(a, b, quantile) - chance) <= 1e-6 * min(chance, 1 - chance):
        return quantile
    # SciPy 1.17 inverts wrongly near a = 1000 for large b. Bisection finds the end that lies further out.
    low, high = 0.0, 1.0
    while low < (middle := (low + high) / 2) < high:
        if betainc(a, b, middle) < chance:
            low = middle
        else:
            high = middle
    return low if chance < 0.5 else high


def margin_of_mean(variance: float, reach: float, count: int, risk: float) -> float:
    """For terms within `reach` of their mean, with at most this variance: Bernstein's or Chebyshev's, the smaller."""
    exponent = math.log(2 / risk)
    bernstein = math.sqrt(2 * variance * exponent / count) + 2 * reach * exponent / (3 * count)
    return min(bernstein, math.sqrt(variance / (count * risk)))


def empirical_margin(variance: float, spread: float, count: int, risk: float) -> float:
    """For terms at most `spread` apart, with this sample variance: empirical Bernstein (Maurer and Pontil)."""
    exponent = math.log(4 / risk)
    freedom = max(count - 1, 1)
    return math.sqrt(2 * variance * exponent / freedom) + 7 * spread * exponent / (3 * freedom)


def empirical_interval(total: float, squares: float, count: int, cap: float, risk: float) -> tuple[float, float]:
    """For the mean of terms from 0 to `cap`, given their sum and that of their squares."""
    mean = total / count
    margin = empirical_margin(max(squares - total * total / count, 0) / count, cap, count, risk)
    return float(min(max(mean - margin, 0), cap)), float(min(mean + margin, cap))
