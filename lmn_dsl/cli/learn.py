"""`lmndsl learn`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import click

from ..analysis.facts.fact import Style
from ..base.errors import ArgumentError
from ..base.files import InputFile
from ..base.text import listed, printable, shorten
from ..base.threads import use_threads
from ..formats.recognition import is_saved_hypothesis
from ..functions.circuit import Circuit
from ..io.datasets.examples import Examples
from ..io.datasets.schema import Schema
from ..io.datasets.truth_tables import CompleteTable, complete_table
from ..io.example_loading import (
    EXAMPLE_FORMATS,
    holds_examples,
    read_cells,
    read_examples_like,
    schema_of,
    training_examples,
)
from ..io.loading import CIRCUIT_FORMATS
from ..learning.experiment import METHODS, doubling_sizes, learn_and_test, learning_curve
from ..learning.hypothesis import hypothesis_target, save_hypothesis
from ..learning.planning import DELTA, EPSILON, plan_learning
from ..learning.result import CurvePoint, LearningCurve
from ..report.json_report import learning_json, plan_json
from ..report.json_values import distribution_json, quantity_json
from .bias import Biases, bias_options
from .notes import note_idle, print_notes
from .options import (
    exact_number,
    format_option,
    gates_of,
    load_outputs,
    note_idle_reading,
    open_input,
    print_json,
    shared_options,
)
from .origin import page_origin
from .progress import progress_bar
from .targets import drawing_options, drawing_targets, note_written, report_stream, target_option
from .work import Work, work_options

_CLASSES = {
    "tree_depth": "decision trees of depth N",
    "tree_size": "decision trees with N leaves",
    "monotone": "monotone functions",
    "dnf_width": "DNFs of width N",
    "circuit_size": "AND/OR circuits of N gates; needs --circuit-depth",
    "circuit_depth": "AND/OR circuits of depth N; needs --circuit-size",
}
_OF_A_RUN = ("--samples", "--max-gates", "--noise", "--test", "--curve", "--save", "--html", "--plot")
_MOST_ROWS_KEPT_WHOLE = 64  # a fifth of a smaller table is too few rows to test on, and too many to lose


class _LearningTarget(NamedTuple):
    target: Circuit | Examples
    schema: Schema  # of the file, against which a test file is read


def _class_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, members in reversed(_CLASSES.items()):
        kind: dict[str, Any] = {"is_flag": True} if name == "monotone" else {"type": int, "metavar": "N"}
        command = click.option(f"--{name.replace('_', '-')}", help=f"Plan lmn for {members}.", **kind)(command)
    return command


@click.command("learn")
@shared_options
@work_options
@format_option((*CIRCUIT_FORMATS, *EXAMPLE_FORMATS))
@click.option(
    "--method", type=click.Choice(METHODS, case_sensitive=False), help="The learner.  [default: auto; lmn with a class]"
)
@click.option("--degree", type=int, metavar="D", help="The degree for lmn, or the highest for the others.")
@click.option("--max-gates", type=int, metavar="N", help="The most AND gates that the hypothesis may have, as AIGER.")
@click.option("--samples", type=int, metavar="M", help="Examples to learn from, or the most queries.")
@click.option(
    "--epsilon",
    type=exact_number,
    default=EPSILON,
    show_default=True,
    metavar="E",
    help="The error that lmn plans for.",
)
@click.option(
    "--delta",
    type=exact_number,
    default=DELTA,
    show_default=True,
    metavar="D",
    help="The chance that its guarantee fails.",
)
@_class_options
@click.option("--plan", "only_plan", is_flag=True, help="Only state what the theorem needs.")
@click.option(
    "--noise",
    type=exact_number,
    default=0.0,
    metavar="R",
    help="The probability that a circuit's training label is flipped.",
)
@bias_options
@click.option("--cone", is_flag=True, help="Leave out the inputs that a circuit's output does not read.")
@click.option("--label", metavar="NAME", help="The column to predict.  [default: the last]")
@click.option("--real", is_flag=True, help="The label is a real number.")
@click.option("--ignore", multiple=True, metavar="NAME", help="A column that is no input; may be repeated.")
@click.option("--test", "test_file", type=click.Path(readable=False), metavar="FILE", help="Examples to test on.")
@click.option("--curve", is_flag=True, help="Also show the error against the number of examples.")
@target_option("--save", metavar="H", help="Write the hypothesis: JSON for `predict`, or a circuit by its extension.")
@drawing_options(page="the learning curve", plot="the learning curve")
def learn_command(
    file: str,
    work: Work,
    format: str | None,
    settings: tuple[str, ...],
    outputs: tuple[str, ...],
    threads: int | None,
    as_json: bool,
    method: str | None,
    biases: Biases,
    only_plan: bool,
    cone: bool,
    label: str | None,
    ignore: tuple[str, ...],
    test_file: str | None,
    curve: bool,
    save: str | None,
    real: bool,
    page_name: str | None,
    plot_name: str | None,
    **run: Any,
) -> None:
    """Learn a circuit from its evaluations, or learn a file of examples.

    Examples are CSV, TSV or the like, .npz, or a .pla of type fr.

    \b
    Example:
      lmndsl learn examples/decision_tree.circ --method lmn
    """
    run["budget"] = work.budget
    given = {name: run.pop(name) for name in _CLASSES}
    classes = {name: value for name, value in given.items() if value is not None and value is not False}
    method = method or ("lmn" if classes or only_plan else "auto")
    if only_plan:
        note_idle(*_OF_A_RUN, *(["--method"] if method != "lmn" else []), since="--plan runs no learner")
        save = page_name = plot_name = None
    elif method != "lmn":
        note_idle("--epsilon", "--delta", since="only the method lmn follows a plan")
    if method == "queries":
        note_idle("--curve", "--html", "--plot", since="a learning curve is for the methods auto, tree and lmn")
        curve = False
        page_name = plot_name = None
    needs_curve = curve or page_name is not None or plot_name is not None
    saved = None if save is None else hypothesis_target(save, [file, test_file])
    page, plot = drawing_targets(page_name, plot_name, [file, test_file], draws_gates=not real)
    report = report_stream(saved, page, plot, as_json=as_json)
    with use_threads(threads):
        opened = open_input(file, format)
        note_idle_reading(opened)
        if holds_examples(opened) and not is_saved_hypothesis(opened):
            if real and saved and saved.format != "json":
                raise ArgumentError("a hypothesis with real values is no circuit; save it as .json")
            if real and only_plan:
                raise ArgumentError("a plan is for Boolean labels, so --plan and --real exclude each other")
            if settings or len(outputs) + (label is not None) > 1:
                raise ArgumentError(f"{printable(file)} holds examples, which take one --label and no --set")
            needs_function = method == "queries" or bool(run["noise"])
            needs_function |= method == "lmn" and not classes and run["degree"] is None
            target, schema = _table_task(opened, label, outputs, ignore, cone, needs_function, real)
            label = outputs[0] if outputs else label
            all_inputs = schema.inputs
        else:
            note_idle("--label", "--ignore", "--real", since=f"{printable(file)} is a circuit, which has no columns")
            label = None
            circuit = _circuit(opened, settings, outputs)
            all_inputs = circuit.inputs
            target = circuit.cone() if cone else circuit
            schema = schema_of(target)
        planned = target if isinstance(target, Circuit) else len(target.inputs)
        distribution = biases.distribution(all_inputs, opened)
        plan = None
        if classes or only_plan:
            planner = partial(
                plan_learning,
                planned,
                run["epsilon"],
                run["delta"],
                degree=run["degree"],
                bias=distribution,
                seed=run["seed"],
                budget=run["budget"],
                **classes,
            )
            plan = work.run(planner)
        if plan and only_plan:
            if isinstance(target, Examples):
                note_idle("--seed", since="a plan for examples draws nothing at random")
            if as_json:
                return print_json(plan_json(plan) | distribution_json(distribution))
            from ..report.learning_text import print_plan  # rich is slow to import

            work.announce(report)
            return print_plan(plan, file, report)
        test = None
        if test_file is not None:
            test = replace(read_examples_like(InputFile.at(test_file), schema, label), schema=schema_of(target))
        with progress_bar() as show:
            show("Learning", 0, 1)
            result = work.run(partial(learn_and_test, target, method, plan=plan, test=test, bias=distribution, **run))
            result = replace(result, hypothesis=replace(result.hypothesis, schema=schema))
            notes = save_hypothesis(result.hypothesis, saved) if saved else ()
            points: list[CurvePoint] = []
            if needs_curve and not work.interrupted:
                same = {name: run[name] for name in ("noise", "seed", "max_gates", "budget")}
                degree = result.plan.degree if result.plan else run["degree"]
                sizes = doubling_sizes(result.samples)[:-1]
                curve_of = partial(
                    learning_curve, target, sizes, method, degree=degree, test=test, bias=distribution, **same
                )
                show("Learning from fewer examples", 0, 1)
                points += work.run_if_in_time(curve_of, ()) if sizes else ()
    points.append(CurvePoint(result.samples, result.test_error))
    tested_on = "test" if test else "held-out" if isinstance(target, Examples) else None
    if page or plot:
        # Plots and pages are slow to import.
        from ..plots.drawings import draw
        from ..plots.images import image
        from ..report.learning_page import learning_figures, learning_page

        drawn = LearningCurve.of(points, result.baseline_error)
        if page:
            origin = page_origin(opened, shows_source=isinstance(target, Circuit))  # never a user's examples
            style = Style(tested_on=tested_on)
            page.write(learning_page(result, drawn, style, origin, run["seed"], distribution).encode())
        if plot and plot.format == "tex":
            plot.write(draw(result.hypothesis.circuit()).to_bytes("tex"))
        elif plot:
            plot.write(image([figure.draw for figure in learning_figures(result, drawn)], plot.format))
    print_notes(*notes)
    note_written(page, plot)
    if as_json:
        listed_points = [{"samples": size, "error": quantity_json(error)} for size, error in points]
        fields = learning_json(result) | {"seed": run["seed"]} | distribution_json(distribution)
        return print_json(fields | ({"curve": listed_points} if curve else {}))
    from ..report.learning_text import print_learning  # rich is slow to import

    name = schema.label or (f"in column {label}" if label else "in the last column")
    title = f"{file}: label {shorten(name)}, seed {run['seed']}"
    work.announce(report)
    return print_learning(result, points if curve else [], title, distribution, tested_on, report)


def _table_task(
    file: InputFile,
    label: str | None,
    outputs: tuple[str, ...],
    ignore: tuple[str, ...],
    cone: bool,
    needs_function: bool,
    real: bool,
) -> _LearningTarget:
    """A complete truth table is learned as a function, unless it can spare rows for a test and nothing needs one."""
    name = outputs[0] if outputs else label
    cells = read_cells(file, name)
    table = None if ignore or real or cells.is_label_apart else complete_table(cells)
    if isinstance(table, CompleteTable) and len(table.inputs) > 1:
        chosen = cells.names[cells.columns[-1] if name is None else cells.column(name)]
        has_several = len(table.outputs) > 1
        if has_several and name is None:
            raise ArgumentError(
                f"{cells.file} is a complete truth table with the outputs {listed(list(table.outputs))}. Choose one "
                "with --output, or name a --label to take all other columns as inputs"
            )
        is_small = len(cells.codes) <= _MOST_ROWS_KEPT_WHOLE
        if chosen in table.outputs and (bool(outputs) if has_several else needs_function or cone or is_small):
            circuit = Circuit(table.network())[chosen]
            circuit = circuit.cone() if cone else circuit
            unread = [cells.names[at] for at in cells.columns if cells.names[at] not in circuit.inputs]
            return _LearningTarget(circuit, training_examples(cells, chosen, unread).schema)
    note_idle("--cone", since=f"{cells.file} holds examples, and is no circuit or complete truth table")
    examples = training_examples(cells, name, ignore, real)
    return _LearningTarget(examples, examples.schema)


def _circuit(file: InputFile, settings: tuple[str, ...], outputs: tuple[str, ...]) -> Circuit:
    circuit = gates_of(load_outputs(file, settings, outputs)[1], file)
    if len(circuit.outputs) > 1:
        raise ArgumentError(f"one output is learned at a time; choose among {listed(circuit.outputs)} with --output")
    print_notes(*circuit.notes)
    return circuit
