"""Runs Claude Code with ultrapower as a plugin, after Axiom has been migrated into it."""

import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import transform
from conformance.actions import Action, Skill, Write
from conformance.errors import HarnessError
from conformance.harness import run, scratch_copy
from conformance.home import write_files
from conformance.program import Program
from conformance.transcript import Transcript

SKILLS = ("ax-export", "ax-knowledge", "ax-reflect", "ax-rollback", "ax-status", "ax-suspend")

_ROOT = Path(__file__).parents[2]
_FIXTURES = _ROOT / "fixtures"
_TSC = _ROOT / ".tools/node_modules/.bin/tsc"
_BLOCK = re.compile(r"<!-- transform:begin \S+ -->(.*?)<!-- transform:end", re.DOTALL)
_UPDATE_STATE = """
    const { ContextManager } = await import(process.argv[1]);
    new ContextManager().updateState(process.argv[2]);
"""


@contextmanager
def migrated_fixtures() -> Iterator[Path]:
    """Yield a built plugin, which has no hooks but those that the mapping adds."""
    with tempfile.TemporaryDirectory() as folder:
        source, plugin = Path(folder, "axiom"), Path(folder, "ultrapower")
        shutil.copytree(_FIXTURES / "axiom/.agent", source)
        shutil.copy(_FIXTURES / "port/engine/memory/context_manager.py", source / "memory")
        shutil.copytree(_FIXTURES / "ultrapower", plugin, ignore=shutil.ignore_patterns("hooks"))
        own_files = {
            ".claude-plugin/plugin.json": json.dumps({"name": "ultrapower"}),
            "package.json": json.dumps({"type": "module"}),
            ".omc/axiom/active_context.md": "- 当前状态: IDLE\n",
        }
        write_files(plugin, own_files)
        transform.apply("axiom-ultrapower", source=source, target=plugin, once=True)

        options = "--noCheck --target es2022 --module nodenext --rootDir src --outDir dist"
        _call([_TSC, *options.split(), *(plugin / "src").rglob("*.ts")], plugin)
        yield plugin


def faults(program: Program, plugin: Path) -> list[str]:
    """Check a plugin whose state is IDLE. Its hooks and servers start, so they must all be ours."""
    with tempfile.TemporaryDirectory() as empty, scratch_copy(Path(empty)) as project:
        shutil.copytree(plugin / ".omc", project / ".omc")
        return [*_skill_faults(program, plugin, project), *_edit_faults(program, plugin, project)]


def _skill_faults(program: Program, plugin: Path, project: Path) -> Iterator[str]:
    actions = [Skill(f"ultrapower:{name}") for name in SKILLS]
    steps = _play(program, plugin, project, actions).steps
    for name, before, after in zip(SKILLS, steps, steps[1:], strict=False):
        blocks = _BLOCK.findall((plugin / "skills" / name / "SKILL.md").read_text("utf-8"))
        texts = [block.strip().replace("${CLAUDE_PLUGIN_ROOT}", str(plugin)) for block in blocks]
        if not texts or any(after.text.count(text) <= before.text.count(text) for text in texts):
            yield f"{name}: its text did not arrive"


def _edit_faults(program: Program, plugin: Path, project: Path) -> Iterator[str]:
    manager = (plugin / "dist/hooks/memory/context-manager.js").as_uri()
    for state, may_edit in (("DRAFTING", True), ("CONFIRMING", False)):
        _call(["node", "--input-type=module", "--eval", _UPDATE_STATE, manager, state], project)
        path = f"{state}.txt"
        _play(program, plugin, project, [Write(path)])
        if (project / path).exists() != may_edit:
            yield f"{state}: the edit was {'stopped' if may_edit else 'not stopped'}"


def _play(program: Program, plugin: Path, project: Path, actions: Sequence[Action]) -> Transcript:
    transcript = run(program, project, actions=actions, args=["--plugin-dir", str(plugin)])
    if not transcript.finished:
        raise HarnessError(f"{program.name} ended early:\n{transcript.output.strip()[-1000:]}")
    return transcript


def _call(command: Sequence[str | Path], folder: Path) -> None:
    if shutil.which(command[0]) is None:
        raise HarnessError(f"{command[0]} is missing; run `make conformance`")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise HarnessError(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
