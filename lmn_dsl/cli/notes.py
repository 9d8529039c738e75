"""Notes on standard error, among them the one that every command gives for an option that has no effect."""

import click

_NOTED = "lmndsl.idle"  # the key under which the context keeps the options that were noted


def print_notes(*notes: str) -> None:
    for note in notes:
        click.echo(f"Note: {note}.", err=True)


def given_options() -> list[click.Option]:
    """Those of the running command that were typed, in the order of its help."""
    context = click.get_current_context()
    options = (each for each in context.command.params if isinstance(each, click.Option))
    typed = click.core.ParameterSource.COMMANDLINE
    return [each for each in options if context.get_parameter_source(str(each.name)) == typed]


def note_idle(*flags: str, since: str, part: str = "") -> None:
    """Says of each of these options that was typed that it, or a `part` of its values, has no effect; once each."""
    noted = click.get_current_context().meta.setdefault(_NOTED, set())
    for flag in (option.opts[0] for option in given_options()):
        if flag in flags and flag not in noted:
            noted.add(flag)
            subject = f"{flag} {part}".rstrip()
            print_notes(f"{subject} has no effect, since {since}")
