"""Each conflict shows both sides, and a command that settles it as it is printed."""

import re
import shlex

import pytest

import transform
from tests.report.plans import KIT, RULES, in_conflict
from transform.report.conflicts import excerpt
from transform.sync.plan import Action, Change, ConflictHunk
from transform.sync.units import Place


def both_changed(project):
    in_conflict(project).write({"sub/.keep": ""})
    return ["check"], "sub"


def two_files_of_a_first_run(project):
    project.write({**KIT, "kit/rules/it's b.md": "b\n"}).mapping(RULES)
    project.write({"my app/out/a.md": "mine\n", "my app/out/it's b.md": "mine\n"})
    return ["plan", "kit.yaml", "--source", "kit", "--target", "my app", "--once"], "."


def generated_and_edited(project):
    project.write({".agents/commands/go.md": "Go.\n", "sub/.keep": ""})
    transform.convert("agents", ["claude"])
    project.edit(".claude/commands/go.md", "Go.", "Go on.")
    return ["plan"], "sub"


def generated_and_edited_elsewhere(project):
    generated_and_edited(project)
    return ["plan", "--target", ".."], "sub"


def generated_and_changed_on_both_sides(project):
    generated_and_edited(project)
    project.edit(".agents/commands/go.md", "Go.", "Stop.")
    return ["apply"], "."


def in_the_way(project):
    project.write({"a.md": "A\n", "b.md": "B\n"})
    return ["mv", "a.md", "b.md", "--dry-run"], "."


@pytest.mark.parametrize(
    "arrange",
    [
        both_changed,
        two_files_of_a_first_run,
        generated_and_edited,
        generated_and_edited_elsewhere,
        generated_and_changed_on_both_sides,
        in_the_way,
    ],
)
def test_the_printed_commands_settle_the_conflicts(project, arrange):
    arguments, folder = arrange(project)
    done = project.cli(*arguments, cwd=folder, env={"COLUMNS": "50"})
    commands = re.findall(r"^    transform (.*)", done.stdout.replace("\\\n", ""), re.MULTILINE)
    assert done.returncode == 3 and commands
    for command in commands:
        done = project.cli(*shlex.split(command), cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "changed" in done.stdout


@pytest.mark.parametrize(
    ("yours", "source"),
    [
        ("MINE\n" * 60, "THEIRS\n" * 60),
        ("x" * 900 + "MINE\n", "x" * 900 + "THEIRS\n"),
        ("same\n" * 60 + "MINE\n", "same\n" * 60 + "THEIRS\n"),
    ],
)
def test_a_short_excerpt_has_the_difference_of_both_sides(yours, source):
    hunks = (ConflictHunk(1, yours, source),)
    text = excerpt(
        Change("kit", Place("a"), Action.CONFLICT, conflict_hunks=hunks), lines=2, width=40
    )
    assert "MINE" in text and "THEIRS" in text
    assert text.count("\n") < 10 and max(map(len, text.split("\n"))) <= 40
