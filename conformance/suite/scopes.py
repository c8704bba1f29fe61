"""Runs a program with one user's files, or with a personal overlay. Each item has to come once."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import transform
from conformance.actions import Action, Shell, Subagent
from conformance.errors import HarnessError
from conformance.harness import run, scratch_copy
from conformance.home import in_home, write_files
from conformance.program import Program
from conformance.suite.checks.base import ABSENCE
from conformance.transcript import Transcript
from transform.providers.profile.tiers import Tier
from transform.providers.profiles import Profiles

_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "probe-hook own"}]}
_TEAM = {"AGENTS.md": "The team says CN_TEAM.\n"}


class _Canary(NamedTuple):
    kind: str
    path: str
    content: object
    word: str


_CANARIES = [
    _Canary("instructions", "AGENTS.md", "I say CN_TEXT.\n", "CN_TEXT"),
    _Canary("rules", "rules/always.md", "Always CN_RULE.\n", "CN_RULE"),
    _Canary(
        "skills",
        "skills/own-skill/SKILL.md",
        "---\nname: own-skill\ndescription: CN_SKILL\n---\nUse it.\n",
        "CN_SKILL",
    ),
    _Canary(
        "subagents",
        "agents/aide.md",
        "---\nname: aide\ndescription: Helps\n---\nHelp with CN_AIDE.\n",
        "CN_AIDE",
    ),
    _Canary(
        "mcp",
        "mcp.json",
        {"mcpServers": {"own": {"command": "probe-server", "args": ["own"]}}},
        "start",
    ),
    _Canary("hooks", "hooks.json", {"hooks": {"PreToolUse": [_HOOK]}}, "hook"),
]


class Result(NamedTuple):
    faults: list[str]
    arrived: int
    lost: int
    """The items that a loss names, and that did not arrive."""


def has_a_place(program: Program, tier: Tier) -> bool:
    with tempfile.TemporaryDirectory() as empty:
        return bool(Profiles(empty, tier)[program.name].tested)


def check(program: Program, tier: Tier, together_with: list[str]) -> Result:
    """`together_with` are the agents whose files are written too, and which it may also load."""
    agents = ",".join(together_with)
    lost: set[str] = set()
    with tempfile.TemporaryDirectory() as empty, scratch_copy(Path(empty)) as project:
        write_files(project, _TEAM)
        if tier is Tier.PERSONAL:
            write_files(project / ".agents/local", {each.path: each.content for each in _CANARIES})
        for loss in transform.convert("agents", agents, target=project).losses:
            if program.name in loss.agents and loss.loss in ABSENCE:
                lost.add(loss.file.removeprefix(".agents/local/"))
        set_up = partial(_set_up_home, program, agents, lost) if tier is Tier.USER else None
        actions: list[Action] = [Shell("true"), Subagent("aide")]
        transcript = run(program, project, actions=actions, set_up_home=set_up)
    if not transcript.finished:
        raise HarnessError(f"{program.name} ended early:\n{transcript.output.strip()[-1000:]}")
    counts = _counts(program, transcript)
    expected = {"CN_TEAM": 1} | {each.word: int(each.path not in lost) for each in _CANARIES}
    faults = list(_differences(expected, counts))
    arrived = sum(counts[each.word] == 1 for each in _CANARIES)
    return Result(faults, arrived, len(lost))


def _set_up_home(program: Program, agents: str, lost: set[str], home: Path) -> None:
    write_files(home / ".agents", {each.path: each.content for each in _CANARIES})
    for found in in_home(home, "convert", "--from", "agents", "--to", agents):
        if program.name in found["agents"] and found["loss"] in ABSENCE:
            lost.add(found["file"].removeprefix(".agents/"))


def _counts(program: Program, transcript: Transcript) -> Counter[str]:
    start, _, delegation = transcript.steps
    counts = Counter(
        {word: start.count(word) for word in ("CN_TEAM", "CN_TEXT", "CN_RULE", "CN_SKILL")}
    )
    if program.only_skill_names:
        counts["CN_SKILL"] = sum("own-skill" in line for line in start.text.split("\n"))
    counts["CN_AIDE"] = sum(step.count("CN_AIDE") for step in delegation.subagent[:1])
    counts["hook"] = sum(probe.event == "hook" for probe in transcript.probes)
    # A program may start a server again, as when its settings are read anew.
    counts["start"] = int(any(probe.event == "start" for probe in transcript.probes))
    return counts


def _differences(expected: dict[str, int], counts: Counter[str]) -> Iterator[str]:
    for word, count in expected.items():
        if counts[word] != count:
            yield f"{word} came {counts[word]} times, and not {count}"
