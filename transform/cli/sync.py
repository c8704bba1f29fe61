"""The commands `plan`, `apply` and `check`."""

from functools import partial
from typing import Annotated

import typer

import transform
from transform.cli import options
from transform.cli.option_groups import (
    JobOptions,
    MappingOptions,
    ReportOptions,
    WriteOptions,
    with_option_groups,
)
from transform.cli.options import examples
from transform.cli.output import Exit, emit_to_stderr
from transform.cli.reporting import report_each, run_and_report
from transform.report import Format

app = typer.Typer()


@app.command(
    epilog=examples(
        "plan team.yaml --source ../kit",
        "plan --update --show AGENTS.md",
        "plan --format html --output plan.html",
    )
)
@with_option_groups
def plan(
    *,
    mapping: options.MappingName = None,
    job_options: JobOptions,
    mapping_options: MappingOptions,
    report: ReportOptions,
    write_options: WriteOptions,
) -> None:
    """Show every change that apply would make."""
    keywords = job_options.keywords() | mapping_options.keywords() | write_options.keywords()
    run = partial(transform.apply, mapping, **keywords)
    run_and_report(
        run,
        report,
        dry_run=True,
        target=job_options.target,
        allow_secrets=job_options.allow_secrets,
    )


@app.command(
    epilog=examples(
        "apply team.yaml --source ../kit",
        "apply --update --on-conflict skip",
        "apply --reset AGENTS.md",
        "apply --watch",
    )
)
@with_option_groups
def apply(
    *,
    mapping: options.MappingName = None,
    job_options: JobOptions,
    mapping_options: MappingOptions,
    report: ReportOptions,
    write_options: WriteOptions,
    dry_run: options.DryRun = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Go on, and apply again whenever a source changes.")
    ] = False,
) -> None:
    """Make the changes, all or none, and record the job."""
    keywords = job_options.keywords() | mapping_options.keywords() | write_options.keywords()
    if watch:
        if dry_run or report != ReportOptions():
            cause = "cannot go with --dry-run, --format, --output or --show"
            raise typer.BadParameter(cause, param_hint="--watch")
        report_each(transform.watch(mapping, **keywords))
        return
    run = partial(transform.apply, mapping, **keywords)
    run_and_report(
        run,
        report,
        dry_run=dry_run,
        target=job_options.target,
        allow_secrets=job_options.allow_secrets,
    )


@app.command(
    epilog=examples(
        "check",
        "check --strict --format github",
        "check --fail-on unmapped,unresolved",
        then="Exits with 0 if in sync, 1 if not, 2 on bad input and 3 on a conflict.",
    )
)
@with_option_groups
def check(
    *,
    mapping: options.MappingName = None,
    job_options: JobOptions,
    mapping_options: MappingOptions,
    report: ReportOptions,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also fail on hand edits and on losses.")
    ] = False,
    tracked: Annotated[
        bool, typer.Option("--tracked", help="Also fail if git does not track a generated file.")
    ] = False,
) -> None:
    """Tell whether apply would change anything."""
    keywords = job_options.keywords() | mapping_options.keywords()
    keywords["tracked"] = tracked
    planned = run_and_report(
        partial(transform.apply, mapping, **keywords),
        report,
        dry_run=True,
        diffs=report.format is not Format.TEXT,
        target=job_options.target,
        strict=strict,
        allow_secrets=job_options.allow_secrets,
    )
    if planned.is_clean(strict=strict):
        return
    apply_would_help = bool(planned.writes) and not planned.is_clean()
    if apply_would_help and report.format is Format.TEXT:
        emit_to_stderr('"transform plan" shows the diffs; "transform apply" writes them.\n')
    raise typer.Exit(Exit.WORK_TO_DO)
