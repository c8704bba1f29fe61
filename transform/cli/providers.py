"""The commands `convert`, `init`, `adopt`, `inspect`, `doctor` and `providers`."""

import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import transform
from transform.cli import options
from transform.cli.locations import from_here
from transform.cli.option_groups import JobOptions, ReportOptions, WriteOptions, with_option_groups
from transform.cli.options import ConflictChoice, ListingFormat, examples
from transform.cli.output import Exit, emit, emit_table, has_color
from transform.cli.reporting import ask_and_run, is_interactive, run_and_report
from transform.core.diagnostics import user_error
from transform.report import Format
from transform.report.checkup import checkup_json, checkup_text

if TYPE_CHECKING:
    from transform.api.setup import Detection

app = typer.Typer()


@app.command(
    epilog=examples(
        "convert --from cursor --to claude,codex --dry-run",
        "convert --from agents --to claude,codex,cursor,copilot,gemini",
    )
)
@with_option_groups
def convert(
    provider: Annotated[str, typer.Option("--from", metavar="P", help="The provider to read.")],
    to: Annotated[list[str], typer.Option(metavar="P,P", help="The providers to write for.")],
    job_options: JobOptions,
    report: ReportOptions,
    write_options: WriteOptions,
    dry_run: options.DryRun = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Write nothing, and fail, if anything would be lost.")
    ] = False,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Agree to the loss with this id, and record that."),
    ] = None,
    exclude: options.Exclude = None,
    include: options.Include = None,
) -> None:
    """Write one agent's files in the formats of others.

    The conversion is recorded as a job, which "transform apply" keeps in sync.
    """
    keywords = job_options.keywords() | write_options.keywords()
    run = partial(
        transform.convert,
        provider,
        to,
        strict=strict,
        accept=accept or (),
        exclude=exclude or (),
        include=include or (),
        **keywords,
    )
    plan = run_and_report(
        run,
        report,
        dry_run=dry_run,
        target=job_options.target,
        strict=strict,
        allow_secrets=job_options.allow_secrets,
    )
    if strict and plan.losses:
        typer.echo("Nothing was written, since --strict allows no loss.", err=True)
        raise typer.Exit(Exit.WORK_TO_DO)


@app.command(
    epilog=examples(
        "init", "init --to claude,codex --dry-run", "init --add gemini", "init --share CLAUDE.md"
    )
)
def init(
    to: Annotated[
        list[str] | None, typer.Option(metavar="P,P", help="Default: the agents that are found.")
    ] = None,
    add: Annotated[
        list[str] | None, typer.Option(metavar="P,P", help="Write for these agents as well.")
    ] = None,
    sources: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="P,P", help="Adopt from these only. Default: all found."),
    ] = None,
    share: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Give what this file or folder holds to all agents."),
    ] = None,
    prefer: Annotated[
        str, typer.Option(metavar="P", help="Where versions differ, take this agent's.")
    ] = "",
    exclude: options.Exclude = None,
    include: options.Include = None,
    yes: options.Yes = False,
    target: options.Target = None,
    user: options.User = False,
    format: options.ReportFormat = Format.TEXT,
    show: options.Show = None,
    dry_run: options.DryRun = False,
    on_conflict: options.OnConflict = ConflictChoice.STOP,
    allow_secrets: options.AllowSecrets = False,
) -> None:
    """Gather the agents' files into AGENTS.md and .agents/.

    Each agent's own files are then kept in sync from there.
    """
    report = ReportOptions(format, show=show)
    interactive = is_interactive(report) and not yes
    if not to:
        detection = transform.detect_providers(
            exclude=exclude or (), include=include or (), target=target, user=user
        )
        to = _choose_agents(
            detection, interactive=interactive and not add, accept_found=yes or dry_run or bool(add)
        )

    run = partial(
        transform.init,
        to,
        add=add or (),
        sources=sources,
        share=share or (),
        prefer=prefer,
        exclude=exclude or (),
        include=include or (),
        target=target,
        user=user,
        on_conflict=on_conflict.value,
        allow_secrets=allow_secrets,
    )
    show_plan = partial(run_and_report, run, report, target=target, allow_secrets=allow_secrets)
    if interactive and not dry_run:
        ask_and_run(show_plan)
    else:
        show_plan(dry_run=dry_run)


