"""action.yml, the workflows that use it, and the pre-commit hook."""

import os
import re
import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement

from action.runner import ActionInputs
from tests.action.conftest import ACTION
from tests.report.plans import synced
from tests.support import REPOSITORY


def lint(project, tool):
    project.git("init")
    done = subprocess.run([tool("actionlint")], capture_output=True, text=True)
    return done.stdout + done.stderr


@pytest.fixture
def vendored(project):
    """With the action in the repository, actionlint checks its inputs and outputs too."""
    return project.write({"tools/transform/action.yml": (REPOSITORY / "action.yml").read_bytes()})


@pytest.mark.parametrize("action", ["./tools/transform", f"team/transform@{'a' * 40}"])
def test_the_workflows_pass_actionlint(vendored, tool, action):
    plan = vendored.sync(
        "github-resync", vars={"action": action, "target": "a: b", "strict": "true"}
    )
    assert len(plan.changes) == 2 and lint(vendored, tool) == ""
    assert len(plan.jobs[0].follow_ups) == 1
    vendored.sync("github-check", vars={"action": action})
    assert lint(vendored, tool) == ""
    vendored.edit(".github/workflows/transform-preview.yml", "pull_request\n", "pull_requests\n")
    assert "pull_requests" in lint(vendored, tool)


def test_the_workflows_in_the_docs_pass_actionlint(project, tool):
    pages = (REPOSITORY / "docs" / page for page in ("pr-preview.md", "resync.md"))
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    workflows = re.findall(r"```yaml\n(on:.*?)```", text, re.DOTALL)
    project.write({f".github/workflows/{n}.yml": text for n, text in enumerate(workflows)})
    assert len(workflows) == 2 and lint(project, tool) == ""


def test_the_actions_own_steps_pass_actionlint(project, tool):
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    project.write({".github/workflows/a.yml": yaml.dump({"on": "push", "jobs": {"a": job}})})
    assert lint(project, tool) == ""
    assert ACTION["inputs"].keys() == ActionInputs.model_fields.keys()


def test_every_action_is_pinned_to_a_commit():
    """A repository can require that, and then refuses an action that itself uses a tag."""
    files = [REPOSITORY / "action.yml", *REPOSITORY.glob("templates/**/*.yml.j2")]
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    refs = re.findall(r"uses: \S+@(\S+)", text)
    assert len(refs) > 3 and [ref for ref in refs if not re.fullmatch("[0-9a-f]{40}", ref)] == []


def test_the_action_pins_a_version_of_each_dependency():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))
    lock = (REPOSITORY / "action/requirements.txt").read_text(encoding="utf-8")
    pins = dict(re.findall(r"^([\w-]+)==(\S+)", lock, re.MULTILINE))
    needed = [*project["project"]["dependencies"], *project["build-system"]["requires"]]
    for requirement in map(Requirement, needed):
        pin = pins.get(requirement.name.lower())
        assert pin and pin in requirement.specifier, "run the command in action/requirements.txt"


def test_the_last_step_runs_no_code_from_the_checkout(project, step):
    traps = dict.fromkeys(["action.py", "json.py", "transform/__init__.py"], "raise SystemExit(9)")
    synced(project).write(traps)
    script = ACTION["runs"]["steps"][-1]["run"]
    given = {"PYTHON": sys.executable, "GITHUB_ACTION_PATH": str(REPOSITORY)}
    done = step(
        through=lambda: subprocess.call(["bash", "-ec", script], env={**os.environ, **given})
    )
    assert (done.code, done.outputs["status"]) == (0, "clean")


def test_the_hook_installs_from_git_and_fails_on_drift(project, tool, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    synced(project).edit("kit/rules/a.md", "one", "1").commit()
    command = [tool("pre-commit"), "try-repo", REPOSITORY, "transform-check", "--ref=HEAD"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "1 file would change." in done.stdout, done.stdout
