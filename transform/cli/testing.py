"""The command `test`."""

import sys
from typing import Annotated

import typer

import transform
from transform.cli import options
from transform.cli.completion import complete_mappings
from transform.cli.locations import from_here
from transform.cli.options import examples
from transform.cli.output import Exit, emit, has_color

app = typer.Typer()


@app.command(
    epilog=examples(
        "test team.yaml cases --update",
        "test team.yaml cases --fail-on unmapped,unresolved",
        then="Exits with 0 if all cases pass, 1 if one fails and 2 on bad input.",
    )
)
def test(
    mapping: Annotated[
        str, typer.Argument(help="A built-in name or a file.", autocompletion=complete_mappings)
    ],
    cases: Annotated[str, typer.Argument(metavar="DIR", help="It holds a folder for each case.")],
    update: Annotated[
        bool, typer.Option("--update", help="Rewrite each expected/ from the result.")
    ] = False,
    fail_on: options.FailOn = None,
) -> None:
    """Run a mapping on sample files, and compare the result.

    Each DIR/CASE has source/, expected/ and, if needed, target/ and case.yaml.
    """
    from transform.report.cases import cases_text  # it needs the engine

    results = [
        result._replace(problems=from_here(result.problems, result.folder))
        for result in transform.test_mapping(mapping, cases, update=update, fail_on=fail_on or ())
    ]
    emit(cases_text(results, color=has_color(sys.stdout)))
    if not all(result.passed for result in results):
        raise typer.Exit(Exit.WORK_TO_DO)
