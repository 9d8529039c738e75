"""Short cuts that must leave the numbers as they are."""

import numpy as np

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
