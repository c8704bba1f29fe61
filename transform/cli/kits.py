"""The commands `add` and `kits`."""

import json
import shutil
from functools import partial
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

import transform
from transform.cli import options
from transform.cli.option_groups import ReportOptions, with_option_groups
from transform.cli.options import ConflictChoice, ListingFormat, comma_separated, examples
from transform.cli.output import emit
from transform.cli.reporting import ask_and_run, is_interactive, run_and_report
from transform.report import Format
from transform.report.terminal import one_line

if TYPE_CHECKING:
    from transform.api.kits import KitItem

app = typer.Typer()

_Names = list[str] | None


def _names(help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="N,N", help=help)
    return option


class ItemOptions(NamedTuple):
    """Each is named after a kind of item."""

    skill: Annotated[_Names, _names('The skills to take; "*" is all.')] = None
    rule: Annotated[_Names, _names("The rules to take.")] = None
    command: Annotated[_Names, _names("The commands to take.")] = None
    subagent: Annotated[_Names, _names("The subagents to take.")] = None
    server: Annotated[_Names, _names("The MCP servers to take.")] = None
    hook: Annotated[_Names, _names("The events whose hooks to take.")] = None
    allow: Annotated[_Names, typer.Option(metavar="RULE", help="An allow rule to take.")] = None
    ask: Annotated[_Names, typer.Option(metavar="RULE", help="An ask rule to take.")] = None
    deny: Annotated[_Names, typer.Option(metavar="RULE", help="A deny rule to take.")] = None

    def ids(self) -> list[str]:
        ids = []
        for kind, given in self._asdict().items():
            may_hold_commas = kind in ("allow", "ask", "deny")
            names = given or [] if may_hold_commas else comma_separated(given)
            ids += [f"{kind}/{name}" for name in names]
        return ids


@app.command(
    epilog=examples(
        "add anthropics/skills --skill pdf",
        "add ../kit --list",
        "add 'https://git.example.com/kit@^1.2' --rule security --server wiki",
        "add skills-lock.json",
    )
)
@with_option_groups
def add(
    *,
    source: Annotated[
        str,
        typer.Argument(help="OWNER/REPO, a git URL[@ref][#subdir], a folder or a lock file."),
    ],
    listing: Annotated[bool, typer.Option("--list", help="Show what it has, and stop.")] = False,
    chosen: ItemOptions,
    without: Annotated[
        _Names, typer.Option(metavar="ITEM", help="Leave this out, such as skill/pdf.")
    ] = None,
    rename: Annotated[
        _Names, typer.Option(metavar="ITEM=NAME", help="Take an item under another name.")
    ] = None,
    mapping: Annotated[
        str, typer.Option(metavar="PATH", help="Run this mapping of the source instead.")
    ] = "",
    var: options.Variables = None,
    job: options.JobName = None,
    to: Annotated[
        _Names, typer.Option(metavar="P,P", help="Write for these agents. Default: those in use.")
    ] = None,
    target: options.Target = None,
    user: options.User = False,
    update: options.Update = False,
    approve: options.Approve = "",
    on_conflict: options.OnConflict = ConflictChoice.STOP,
    allow_secrets: options.AllowSecrets = False,
    yes: options.Yes = False,
    dry_run: options.DryRun = False,
    report: ReportOptions,
) -> None:
    """Take skills, rules and more from another repository.

    They go into .agents/ and on to each agent. "transform apply --update" brings in later commits,
    and keeps your edits. With no selection, all documents are taken.
    """
    from transform.kits.locks import is_lock_file

    offered = partial(transform.list_items, source, target=target, user=user)
    if listing:
        _print_items(offered(), as_json=report.format is Format.JSON)
        return
    items = chosen.ids()
    interactive = is_interactive(report) and not yes
    if interactive and not (items or without or rename or mapping or is_lock_file(source)):
        items = _ask_for_items(offered())
    run = partial(
        transform.add,
        source,
        items,
        without=without or (),
        rename=options.parse_assignments(rename, "--rename"),
        mapping=mapping,
        vars=options.parse_assignments(var, "--var"),
        job=job,
        to=to,
        target=target,
        user=user,
        update=update,
        approve=approve,
        on_conflict=on_conflict.value,
        allow_secrets=allow_secrets,
    )
    show_plan = partial(run_and_report, run, report, target=target, allow_secrets=allow_secrets)
    if interactive and not dry_run:
        ask_and_run(show_plan)
    else:
        show_plan(dry_run=dry_run)


def _print_items(items: list["KitItem"], *, as_json: bool = False) -> None:
    if as_json:
        emit(json.dumps([item._asdict() for item in items], indent=2) + "\n")
        return
    width = shutil.get_terminal_size().columns
    column = min(max((len(item.id) for item in items), default=0), width // 2)
    for number, item in enumerate(items, start=1):
        start = f"{number:>3} {'*' if item.is_default else ' '} {one_line(item.id):{column}}  "
        emit(f"{start}{one_line(item.description)[: max(width - len(start), 0)]}".rstrip() + "\n")
    emit("Those with * are taken if you name none.\n" if items else "It has nothing to take.\n")


def _ask_for_items(offered: list["KitItem"]) -> list[str]:
    _print_items(offered)
    ids = {str(number): item.id for number, item in enumerate(offered, start=1)}
    ids |= {item.id: item.id for item in offered}
    while offered:
        answer = typer.prompt("Numbers of those to take", default="*")
        words = answer.replace(",", " ").split()
        unknown = [word for word in words if word not in ids and word != "*"]
        if not unknown:
            return [ids.get(word, word) for word in words]
        emit(f"{one_line(unknown[0])} is not in the list.\n")
    return []


@app.command(epilog=examples("kits", "kits --format json"))
def kits(
    target: options.Target = None,
    user: options.User = False,
    format: options.TextOrJson = ListingFormat.TEXT,
) -> None:
    """List the kits, with their pins, your edits and waiting updates."""
    from transform.report.kits import kits_json, kits_text  # it needs the engine

    statuses = transform.list_kits(target=target, user=user)
    emit(kits_json(statuses) if format is ListingFormat.JSON else kits_text(statuses))
