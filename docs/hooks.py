"""What MkDocs adds to the Markdown pages: their order, each command's options, and the Python reference."""

import html
import inspect
import re
from pathlib import Path

import click
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File

import lmn_dsl as lmn
from lmn_dsl.cli import main

DOCS = Path(__file__).parent

# The sections of the Python reference, with the packages whose public names each one holds.
TOPICS = {
    "Loading, building and saving": ["io", "language", "formats"],
    "Functions and their structure": ["functions", "network", "structure"],
    "Spectra and distances": ["fourier"],
    "Depth and other query measures": ["measures"],
    "Many functions": ["many"],
    "Restrictions": ["restriction"],
    "Theorems": ["theory"],
    "Learning": ["learning"],
    "Whole analyses": ["analysis"],
    "Plots and pages": ["plots", "report", "explorer"],
    "Quantities, budgets and errors": ["base"],
}


def on_config(config):
    """The navigation is the table of contents in README.md: a section for each heading, and a page for each item."""
    config.nav = [{"Contents": "README.md"}]
    for section in (DOCS / "README.md").read_text(encoding="utf-8").split("\n## ")[1:]:
        heading = section.splitlines()[0]
        pages = re.findall(r"^- \[(.+?)\]\((.+?)\)", section, re.MULTILINE)
        config.nav.append({heading: [{title: path} for title, path in pages]})
    config.nav.append({"Changelog": "CHANGELOG.md"})


def on_files(files, config):
    changelog = (DOCS.parent / "CHANGELOG.md").read_text(encoding="utf-8")
    files.append(File.generated(config, "CHANGELOG.md", content=changelog.replace("](docs/", "](")))


def on_page_markdown(markdown, page, **_):
    if page.file.src_uri == "commands.md":
        markdown = with_options(markdown)
    if page.file.src_uri == "reference.md":
        markdown += python_reference()
    return markdown


def on_page_content(content, **_):
    """GitHub needs a bar in a table escaped even inside code, where Python-Markdown keeps the backslash."""
    return re.sub(r"<td>.*</td>", lambda cell: cell[0].replace(r"\|", "|"), content)


def with_options(markdown):
    """Ends each command's section with the usage and the options that `--help` prints."""
    group = click.Context(main, info_name="lmndsl")
    for name in main.list_commands(group):
        section = re.search(rf"^## `{name}`\n.*?(?=^## |\Z)", markdown, re.MULTILINE | re.DOTALL)
        if not section:
            raise PluginError(f"commands.md has no section on `{name}`")
        context = click.Context(main.get_command(group, name), parent=group, info_name=name)
        markdown = markdown[: section.end()] + options_table(context) + markdown[section.end() :]
    return markdown


def options_table(context):
    usage = " ".join([context.command_path, *context.command.collect_usage_pieces(context)])
    rows = []
    for option in context.command.get_params(context):
        if isinstance(option, click.Option):
            spelling, meaning = map(html.escape, option.get_help_record(context))
            rows.append(f"<tr><td><code>{spelling.replace('|', '|<wbr>')}</code></td><td>{meaning}</td></tr>")
    table = f"<table><tr><th>option</th><th>meaning</th></tr>{''.join(rows)}</table>"
    return f"\n<details><summary>All options of <code>{usage}</code></summary>{table}</details>\n\n"


def python_reference():
    """A mkdocstrings directive for every public name: under each topic the functions, and then the classes."""
    topic_of = {package: topic for topic, packages in TOPICS.items() for package in packages}
    directives = {topic: [] for topic in TOPICS}
    public = {name: getattr(lmn, name) for name in [*lmn.__all__, "FourierClassifier"]}
    for name in sorted(public, key=lambda name: (inspect.isclass(public[name]), name.lower())):
        module = public[name].__module__
        package = module.split(".")[1]
        directives[topic_of[package]].append(f"::: {module}.{name}\n\n")
    return "".join(f"\n## {topic}\n\n{''.join(lines)}" for topic, lines in directives.items())
