"""People get paths from the current folder, and programs get them from the target."""

import json
import shlex

import pytest
from typer.main import get_command

from tests.support import Project
from transform.cli import app

RULES = 'rules: [{from: "docs/*.md", to: out/}]'
DANGLING = {"kit/docs/a.md": "See [b](gone.md).\n"}

# Each of these reads the target's transform.yaml.
COMMANDS = [
    "add kit",
    "adopt",
    "apply",
    "check",
    "convert --from agents --to claude",
    "doctor",
    "explain AGENTS.md",
    "graduate AGENTS.md",
    "init --to claude",
    "kits",
    "mv AGENTS.md b.md",
    "plan",
    "port a.py --to t/src",
    "remove kit",
]
WITHOUT_JOBS = {"index", "inspect", "log", "providers", "search", "undo"}


def test_no_command_with_a_target_is_forgotten():
    with_target = {
        name
        for name, command in get_command(app).commands.items()
        if any("--target" in parameter.opts for parameter in command.params)
    }
    assert with_target == {line.split()[0] for line in COMMANDS} | WITHOUT_JOBS


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_names_a_file_of_the_target_from_here(project, command):
    project.write({"t/transform.yaml": "version: 1\njobz: {}\n", "t/AGENTS.md": "Hi.\n"})
    done = project.cli(*shlex.split(command), "--target", "t")
    assert " t/transform.yaml:2: " in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("plan bad.yaml --target t", "bad.yaml:3"),
        ("plan kit.yaml --target t --source nowhere", "nowhere"),
        ("plan kit.yaml --target nowhere", "nowhere"),
        ("plan github-resync --target t", "mappings/github-resync.yaml:"),
        ("inspect claude --target t", "t/.agents/providers/claude.yaml:1"),
        ("render nowhere.md --root t", "nowhere.md"),
        ("search word --root t --layout bad.yaml", "bad.yaml:1"),
        ("port a.py --to ../../far --target t", "../../far"),
    ],
)
def test_errors(project, command, said):
    project.mapping(RULES)
    project.mapping("rulez: []", name="bad")
    project.write({"t/.agents/providers/claude.yaml": "[unclosed"})
    assert project.cli(*command.split()).stderr.startswith(f"error: {said}")


def test_only_text_starts_at_a_subfolder(project):
    project.write(DANGLING).mapping(RULES)
    project.sync("kit.yaml", source="kit")
    assert " docs/a.md:1" in project.cli("plan", cwd="kit").stdout
    assert (
        " ../kit/docs/a.md:1"
        in project.cli("plan", "--format", "diff", "--fail-on", "unresolved", cwd="out").stderr
    )

    report = json.loads(project.cli("plan", "--format", "json", cwd="kit").stdout)
    assert [each["file"] for each in report["diagnostics"]] == ["kit/docs/a.md"]
    for format in ("markdown", "html", "github"):
        assert "kit/docs/a.md" in project.cli("plan", "--format", format, cwd="kit").stdout


def test_a_refusal_has_one_path_for_people_and_one_for_programs(project):
    project.write({"t/keep": ""}).mapping("rulez: []")
    done = project.cli("plan", "kit.yaml", "--target", "t", "--format", "json")
    assert done.stderr.startswith("error: kit.yaml:3")
    assert json.loads(done.stdout)["diagnostics"][0]["file"] == "../kit.yaml"


def test_a_file_of_a_git_source_follows_its_url(project, tmp_path):
    Project(tmp_path / "upstream").write(DANGLING).commit()
    project.write({"t/keep": ""}).mapping(RULES)
    url = f"{(tmp_path / 'upstream').as_uri()}#kit"
    done = project.cli("plan", "kit.yaml", "--source", url, "--target", "t")
    assert f" {url}/docs/a.md:1" in done.stdout


def test_files_of_the_user_start_at_the_home(project, home):
    project.mapping("rulez: []")
    home.write({".agents/transform.yaml": "version: 1\njobs: {}\n"})
    assert project.cli("plan", "kit.yaml", "--user").stderr.startswith("error: kit.yaml:3")
    said = project.cli("remove", "kit", "--user").stderr
    assert said.startswith("error: ~/.agents/transform.yaml: ")
    assert home.cli("remove", "kit", "--user").stderr.startswith("error: .agents/transform.yaml: ")
