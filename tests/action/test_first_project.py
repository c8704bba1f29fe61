"""From transform's address alone to a check on pull requests, with real installs."""

import json
import os
import re
import subprocess
import sys

import yaml

from tests.action.conftest import ACTION
from tests.support import REPOSITORY, Project

ADDRESS = "https://github.com/team/transform"

# Like the Python of a self-hosted runner, it starts only if it is told where its library is.
RELOCATED_PYTHON = """#!/bin/sh
case ":$LD_LIBRARY_PATH:" in *":${{0%/bin/*}}/lib:"*) exec "{python}" "$@";; esac
exit 127
"""


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def run_step(step, context):
    """Run one of the action's scripts as a runner does, and return its exit code."""
    env = {name: context[re.fullmatch(r"\${{ (.+) }}", to)[1]] for name, to in step["env"].items()}
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.call(command, env={**os.environ, **env})


def test_four_commands_give_a_check_that_notices_drift(project, tmp_path, monkeypatch, step):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    project.git("clone", "--bare", REPOSITORY, tmp_path / "hosted")
    project.git("config", "--global", f"url.{(tmp_path / 'hosted').as_uri()}.insteadOf", ADDRESS)
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    pip = [sys.executable, "-m", "pip", "--python"]
    program = tmp_path / "venv/bin/transform"
    project.write({"CLAUDE.md": "# App\n\nRun the tests.\n"}).commit()

    run(*pip, tmp_path / "venv/bin/python", "install", "--no-compile", f"git+{ADDRESS}")
    run(program, "init", "--yes")
    run(program, "apply", "github-check")
    project.commit()

    workflow = yaml.safe_load(project.read(".github/workflows/transform-check.yml"))
    uses = workflow["jobs"]["transform-check"]["steps"][-1]
    name, commit = uses["uses"].split("@")
    project.git("clone", f"https://github.com/{name}", tmp_path / "action")
    Project(tmp_path / "action").git("checkout", commit)
    project.git("clone", ".", tmp_path / "workspace")
    monkeypatch.chdir(tmp_path / "workspace")
    monkeypatch.setenv("GITHUB_ACTION_PATH", str(tmp_path / "action"))
    Project(tmp_path).write({"python/bin/python": RELOCATED_PYTHON.format(python=sys.executable)})
    (tmp_path / "python/bin/python").chmod(0o755)

    _, install, check = ACTION["runs"]["steps"]
    context = {"steps.python.outputs.python-path": str(tmp_path / "python/bin/python")}
    installed = step(through=lambda: run_step(install, context))
    assert installed.code == 0
    run(*pip, installed.outputs["python"], "check")
    context = {f"steps.install.outputs.{key}": value for key, value in installed.outputs.items()}
    assert context[check["env"]["LD_LIBRARY_PATH"].strip("${} ")].startswith(
        f"{tmp_path}/python/lib"
    )

    def run_check():
        return run_step(check, {**context, "toJSON(inputs)": os.environ["INPUTS"]})

    inputs = {key: json.dumps(value).strip('"') for key, value in uses["with"].items()}
    inputs["token"] = "never sent"
    assert step(through=run_check, **inputs).code == 0
    Project(tmp_path / "workspace").edit("AGENTS.md", "the tests", "the linter")
    done = step(through=run_check, **inputs)
    assert done.code == 1 and "::error file=" in done.log and "::warning" not in done.log
