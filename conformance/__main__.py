"""Check conversions against the vendors' programs, or see what one loads from a folder."""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter
from dataclasses import asdict
from itertools import product
from pathlib import Path
from textwrap import indent, shorten

from conformance import sandbox
from conformance.actions import Command, Mcp, Read, Search, Shell, Skill, Subagent, Write
from conformance.errors import HarnessError
from conformance.harness import PROMPT, run, scratch_copy
from conformance.install import install
from conformance.program import load_program, program_names
from conformance.suite import axiom, init, kits, observations, permissions, report, scopes
from conformance.suite.judge import Verdict
from conformance.suite.projects import MAIN_AGENTS
from conformance.suite.run import Suite, judged_programs
from conformance.transcript import Step
from transform.providers.profile.tiers import Tier

_ACTIONS = {
    Read: "PATH",
    Search: "WORD",
    Shell: "COMMAND",
    Write: "PATH",
    Mcp: "SERVER",
    Skill: "NAME",
    Subagent: "NAME",
}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m conformance", description=__doc__)
    commands = parser.add_subparsers(required=True)

    checking = commands.add_parser("check", help="run the checks on the programs named, or all")
    checking.add_argument("names", nargs="*", metavar="NAME")
    checking.add_argument("--record", action="store_true", help="rewrite the observations")
    checking.add_argument("--verbose", action="store_true", help="list the declared losses too")
    checking.set_defaults(function=_check)

    setting_up = commands.add_parser("init", help="run the programs named, or all, around init")
    setting_up.add_argument("names", nargs="*", metavar="NAME")
    setting_up.set_defaults(function=_around_init)

    permitting = commands.add_parser("permissions", help="try calls against translated rules")
    permitting.add_argument("names", nargs="*", metavar="NAME")
    permitting.set_defaults(function=_permissions)

    scoping = commands.add_parser("scopes", help="run them with --user, and with an overlay")
    scoping.add_argument("names", nargs="*", metavar="NAME")
    scoping.set_defaults(function=_scopes)

    adding = commands.add_parser("kits", help="run them after a skill was added from a kit")
    adding.add_argument("names", nargs="*", metavar="NAME")
    adding.set_defaults(function=_kits)

    migrating = commands.add_parser("axiom", help="run Claude Code with a migrated ultrapower")
    migrating.set_defaults(function=_axiom)

    installing = commands.add_parser("install", help="install the programs named, or all")
    installing.add_argument("names", nargs="*", metavar="NAME")
    installing.set_defaults(function=_install)

    trying = commands.add_parser("try", help="run a program on a copy of a folder")
    trying.add_argument("program", choices=program_names())
    trying.add_argument("folder", type=Path)
    trying.add_argument("--start", default="", metavar="DIR", help="the subfolder to start in")
    trying.add_argument("--prompt", default=PROMPT, metavar="TEXT")
    trying.add_argument("--command", metavar="'NAME ARGS'", help="start this slash command")
    trying.add_argument("--env", action="append", default=[], metavar="NAME=VALUE")
    trying.add_argument("--count", type=re.compile, metavar="REGEX", help="count at each step")
    trying.add_argument("--dump", type=Path, metavar="FILE", help="write the transcript as JSON")
    group = trying.add_argument_group("actions", "The model plays them in the order given.")
    for action, value in _ACTIONS.items():
        option = f"--{action.__name__.lower()}"
        group.add_argument(option, dest="actions", action="append", type=action, metavar=value)
    trying.set_defaults(function=_try, actions=[])
    return parser


def _check(options: argparse.Namespace) -> int:
    results = {}
    faults = []
    with tempfile.TemporaryDirectory(prefix="conformance-") as folder:
        suite = Suite(Path(folder))
        for program in [load_program(name) for name in options.names or judged_programs()]:
            name = program.name
            print(f"Running {name} {program.package.version}", file=sys.stderr, flush=True)
            try:
                install(program)
                fresh = suite.observe(program)
                if options.record:
                    observations.save(name, fresh)
                changes = observations.differences(observations.load(name), fresh)
            except HarnessError as error:  # the other programs can still be checked
                faults.append(str(error))
                continue
            faults += [f"{name}: {each}; run {observations.recording(name)}" for each in changes]
            results[name] = suite.judge(program, fresh)
            for judged in results[name]:
                if judged.verdict.is_a_fault:
                    faults.append(report.describe(name, judged))
                elif options.verbose and judged.verdict is not Verdict.PASSED:
                    print(report.describe(name, judged))
    print(report.table(results), *faults, sep="\n")
    return 1 if faults else 0


