"""Lists of functions against published counts and against their definitions."""

import itertools
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import lmn_dsl as lmn


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("kind", "up_to", "first", "counts"),
    [
        (None, "npn", 0, [1, 2, 4, 14, 222]),
        (None, "permutation", 0, [2, 4, 12, 80, 3984]),
        ("monotone", None, 0, [2, 3, 6, 20, 168, 7581]),
        ("monotone", "permutation", 0, [2, 3, 5, 10, 30, 210, 16_353]),
        ("threshold", None, 0, [2, 4, 14, 104, 1882, 94_572]),
        ("threshold", "npn", 0, [1, 2, 3, 6, 15, 63, 567]),
        slow("monotone", None, 6, [7_828_354]),
        slow("threshold", None, 6, [15_028_134]),
    ],
)
def test_published_counts(kind, up_to, first, counts):
    assert [len(lmn.all_functions(n, up_to, kind=kind)) for n in range(first, first + len(counts))] == counts


@pytest.mark.slow
def test_the_threshold_classes_of_seven_inputs():
    fs = lmn.all_functions(7, "npn", kind="threshold")
    assert (len(fs), fs.class_size.sum()) == (14_755, 8_378_070_864)


@pytest.mark.slow
def test_the_permutation_classes_of_five_inputs():
    counts = lmn.FunctionStream(5, "permutation").map(lambda fs: np.array([len(fs), fs.class_size.sum()]))
    assert sum(counts).tolist() == [37_333_248, 2**32]


def test_the_classes_of_five_inputs():
    fs = lmn.all_functions(5, "npn")
    assert (len(fs), fs.class_size.sum()) == (616_126, 2**32)
    assert np.bincount(fs.depth).tolist() == [1, 1, 3, 52, 30_266, 585_803]
    assert (fs.entropy[1:] / fs.total_influence[1:]).max() == pytest.approx(3.62374, abs=1e-5)


def members(kind, inputs):
    fs = lmn.all_functions(inputs)
    bits, rows = np.asarray(fs), np.arange(1 << inputs)
    if kind == "monotone":
        return fs[np.all([bits <= bits[:, rows | 1 << at] for at in range(inputs)], axis=(0, 2))]
    if kind == "symmetric":
        return fs[(bits == bits[:, (1 << np.bitwise_count(rows)) - 1]).all(axis=1)]
    if kind == "threshold":
        weights = np.array(list(itertools.product(range(-3, 4), repeat=inputs)))
        sums = weights @ (rows >> np.arange(inputs)[:, None] & 1)
        return fs[np.unique([(sums >= least) @ (1 << rows) for least in range(-12, 14)])]
    return fs


def numbers(fs):
    return np.asarray(fs) @ (1 << np.arange(1 << fs.input_count))


@pytest.mark.parametrize("up_to", [None, "permutation", "npn"])
@pytest.mark.parametrize(
    ("kind", "inputs"), [(None, 3), *itertools.product(["monotone", "symmetric", "threshold"], [1, 2, 4])]
)
def test_classes_and_their_sizes_equal_brute_force(kind, up_to, inputs):
    listed, everyone = lmn.all_functions(inputs, up_to, kind=kind), members(kind, inputs)
    own, all_classes = (numbers(each.representatives(up_to) if up_to else each) for each in (listed, everyone))
    assert sorted(zip(own, listed.class_size, strict=True)) == list(
        zip(*np.unique(all_classes, return_counts=True), strict=True)
    )
    assert set(numbers(listed)) <= set(numbers(everyone))


@pytest.mark.parametrize(
    ("inputs", "up_to", "kind", "chunks"),
    [(5, "npn", None, [0, 5, 100]), (5, "permutation", None, [2000]), slow(7, "permutation", "monotone", [40, 9000])],
)
def test_a_chunk_holds_least_tables(inputs, up_to, kind, chunks):
    stream = lmn.FunctionStream(inputs, up_to, kind=kind)
    for number in chunks:
        some = stream[number]
        some = some[:: len(some) // 500 + 1]
        least = some.representatives(up_to)
        assert len(some) > 0
        assert np.array_equal(least, some)
        assert np.array_equal(least.class_size, some.class_size)


def test_a_stream_gives_the_same_on_any_number_of_threads():
    stream, seen = lmn.FunctionStream(6, "permutation", kind="monotone"), []
    with lmn.use_threads(3):
        sums = list(stream.map(lambda fs: fs.class_size.sum(), progress=lambda *state: seen.append(state)))
    assert sums == [chunk.class_size.sum() for chunk in stream]
    assert sum(sums) == 7_828_354
    assert seen == [(done + 1, 210) for done in range(210)]
    assert list(stream.map(lambda fs: fs.class_size.sum(), chunks=[7, 2])) == [sums[7], sums[2]]


@pytest.mark.slow
def test_a_stream_runs_in_other_processes_and_on_dask():
    distributed = pytest.importorskip("distributed")
    stream = lmn.FunctionStream(5, "permutation", kind="monotone")
    expected = [chunk.depth.sum() for chunk in stream]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(stream.map(lambda fs: fs.depth.sum(), executor=pool)) == expected
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=1, **on_loopback) as cluster, distributed.Client(cluster) as client:
        assert list(stream.map(lambda fs: fs.depth.sum(), executor=client.get_executor())) == expected


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        (5, {}, "4,294,967,296 functions of 5 inputs, which are too many to hold"),
        (6, {"up_to": "npn"}, "200,253,952,527,184 NPN classes"),
        (7, {"up_to": "permutation", "kind": "monotone"}, "490,013,148 .* lmn.FunctionStream"),
        (7, {"kind": "monotone"}, "2,414,682,040,998"),
        (16, {}, r"over 10\^19,728"),
        (8, {"up_to": "npn", "kind": "threshold"}, "only up to 7 inputs"),
        (17, {"kind": "symmetric"}, "past the limit of 16"),
        (3, {"kind": "monotonic"}, "did you mean 'monotone'"),
        (-1, {}, "whole number"),
    ],
)
def test_an_impossible_request_is_refused_with_its_count(inputs, options, message):
    with pytest.raises(lmn.LmnError, match=message):
        lmn.all_functions(inputs, **options)
