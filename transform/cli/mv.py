"""The command `mv`."""

from functools import partial
from typing import Annotated

import typer

import transform
from transform.cli import options
from transform.cli.option_groups import ReportOptions, with_option_groups
from transform.cli.options import ConflictChoice, examples
from transform.cli.reporting import run_and_report

app = typer.Typer()


@app.command(
    epilog=examples(
        "mv docs/setup.md docs/guides/ --dry-run",
        "mv scripts tools",
        "mv docs/*.png docs/images/ --fail-on unresolved",
        then='DEST is a folder if it is one already, ends in "/", or follows several sources.',
    )
)
@with_option_groups
def mv(
    *,
    paths: Annotated[
        list[str], typer.Argument(metavar="SRC... DEST", help="What to move, and then where to.")
    ],
    target: options.Target = None,
    on_conflict: options.OnConflict = ConflictChoice.STOP,
    fail_on: options.FailOn = None,
    report: ReportOptions,
    dry_run: options.DryRun = False,
) -> None:
    """Move files, and make every reference to them follow."""
    *sources, destination = paths
    if not sources:
        raise typer.BadParameter("name what to move, and then where to", param_hint="DEST")
    run = partial(
        transform.mv,
        sources,
        destination,
        target=target,
        on_conflict=on_conflict.value,
        fail_on=fail_on or (),
    )
    run_and_report(run, report, dry_run=dry_run, target=target)