def _around_init(options: argparse.Namespace) -> int:
    everyone = judged_programs()
    is_faulty = False
    for program in [load_program(name) for name in options.names or everyone]:
        install(program)
        faults = list(init.faults(program, everyone))
        print(*faults or [f"{program.name}: has all that it had"], sep="\n", flush=True)
        is_faulty |= bool(faults)
    return 1 if is_faulty else 0


def _permissions(options: argparse.Namespace) -> int:
    programs = [load_program(name) for name in options.names or judged_programs()]
    is_faulty = False
    for program, user in product([each for each in programs if each.asking], (False, True)):
        install(program)
        faults, blocked, named, allowed = permissions.check(program, user=user)
        counts = f"{blocked} denied calls blocked, {named} named as losses, {allowed} allowed"
        print(
            f"{program.name} ({'user' if user else 'project'}): {counts}",
            *faults,
            sep="\n  ",
            flush=True,
        )
        is_faulty |= bool(faults)
    return 1 if is_faulty else 0


def _scopes(options: argparse.Namespace) -> int:
    is_faulty = False
    for name, tier in product(options.names or judged_programs(), (Tier.USER, Tier.PERSONAL)):
        program = load_program(name)
        if scopes.has_a_place(program, tier):
            install(program)
            faults, arrived, lost = scopes.check(program, tier, [*MAIN_AGENTS, name])
            counts = f"{arrived} items came once, {lost} named as losses"
            print(f"{name} ({tier}): {counts}", *faults, sep="\n  ", flush=True)
            is_faulty |= bool(faults)
    return 1 if is_faulty else 0


def _kits(options: argparse.Namespace) -> int:
    is_faulty = False
    for name in options.names or ("claude", "codex"):
        program = load_program(name)
        install(program)
        added, other = kits.listed(program, [*MAIN_AGENTS, name])
        print(f"{name}: lists the added skill {added} times, and the other {other}", flush=True)
        is_faulty |= (added, other) != (1, 0)
    return 1 if is_faulty else 0


def _axiom(options: argparse.Namespace) -> int:
    program = load_program("claude")
    install(program)
    with axiom.migrated_fixtures() as plugin:
        faults = axiom.faults(program, plugin)
    passed = f"claude: loads {len(axiom.SKILLS)} skills, and stops an edit only while CONFIRMING"
    print(*faults or [passed], sep="\n")
    return 1 if faults else 0


def _install(options: argparse.Namespace) -> int:
    for program in [load_program(name) for name in options.names or program_names()]:
        install(program)
        print(f"{program.name} {program.package.version}", flush=True)
    return 0


def _try(options: argparse.Namespace) -> int:
    if not options.folder.is_dir():
        raise HarnessError(f"{options.folder} is not a folder")
    prompt = Command(*options.command.split(" ", 1)) if options.command else options.prompt
    with scratch_copy(options.folder) as project:
        transcript = run(
            options.program,
            project,
            start=options.start,
            prompt=prompt,
            actions=options.actions,
            environment=dict(pair.partition("=")[::2] for pair in options.env),
        )
    for step in transcript.steps:
        print(_describe(step, options.count))
    for probe in transcript.probes:
        print(f"probe: {probe.event} {probe.name} {probe.args} {probe.folder}")
    print(f"output:\n{indent(transcript.output.strip(), '  ')}")
    if options.dump:
        options.dump.write_text(json.dumps(asdict(transcript), indent=2), encoding="utf-8")
    if not transcript.finished:
        raise HarnessError(f"{options.program} ended before the last step; see its output")
    return 0


def _describe(step: Step, pattern: re.Pattern[str] | None) -> str:
    if step.action is None:
        lines = ["start", f"  tools: {', '.join(step.tools)}"]
    else:
        lines = [str(step.action), f"  result: {shorten(step.result, 300)}"]
    lines += [indent(_describe(inner, pattern), "  ") for inner in step.subagent]
    if pattern:
        counts = Counter(match[0] for match in pattern.finditer(step.text))
        lines += [f"  {count} {word}" for word, count in sorted(counts.items())]
    return "\n".join(lines)


def main() -> int:
    """Run the command line, and return the exit code."""
    options = _parser().parse_args()
    if reason := sandbox.why_unavailable():
        print(f"Skipped: {reason}")
        return 0
    try:
        return int(options.function(options))
    except HarnessError as error:
        print(error, file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
