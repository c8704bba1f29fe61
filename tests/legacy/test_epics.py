from hashlib import sha256
from itertools import product

import pytest

from tests.legacy.support import CURSOR, EPIC
from transform.core.diagnostics import Findings
from transform.core.tree import Tree
from transform.legacy.epics import check_epics


def faults(root):
    findings = Findings()
    check_epics(Tree(str(root / ".")), findings)
    return [str(error) for error in findings.errors]


def set_key(project, path, key, value):
    lines = project.read(path).split("\n")
    (index,) = (index for index, line in enumerate(lines) if line.startswith(f"{key}:"))
    if value is None:
        del lines[index]
    else:
        lines[index] = f"{key}: {value}"
    project.write({path: "\n".join(lines)})


def approve(project, epic=EPIC):
    set_key(project, CURSOR, "approved_revision", sha256((project / epic).read_bytes()).hexdigest())


@pytest.fixture
def planning(legacy):
    set_key(legacy, EPIC, "status", "proposed")
    for key in ("approved_revision", "item_progression", "milestone_commit", "remote_publish"):
        set_key(legacy, CURSOR, key, "pending")
    set_key(legacy, CURSOR, "phase", "planning")
    set_key(legacy, CURSOR, "current_item", "null")
    return legacy


def test_the_real_tree_is_sound_until_its_epic_changes(corpus):
    root = corpus("codestable-v2")
    assert faults(root) == []
    with (root / ".codestable/epics/local-session-insights.md").open("a") as epic:
        epic.write("\n")
    (fault,) = faults(root)
    assert "not the revision" in fault


def test_doctor_reports_a_fault(legacy):
    assert legacy.cli("doctor").returncode == 0
    set_key(legacy, CURSOR, "phase", "blocked")
    done = legacy.cli("doctor")
    assert done.returncode == 1 and f"{CURSOR}:3" in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("status", "done", ':2: "status" cannot be "done"'),
        ("status", None, ':1: has no "status"'),
        ("work", None, ":2: is active, but points to no cursor"),
        ("work", "../work/gone.md", ':4: its cursor "../work/gone.md" does not exist'),
        ("work", "../../../outside.md", ':4: its cursor "../../../outside.md" does not exist'),
        ("work", "../attention.md", ':4: its cursor "../attention.md" does not point back'),
    ],
)
def test_faults_of_an_epic(legacy, key, value, expected):
    set_key(legacy, EPIC, key, value)
    approve(legacy)
    assert faults(legacy)[0].startswith(EPIC + expected)


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("epic", "../epics/gone.md", ':2: its Epic "../epics/gone.md" does not exist'),
        ("epic", None, ":1: points to no Epic"),
        ("phase", "blocked", ':3: "phase" cannot be "blocked"'),
        ("phase", "planning", ":3: is in planning, while its Epic is active"),
        ("approved_revision", "pending", ':4: "approved_revision" is pending'),
        ("approved_revision", "0" * 64, f":4: {EPIC} is not the revision that was approved"),
        ("item_progression", "pending", ':8: "item_progression" is pending'),
        ("milestone_commit", None, ':1: "milestone_commit" is missing'),
        ("remote_publish", "always", ':10: "remote_publish" cannot be "always"'),
    ],
)
def test_faults_of_a_cursor(legacy, key, value, expected):
    set_key(legacy, CURSOR, key, value)
    assert any(fault.startswith(CURSOR + expected) for fault in faults(legacy))


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("approved_revision", "a" * 64, "holds a revision while still in planning"),
        ("current_item", "ITEM-1", "has a current item in planning"),
        ("phase", "executing", "while its Epic is proposed"),
    ],
)
def test_nothing_is_approved_in_planning(planning, key, value, expected):
    assert faults(planning) == []
    set_key(planning, CURSOR, key, value)
    assert expected in faults(planning)[0]


def test_every_combination_of_policies(legacy):
    for progression, commit, publish in product(
        ("continuous", "per-item", "parallel"),
        ("authorized", "manual"),
        ("each-milestone", "final", "manual"),
    ):
        set_key(legacy, CURSOR, "item_progression", progression)
        set_key(legacy, CURSOR, "milestone_commit", commit)
        set_key(legacy, CURSOR, "remote_publish", publish)
        is_legal = commit == "authorized" or (progression, publish) == ("per-item", "manual")
        assert (faults(legacy) == []) == is_legal


@pytest.mark.parametrize("status", ["accepted", "cancelled", "superseded"])
def test_no_work_is_left_after_a_terminal_status(legacy, status):
    item = ".codestable/work/feat-queue.md"
    other = ".codestable/work/feat-other.md"
    legacy.write({item: "---\nepic: offline-mode\n---\n", other: "# Not part of it\n"})
    set_key(legacy, EPIC, "status", status)
    assert [fault.partition(":")[0] for fault in faults(legacy)] == [EPIC, CURSOR, item]
    set_key(legacy, EPIC, "work", None)
    assert faults(legacy.write({CURSOR: None, item: None})) == []


def test_a_second_cursor(legacy):
    legacy.write({".codestable/work/epic-copy.md": legacy.read(CURSOR)})
    (fault,) = faults(legacy)
    assert fault.startswith(".codestable/work/epic-copy.md:2: its Epic has another cursor")


def test_an_epic_may_live_elsewhere(legacy):
    legacy.write({"docs/rfcs/7.md": legacy.read(EPIC), EPIC: None})
    set_key(legacy, "docs/rfcs/7.md", "work", f"../../{CURSOR}")
    set_key(legacy, CURSOR, "epic", "docs/rfcs/7.md")
    assert len(faults(legacy)) == 1
    approve(legacy, "docs/rfcs/7.md")
    assert faults(legacy) == []


def test_files_as_people_save_them(legacy):
    revision = sha256((legacy / EPIC).read_bytes()).hexdigest()
    set_key(legacy, CURSOR, "approved_revision", revision.upper())
    legacy.edit(CURSOR, "phase: executing", "Phase: Executing  # since Monday")
    legacy.write({CURSOR: legacy.read(CURSOR).encode("utf-16")})
    legacy.write({EPIC: legacy.read(EPIC).replace("\n", "\r\n")})
    assert faults(legacy.write({".codestable/epics/README.md": "# Our Epics\n"})) == []


def test_an_unreadable_cursor_is_named(legacy):
    (fault,) = faults(legacy.write({CURSOR: b"\xff\xff"}))
    assert fault.startswith(f"{CURSOR}:1: is not UTF-8")
