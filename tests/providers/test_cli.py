import json
import os
import subprocess
import sys

import pytest


def test_convert_and_strict(project):
    project.copy("providers/agents").git("init")
    strict = project.cli("convert", "--from", "agents", "--to", "codex", "--strict")
    assert strict.returncode == 1 and "only pointed to" in strict.stdout
    assert "--strict" in strict.stdout + strict.stderr and not (project / ".codex").exists()
    assert (
        project.cli("convert", "--from", "agents", "--to", "codex", cwd="packages/api").returncode
        == 0
    )
    assert (project / ".codex").exists() and not (project / "packages/api/.codex").exists()


def test_without_a_terminal_init_assumes_nothing(project):
    before = project.copy("providers/grown").snapshot()
    done = project.cli("init")
    assert done.returncode == 2 and "--to claude,copilot,cursor" in done.stderr
    assert project.snapshot() == before


@pytest.mark.parametrize(("answer", "written"), [("y", True), ("n", False)])
def test_on_a_terminal_init_previews_and_asks(project, answer, written):
    pty = pytest.importorskip("pty")
    project.write({"CLAUDE.md": "Mine.\n"})
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "transform", "init"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs):
        os.write(ours, f"\n{answer}\n".encode())
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert "Agents to write for [claude]" in shown and "+Mine." in shown
    assert (project / "AGENTS.md").exists() == written


def test_doctor_exits_with_one_on_a_fault(project):
    project.write({".cursor/rules/a.md": "x"})
    done = project.cli("doctor", "--format", "json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["diagnostics"][0]["fix"] == "call it .cursor/rules/a.mdc"
