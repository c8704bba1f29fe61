"""Runs a program before and after `transform init`. Whatever reached it must still do so, once."""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import transform
from conformance.actions import Read, Shell
from conformance.errors import HarnessError
from conformance.harness import run, scratch_copy
from conformance.home import write_files
from conformance.program import Program
from transform.providers.profile.schema import Activation, Profile
from transform.providers.profiles import Profiles

_WORD = re.compile(r"\bCN_[A-Z_]+\b")
_SOURCE_FILE = "api/src/a.ts"
_COMMON = "## For all\n\nEvery agent's file says CN_COMMON, in just these words.\n"
_STARTS = "", "api"


def faults(program: Program, everyone: Sequence[str]) -> Iterator[str]:
    """Try a project with this agent's files alone, and one with those of every agent."""
    for agents in ([program.name], everyone):
        with tempfile.TemporaryDirectory() as empty, scratch_copy(Path(empty)) as project:
            grow(project, agents)
            before = [_reached(program, project, start) for start in _STARTS]
            if not before[0]:
                raise HarnessError(f"nothing of the project reached {program.name}")
            transform.init({*agents, "claude", "codex"}, target=project)
            for start, had in zip(_STARTS, before, strict=True):
                where = f"{program.name} ({len(agents)} agents, from {start or 'the root'})"
                has = _reached(program, project, start)
                yield from (f"{where}: {change}" for change in changes(had, has))


def changes(before: Counter[str], after: Counter[str]) -> Iterator[str]:
    for word, count in sorted(before.items()):
        if not 1 <= after[word] <= count:
            yield f"{word} came {count} times, and now comes {after[word]} times"


def grow(project: Path, agents: Sequence[str]) -> None:
    """Give each agent files of its own, as if they had been written by hand."""
    write_files(project, {_SOURCE_FILE: "export {};\n"})
    profiles = Profiles(str(project))
    for name in agents:
        agent = profiles[name]
        write_files(project, dict(_instructions(agent)))
        fmt = agent.instructions
        if fmt and fmt.listed_in:  # such an agent reads only what its settings name
            (key,) = fmt.listed_in.key
            write_files(
                project, {fmt.listed_in.file: {key: [path for path, _ in _instructions(agent)]}}
            )
        with tempfile.TemporaryDirectory() as source:
            write_files(Path(source), dict(_items(agent)))
            transform.convert("agents", name, source=source, target=project, once=True)


def _instructions(agent: Profile) -> Iterator[tuple[str, str]]:
    fmt = agent.instructions
    if fmt is None:
        return
    path = fmt.own_paths[0 if fmt.first_only or fmt.path != "AGENTS.md" else -1]
    word = re.sub(r"\W+", "_", path).strip("_").upper()
    yield path, f"{_COMMON}\n## Only in {path}\n\nCN_{word}\n"


def _items(agent: Profile) -> Iterator[tuple[str, object]]:
    name, word = agent.name, f"CN_{agent.name.upper()}"
    skill = f"---\nname: {name}-skill\ndescription: {word}_SKILL\n---\nUse it.\n"
    yield f".agents/skills/{name}-skill/SKILL.md", skill
    helper = f"---\nname: {name}-helper\ndescription: {word}_HELPER\n---\nHelp with anything.\n"
    yield f".agents/agents/{name}-helper.md", helper
    if agent.rules and agent.rules.honours(Activation.SCOPED):
        yield (
            f".agents/rules/{name}.md",
            f"---\nglobs: {json.dumps(['**/*.ts'])}\n---\n{word}_RULE\n",
        )
    yield ".agents/mcp.json", {"mcpServers": {name: {"command": "probe-server", "args": [name]}}}
    hook = {"type": "command", "command": f"probe-hook {name}"}
    yield ".agents/hooks.json", {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [hook]}]}}


def _reached(program: Program, project: Path, start: str) -> Counter[str]:
    """Count the words that the model is sent, the hooks that run and the servers that start."""
    actions = [each for each in (Read(_SOURCE_FILE), Shell("true")) if each.kind in program.actions]
    with scratch_copy(project) as copy:
        transcript = run(program, copy, start=start, actions=actions)
    if not transcript.finished:
        raise HarnessError(f"{program.name} ended early:\n{transcript.output.strip()[-1000:]}")
    found = Counter(_WORD.findall(transcript.steps[-1].text))
    found.update(f"the hook {each.name}" for each in transcript.probes if each.event == "hook")
    found.update({f"the server {each.name}" for each in transcript.probes if each.event == "start"})
    return found
