"""The command `port`."""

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
    epilog=examples("port tools/notes --to src/notes --dry-run", "port a.py b.py --to src --once")
)
@with_option_groups
def port(
    *,
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Python files or folders.")],
    to: Annotated[str, typer.Option(metavar="DIR", help="The folder for the TypeScript.")],
    source: Annotated[
        str | None, typer.Option(metavar="SRC", help="A folder or git URL that the paths are in.")
    ] = None,
    target: options.Target = None,
    job: options.JobName = None,
    report: ReportOptions,
    dry_run: options.DryRun = False,
    once: options.Once = False,
    on_conflict: options.OnConflict = ConflictChoice.STOP,
    allow_secrets: options.AllowSecrets = False,
) -> None:
    """Port typed Python to TypeScript, and keep it in sync."""
    run = partial(
        transform.port_python,
        paths,
        to,
        source=source,
        target=target,
        job=job,
        once=once,
        on_conflict=on_conflict.value,
        allow_secrets=allow_secrets,
    )
    run_and_report(
        run, report, dry_run=dry_run, diffs=dry_run, target=target, allow_secrets=allow_secrets
    )
