"""A superlative is said only where the intervals separate."""

import re

import pytest
from commands import run
from hypothesis import given
from hypothesis import strategies as st

import lmn_dsl as lmn
from lmn_dsl.analysis.facts.fact import Style
from lmn_dsl.analysis.ranking import gaps, lead_of
from lmn_dsl.report.findings import findings
from lmn_dsl.report.influences import influence_sentences
from lmn_dsl.report.overview import input_rows

SAMPLED = lmn.Budget(table_inputs=0, diagram_nodes=0, census_inputs=0)


def around(value, margin):
    return lmn.Quantity(value, value - margin, value + margin, "sampled") if margin else lmn.Quantity.exact(value)


@given(
    st.lists(st.builds(around, st.integers(0, 9).map(float), st.sampled_from([0, 0.75, 2.25])), min_size=1, max_size=6)
)
def test_leads_and_gaps_hold_anywhere_in_the_intervals(quantities):
    lead = lead_of(dict(enumerate(quantities)))
    may_lead = [at for at, each in enumerate(quantities) if all(each.high >= other.low for other in quantities)]
    assert sorted(lead.names) == may_lead
    others = [(at, other) for at in may_lead for place, other in enumerate(quantities) if place != at]
    assert lead.is_proved == all(quantities[at].low >= other.high for at, other in others)
    for count in range(1, len(quantities)):
        is_gap = all(above.low >= below.high for above in quantities[:count] for below in quantities[count:])
        assert (count in gaps(quantities)) == is_gap


@pytest.mark.parametrize(
    ("values", "sentence"),
    [
        ([0.9, 0.8, 0.7, 0.6], "The samples single out no input"),  # though a is clearly above d
        ([0.9, 0.5, 0.4, 0.1], "Input a matters most"),
        ([0.9, 0.8, 0.4, 0.1], "Inputs a and b matter most"),
    ],
)
def test_inputs_matter_most_only_above_all_others(values, sentence):
    (said,) = influence_sentences({name: around(value, 0.07) for name, value in zip("abcd", values, strict=True)})
    assert said.startswith(sentence)


def test_overlapping_outputs_get_no_superlative():
    f = lmn.parse("""
        input x[24]
        output p = XOR(x[i] & x[(i + 1) % 24] & x[(i + 5) % 24] for i in range(24))
        output q = XOR(x[i] & x[(i + 2) % 24] & x[(i + 9) % 24] for i in range(24))
    """)
    analysis = lmn.analyze(f, only=["spectrum", "switching"], p=0.1, trials=100, budget=SAMPLED)
    text = " ".join(findings(analysis))
    assert "single out no output" in text
    assert "may do so as rarely" in text
    assert not re.search(r"\b(most|least)\b", text)
    assert not any(analysis.overview.most_telling(2).values())
    assert input_rows(analysis.overview, Style(), 1)[0]["most of all"].text.endswith(" or 1 other")


def test_ties_and_copies_are_all_named_and_each_learner_has_its_examples(tmp_path):
    (tmp_path / "f.circ").write_text(
        "input a, b, c  output p = a ^ b  output q = b ^ c  output r = a & b  output s = a ^ (b & c)"
    )
    text = " ".join(run("analyze", tmp_path / "f.circ").stdout.split())
    assert "The most sensitive outputs are p, q and s, each with a total influence of 2." in text
    assert "A practical learner, given 1,800 examples for each output," in text
    assert re.search(r"Low-degree learning, given [\d,]+ to [\d,]+ examples for each output,", text)
