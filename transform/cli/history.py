"""The commands `undo`, `remove` and `log`."""

from functools import partial
from typing import Annotated

import typer

import transform
from transform.cli import options
from transform.cli.completion import complete_jobs
from transform.cli.option_groups import ReportOptions
from transform.cli.options import examples
from transform.cli.output import emit
from transform.cli.reporting import run_and_report
from transform.report import Format
from transform.report.terminal import one_line

app = typer.Typer()


@app.command(epilog=examples("undo --dry-run", then="Run it again to go back further."))
def undo(
    target: options.Target = None,
    user: options.User = False,
    dry_run: options.DryRun = False,
    format: options.ReportFormat = Format.TEXT,
    show: options.Show = None,
) -> None:
    """Restore the tree as it was before the last run."""
    run = partial(transform.undo, target=target, user=user)
    run_and_report(
        run, ReportOptions(format, show=show), dry_run=dry_run, diffs=dry_run, target=target
    )


@app.command(epilog=examples("remove team-kit --dry-run", "remove team-kit skill/pdf"))
def remove(
    job: Annotated[
        str, typer.Argument(help="A job in transform.yaml.", autocompletion=complete_jobs)
    ],
    items: Annotated[
        list[str] | None, typer.Argument(help="Take only these out of a kit, such as skill/pdf.")
    ] = None,
    target: options.Target = None,
    user: options.User = False,
    keep: Annotated[
        bool, typer.Option("--keep", help="Leave the content; drop the markers.")
    ] = False,
    dry_run: options.DryRun = False,
    format: options.ReportFormat = Format.TEXT,
    show: options.Show = None,
) -> None:
    """Take a job's content out. What was edited by hand stays."""
    run = partial(transform.remove, job, *(items or ()), target=target, user=user, keep=keep)
    run_and_report(
        run, ReportOptions(format, show=show), dry_run=dry_run, diffs=dry_run, target=target
    )


@app.command(epilog=examples("log --target ../app"))
def log(target: options.Target = None, user: options.User = False) -> None:
    """List the runs that wrote to this checkout, newest first."""
    for run in transform.log(target=target, user=user):
        files = f"{run.created} created, {run.changed} changed, {run.deleted} deleted"
        emit(f"{run.number:>3}  {run.time}  {one_line(run.command)}: {files}\n")
