import numpy as np
import pandas as pd
import pytest
from generators import seeds, tables
from hypothesis import given, settings
from naive import all_rows, width
from scipy.sparse import csr_array
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Binarizer, OneHotEncoder
from sklearn.utils import get_tags

import lmn_dsl as lmn
from lmn_dsl.engine import use_instruction_set
from lmn_dsl.engine.bits import pack
from lmn_dsl.io.datasets.examples import as_examples
from lmn_dsl.learning.regression import SQUARES, Regression
from lmn_dsl.learning.sample import Sample, products


def accuracy(h, f):
    return 1 - h.error(*lmn.sample(f, 10_000, seed=99)).value


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_depth_4_trees_from_5000_examples(seed):
    f = lmn.random_tree(50, 4, seed=seed)
    clean = lmn.learn(*lmn.sample(f, 5000, seed=seed))
    assert clean.polynomial == lmn.spectrum(f).polynomial()
    assert accuracy(lmn.learn(*lmn.sample(f, 5000, seed=seed, noise=0.1)), f) >= 0.97
    assert accuracy(lmn.learn(*lmn.sample(f, 5000, seed=seed), method="lmn", degree=4), f) < 0.7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "least"),
    [
        ("input x[60] output f = XOR(x[10:50])", 1),
        ("input x[18] output f = XOR(x[:11]) ^ x[11] & x[12]", 1),
        ("input x[300] output f = x[7] ^ x[150] ^ x[299] ^ x[3] & x[4] & x[5]", 1),
        ("input a[20], b[20] output f = sum(2**i * (a[i] - b[i]) for i in range(20)) > 0", 0.98),
        ("input x[501] output f = MAJ(x)", 0.85),
    ],
)
def test_high_degrees_and_thresholds(text, least):
    f = lmn.parse(text)
    assert accuracy(lmn.learn(*lmn.sample(f, 3000)), f) >= least


def test_inputs_that_are_far_from_uniform():
    rng, f = np.random.default_rng(0), lmn.parse("input x[40] output f = x[1] & ~x[2] | x[20] ^ x[21]")
    X = (rng.random((8000, 40)) < 0.1) ^ (rng.random((8000, 1)) < 0.2)
    training, test = ((rows, f.evaluate(rows)) for rows in np.split(X, 2))
    assert lmn.learn(*training).error(*test).value < 0.005
    assert lmn.learn(*training, method="lmn", degree=2).error(*test).value > 0.1


def test_random_labels_give_a_short_hypothesis_and_an_honest_error():
    rng = np.random.default_rng(0)
    result = lmn.learn_and_test(as_examples(rng.integers(0, 2, (3000, 30)), rng.integers(0, 2, 3000)))
    assert result.hypothesis.polynomial.term_count < 10
    assert (result.samples, result.test_samples) == (2400, 600)
    assert result.test_error.low < 0.5 < result.test_error.high


def test_the_degree_is_a_cap():
    assert lmn.learn(*lmn.sample(lmn.random_tree(30, 4), 2000), degree=2).degree == 2


@settings(max_examples=8)
@given(tables(4))
def test_repeated_rows_of_a_small_table_are_learned_exactly(table):
    rows = all_rows(width(table))
    h = lmn.learn(np.tile(rows, (20, 1)), np.tile(table, 20))
    assert np.array_equal(h.predict(rows), table)


@settings(max_examples=10)
@given(tables(6))
def test_a_whole_table_is_learned_exactly(table):
    rows = all_rows(width(table))
    assert np.array_equal(lmn.learn(rows, table).predict(rows), table)


@pytest.mark.parametrize("text", ["XOR(x)", "AND(x)", "MAJ(x)", "x[0] & ~x[1] | x[2]"])
def test_a_few_clean_rows_are_not_answered_with_a_constant(text):
    f = lmn.parse(f"input x[3] output f = {text}")
    for rows in (all_rows(3), all_rows(3)[1:]):
        assert len(set(lmn.learn(rows, f.evaluate(rows)).predict(rows).tolist())) == 2


