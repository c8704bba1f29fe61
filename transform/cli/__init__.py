"""The command line: parse, call, print."""

import sys
from typing import Annotated

import typer

from transform.cli import catalog, explain, history, legacy, port, providers, render, sync
from transform.cli.options import examples
from transform.cli.output import Exit, emit, print_diagnostics
from transform.cli.progress import progress_bars

app = typer.Typer(
    help="Migrate and re-sync the files that configure coding agents.",
    epilog=examples(
        "mappings",
        "plan team.yaml --source ../kit",
        "apply team.yaml --source ../kit",
        "check",
        then='"transform COMMAND --help" has the options of each command.',
    ),
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (sync, providers, history, explain, render, legacy, port, catalog):
    app.add_typer(commands.app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        emit(f"transform {version('agent-transform')}\n")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    from transform.core.diagnostics import TransformError

    try:
        with progress_bars():
            app(prog_name="transform")
    except TransformError as error:
        print_diagnostics(error.diagnostics)
        sys.exit(Exit.BAD_INPUT)
