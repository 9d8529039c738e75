"""Black boxes, against the circuits that answer for them."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from naive_bias import holds

import lmn_dsl as lmn

SMALL = lmn.parse("input x[9]  output f = MAJ(x[0] & x[1], x[2] ^ x[3], OR(x[i] for i in range(4, 8)))")
LARGE = lmn.parse("input x[48]  output f = OR(AND(x[4*i + j] for j in range(4)) for i in range(12))")


class Recorder:
    def __init__(self, circuit):
        self.circuit = circuit
        self.batches = []
        self.threads = set()

    def __call__(self, X):
        self.batches.append(len(X))
        self.threads.add(threading.get_ident())
        return self.circuit.evaluate(X)


def test_a_small_oracle_is_asked_for_each_row_once():
    f = lmn.Oracle(SMALL.evaluate, 9)
    analysis = lmn.analyze(f)
    output = analysis.outputs["f"]
    assert output.spectrum.level_weights == lmn.spectrum(SMALL).level_weights
    assert output.switching.decision_tree_depth == lmn.decision_tree_depth(SMALL)
    assert lmn.disagreement(f, SMALL) == 0
    assert f.queries == 512
    assert analysis.queries == 512


@pytest.mark.parametrize("most_queries", [200_000, 3 * 10**6])
def test_a_large_oracle_is_analysed_within_its_limit_on_the_calling_thread(most_queries):
    recorder = Recorder(LARGE)
    f = lmn.Oracle(recorder, 48, most_queries=most_queries)
    with lmn.use_threads(4):
        output = lmn.analyze(f).outputs["f"]
    exact = lmn.spectrum(LARGE)
    assert holds(output.spectrum.probability_true, exact.probability_true)
    assert holds(output.spectrum.total_influence, exact.total_influence)
    assert holds(output.switching.decision_tree_depth, 48)
    assert sum(recorder.batches) == f.queries
    assert recorder.threads == {threading.get_ident()}


@pytest.mark.parametrize("threads", [1, 3])
def test_restrictions_are_tabulated_in_large_batches(threads):
    recorder = Recorder(LARGE)
    run = lmn.switching(lmn.Oracle(recorder, 48, threads=threads), 0.08, 4000, 5)
    assert run.distribution[:5] == lmn.switching(LARGE, 0.08, 4000, 5).distribution[:5]
    assert len(recorder.batches) < 20


@pytest.mark.slow
@pytest.mark.parametrize("real", [False, True])
def test_the_page_needs_no_gates(real):
    f = lmn.Oracle(LARGE.evaluate, 48, real=real, most_queries=10**6)
    page = lmn.html_report(f)
    assert "The oracle was asked about" in page
    assert "Shapley" in page


def test_a_restricted_oracle_is_the_restricted_circuit():
    rho = lmn.random_restriction(LARGE, k=10, seed=3)
    f = lmn.Oracle(LARGE.evaluate, 48)
    assert f.restrict(rho).truth_table() == LARGE.restrict(rho).truth_table()
    assert f.queries == 1024


def test_examples_and_the_query_learner():
    f = lmn.Oracle(lambda X: X[:, 1] ^ X[:, 30], [f"in{i}" for i in range(40)])
    X, y = lmn.sample(f, 1000)
    assert y.tolist() == (X[:, 1] ^ X[:, 30]).tolist()
    assert lmn.learn_by_queries(f).coefficients == {("in1", "in30"): 1.0}
    real = lmn.Oracle(lambda X: 2.5 * X[:, 7], 40, real=True)
    assert lmn.learn_by_queries(real).coefficients == pytest.approx({(): 1.25, ("x[7]",): -1.25})


@pytest.mark.parametrize("spell", [lambda y: y, lambda y: y.astype(float)[:, None], lambda y: (1 - 2 * y).tolist()])
def test_labels_have_several_spellings(spell):
    assert lmn.Oracle(lambda X: spell(SMALL.evaluate(X)), 9).truth_table() == SMALL.truth_table()


def spelled(condition, signed):
    """The oracle's function that answers 1 except where the condition holds."""
    return lambda X: np.where(condition(X), -1 if signed else 0, 1)


def is_the_needle(X):
    """One late row of a table of 18 inputs, which no search of corners finds."""
    return (X[:, :18] == np.arange(18) % 2).all(axis=1)