def _choose_agents(detection: "Detection", *, interactive: bool, accept_found: bool) -> list[str]:
    """Return the agents that the user names, or none to leave the choice to the library."""
    from transform.providers.losses import short_list

    if interactive:
        for name, paths in detection.found.items():
            typer.echo(f"Found {name}: {short_list(paths)}", err=True)
    elif detection.found:
        typer.echo(f"Found {', '.join(detection.found)}", err=True)
    if detection.hint:
        typer.echo(f"Found {detection.hint}, which does not tell which agents you use", err=True)

    if interactive:
        default = ",".join(detection.recorded or detection.agents)
        return [typer.prompt("Agents to write for", default=default or None)]
    if detection.agents and not detection.recorded and not accept_found:
        fix = f"pass --to {','.join(detection.agents)}, or --yes"
        raise user_error("there is no terminal on which to ask for your agents", fix)
    return []


@app.command(epilog=examples("adopt path/to/generated.md --dry-run", "adopt"))
def adopt(
    paths: Annotated[
        list[str] | None,
        typer.Argument(help="Generated files that were edited, or their folders. Default: all."),
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="The same as giving no path.")] = False,
    target: options.Target = None,
    user: options.User = False,
    format: options.ReportFormat = Format.TEXT,
    show: options.Show = None,
    dry_run: options.DryRun = False,
) -> None:
    """Carry hand edits back to their sources, and on to other agents."""
    run = partial(transform.adopt, () if every else paths or (), target=target, user=user)
    run_and_report(run, ReportOptions(format, show=show), dry_run=dry_run, target=target)


@app.command(epilog=examples("inspect claude", "inspect codex --for src/app.ts --start src"))
def inspect(
    agent: Annotated[str, typer.Argument(help='One of the agents in "transform providers".')],
    path: Annotated[
        str | None,
        typer.Option("--for", metavar="PATH", help="Add what working on this file brings in."),
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="Where the agent is started. Default: the root."),
    ] = None,
    target: options.Target = None,
    user: options.User = False,
    format: options.TextOrJson = ListingFormat.TEXT,
) -> None:
    """Show all that an agent loads, and from which files.

    That includes the files of other agents that it reads too. Paths start at the project's root.
    """
    from transform.report.inspection import inspection_json, inspection_text  # it needs the engine

    inspection = transform.inspect(agent, path=path, start=start, target=target, user=user)
    if format is ListingFormat.JSON:
        emit(inspection_json(inspection))
    else:
        emit(inspection_text(inspection, color=has_color(sys.stdout)))


@app.command(epilog=examples("doctor", then="Exits with 1 if it finds a fault."))
def doctor(
    target: options.Target = None,
    user: options.User = False,
    format: options.TextOrJson = ListingFormat.TEXT,
) -> None:
    """Find faults in the agents' files.

    It looks for drift, broken markers and links, and what agents load twice or not at all.
    """
    checkup = transform.doctor(target=target, user=user)
    if format is ListingFormat.JSON:
        emit(checkup_json(checkup.diagnostics, checkup.providers))
    else:
        diagnostics = from_here(checkup.diagnostics)
        emit(checkup_text(diagnostics, checkup.providers, color=has_color(sys.stdout)))
    if checkup.faults:
        raise typer.Exit(Exit.WORK_TO_DO)


@app.command(epilog=examples("providers"))
def providers(target: options.Target = None, user: options.User = False) -> None:
    """List the names that --from and --to take."""
    emit_table(transform.list_providers(target=target, user=user))
