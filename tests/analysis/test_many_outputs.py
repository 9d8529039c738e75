"""Outputs that share their work, their threads and their interruption."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import commands
import numpy as np
import pytest

import lmn_dsl as lmn
from lmn_dsl.analysis.analyst import Analyst
from lmn_dsl.analysis.glance import most_sensitive_outputs
from lmn_dsl.cli import analyze as cli_analyze
from lmn_dsl.functions.batches import BatchedOutput, batches_of
from lmn_dsl.functions.sampling import draw_labelled
from lmn_dsl.report.findings import findings
from lmn_dsl.report.json_report import analysis_json
from lmn_dsl.restriction.shared_trials import SharedTrials

# g is f with other inputs, some of them negated, and a negated result. k is so made from h, which is monotone.
SOURCE = """
input x[14], y[14]
output f = OR(x[i] & (x[i+1] ^ x[i+2]) & ~x[i+3] for i in range(11))
output g = ~OR(~y[13-i] & (y[12-i] ^ y[11-i]) & y[10-i] for i in range(11))
output h = OR(x[i] & x[i+1] & x[i+3] for i in range(11))
output k = OR(~y[i] & ~y[i+1] & ~y[i+3] for i in range(11))
"""
CIRCUIT = lmn.parse(SOURCE)
QUICK = {"p": 0.3, "trials": 300, "samples": 3000, "degree": 2}


@pytest.fixture(scope="module")
def together():
    analysis = lmn.analyze(CIRCUIT, **QUICK)
    assert [list(group.members) for group in analysis.groups] == [["f", "g"], ["h", "k"]]
    return analysis


@pytest.mark.parametrize("name", ["g", "k"])
def test_an_alike_output_has_its_own_exact_numbers(together, name):
    shared = together.outputs[name].spectrum
    alone = lmn.spectrum(CIRCUIT[name])
    assert shared.probability_true == alone.probability_true
    assert shared.is_monotone == alone.is_monotone
    assert list(shared.influences.items()) == list(alone.cone_influences.items())
    assert [term.coefficient for term in shared.largest_coefficients] == [
        alone.coefficient(term.inputs) for term in shared.largest_coefficients
    ]
    assert shared.approximation.polynomial == alone.polynomial(shared.approximation.degree)
    assert all(alone.coefficient(drawn).value for drawn in shared.spectral_sample)


def test_a_borrowed_restriction_is_as_deep_as_it_says(together):
    (run,) = together.outputs["g"].switching.experiments
    assert run.deepest_trial is None
    assert lmn.decision_tree_depth(CIRCUIT["g"].restrict(run.deepest_restriction)) == run.deepest


def test_a_borrowed_hypothesis_predicts_its_own_output(together):
    result = together.outputs["g"].learning
    cone = CIRCUIT["g"].cone()
    rows = np.random.default_rng(0).integers(0, 2, (20_000, 14))
    assert result.hypothesis.inputs == cone.inputs
    error = np.mean(result.hypothesis.evaluate(rows).ravel() != cone.evaluate(rows).ravel())
    assert error == pytest.approx(result.test_error.value, abs=0.015)


def test_narrow_outputs_among_many_take_over_results_that_are_true_of_them():
    f = lmn.parse(
        """input s, t, x[12]
        output w = x
        output z = [0, 1]
        output m = [(s & x[i]) ^ t for i in range(12)]
        output n = [if x[i] then s else ~x[11] for i in range(11)]"""
    )
    analysis = lmn.analyze(f, p=0.2)
    for name in "w[7]", "z[1]", "m[5]", "n[9]":
        output, alone = analysis.outputs[name], lmn.analyze(f[name], p=0.2).outputs[name]
        assert output.structure == alone.structure
        assert output.spectrum.influences == alone.spectrum.influences
        assert output.spectrum.expansion == alone.spectrum.expansion
        assert output.switching.common.distribution == alone.switching.common.distribution
        rows, labels = lmn.sample(f[name].cone(), 100)
        assert np.array_equal(output.learning.hypothesis.evaluate(rows).ravel(), labels)


def test_the_first_of_a_group_is_as_it_is_alone(together):
    alone = lmn.analyze(CIRCUIT["f"], **QUICK).outputs["f"]
    assert together.outputs["f"].switching == alone.switching
    assert together.outputs["f"].learning.score == alone.learning.score


@pytest.mark.slow
def test_threads_and_executors_change_nothing(together):
    with lmn.use_threads(1):
        expected = analysis_json(lmn.analyze(CIRCUIT, **QUICK))
    with ThreadPoolExecutor(2) as pool:
        assert analysis_json(lmn.analyze(CIRCUIT, executor=pool, **QUICK)) == expected
    with lmn.use_threads(2):
        assert analysis_json(lmn.analyze(CIRCUIT, **QUICK)) == expected


def test_the_summary_shows_the_numbers_of_the_whole_analysis():
    options = {"only": ["spectrum", "switching"], "trials": 200}
    whole = lmn.analyze(CIRCUIT, **options).outputs["g"]
    summary = lmn.analyze(CIRCUIT, summary_only=True, **options).outputs["g"]
    assert summary.switching.experiments == (whole.switching.common,)
    assert summary.switching.decision_tree_depth == whole.switching.decision_tree_depth
    assert summary.spectrum.level_weights == whole.spectrum.level_weights


def test_so_many_threads_work_and_no_more(monkeypatch):
    source = "input x[16]  " + "  ".join(f"output f{n} = OR(x[i] & x[i+1] for i in range({n}))" for n in range(12, 15))
    all_at_work = threading.Barrier(3, timeout=60)
    before = threading.active_count()
    started = []
    of_job = Analyst.of_job

    def watched(self, job):
        all_at_work.wait()
        result = of_job(self, job)
        started.append(threading.active_count() - before)
        return result

    monkeypatch.setattr(Analyst, "of_job", watched)
    with lmn.use_threads(3):
        lmn.analyze(lmn.parse(source), only="switching", p=0.1, trials=5000)
    assert max(started) == 3


def press_ctrl_c_at(word):
    def show(description, *_):
        if str(description).endswith(word):
            raise KeyboardInterrupt

    return show


def test_ctrl_c_keeps_the_finished_outputs(together):
    with lmn.use_threads(1), pytest.raises(lmn.Interrupted) as stop:
        lmn.analyze(CIRCUIT, on_output=press_ctrl_c_at("h"), **QUICK)
    assert stop.value.finished.unfinished == ("h", "k")
    assert stop.value.finished.outputs["g"].switching == together.outputs["g"].switching


@pytest.mark.parametrize(
    ("more", "word", "covered"), [([], "second", "1 of 3 outputs"), (["--sweep=n=3:9:2"], "= 7", "2 of 4 values")]
)
def test_ctrl_c_prints_what_is_finished(tmp_path, monkeypatch, more, word, covered):
    path = tmp_path / "three.circ"
    path.write_text("param n = 3  input x[n]  output first = MAJ(x)  output second = XOR(x)  output third = OR(x)")
    monkeypatch.setattr(cli_analyze, "progress_bar", lambda preview: nullcontext(press_ctrl_c_at(word)))
    assert f"covers {covered}" in commands.run("analyze", path, *more, status=130).stdout
    assert json.loads(commands.run("analyze", path, *more, "--json", status=130).stdout)["interrupted"]


def test_an_option_of_a_section_that_is_left_out_is_noted():
    result = commands.run("analyze", commands.EXAMPLES[0], "--only", "structure,learning", "--trials=50", "--degree=1")
    assert result.stderr == "Note: --trials has no effect, since the section switching is not run.\n"


# The high bits of a product share their gates, and read more and more of the inputs.
PRODUCT = lmn.parse(
    """input unread, a[11], b[11]
    def plus(x, y, carry, i) = if i == len(x) then [] else
        [x[i] ^ y[i] ^ carry] + plus(x, y, MAJ(x[i], y[i], carry), i + 1)
    def times(k) = if k < 0 then [0 for _ in range(14)] else
        plus(times(k - 1), [if k <= i and i < k + 11 then a[i - k] & b[k] else 0 for i in range(14)], 0, 0)
    output s = times(10)[8:]
    output apart = XOR(a) & OR(b)
    """
)
NO_EXACT_METHOD = lmn.Budget(table_inputs=10, structured_inputs=0, census_inputs=10, composition_work=0, effort=0.1)


def test_outputs_that_share_their_gates_form_a_batch():
    batches = batches_of(PRODUCT, PRODUCT.outputs, 19)
    assert set(batches) == {f"s[{i}]" for i in range(1, 6)}
    assert len(set(batches.values())) == 1


@pytest.mark.parametrize("bias", [None, 0.3])
@pytest.mark.parametrize(("first", "count"), [(0, 100), (7680, 1025), (1 << 28, 513)])
def test_a_batch_labels_each_outputs_examples(bias, first, count):
    settings = lmn.Settings().with_bias(bias, PRODUCT.inputs)
    for name, batch in batches_of(PRODUCT, PRODUCT.outputs, 1).items():
        cone = PRODUCT.output_cone(name)
        columns, labels = draw_labelled(BatchedOutput(cone, name, batch), settings, "training", first, count)
        assert np.array_equal(labels[0], cone.evaluate(columns))


@pytest.mark.parametrize("bias", [None, 0.3])
def test_a_batchs_intervals_hold_and_are_no_wider(bias):
    options = {"bias": bias, "budget": NO_EXACT_METHOD, "confidence": 0.9999}
    shared = dict(lmn.spectra(PRODUCT, **options))["s[1]"]
    alone = lmn.spectrum(PRODUCT["s[1]"], **options)
    exact = lmn.spectrum(PRODUCT["s[1]"], bias=bias)
    assert (shared.method, exact.method) == ("sampled", "exact")

    def numbers(s):
        tails = map(s.weight_above, range(20))
        return [s.probability_true, s.total_influence, *s.cone_influences.values(), s.coefficient("b[9]"), *tails]

    for measured, true in zip(numbers(shared), numbers(exact), strict=True):
        assert measured.low - 1e-9 <= float(true) <= measured.high + 1e-9
    for own, lone in zip(numbers(shared)[:2], numbers(alone), strict=False):
        assert own.high - own.low < lone.high - lone.low


@pytest.mark.slow
def test_a_batch_has_the_same_results_on_any_threads_and_its_trials_replay(monkeypatch):
    shared = []
    tally = SharedTrials.tally
    monkeypatch.setattr(SharedTrials, "tally", lambda self, *rest: shared.append(rest) or tally(self, *rest))
    options = {"budget": NO_EXACT_METHOD, "p": 0.4, "trials": 300}
    with lmn.use_threads(1):
        expected = lmn.analyze(PRODUCT, **options)
    with lmn.use_threads(3):
        assert analysis_json(lmn.analyze(PRODUCT, **options)) == analysis_json(expected)
    with ThreadPoolExecutor(2) as pool:
        assert analysis_json(lmn.analyze(PRODUCT, executor=pool, **options)) == analysis_json(expected)
    assert ("s[4]", 0.4, 300) in shared
    (run,) = expected.outputs["s[4]"].switching.experiments
    alone = lmn.switching(PRODUCT["s[4]"], p=0.4, trials=300)
    assert all(run.tail(t).low <= alone.tail(t).low and alone.tail(t).high <= run.tail(t).high for t in range(12))
    assert lmn.decision_tree_depth(PRODUCT["s[4]"].restrict(run.deepest_restriction)) == run.deepest.low


def test_a_first_glance_finds_the_most_sensitive_outputs():
    glances = most_sensitive_outputs(PRODUCT, lmn.Settings(confidence=0.9999), 2)
    assert "apart" in {glance.output for glance in glances}
    for name, true, influence in glances:
        exact = lmn.spectrum(PRODUCT[name])
        assert true.low <= float(exact.probability_true) <= true.high
        assert influence.low <= float(exact.total_influence) <= influence.high


def test_levels_in_which_the_samples_show_no_weight_are_not_learned():
    f = lmn.parse("input x[60]  output bent = XOR(x[i] & x[(7 * i + 1) % 60] for i in range(60))  output y = x[0]")
    analysis = lmn.analyze(f, only="learning", budget=lmn.Budget(structured_inputs=0))
    result = analysis.outputs["bent"].learning
    assert (result.plan.degree, result.plan.empty_up_to) == (0, 3)
    assert result.samples < 1000
    assert "For 1 output, the spectrum shows next to no weight" in " ".join(findings(analysis))


def test_a_slice_of_another_depth_takes_over_the_numbers_and_keeps_its_own_reasons():
    f = lmn.parse(
        """input c[14], a[2], b[2]
        def picks() = OR(c[i] & ~c[i + 1] for i in range(13))
        output f = picks() & a[0] | ~picks() & b[0]
        output g = (picks() & a[1] | ~picks() & b[1]) & (a[1] | b[1])"""
    )
    analysis = lmn.analyze(f, only=["spectrum", "switching"], p=0.2, trials=100, budget=lmn.Budget(census_inputs=9))
    shared, alone = analysis.outputs["g"].spectrum, lmn.analyze(f["g"], only="spectrum").outputs["g"].spectrum
    assert f["f"].structure.circuit_class.layers != f["g"].structure.circuit_class.layers
    assert shared.level_weights is analysis.outputs["f"].spectrum.level_weights
    assert shared.influences == alone.influences
    assert shared.concentration_bounds == alone.concentration_bounds


def test_a_summarys_levels_enclose_those_of_the_whole_analysis():
    f = lmn.parse("input x[70], y  output f = y ^ OR(AND(x[i:i+40]) for i in range(30))  output g = y")
    whole, summary = (lmn.analyze(f, only="spectrum", summary_only=only).outputs["f"].spectrum for only in (0, 1))
    assert summary.concentration_degree == whole.concentration_degree
    assert summary.influences == whole.influences
    for quick, sharp in zip(summary.level_weights, whole.level_weights, strict=True):
        assert quick.low * (1 - 1e-7) <= sharp.value <= quick.high * (1 + 1e-7)