@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_rare_label_settles_the_spelling_wherever_it_lies(signed, threads):
    def rare(chance):
        return chance if signed else 1 - chance

    def wide():
        return lmn.Oracle(spelled(lambda X: X[:, :25].all(axis=1), signed), 32, threads=threads, most_queries=10**6)

    same = lmn.parse(f"input x[32]  output f = {'' if signed else '~'}AND(x[i] for i in range(25))")
    assert holds(lmn.spectrum(wide()).probability_true, rare(2**-25))
    assert holds(lmn.spectrum(wide(), bias=0.25).probability_true, rare(4**-25))
    assert lmn.disagreement(wide(), same) < 0.01
    assert list(wide().restrict("0" * 31 + "*").truth_table()) == [not signed] * 2
    assert lmn.learn_by_queries(wide()).coefficients == {(): 1.0 if signed else -1.0}

    small = lmn.Oracle(spelled(is_the_needle, signed), 18, threads=threads, batch_size=5000)
    assert lmn.spectrum(small).probability_true == rare(2**-18)
    assert small.queries == 2**18
    assert lmn.Oracle(spelled(is_the_needle, signed), 18).evaluate([[0] * 18]).tolist() == [not signed]


@pytest.mark.parametrize("inputs", [0, 3, 12, 40])
def test_an_oracle_that_only_answers_one_needs_the_callers_word(inputs):
    def ones(X):
        return np.ones(len(X), int)

    for call in (lambda f: lmn.spectrum(f).probability_true, lambda f: f.restrict("1" * inputs).truth_table()):
        with pytest.raises(lmn.ArgumentError, match="signed=True"):
            call(lmn.Oracle(ones, inputs, most_queries=10**6))
    with pytest.raises(lmn.ArgumentError, match="signed=True"):
        lmn.learn_by_queries(ones, inputs)
    for signed in (False, True):
        assert lmn.Oracle(ones, inputs, signed=signed).evaluate(np.ones((1, inputs))).tolist() == [not signed]
        assert lmn.learn_by_queries(ones, inputs, signed=signed).coefficients == {(): 1.0 if signed else -1.0}


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("zero", [0, False])
def test_two_spellings_are_refused_in_either_order(first, zero):
    f = lmn.Oracle(lambda X: [-1 if X[0, 0] else zero], 1, batch_size=1)
    with pytest.raises(lmn.ArgumentError, match="every answer must be"):
        f.evaluate([[first], [1 - first]])


def test_a_search_for_a_tree_keeps_within_its_budget():
    f = lmn.Oracle(LARGE.evaluate, 48)
    assert lmn.explain_depth(f, budget=10**8).tree is None
    assert f.queries < 10**6


def test_the_limit_is_never_passed():
    recorder = Recorder(LARGE)
    with pytest.raises(lmn.LimitError, match="most_queries"):
        lmn.switching(lmn.Oracle(recorder, 48, most_queries=50_000), 0.1, 10**5)
    assert sum(recorder.batches) <= 50_000
    f = lmn.Oracle(lambda X: X[:, 0], 28)
    with pytest.raises(lmn.LimitError, match="268,435,456 queries"):
        lmn.spectrum(f, exact=True)
    assert f.queries == 0


def test_an_executor_is_refused_since_queries_would_go_uncounted():
    with ThreadPoolExecutor(1) as executor, pytest.raises(lmn.ArgumentError, match="threads"):
        lmn.switching(lmn.Oracle(LARGE.evaluate, 48), 0.05, 100, executor=executor)


@pytest.mark.parametrize("call", [lmn.analyze, lambda f: lmn.switching(f, 0.05, 500), lambda f: lmn.sample(f, 10**6)])
@pytest.mark.parametrize("threads", [1, 2])
def test_its_exception_reaches_the_caller(call, threads):
    def broken(X):
        raise KeyError("inside")

    with pytest.raises(KeyError, match="inside"):
        call(lmn.Oracle(broken, 40, threads=threads))


@pytest.mark.parametrize(
    ("function", "real", "message"),
    [
        (lambda X: X, False, r"shape \(8, 3\)"),
        (lambda X: True, False, r"shape \(\)"),
        (lambda X: X.sum(axis=1), False, "answered 2 for the row 110"),
        (lambda X: X[:, 0] - X[:, 1], False, "answered -1"),
        (lambda X: np.where(X[:, 2], np.nan, 1), False, "nan for the row 001"),
        (lambda X: np.where(X[:, 2], np.nan, 1), True, "nan for the row 001"),
        (lambda X: ["yes"] * len(X), False, "'yes'"),
        (lambda X: None, True, "None"),
    ],
)
def test_a_bad_answer_is_a_clear_error(function, real, message):
    with pytest.raises(lmn.ArgumentError, match=message):
        lmn.spectrum(lmn.Oracle(function, 3, real=real))
