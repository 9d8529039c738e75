"""`lmndsl predict`."""

import json
import sys

import click
import numpy as np

from ..io.example_loading import EXAMPLE_FORMATS, read_rows
from ..learning.hypothesis import load_hypothesis
from .options import format_option, json_option, open_input, print_json, threads_option


@click.command("predict")
@click.argument("saved", metavar="H", type=click.Path(readable=False))
@click.argument("examples", type=click.Path(readable=False, allow_dash=True))
@format_option(EXAMPLE_FORMATS)
@threads_option
@json_option
def predict_command(saved: str, examples: str, format: str | None, as_json: bool) -> None:
    """Print a saved hypothesis's label for each row, one a line.

    The file is read as the training data was: by name where both have names, and else by position. It need have no
    labels.

    \b
    Example:
      lmndsl learn train.csv --save h.json
      lmndsl predict h.json new.csv
    """
    hypothesis = load_hypothesis(saved)
    values = hypothesis.evaluate_rows(read_rows(open_input(examples, format), hypothesis.schema))
    encoding = hypothesis.schema.label_encoding
    if as_json:
        labels = values if hypothesis.is_real else encoding.encode(values)
        print_json({"label": hypothesis.label}, "predictions", [json.dumps(labels.tolist())])
    elif hypothesis.is_real:
        sys.stdout.writelines(f"{value!r}\n" for value in values.tolist())
    else:
        lines = np.array([f"{text}\n" for text in encoding.texts], object)
        sys.stdout.write("".join(lines[values.view(np.uint8)].tolist()))
