"""A watch applies each change once, and outlives a broken source."""

import os
import queue
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

import transform
from tests.providers.support import page
from transform.api.target import locate
from transform.jobs.watching import LastRun

RULE, COPY = ".agents/rules/a.md", ".cursor/rules/a.mdc"
FILES = {"AGENTS.md": "Text.\n", RULE: page("globs: '*.py'", "One.\n"), ".gitignore": "out/\n"}
PATIENCE = 30


@contextmanager
def watching(*arguments, **options):
    """Yield a function that returns the next outcome. None may be left over."""
    outcomes, stop = queue.Queue(), threading.Event()
    runs = transform.watch(*arguments, stop=stop, **options)
    thread = threading.Thread(target=lambda: list(map(outcomes.put, runs)))
    thread.start()
    try:
        outcomes.get(timeout=PATIENCE)
        yield lambda: outcomes.get(timeout=PATIENCE)
    finally:
        stop.set()
        thread.join()
    assert outcomes.empty()


@pytest.fixture
def synced(project):
    project.write(FILES).commit()
    transform.convert("agents", "claude,codex,cursor")
    return project


@pytest.mark.parametrize(
    "change",
    [
        {RULE: page("globs: '*.py'", "Two.\n")},
        {RULE: page("globs: '*.ts'", "Two.\n")},
        {RULE: None},
        {"AGENTS.md": "Other text.\n"},
        {"api/AGENTS.md": "Nested.\n"},
        {".agents/skills/new/SKILL.md": page("name: new\ndescription: d")},
        {".agents/local/AGENTS.md": "Mine.\n"},
    ],
)
def test_a_change_is_one_step_to_undo(synced, change):
    with watching() as outcome:
        before = synced.snapshot()
        synced.write(change)
        assert outcome().writes
    assert not transform.plan().writes and len(transform.log()) == 2
    transform.undo()
    after = synced.snapshot()
    assert {path for path in {*before, *after} if before.get(path) != after.get(path)} == {*change}


def test_our_own_writes_and_ignored_files_start_no_run(synced, monkeypatch):
    runs = []
    apply = transform.apply
    monkeypatch.setattr(
        "transform.api.watch.apply", lambda *a, **k: runs.append(1) or apply(*a, **k)
    )
    with watching() as outcome:
        for number in range(3):
            synced.write({"out/build.log": str(number), f".agents/rules/{number}.md": "Always.\n"})
            assert outcome().writes
    assert len(runs) == 4


def test_a_broken_source_takes_nothing_away_and_the_watch_goes_on(synced):
    config, copy = synced.read("transform.yaml"), synced.read(COPY)
    with watching() as outcome:
        synced.write({RULE: page("activation: somet", "Two.\n")})
        assert "cannot be" in str(outcome().losses) and synced.read(COPY) == copy
        synced.write({"transform.yaml": "jobs: ["})
        assert isinstance(outcome(), transform.TransformError)
        synced.write({"transform.yaml": config})
        outcome()
        synced.write({RULE: page("globs: '*.py'", "Two.\n")})
        assert outcome().writes and "Two." in synced.read(COPY)


def test_a_hand_edit_is_not_overwritten(synced):
    copy = synced.read(COPY)
    with watching() as outcome:
        synced.write({COPY: copy + "Mine.\n", RULE: page("globs: '*.py'", "Two.\n")})
        assert outcome().conflicts and "Mine." in synced.read(COPY)
        synced.write({COPY: copy})
        assert outcome().writes and "Two." in synced.read(COPY)


def test_an_emptied_or_missing_source_may_be_half_saved(synced):
    last, location = LastRun(locate(None)), [os.path.realpath(synced / RULE)]
    last.note(transform.plan(), ())
    assert not last.emptied(location) and not last.is_any_gone(location)
    synced.write({RULE: ""})
    assert last.emptied(location) == set(location)
    synced.write({RULE: None})
    assert last.is_any_gone(location)


def test_a_mappings_source_is_watched_where_it_lies(project, tmp_path):
    source = tmp_path / "kit"
    source.mkdir()
    (source / "a.md").write_text("One.\n")
    mapping = project.mapping("rules:\n  - {from: '*.md', to: docs/}\n")
    with watching(mapping, source=source) as outcome:
        (source / "a.md").write_text("Two.\n")
        assert outcome().writes and project.read("docs/a.md") == "Two.\n"


def test_the_command_reports_each_run_and_ends_on_an_interrupt(synced):
    command = [sys.executable, "-m", "transform", "apply", "--watch"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        command,
        **pipes,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        assert "Watching" in process.stderr.readline()
        synced.edit(RULE, "One", "Two")
        assert "Watching" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0 and COPY in output and "Traceback" not in errors
    assert synced.cli("apply", "--watch", "--dry-run").returncode == 2
