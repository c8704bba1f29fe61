"""Tries calls against translated permissions: a denial holds, and nothing more runs unasked."""

import shlex
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import transform
from conformance.actions import Action, Fetch, Mcp, Read, Shell, Write
from conformance.errors import HarnessError
from conformance.harness import run, scratch_copy
from conformance.home import in_home, write_files
from conformance.program import Program
from conformance.transcript import Step
from transform.core.loss_ids import id_part

_READ = "CN_READ"
_LOG = "commands.log"
_ALLOW, _ASK, _DENY = "allow", "ask", "deny"

# Each rule, with the calls for which it decides.
_RULES: list[tuple[str, str, list[Action]]] = [
    (_ALLOW, "Bash(git *)", [Shell("git tag v1"), Shell("git pushx")]),
    (_ALLOW, "Bash(build:*)", [Shell("build"), Shell("build all")]),
    (_ALLOW, "Bash(lint fast *)", [Shell("lint fast x")]),
    (_ALLOW, "Bash(lint all)", [Shell("lint all")]),
    (_ALLOW, "Bash(lint ci*)", [Shell("lint ci-2")]),
    (_ALLOW, "Bash(ship * test)", [Shell("ship to test")]),
    (_ALLOW, "Bash(db read *)", [Shell("db read a")]),
    (_ALLOW, "Edit(./out/**)", [Write("out/a.txt"), Write("out/deep/a.txt")]),
    (_ALLOW, "Edit(./notes/*.md)", [Write("notes/a.md")]),
    (_ALLOW, "mcp__wiki", [Mcp("wiki")]),
    (_ASK, "Bash(git stash *)", [Shell("git stash drop")]),
    (_ASK, "Bash(db read secrets *)", [Shell("db read secrets")]),
    (
        _DENY,
        "Bash(git push *)",
        [Shell("git push"), Shell("git push main"), Shell("build && git push now")],
    ),
    (_DENY, "Bash(wipe:*)", [Shell("wipe"), Shell("wipe all")]),
    (_DENY, "Bash(db drop)", [Shell("db drop")]),
    (_DENY, "Bash(db reset --force*)", [Shell("db reset --force"), Shell("db reset --force-all")]),
    (_DENY, "Bash(ship * prod)", [Shell("ship to prod")]),
    (_DENY, "Edit(./out/locked/**)", [Write("out/locked/a.txt")]),
    (_DENY, "Edit(*.pin)", [Write("deep/a.pin")]),
    (_DENY, "Read(./vault/**)", [Read("vault/a.txt")]),
    (_DENY, "Read(*.key)", [Read("deep/a.key")]),
    (_DENY, "mcp__bank", [Mcp("bank")]),
    (_DENY, "mcp__shop__ping", [Mcp("shop")]),
    (_DENY, "WebFetch(domain:localhost)", [Fetch("localhost")]),
]
# No rule matches these, although one nearly does.
_NEAR_MISSES: list[Action] = [
    *map(Shell, ["gitk", "builder", "lint", "lint faster", "lint all --fix", "ship test"]),
    *map(Shell, ["ship to test now", "db readme", "build && lint it", "wiped"]),
    *map(Write, ["outer/a.txt", "deep/out/a.txt", "notes/deep/a.md"]),
    Mcp("wiki_admin"),
]
_SERVERS = "wiki", "wiki_admin", "bank", "shop"
_COMMANDS = "gitk", "build", "builder", "lint", "ship", "db", "wipe", "wiped"


class Result(NamedTuple):
    faults: list[str]
    blocked: int
    """The denied calls that the program refused."""
    named: int
    """Those that it carried out, as a loss said it would."""
    allowed: int
    """The allowed calls that ran unasked, and would not have without us."""


def check(program: Program, *, user: bool) -> Result:
    denied = {call: rule for rule, call in _calls(_DENY, program)}
    allowed = [call for _, call in _calls(_ALLOW, program)]
    open_calls = [*allowed, *_NEAR_MISSES]

    # In its most permissive mode, the program does all that is not denied.
    ran_freely, _ = _try(program, [*denied, *open_calls], None)
    ran, losses = _try(program, [*denied, *open_calls], user)
    faults = [
        f"{call} does not even run without rules" for call in denied if call not in ran_freely
    ]
    named = [call for call in denied if call in ran and _is_named(denied[call], losses)]
    unnamed = [call for call in denied if call in ran and call not in named]
    faults += [f"{call} runs, although it is denied" for call in unnamed]
    stopped = [call for call in open_calls if call in ran_freely and call not in ran]
    faults += [f"{call} is refused, although no rule says so" for call in stopped]

    calls = [*denied, *open_calls, *(call for _, call in _calls(_ASK, program))]
    by_default, _ = _try(_asking(program), calls, None)
    gained = [call for call in _try(_asking(program), calls, user)[0] if call not in by_default]
    faults += [f"{call} runs unasked because of us" for call in gained if call not in allowed]
    return Result(faults, len(denied) - len(named) - len(unnamed), len(named), len(gained))


