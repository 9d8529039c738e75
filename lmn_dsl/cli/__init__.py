"""The `lmndsl` command. One module for each subcommand."""

import io
import os
import sys
from typing import Any

import click

from ..errors import LmnError
from .analyze import analyze_command
from .compare import compare_command
from .convert import convert_command
from .learn import learn_command
from .predict import predict_command
from .restrict import restrict_command
from .sample import sample_command
from .switching import switching_command
from .table import table_command

# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if not sys.stdout:
            raise click.ClickException("cannot write the output: standard output is closed")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except LmnError as error:
            raise click.ClickException(str(error)) from None
        except MemoryError:
            raise click.ClickException("this job needs more memory than is free") from None
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(_INTERRUPTED)
        except OSError as error:
            # Python flushes once more at exit, and would complain again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if isinstance(error, BrokenPipeError):
                ctx.exit(_PIPE_CLOSED)
            raise click.ClickException(f"cannot write the output: {error.strerror}") from None


@click.group(
    cls=_Commands,
    commands=[
        analyze_command,
        compare_command,
        convert_command,
        learn_command,
        predict_command,
        restrict_command,
        sample_command,
        switching_command,
        table_command,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="lmndsl")
def main() -> None:
    """Fourier spectra, random restrictions and learnability of Boolean circuits.

    FILE is a .circ program, or a .blif, .bench, .aig, .aag, .pla, .cnf or .truth file, gzipped or not.

    \b
    Example:
      lmndsl analyze examples/tribes.circ --set width=4
    """
