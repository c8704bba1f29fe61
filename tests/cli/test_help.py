import re
import shlex

import pytest
from typer.main import get_command

import transform
from tests.report.plans import synced
from transform.cli import app
from transform.cli.options import ConflictChoice

ROOT = get_command(app)


@pytest.mark.parametrize("name", ["", *ROOT.commands])
def test_help_has_examples_that_parse(name):
    epilog = (ROOT.commands[name] if name else ROOT).epilog or ""
    examples = re.findall(r"^  transform ([^>|\n]+)", epilog, re.MULTILINE)
    assert examples
    for example in examples:
        command, *arguments = shlex.split(example)
        ROOT.commands[command].make_context(command, arguments)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("pla", "plan"),
        ("plan github-r", "github-resync"),
        ("plan --format ma", "markdown"),
        ("remove k", "kit"),
    ],
)
def test_the_shell_completes_commands_mappings_choices_and_jobs(project, typed, offered):
    words = {"COMP_WORDS": f"transform {typed}", "COMP_CWORD": str(len(typed.split()))}
    done = synced(project).cli(env={"_TRANSFORM_COMPLETE": "complete_bash", **words})
    assert done.stdout.split() == [offered]


def test_version(project):
    assert re.fullmatch(r"transform \d+\.\d+\.\d+\n", project.cli("--version").stdout)


@pytest.mark.parametrize("columns", ["50", "80"])
def test_no_summary_of_a_command_is_cut_off(project, columns):
    shown = project.cli("--help", env={"COLUMNS": columns}).stdout
    listing = " ".join(shown.partition("Commands:")[2].split())
    assert "..." not in listing
    for name, command in ROOT.commands.items():
        summary = command.help.partition("\n")[0]
        assert summary.endswith(".") and f"{name} {summary}" in listing


def test_help_imports_neither_pydantic_nor_the_engine(project):
    log = project.cli("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = set(re.findall(r"\| +([\w.]+)$", log, re.MULTILINE))
    ours = {name.split(".")[1] for name in imported if name.startswith("transform.")}
    assert ours == {"cli", "core", "report"}
    assert not imported & {"pydantic", "yaml", "rich", "jinja2"}


def test_the_choices_of_on_conflict_are_those_of_the_library():
    assert list(ConflictChoice) == list(transform.OnConflict)