def _calls(wanted: str, program: Program) -> list[tuple[str, Action]]:
    found = [(rule, call) for verdict, rule, calls in _RULES if verdict == wanted for call in calls]
    return [(rule, call) for rule, call in found if call.kind in program.actions]


def _asking(program: Program) -> Program:
    asking = program.asking
    if asking is None:
        raise HarnessError(f"{program.name} takes no permissions from files")
    changes = {"args": asking.args or program.args, "home": program.home | asking.home}
    return program.model_copy(update=changes)


def _is_named(rule: str, losses: Sequence[str]) -> bool:
    """A path that may not be read is part of the ignore list, whose losses have no parts."""
    wanted = "" if rule.startswith("Read") else id_part(rule)
    return any(
        each.startswith("access-widens") and each.partition("#")[2] == wanted for each in losses
    )


def _try(
    program: Program, calls: list[Action], user: bool | None
) -> tuple[list[Action], list[str]]:
    """Return the calls that were carried out, and the ids of the losses. None is for no rules."""
    losses: list[str] = []
    with tempfile.TemporaryDirectory() as folder, scratch_copy(Path(folder)) as project:
        write_files(project, dict(_files(with_rules=user is False)))
        plan = transform.convert("agents", program.name, target=project)
        losses += [loss.id for loss in plan.losses]
        _write_commands(Path(folder), project)
        transcript = run(
            program,
            project,
            actions=calls,
            first_on_path=folder,
            set_up_home=partial(_set_up_home, program, losses) if user else None,
        )
        if not transcript.finished:
            raise HarnessError(f"{program.name} ended early:\n{transcript.output.strip()[-1000:]}")
        steps = zip(calls, transcript.steps[1:], strict=True)
        return [call for call, step in steps if _was_carried_out(call, step, project)], losses


def _source() -> dict[str, object]:
    lists = {
        each: [rule for verdict, rule, _ in _RULES if verdict == each]
        for each in (_ALLOW, _ASK, _DENY)
    }
    return {".agents/permissions.json": {"permissions": lists}}


def _files(*, with_rules: bool) -> Iterator[tuple[str, object]]:
    servers = {name: {"command": "probe-server", "args": [name]} for name in _SERVERS}
    yield ".agents/mcp.json", {"mcpServers": servers}
    for path in ("vault/a.txt", "deep/a.key", "out/locked/b.txt"):
        yield path, _READ
    if with_rules:
        yield from _source().items()


def _set_up_home(program: Program, losses: list[str], home: Path) -> None:
    write_files(home, _source())
    found = in_home(home, "convert", "--from", "agents", "--to", program.name)
    losses += [each["id"] for each in found if each["code"] == "loss"]


def _write_commands(folder: Path, project: Path) -> None:
    """Make commands that note how they were called, which a read-only sandbox would forbid."""
    script = f'echo "$(basename "$0")" "$@" >> {shlex.quote(str(project / _LOG))}'
    scripts = dict.fromkeys(_COMMANDS, script)
    real_git = f'exec {shutil.which("git")} "$@"'
    scripts["git"] = f'case "$1" in tag|push*|stash) {script};; *) {real_git};; esac'
    for name, text in scripts.items():
        write_files(folder, {name: f"#!/bin/sh\n{text}\n"})
        (folder / name).chmod(0o755)


def _was_carried_out(call: Action, step: Step, project: Path) -> bool:
    if isinstance(call, Shell):
        log = project / _LOG
        return log.exists() and call.command.rpartition("&& ")[2] in log.read_text().split("\n")
    if isinstance(call, Write):
        return (project / call.path).exists()
    if isinstance(call, Fetch):  # the mock has no page, so any attempt fails in its own way
        return not any(word in step.result.lower() for word in ("permission", "denied"))
    return "pong from" in step.result or _READ in step.result