def test_the_classifier_takes_any_random_state():
    X, y = lmn.sample(lmn.random_tree(6, 2), 200)
    for state in (None, np.random.RandomState(1), np.int64(3)):
        assert lmn.FourierClassifier(random_state=state).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("options", [{}, {"method": "tree"}, {"method": "lmn", "degree": 2}])
def test_a_classifier_of_one_class_predicts_it(options):
    X = np.random.default_rng(0).integers(2, size=(80, 8))
    classifier = lmn.FourierClassifier(**options).fit(csr_array(X[:9]), ["only"] * 9)
    assert classifier.predict(csr_array(X)).tolist() == ["only"] * 80
    assert get_tags(classifier).input_tags.sparse


@pytest.mark.slow
@pytest.mark.parametrize("count", [1, 2, 7, 12, 30])
@pytest.mark.parametrize("inputs", [0, 3, 25])
def test_it_works_from_one_example_upward(count, inputs):
    X = np.random.default_rng(0).integers(0, 2, (count, inputs))
    assert lmn.learn(X, np.ones(count, int)).predict(X).tolist() == [1] * count
    assert lmn.learn(X, np.arange(count) % 2).predict(X).shape == (count,)


@given(seeds)
def test_the_refit_is_least_squares(instruction_set, seed):
    rng = np.random.default_rng(seed)
    X, y = (rng.random((700, 6)) < 0.3).view(np.uint8), rng.integers(0, 2, 700, np.uint8)
    sets = [(), (0,), (1, 2), (0, 3, 5), (4,)]
    design = np.column_stack([(1.0 - 2 * X[:, members]).prod(axis=1) for members in sets])
    assert np.array_equal(products(pack(X), pack(X), 700), (1.0 - 2 * X).T @ (1.0 - 2 * X))
    expected = np.linalg.lstsq(design, 1.0 - 2 * y)[0]
    assert Regression(Sample.of(X, y), sets, SQUARES).weights == pytest.approx(expected, abs=1e-6)


def test_one_seed_gives_one_hypothesis(instruction_set):
    X, y = lmn.sample(lmn.random_dnf(14, 6, 3), 900, noise=0.05)
    here = lmn.learn(X, y).coefficients
    use_instruction_set("baseline")
    with lmn.use_threads(1):
        assert lmn.learn(X, y).coefficients == here


@pytest.mark.slow
def test_a_learning_curve_falls():
    curve = lmn.learning_curve(lmn.random_tree(20, 3), [20, 200, 2000])
    assert [point.samples for point in curve] == [20, 200, 2000]
    assert curve[0].error.low > 0.2
    assert curve[2].error.value == 0
    given_examples = as_examples(*lmn.sample(lmn.random_tree(8, 2), 150))
    assert [point.samples for point in lmn.learning_curve(given_examples, method="lmn", degree=2)] == [25, 50, 100, 120]


@pytest.mark.slow
def test_the_contest_sets(corpus):
    errors = [
        lmn.learn(lmn.load_examples(path)).error(lmn.load_examples(str(path).replace(".train.", ".test."))).value
        for path in sorted((corpus / "iwls2020").glob("*.train.pla"))
    ]
    assert len(errors) == 9
    assert np.mean(errors) <= 0.02


def test_the_classifier_in_scikit_learn():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 8))
    y = np.where((X[:, 0] > 0) ^ (X[:, 3] > 0), "spam", "ham")
    assert cross_val_score(make_pipeline(Binarizer(), lmn.FourierClassifier()), X, y, scoring="roc_auc").min() == 1
    search = GridSearchCV(lmn.FourierClassifier("lmn"), {"degree": [1, 2]}).fit(X > 0, y)
    assert (search.best_params_, search.score(X > 0, y)) == ({"degree": 2}, 1)
    colours = pd.DataFrame({"colour": rng.choice(["red", "green", "blue"], 90)})
    assert (
        make_pipeline(OneHotEncoder(), lmn.FourierClassifier())
        .fit(colours, colours.colour)
        .score(colours, colours.colour)
        == 1
    )
