import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import transform
from tests.legacy.support import ANALYSIS, DESIGN, FIX_NOTE, messages, paths, search
from transform.legacy import reading


def backdate(project):
    """Make all files old, since a search always reads again those that were just written."""
    for path in project.root.rglob("*"):
        os.utime(path, (1e9, 1e9))
    return project


def test_nothing_is_written_into_the_tree(legacy):
    before = legacy.snapshot(times=True)
    assert Path(transform.index().location).is_relative_to(os.environ["XDG_CACHE_HOME"])
    assert paths(legacy, "死锁") == [FIX_NOTE]
    assert legacy.snapshot(times=True) == before


def test_only_what_changed_is_read_again(legacy):
    backdate(legacy)
    assert [transform.index().updated for _ in range(2)] == [6, 0]
    legacy.edit(DESIGN, "Rows", "Cells")
    assert transform.index().updated == 1


def test_an_updated_index_answers_like_a_new_one(legacy):
    location = transform.index().location
    legacy.write({".codestable/audits/a.md": legacy.read(FIX_NOTE), FIX_NOTE: None})
    legacy.edit(ANALYSIS, "network", "database")
    queries = ("死锁", "network", "timeout")
    updated = [search(legacy, query) for query in queries]
    assert [len(hits) for hits in updated] == [1, 0, 2]
    os.remove(location)
    assert [search(legacy, query) for query in queries] == updated


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of the last change")
def test_an_edit_that_keeps_size_and_time_is_seen(legacy):
    assert paths(backdate(legacy), "buffered") == []
    assert paths(backdate(legacy.edit(DESIGN, "streamed", "buffered")), "buffered") == [DESIGN]


def test_a_change_of_layout_is_seen(project):
    project.write({".codestable/work/a.md": "retry"})
    assert paths(project, "retry") == [".codestable/work/a.md"]
    project.write({".codestable/issues/a.md": "retry"})
    assert paths(project, "retry") == [".codestable/issues/a.md"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database" * 99,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data[:-8192] + bytes(8192),
    ],
)
def test_a_damaged_index_is_built_again(legacy, damage):
    expected = search(backdate(legacy), "timeout")
    file = Path(transform.index().location)
    file.write_bytes(damage(file.read_bytes()))
    results = transform.search("timeout")
    assert (results.hits, results.diagnostics) == (expected, ())


@pytest.mark.parametrize("is_damaged", [False, True])
def test_searches_at_once(legacy, is_damaged):
    legacy.write({f".codestable/audits/{n}.md": "audit " * 500 for n in range(200)})
    if is_damaged:
        Path(transform.index().location).write_bytes(b"not a database" * 99)
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: legacy.cli("search", "死锁"), range(3)))
    for run in runs:
        assert (run.returncode, run.stderr) == (0, "")
        assert FIX_NOTE in run.stdout


def test_a_search_works_without_a_cache(legacy, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(legacy / ANALYSIS))
    results = transform.search("死锁")
    assert len(results.hits) == 1 and "the index cannot be kept" in messages(results)[0]


def test_an_unreadable_file_is_a_warning_until_it_is_mended(legacy, monkeypatch):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 1000)
    old = ".codestable/issues/old.md"
    large = ".codestable/issues/large.md"
    backdate(legacy.write({old: "\n死锁".encode("gbk"), large: "死锁" * 200}))
    for _ in range(2):
        results = transform.search("死锁")
        assert [hit.path for hit in results.hits] == [FIX_NOTE]
        assert messages(results)[0].startswith(f"{large}: is larger than")
        assert messages(results)[1].startswith(f"{old}:2: is not UTF-8 text, so it is not searched")
    legacy.write({old: "死锁", large: None})
    results = transform.search("死锁")
    assert (len(results.hits), results.diagnostics) == (2, ())


def test_a_search_names_only_the_first_unreadable_files(legacy):
    legacy.write({f".codestable/issues/{n}.md": b"\xff" for n in range(9)})
    *named, rest = messages(transform.search("死锁"))
    assert len(named) == 5 and rest.startswith("9 files in all")
    assert len(messages(transform.index())) == 9
