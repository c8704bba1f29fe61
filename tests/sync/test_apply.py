"""All or nothing."""

import errno
import itertools
import os
import shutil
import subprocess
import sys

import pytest

import transform
from tests.sync.crashes import crashed
from transform.sync.target import TargetFolders
from transform.sync.writing.apply import commit, exclusive


@pytest.fixture
def pending(project):
    """A project whose next run creates, updates, merges, deletes, and swaps files and folders."""
    mapping = project.mapping("""
        rules:
          - {from: "src/{**rest}", to: "out/{{ rest }}"}
          - {from: src/a.md, to: MINE.md, write: block}
    """)
    project.write({"src/a.md": "1\n2\n3\n", "src/old/b.md": "b\n", "MINE.md": "mine\n"}).sync(
        mapping
    )
    project.write({"src/one": "1", "src/many/deep/1": "1", "src/Case/1": "1"}).sync()
    for folder in ("src/many", "src/Case"):
        shutil.rmtree(project / folder)
    project.write({"src/one": None, "src/one/1": "2", "src/many": "2", "src/case/1": "1"})
    project.edit("out/a.md", "1", "mine").edit("src/a.md", "3", "three")
    return project.write({"src/old/b.md": None, "src/new/deep/c.md": "c\n"})


@pytest.fixture
def outcomes(pending):
    """The tree before the next run, and after it."""
    before = pending.snapshot()
    transform.apply()
    after = pending.snapshot()
    transform.undo()
    return before, after


def test_a_kill_at_any_point_tears_nothing_and_the_next_run_recovers(pending, outcomes):
    before, after = outcomes
    for at in itertools.count():
        if not crashed(transform.apply, at):
            break
        torn = pending.snapshot()
        assert all(torn.get(path) in (before.get(path), after.get(path)) for path in before | after)
        transform.apply()
        assert pending.snapshot() == after
        transform.undo()
        assert pending.snapshot() == before
    assert at > 20


def test_a_kill_during_recovery_is_recovered_from_too(pending, outcomes):
    before, after = outcomes
    for at in range(0, 60, 2):
        assert crashed(transform.apply, 52)
        crashed(transform.apply, at)
        transform.apply()
        assert pending.snapshot() == after
        transform.undo()
        assert pending.snapshot() == before


def test_a_full_disk_changes_nothing(pending, monkeypatch):
    real, calls = os.write, itertools.count()

    def write(descriptor, data):
        if next(calls) == 3:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real(descriptor, data)

    monkeypatch.setattr(os, "write", write)
    assert "No space left on device; nothing was changed" in pending.refused()
    pending.sync()


def test_a_target_that_changed_since_the_plan_is_refused(pending):
    plan, folders = transform.plan(), TargetFolders(str(pending.root))
    before = pending.write({"MINE.md": "typed meanwhile\n", "out/new/deep/c.md": "x"}).snapshot()
    with pytest.raises(transform.TransformError) as raised, exclusive(folders):
        commit(folders, plan.writes, "apply")
    assert [found.file for found in raised.value.diagnostics] == ["MINE.md", "out/new/deep/c.md"]
    assert pending.snapshot() == before


def test_runs_at_once_write_once(pending, outcomes):
    runs = len(transform.log())
    command = [sys.executable, "-m", "transform", "apply"]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert pending.snapshot() == outcomes[1] and len(transform.log()) == runs + 1


def test_the_patch_gives_the_same_tree(pending, tmp_path):
    pending.write({"src/no end.md": "x", "src/crlf.txt": "a\r\n", "src/日本.bin": b"\0\xff" * 99})
    (pending.write({"src/empty": ""}) / "src/a.md").chmod(0o755)
    pending.commit()
    (tmp_path / "patch").write_bytes(transform.format_plan(transform.plan(), "diff"))
    transform.apply()
    applied = pending.snapshot()
    transform.undo()
    pending.git("apply", tmp_path / "patch")
    assert pending.snapshot() == applied
