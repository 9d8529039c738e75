"""How each exercise of the course is judged. No answer is written here: each judge computes the truth."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

import lmn_dsl as lmn

from .answers import Trial, as_feedback, number_in, require, require_code, require_number, restriction_in, table_in

Judge = Callable[..., None]  # takes the answer and what the question gives, and raises a WrongAnswer


class Exercise(NamedTuple):
    judge: Judge
    hint: str
    moral: str  # what a right answer shows


EXERCISES: dict[str, Exercise] = {}

# Students' code is tried on these. The last has no symmetry that could hide a slip.
_SPECIMENS = (
    "input x[2]  output f = x[0] & x[1]",
    "input x[3]  output f = MAJ(x)",
    "input x[4]  output f = x[0] & ~x[1] | x[1] & x[2] & (x[3] | x[0])",
)


def _exercise(name: str, hint: str, moral: str) -> Callable[[Judge], Judge]:
    def register(judge: Judge) -> Judge:
        EXERCISES[name] = Exercise(judge, hint, moral)
        return judge

    return register


def _specimens() -> dict[str, lmn.Circuit]:
    """By their formulas."""
    return {text.partition("= ")[2]: lmn.parse(text) for text in _SPECIMENS}


def _on_signs(f: lmn.Function) -> Callable[[Sequence[int]], int]:
    """As the notebooks write a function: from a sequence of ±1 values to ±1."""
    return lambda x: -1 if f.evaluate([[value < 0 for value in x]])[0] else 1


def _subsets(n: int) -> list[tuple[int, ...]]:
    return [subset for size in range(n + 1) for subset in itertools.combinations(range(n), size)]


def _level_weights(f: lmn.Function) -> list[float]:
    return [float(weight) for weight in lmn.spectrum(f).level_weights]


# 1. A function is a polynomial


@_exercise(
    "expansion",
    "(1 - a)/2 is 1 where a is true, and 0 elsewhere. Start from +1, and subtract 2 on the rows where f is true.",
    "The same recipe gives the polynomial of any function.",
)
def _expansion(answer: Any, f: lmn.Function) -> None:
    require(isinstance(answer, dict), "This needs a dictionary, with a coefficient for each set of inputs.")
    with as_feedback():
        polynomial = lmn.Polynomial({names: number_in(each) for names, each in answer.items()}, inputs=f.inputs)
    for row in itertools.product([0, 1], repeat=len(f.inputs)):
        x = [1 - 2 * bit for bit in row]
        value, truth = polynomial.evaluate([row])[0], _on_signs(f)(x)
        where = ", ".join(f"{name} = {sign:+}" for name, sign in zip(f.inputs, x, strict=True))
        require(math.isclose(value, truth), f"At {where} your polynomial is {value:g}, and the function is {truth:+}.")


@_exercise(
    "coefficient",
    "For each x in cube(n), multiply f(x) by math.prod(x[i] for i in S). Then take the mean.",
    "A coefficient is an average, so random examples can estimate it. Notebook 5 rests on that.",
)
def _coefficient(answer: object) -> None:
    trials = []
    for formula, f in _specimens().items():
        n = len(f.inputs)
        for subset in _subsets(n):
            truth = lmn.spectrum(f).coefficient([f.inputs[i] for i in subset])
            trials.append(Trial(f"{formula} and S = {subset}", (_on_signs(f), n, subset), truth))
    require_code(answer, trials)


@_exercise(
    "parseval",
    "All the squares add up to 1. Subtract those of the coefficients that you were told.",
    "That is the mean squared error of the best linear approximation, found without any higher coefficient.",
)
def _parseval(answer: object, f: lmn.Function) -> None:
    require_number(answer, lmn.spectrum(f).weight_above(1))


@_exercise(
    "flat",
    "Which function of two inputs has this property? XOR multiplies ±1 values, and so multiplies polynomials.",
    "Such a function is called bent. It is as far from every parity as a function can be.",
)
def _flat(answer: object, n: int) -> None:
    f = table_in(answer, n)
    require(len(f.inputs) == n, f"It needs {n} inputs, and has {len(f.inputs)}.")
    sizes = np.abs(lmn.fourier_transform(f))
    require(sizes.min() == sizes.max(), f"Its coefficients range in size from {sizes.min():g} to {sizes.max():g}.")


# 2. Influence and noise


@_exercise(
    "pivotal",
    "The input matters when the rest of its own tribe is true, and no other tribe is unanimous. Those are independent.",
    "Wider tribes make the first event rarer, and more tribes make the second rarer.",
)
def _pivotal(answer: object, f: lmn.Function) -> None:
    require_number(answer, lmn.spectrum(f).influences[f.inputs[0]])


@_exercise(
    "influence",
    "x[:i] + (-x[i],) + x[i + 1 :] is x with input i flipped. On what share of cube(n) does that change f?",
    "Your count agrees with the weight of the sets that contain the input.",
)
def _influence(answer: object) -> None:
    trials = [
        Trial(f"{formula} and i = {i}", (_on_signs(f), len(f.inputs), i), lmn.spectrum(f).influences[name])
        for formula, f in _specimens().items()
        for i, name in enumerate(f.inputs)
    ]
    require_code(answer, trials)


@_exercise(
    "small-influences",
    "Majority is not good enough. Try Tribes, and choose the number of tribes that balances it.",
    "By the theorem of Kahn, Kalai and Linial, nothing beats Tribes by more than a constant factor.",
)
def _small_influences(answer: object, n: int, below: float) -> None:
    spectrum = lmn.spectrum(table_in(answer, n))
    true = float(spectrum.probability_true)
    require(0.45 <= true <= 0.55, f"It is true on {true:.1%} of the rows, which is not between 45% and 55%.")
    largest = max(map(float, spectrum.influences.values()))
    require(largest < below, f"Its largest influence is {largest:.4g}, which is not below {below}.")


@_exercise(
    "noise",
    "Find the stability at rho = 1 - 2 * delta. It is the chance of agreeing minus the chance of differing.",
    "The higher the weight lies, the more noise matters.",
)
def _noise(answer: object) -> None:
    trials = [
        Trial(f"{formula} and delta = {delta}", (_level_weights(f), delta), lmn.spectrum(f).noise_sensitivity(delta))
        for formula, f in _specimens().items()
        for delta in (0.1, 0.3)
    ]
    require_code(answer, trials)


# 3. Decision trees and restrictions


@_exercise(
    "depth",
    "Try each input as the first question, and simplify what is left for both answers. Is every term needed?",
    "The depth belongs to the function, however clumsily it is written.",
)
def _depth(answer: object, f: lmn.Function) -> None:
    require_number(answer, lmn.decision_tree_depth(f))


@_exercise(
    "silence",
    "Every term needs one false literal. Look first for an input that can kill two terms at once.",
    "One true term makes a DNF true, but to make it false you must kill them all.",
)
def _silence(answer: object, f: lmn.Function, free: int) -> None:
    rho = restriction_in(answer, f)
    left = f.restrict(rho).truth_table()
    require(not left.count(), f"What is left is still true on {left.count()} of its {len(left)} rows.")
    require(len(rho.free) >= free, f"It is false, but the number of free inputs is {len(rho.free)}, not {free}.")


@_exercise(
    "survival",
    "No input may be fixed to false. From the chance of that, take away the chance that all are fixed to true.",
    "For a small p that is about p·w / 2^(w-1), so a wide term almost never survives.",
)
def _survival(answer: object) -> None:
    terms = {w: lmn.parse(f"input x[{w}]  output f = AND(x)") for w in (1, 2, 5)}
    trials = [
        Trial(f"w = {w} and p = {p}", (w, p), lmn.switching(term, p=p).tail(1))
        for w, term in terms.items()
        for p in (0.1, 0.6)
    ]
    require_code(answer, trials)


# 4. The switching lemma


@_exercise(
    "rate",
    "Read the width w off the DNF, and make 5·p·w equal to a half.",
    "Each further level of depth then halves the bound, however many terms there are.",
)
def _rate(answer: object, f: lmn.Circuit) -> None:
    p = 0.01  # any will do, since the bound at t = 1 is proportional to p
    hastad = lmn.switching_bounds(f, lmn.switching(f, p=p))[0]
    require_number(answer, p * 0.5 / hastad.checks[0].bound)


@_exercise(
    "parity-tail",
    "The depth is the number of free inputs, which is binomial. math.comb(n, k) counts the ways to choose k.",
    "For a fixed p and t this tends to 1 as n grows, while Håstad's bound does not depend on n.",
)
def _parity_tail(answer: object) -> None:
    runs = {(n, p): lmn.switching(lmn.parse(f"input x[{n}]  output f = XOR(x)"), p=p) for n, p in ((3, 0.5), (8, 0.2))}
    trials = [
        Trial(f"n = {n}, p = {p} and t = {t}", (n, p, t), run.tail(t))
        for (n, p), run in runs.items()
        for t in range(n + 1)
    ]
    require_code(answer, trials)


@_exercise(
    "wasteful",
    "The canonical tree reads the terms in order. Make the last term true, and leave the first ones undecided.",
    "The proof bounds even this wasteful tree, which is one reason why the lemma has so much slack.",
)
def _wasteful(answer: object, f: lmn.Circuit, gap: int) -> None:
    rho = restriction_in(answer, f)
    best = int(lmn.decision_tree_depth(f.restrict(rho)))
    (canonical,) = lmn.canonical_tree(f, rho).structure.trees.values()
    require(canonical.depth >= best + gap, f"The canonical tree has depth {canonical.depth}, and the best has {best}.")


# 5. Learning


@_exercise(
    "surviving-weight",
    "Multiply weights[k] by the chance that t or more of k inputs stay free. You found that chance for parity.",
    "This is the bridge from restrictions to the spectrum.",
)
def _surviving_weight(answer: object) -> None:
    trials = []
    for formula, f in _specimens().items():
        for p, t in ((0.5, 1), (0.3, 2)):
            truth = lmn.lmn_argument(f, lmn.switching(f, p=p), t=t).high_weight
            trials.append(Trial(f"{formula}, p = {p} and t = {t}", (_level_weights(f), p, t), truth))
    require_code(answer, trials)


@_exercise(
    "enough-degree",
    "Print lmn.spectrum(tribes).weight_above(d) for d = 0, 1, 2 and so on.",
    "That is the concentration degree. It decides how many coefficients a learner must estimate.",
)
def _enough_degree(answer: object, f: lmn.Function, epsilon: float) -> None:
    require_number(answer, lmn.spectrum(f).concentration_degree(epsilon))


@_exercise(
    "estimate",
    "It is your coefficient function of notebook 1, with the mean taken over the examples in place of the cube.",
    "Do that for every small set, take the sign of the polynomial, and you have the whole algorithm.",
)
def _estimate(answer: object) -> None:
    trials = []
    for formula, f in _specimens().items():
        rows, labels = (1 - 2 * bits.astype(int) for bits in lmn.sample(f, 25))
        examples = list(zip(map(tuple, rows.tolist()), labels.tolist(), strict=True))
        for subset in _subsets(len(f.inputs)):
            truth = np.mean(labels * rows[:, list(subset)].prod(axis=1))
            trials.append(Trial(f"{len(examples)} examples of {formula} and S = {subset}", (examples, subset), truth))
    require_code(answer, trials)


@_exercise(
    "invisible",
    "Which function has all its weight on a single set?",
    "Every coefficient that the learner estimates is 0, so it sees nothing but noise.",
)
def _invisible(answer: object, n: int, degree: int) -> None:
    seen = 1 - float(lmn.spectrum(table_in(answer, n)).weight_above(degree))
    require(not seen, f"It has the weight {seen:.4g} on the levels up to {degree}.")


# 6. A search for a counterexample


@_exercise(
    "fewest-inputs",
    'Try lmn.search(n, where="depth > degree") for n = 1, 2, 3 and so on.',
    "The searches that found nothing are part of the answer: they prove that no smaller example exists.",
)
def _fewest_inputs(answer: object) -> None:
    least = next(n for n in itertools.count(1) if lmn.search(n, where="depth > degree").function is not None)
    require_number(answer, least)


@_exercise(
    "blocks",
    "Search on 4 inputs, with a condition on block_sensitivity and sensitivity. Pass on the result's function.",
    "Rubinstein's functions make this gap quadratic, and Huang proved that it is at most polynomial.",
)
def _blocks(answer: object, n: int) -> None:
    measures = lmn.complexity(table_in(answer, n))
    single, blocks = measures.sensitivity, measures.block_sensitivity
    require(blocks > single, f"Its sensitivity and its block sensitivity are both {single}.")


@_exercise(
    "least-stable",
    'Search with kind="threshold", where="probability_true == 1/2" and minimize="noise_stability(0.1)".',
    "The conjecture is false: a vote with unequal weights can be less stable than majority.",
)
def _least_stable(answer: object, n: int, rho: float) -> None:
    f = table_in(answer, n)
    votes = lmn.all_functions(len(f.inputs), up_to="npn", kind="threshold").representatives("npn")
    require(lmn.TruthTables([f]).representatives("npn")[0] in list(votes), "It is not a threshold function.")
    majority = lmn.parse(f"input x[{n}]  output f = MAJ(x)")
    own, majoritys = (lmn.spectrum(each).noise_stability(rho) for each in (f, majority))
    require(own < majoritys, f"Its stability is {own}, and majority's is {majoritys}.")
