"""`use_threads` limits the libraries of linear algebra, and leaves them as it found them."""

import os
import subprocess
import sys

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import lmn_dsl as lmn
from lmn_dsl.base.blas import limited_blas, scipy_linalg

LATE_IMPORT = """
import lmn_dsl as lmn
from threadpoolctl import threadpool_info

def threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

with lmn.use_threads(1):
    X, y = lmn.sample(lmn.parse("input x[6] output f = MAJ(x)"), 40)
    lmn.learn(X, X.sum(axis=1) ** 0.5, real=True)
    print(threads())
print(threads())
"""


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@pytest.fixture
def three_threads():
    scipy_linalg()
    with threadpool_limits(3, "blas"):
        if blas_threads() != {3}:
            pytest.skip("this BLAS has no setting for its threads")
        yield


def test_a_block_lowers_the_threads_and_restores_them_after_an_error(three_threads):
    for count, expected in ((1, 1), (8, 3), (None, 3)):
        with pytest.raises(ZeroDivisionError), lmn.use_threads(count):
            assert blas_threads() == {expected}
            _ = 1 / 0
        assert blas_threads() == {3}


def test_blocks_may_end_in_any_order_as_on_several_threads(three_threads):
    first, second = limited_blas(1), limited_blas(2)
    first.__enter__()
    second.__enter__()
    assert blas_threads() == {1}
    first.__exit__(None, None, None)
    assert blas_threads() == {2}
    second.__exit__(None, None, None)
    assert blas_threads() == {3}


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="one core has one thread in any case")
def test_libraries_that_are_loaded_inside_the_block_are_limited(three_threads):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    printed = subprocess.check_output([sys.executable, "-c", LATE_IMPORT], env=environment, text=True)
    assert printed.split() == ["{1}", "{2}"]
