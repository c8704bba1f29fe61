"""plan, apply and check."""

from typing import TYPE_CHECKING

import typer

import transform
from transform.cli import options as o
from transform.cli.output import report
from transform.report import Format

if TYPE_CHECKING:
    from transform.api.sync import Options

app = typer.Typer()


@app.command(
    epilog=o.examples(
        "plan team.yaml --source ../kit",
        "plan --update --show AGENTS.md",
        "plan --format html --output plan.html",
    )
)
def plan(
    context: typer.Context,
    mapping: o.Mapping = None,
    source: o.Source = None,
    target: o.Target = None,
    var: o.Variables = None,
    only: o.Only = None,
    job: o.Job = None,
    format: o.Format = Format.TEXT,
    output: o.Output = None,
    show: o.Show = None,
    once: o.Once = False,
    on_conflict: o.OnConflict = o.ConflictChoice.STOP,
    update: o.Update = False,
    reset: o.Reset = None,
    allow_secrets: o.AllowSecrets = False,
) -> None:
    """Show every change that apply would make."""
    options = run_options(context)
    report(
        lambda: transform.plan(mapping, **options),
        format,
        output,
        diffs=True,
        show=show or (),
        target=target,
        allow_secrets=allow_secrets,
    )


@app.command(
    epilog=o.examples(
        "apply team.yaml --source ../kit",
        "apply --update --on-conflict skip",
        "apply --reset AGENTS.md",
    )
)
def apply(
    context: typer.Context,
    mapping: o.Mapping = None,
    source: o.Source = None,
    target: o.Target = None,
    var: o.Variables = None,
    only: o.Only = None,
    job: o.Job = None,
    format: o.Format = Format.TEXT,
    output: o.Output = None,
    show: o.Show = None,
    dry_run: o.DryRun = False,
    once: o.Once = False,
    on_conflict: o.OnConflict = o.ConflictChoice.STOP,
    update: o.Update = False,
    reset: o.Reset = None,
    allow_secrets: o.AllowSecrets = False,
) -> None:
    """Make the changes, all or none, and record the job."""
    options = run_options(context)
    if format is Format.DIFF and not dry_run:  # a refusal must come before anything is written
        transform.format_plan(
            transform.plan(mapping, **options), format, allow_secrets=allow_secrets
        )
    report(
        lambda: transform.apply(mapping, dry_run=dry_run, **options),
        format,
        output,
        diffs=dry_run or format is not Format.TEXT,
        show=show or (),
        target=target,
        allow_secrets=allow_secrets,
    )


@app.command(
    epilog=o.examples(
        "check",
        "check --strict --format github",
        then="Exits with 0 if in sync, 1 if not, 2 on bad input and 3 on a conflict.",
    )
)
def check(
    context: typer.Context,
    mapping: o.Mapping = None,
    source: o.Source = None,
    target: o.Target = None,
    var: o.Variables = None,
    only: o.Only = None,
    job: o.Job = None,
    format: o.Format = Format.TEXT,
    output: o.Output = None,
    show: o.Show = None,
    strict: o.Strict = False,
    tracked: o.Tracked = False,
    update: o.Update = False,
    allow_secrets: o.AllowSecrets = False,
) -> None:
    """Tell whether apply would change anything."""
    options = run_options(context)
    report(
        lambda: transform.plan(mapping, **options),
        format,
        output,
        diffs=format is not Format.TEXT,
        checking=True,
        strict=strict,
        show=show or (),
        target=target,
        allow_secrets=allow_secrets,
    )


def run_options(context: typer.Context) -> "Options":
    given = context.params
    return {
        "source": given["source"],
        "target": given["target"],
        "vars": o.assignments(given.get("var")),
        "only": o.comma_separated(given.get("only")),
        "job": given["job"],
        "once": given.get("once", False),
        "on_conflict": given.get("on_conflict", "stop"),
        "update": given["update"],
        "reset": given.get("reset") or (),
        "allow_secrets": given["allow_secrets"],
        "tracked": given.get("tracked", False),
    }
