import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.report.plans import KIT, RULES, in_conflict, synced

PLAN = "plan", "kit.yaml", "--source", "kit"
COMMAND = sys.executable, "-m", "transform"


@pytest.fixture
def kit(project):
    project.write(KIT).mapping(RULES)
    return project


def on_terminal(*command, **env):
    """All that a command puts on a screen."""
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how Linux says that the other end has closed
            while more := os.read(screen, 65536):
                shown += more
    os.close(screen)
    return shown.decode()


def test_colour_is_for_terminals_that_want_it(kit):
    assert "\x1b[32m+one\x1b[0m" in on_terminal(*COMMAND, *PLAN)
    assert "\x1b" not in on_terminal(*COMMAND, *PLAN, NO_COLOR="1")
    assert "\x1b" not in kit.cli(*PLAN).stdout


def test_a_patch_is_raw_in_a_pipe_and_inert_on_a_screen(kit):
    kit.write({"kit/rules/a.md": "\x1b[2J\n"})
    assert "+\x1b[2J" in kit.cli(*PLAN, "--format", "diff").stdout
    assert "\x1b" not in on_terminal(*COMMAND, *PLAN, "--format", "diff", NO_COLOR="1")


def test_a_screen_gets_the_summary_of_a_long_diff_until_it_is_asked_for(kit):
    kit.write({"kit/rules/a.md": "line\n" * 600})
    shown = on_terminal(*COMMAND, *PLAN)
    assert "+line" not in shown and "--show PATH" in shown
    assert on_terminal(*COMMAND, *PLAN, "--show", "out/a.md").count("+line") == 600


def test_long_work_shows_a_bar_and_loses_no_item():
    work = (
        "from transform.cli import progress; from transform.core.progress import track\n"
        "progress._QUIET_SECONDS = {}\n"
        "with progress.progress_bars(): print(sum(track(range(5), 'Planning')))"
    )
    slow, quick = (on_terminal(sys.executable, "-c", work.format(s)) for s in (-1, 60))
    assert "Planning" in slow and slow.endswith("10\r\n")
    assert quick == "10\r\n"


@pytest.mark.parametrize(("arguments", "code"), [(PLAN, 0), (("check", "nowhere"), 2)])
def test_a_reader_that_leaves_changes_no_exit_code(kit, arguments, code):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == code


def test_a_narrow_code_page_changes_nothing(kit):
    kit.write({"kit/rules/a.md": "测试 🙂\n"})
    assert "+测试 🙂" in kit.cli(*PLAN, env={"PYTHONIOENCODING": "cp1252"}).stdout


def test_output_goes_to_a_file_and_the_summary_to_stderr(kit):
    done = kit.cli(*PLAN, "--format", "markdown", "--output", "plan.md")
    assert kit.read("plan.md").startswith("## transform: 3 files would change")
    assert done.stdout == "" and done.stderr.endswith("3 files would change.\n")


@pytest.mark.parametrize("output", ["no/such/folder.md", "kit"])
def test_a_bad_output_is_refused_before_anything_is_written(kit, output):
    before = kit.snapshot()
    assert kit.cli("apply", *PLAN[1:], "--output", output).returncode == 2
    assert kit.snapshot() == before


def test_check_has_an_exit_code_for_each_outcome(project):
    assert synced(project).cli("check").returncode == 0
    project.edit("out/a.md", "one", "mine")
    assert project.cli("check", "--strict").returncode == 1
    behind = project.edit("kit/rules/a.md", "three", "3").cli("check")
    assert behind.returncode == 1 and "transform apply" in behind.stderr
    broken = project.write({"kit/servers.json": "{"}).cli("check", "--format", "github")
    assert broken.returncode == 2 and broken.stdout.count("\n::error file=kit/servers.json,")


def test_a_conflict_exits_with_3_and_writes_nothing(project):
    before = in_conflict(project).edit("kit/rules/a.md", "one", "1").snapshot()
    assert project.cli("apply").returncode == 3 and project.snapshot() == before


def test_the_default_report_loads_no_heavy_library(project):
    synced(project).edit("kit/rules/a.md", "one", "1")
    imported = project.cli("plan", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "transform.report.hunks" in imported
    assert not re.search(r"\| +(rich|deepdiff|libcst|jinja2)$", imported, re.MULTILINE)


def test_a_report_that_cannot_be_written(kit):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*COMMAND, *PLAN], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and done.stderr.startswith("error: standard output: cannot take")
    done = kit.cli("apply", *PLAN[1:], "--output", "/dev/full")
    assert done.returncode == 4 and "The changes were written." in done.stderr


def test_no_line_of_a_report_is_a_command_to_a_ci_service(project):
    mapping = project.mapping("rules: [{from: a.md, to: b.md}]")
    project.write({"a.md": "::error::one\n ##[error]two\nthree\n"}).sync(mapping)
    text = project.edit("a.md", "three", "3").cli("plan").stdout
    assert "error::one" in text and not re.search(r"(?m)^\s*::|##\[", text)


@pytest.mark.parametrize("command", [("apply", *PLAN[1:]), ("undo",), ("remove", "kit")])
def test_a_patch_that_shows_a_credential_is_refused_before_anything_is_written(kit, command):
    kit.write({"AGENTS.md": "ghp_" + "a1B2" * 9 + "\n"})
    if command[0] != "apply":
        kit.sync("kit.yaml", source="kit")
    before = kit.snapshot()
    done = kit.cli(*command, "--format", "diff")
    assert done.returncode == 2 and "the patch would show a literal credential" in done.stderr
    assert kit.snapshot() == before
