"""Short cuts that must leave the numbers as they are."""

import numpy as np
import pytest

import lmn_dsl as lmn
from lmn_dsl.fourier.choice import SpectrumChooser
from lmn_dsl.fourier.relatives import Relative, smaller_relatives
from lmn_dsl.functions.settings import Settings


def test_relatives():
    nodes = {"large": np.arange(300), "twin": np.arange(1, 301), "small": np.arange(100), "apart": np.arange(400, 600)}
    assert smaller_relatives(nodes) == {"large": Relative("small", False), "twin": Relative("large", True)}


def test_the_order_of_asking_changes_no_method():
    f = lmn.parse(
        """input x[12], y
        hard = XOR(x[i] & x[(5*i+1) % 12] & x[(7*i+2) % 12] for i in range(12))
        output easy = OR(x)
        output larger = hard & y
        output smaller = hard
        """
    )
    settings = Settings(budget=lmn.Budget(table_inputs=4, diagram_nodes=40))
    for names in (f.outputs, f.outputs[::-1]):
        chooser = SpectrumChooser(f, settings)
        methods = {name: chooser.best(name).method for name in names}
        assert methods == {"easy": "exact", "larger": "sampled", "smaller": "sampled"}


def test_words_that_are_compared_in_pairs_get_an_exact_spectrum():
    f = lmn.parse(
        """input a[24], b[24], c[24], d[24]
        def exceeds(x, y, i) = if i < 0 then 0 else (x[i] & ~y[i]) | (~(x[i] ^ y[i]) & exceeds(x, y, i - 1))
        def choose(s, x, y) = [(s & x[i]) | (~s & y[i]) for i in range(24)]
        def larger(x, y) = choose(exceeds(x, y, 23), x, y)
        output m = larger(larger(a, b), larger(c, d))"""
    )
    low_bit = lmn.spectrum(f["m[0]"])
    assert low_bit.method == "exact"
    # The maximum is k with probability ((k + 1)^4 - k^4) / N^4, and summing over odd k gives 1/2 + 1/N - 1/2N^3.
    assert float(low_bit.probability_true) == pytest.approx(0.5 + 2**-24, abs=1e-15)
