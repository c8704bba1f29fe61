"""The command line. Each command parses its arguments, calls the library and prints.

Every start imports these modules, even for --help. So they reach the engine only through the lazy
names of `transform`, or through an import inside a function.
"""

import sys
from inspect import getdoc
from typing import Annotated

import typer

from transform.cli import (
    catalog,
    explain,
    history,
    kits,
    legacy,
    mv,
    port,
    providers,
    render,
    sync,
    testing,
)
from transform.cli.command_line import remember_context, remembering_arguments
from transform.cli.options import examples
from transform.cli.output import Exit, emit, print_errors
from transform.cli.progress import progress_bars
from transform.core.diagnostics import TransformError

app = typer.Typer(
    help="Migrate and re-sync the files that configure coding agents.",
    epilog=examples(
        "init --dry-run",
        "check",
        "add anthropics/skills --skill pdf",
        "plan team.yaml --source ../kit",
        then='"transform COMMAND --help" has the options of each command.',
    ),
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _add_commands(commands: typer.Typer) -> None:
    for command in commands.registered_commands:
        # On a narrow screen Typer wraps a summary that it is given, but cuts one that it derives.
        docstring = getdoc(command.callback) or ""
        command.short_help = docstring.partition("\n")[0]
        assert command.callback
        command.callback = remembering_arguments(command.callback)
    app.add_typer(commands)


for module in (sync, mv, testing, providers, kits, history, explain, render, legacy, port, catalog):
    _add_commands(module.app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version  # it is slow to import

        emit(f"transform {version('agent-transform')}\n")
        raise typer.Exit


@app.callback()
def _global_options(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    remember_context(context)


def main() -> None:
    try:
        with progress_bars():
            app(prog_name="transform")
    except TransformError as error:
        print_errors(error.diagnostics)
        sys.exit(Exit.BAD_INPUT)
