import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from lmn_dsl.base.caching import cached_property


class Lazy:
    def __init__(self, compute):
        self.compute = compute

    @cached_property
    def value(self):
        return self.compute()


def test_threads_that_ask_at_once_compute_a_value_once():
    calls, second_call = [], threading.Event()

    def compute():
        calls.append(1)
        if len(calls) > 1:
            second_call.set()
        second_call.wait(0.1)
        return object()

    shared = Lazy(compute)
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(lambda _: shared.value, range(3)))) == 1
    assert len(calls) == 1


def test_different_objects_do_not_wait_for_each_other():
    both_inside = threading.Barrier(2, timeout=20)
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(lambda _: Lazy(both_inside.wait).value, range(2))) == {0, 1}


def test_a_failure_is_not_kept():
    divisors = [1, 0]
    lazy = Lazy(lambda: 1 / divisors.pop())
    with pytest.raises(ZeroDivisionError):
        _ = lazy.value
    assert lazy.value == 1
