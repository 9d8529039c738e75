"""`lmndsl lsp`."""

import importlib.util

import click

from ..base.errors import LmnError


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, help="Changes nothing; some editors add it.")
def lsp_command() -> None:
    """Run the language server for .circ files, on standard input and output.

    An editor starts it, and then shows errors as you type, definitions, completions, and each wire's size, depth and
    Pr[true]. It needs the extra lmndsl[lsp].

    \b
    Example:
      lmndsl lsp --stdio
    """
    if not importlib.util.find_spec("pygls"):
        raise LmnError("the language server needs pygls; install it with: pip install 'lmndsl[lsp]'")
    from ..editor.server import serve

    if not serve():
        raise click.exceptions.Exit(1)  # as the protocol asks
