"""Every function matches a data frame's columns by name, whichever library made the frame."""

from collections import namedtuple

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import lmn_dsl as lmn

F = lmn.parse("input a, b output f = a & ~b")
COLUMNS = {"remark": list("wxyz"), "B": [0, 0, 1, 1], "a": [False, True, False, True]}
LIBRARIES = [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table, pa.record_batch]


@pytest.mark.parametrize("make", LIBRARIES)
def test_evaluate_goes_by_name(make):
    h = lmn.learn([[0, 0], [1, 0], [0, 1], [1, 1]], [0, 1, 0, 0], inputs=F.inputs)
    for evaluate in (F.evaluate, F.truth_table().evaluate, h.evaluate, h.predict):
        assert evaluate(make(COLUMNS)).tolist() == [0, 1, 0, 0]
    assert lmn.spectrum(F).polynomial().evaluate(make(COLUMNS)).tolist() == [1, -1, 1, 1]
    with pytest.raises(lmn.ArgumentError, match="no column for 'b'"):
        F.evaluate(make({"a": [0], "c": [1]}))
    with pytest.raises(lmn.ArgumentError, match="column 'b'"):
        F.evaluate(make({"a": [0, 1], "b": [1, None]}))


@pytest.mark.parametrize("make", LIBRARIES)
def test_learning_from_a_frame(make):
    h = lmn.learn(make({"y": [0, 1, 0, 0], "a": COLUMNS["a"], "b": COLUMNS["B"]}), "y")
    assert h.inputs == ("a", "b")
    assert h.error(make(COLUMNS), make({"y": [0, 1, 0, 0]})).value == 0


def test_numbered_columns_go_by_their_numbers():
    frame = pd.DataFrame([[0, 0, 1], [1, 0, 0], [1, 1, 0], [0, 1, 1]] * 5)
    frame[2] = [0, 0, 0, 1] * 5
    for trained, later in [([0, 1, 2], [2, 1, 0]), ([2, 1, 0], [0, 1, 2]), ([2, 0], [0, 1, 2])]:
        h = lmn.learn(frame[trained], frame[0])
        assert h.predict(frame[later]).tolist() == frame[0].tolist()
    assert F.evaluate(pd.DataFrame([[1, 0]])).tolist() == [True]


def test_inputs_with_no_names_take_only_numbered_columns():
    unnamed = lmn.TruthTable([0, 1, 0, 0])
    assert unnamed.evaluate(pd.DataFrame({"x[1]": [1], "x[0]": [0]})).tolist() == [False]
    assert unnamed.evaluate(pl.DataFrame({"column_1": [0], "column_0": [1]})).tolist() == [True]
    with pytest.raises(lmn.ArgumentError, match="to_numpy"):
        unnamed.evaluate(pd.DataFrame({"p": [1], "q": [0]}))


Pair = namedtuple("Pair", "b a")


@pytest.mark.parametrize(
    "X", [[Pair(0, 1)], [pd.Series({"b": 0, "a": 1})], {"b": [0], "a": [1]}, np.zeros(1, [("b", int), ("a", int)])]
)
def test_names_outside_a_frame_are_never_dropped(X):
    for use in (F.evaluate, lambda rows: lmn.learn(rows, [1])):
        with pytest.raises(lmn.ArgumentError, match="X has names"):
            use(X)


def test_biases_in_a_named_tuple_go_by_name():
    assert lmn.spectrum(F, bias=Pair(b=0, a=1)).probability_true == 1


def test_inputs_cannot_swap_the_names_of_columns():
    frame = pd.DataFrame({"a": [0, 1], "b": [1, 1]})
    assert lmn.learn(frame, [0, 1], inputs=["a", "c"]).inputs == ("a", "c")
    with pytest.raises(lmn.ArgumentError, match="would give 'a' the name of the column 'b'"):
        lmn.learn(frame, [0, 1], inputs=["b", "a"])


@pytest.mark.parametrize(
    "column",
    [
        pa.array([1, None]).dictionary_encode(),
        pa.DictionaryArray.from_arrays([0, 1], [1, None]),
        pa.array([[1], [0]]),
        pl.Series([1, 0], dtype=pl.Int128),
        pl.Series([[1], [0]], dtype=pl.Array(pl.Int8, 1)),
        pl.Series([{"b": 1}, {"b": 0}]),
    ],
    ids=range(6),
)
def test_columns_that_are_no_plain_numbers_are_refused(column):
    make = pl.DataFrame if isinstance(column, pl.Series) else pa.table
    with pytest.raises(lmn.ArgumentError, match="column 'b'"):
        F.evaluate(make({"a": [0, 1], "b": column}))
    with pytest.raises(lmn.ArgumentError, match=r"^y"):
        lmn.learn([[0], [1]], column)
    with pytest.raises(lmn.ArgumentError):
        lmn.TruthTable(column)


@pytest.mark.parametrize(("make", "names"), [(pd.DataFrame, [0, 1]), (pa.record_batch, ["a", "b"])])
def test_the_classifier_refuses_columns_in_another_order(make, names):
    columns = list(zip(names, ([0, 1, 0, 1], [0, 0, 1, 1]), strict=True))
    model = lmn.FourierClassifier("lmn", 1).fit(make(dict(columns)), [0, 1, 0, 1])
    assert model.predict(make(dict(columns))).tolist() == [0, 1, 0, 1]
    with pytest.raises(ValueError, match="order"):
        model.predict(make(dict(reversed(columns))))
