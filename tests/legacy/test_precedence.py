import pytest

import transform
from tests.legacy.support import ANALYSIS, EPIC, paths

SOURCE = ".codestable/issues/2026-01-01-cache/analysis.md"
LESSON = ".codestable/lessons/a.md"
HISTORY = {SOURCE: "# Cache eviction storm\n\n**Cache eviction storm** again.\n"}
WEAKER = "Mind the cache." + " word" * 99 + " No eviction, no storm.\n"


def test_a_graduated_lesson_is_found_ahead_of_its_source(legacy):
    (write,) = transform.graduate(f"{ANALYSIS}:12-15", title="Release early").writes
    assert paths(legacy, "root cause session lock")[:2] == [write.path, ANALYSIS]


@pytest.mark.parametrize(
    ("path", "text", "is_first"),
    [
        (LESSON, f"{WEAKER}From {SOURCE}:3", True),
        (LESSON, f"{WEAKER}From 07b9657:{SOURCE}", True),
        (EPIC, f"{WEAKER}See ../issues/2026-01-01-cache/report.md", True),
        (LESSON, WEAKER, False),
        (LESSON, f"{WEAKER}See issues/2026-01-01-cache-two", False),
        (LESSON, f"Only a cache. From {SOURCE}", False),
        (LESSON, f"status: retired\n{WEAKER}From {SOURCE}", False),
    ],
)
def test_what_goes_ahead_of_history(project, path, text, is_first):
    found = paths(project.write({**HISTORY, path: text}), "cache eviction storm")
    assert found[0] == (path if is_first else SOURCE)


def test_a_lesson_is_not_crowded_out(project):
    crowd = {f".codestable/issues/{n}.md": "cache eviction storm" for n in range(60)}
    project.write({**HISTORY, **crowd, LESSON: f"{WEAKER}From {SOURCE}"})
    assert paths(project, "cache eviction storm", limit=1) == [LESSON]
