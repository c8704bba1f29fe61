import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import transform
from tests.report.plans import first_plan, in_conflict, made_up, synced
from tests.support import Project
from transform.report.file_diff import diff_file

LINES = st.lists(st.sampled_from(["a\n", "b\n", "c\n", "\n"]), max_size=30).map("".join)


def test_git_turns_the_patch_into_the_tree_of_apply(project, tmp_path):
    old = {"kit/rules/gone.md": "x\n", "kit/rules/crlf.md": "a\r\nb\r\n", "kit/rules/run": "x"}
    synced(project, old).write(
        {
            "kit/rules/gone.md": None,
            "kit/rules/crlf.md": "a\r\nc",
            "kit/rules/logo.png": bytes(range(256)),
            "kit/rules/测 试.md": "新\n",
            "kit/rules/empty": "",
            "kit/style.md": "Use spaces.\n",
        }
    )
    (project / "kit/rules/run").chmod(0o755)
    copy = Project(shutil.copytree(project.root, tmp_path / "copy"))
    (tmp_path / "patch").write_bytes(transform.format_plan(transform.plan(), "diff"))
    copy.git("apply", tmp_path / "patch")
    transform.apply()
    assert copy.snapshot() == project.snapshot()


def test_a_blocked_plan_has_no_patch(project):
    in_conflict(project).edit("kit/rules/a.md", "one", "1")
    assert transform.format_plan(transform.plan(), "diff") == b""


def test_a_patch_refuses_to_show_a_credential(project):
    token = "ghp_" + "a1B2" * 9
    plan = first_plan(project, {"AGENTS.md": f"{token}\n"})
    with pytest.raises(transform.TransformError, match=r"AGENTS\.md:1: .*--allow-secrets"):
        transform.format_plan(plan, "diff")
    assert token.encode() in transform.format_plan(plan, "diff", allow_secrets=True)


@given(LINES, LINES)
def test_hunks_lead_from_the_old_text_to_the_new(old, new):
    diff = diff_file(made_up({"a": (old, new)}).writes[0])
    lines = old.splitlines()
    for hunk in reversed(diff.text.split("@@ -")[1:]):
        heading, *rows = hunk.splitlines()
        start, count = map(int, heading.split()[0].split(","))
        first = start - 1 if count else start  # an empty range names the line before it
        span = slice(first, first + count)
        assert lines[span] == [row[1:] for row in rows if row[0] != "+"]
        lines[span] = [row[1:] for row in rows if row[0] != "-"]
    assert lines == new.splitlines()
    assert diff.added - diff.removed == new.count("\n") - old.count("\n")
