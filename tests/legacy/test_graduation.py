from datetime import date
from hashlib import sha256

import pytest

import transform
from tests.legacy.support import ANALYSIS, CHECKLIST, search
from transform.formats.front_matter import Page


def graduate(project, *arguments, **options):
    """Return the path and the page of the one file that a graduation makes."""
    plan = project.sync(*arguments, run=transform.graduate, **options)
    (write,) = plan.writes
    return write.path, Page.split(project.read(write.path))


def test_a_hit_becomes_a_lesson(legacy):
    (hit,) = search(legacy, "session lock")
    path, page = graduate(legacy, hit.citation)
    assert path == f".codestable/lessons/{date.today()}-login-timeout-root-cause.md"
    assert page.meta() == {
        "status": "observed",
        "scope": "Login timeout: Root cause",
        "date": str(date.today()),
        "source": f"{ANALYSIS}:12-15",
        "source_sha256": sha256((legacy / ANALYSIS).read_bytes()).hexdigest(),
    }
    assert "> ## Root cause\n>\n> `refresh_token` held" in page.body
    assert "Symptom" not in page.body


def test_a_finished_lesson_is_left_alone_and_undo_takes_a_new_one_back(legacy):
    path, page = graduate(legacy, ANALYSIS)
    legacy.write({path: None, ".codestable/lessons/renamed.md": page.head + "Mine.\n"})
    before = legacy.snapshot()
    assert not transform.graduate(ANALYSIS).writes
    graduate(legacy, CHECKLIST)
    transform.undo()
    assert legacy.snapshot() == before


@pytest.mark.parametrize(
    ("existing", "expected"),
    [
        ("README.md", "docs/adr/001-login-timeout.md"),
        ("docs/decisions/0009-queue.md", "docs/decisions/0010-login-timeout.md"),
        ("docs/adr/ADR-7-queue.md", "docs/adr/ADR-8-login-timeout.md"),
        ("docs/adr/2026-01-01-queue.md", "docs/adr/001-login-timeout.md"),
    ],
)
def test_a_decision_follows_the_projects_numbering(legacy, existing, expected):
    path, page = graduate(legacy.write({existing: "# Queue\n"}), ANALYSIS, "adr")
    assert (path, page.meta()["status"]) == (expected, "Proposed")
    assert f"[fix](../../{ANALYSIS.replace('analysis', 'fix-note')})" in page.body
    assert "doc_type" not in page.body


def test_equal_titles_get_different_files(legacy):
    title = "{{ 授权 }}: a/b\n# c"
    first, page = graduate(legacy, f"{ANALYSIS}:10", title=title)
    assert page.meta()["scope"] == "{{ 授权 }}: a/b # c"
    second, _ = graduate(legacy, f"{ANALYSIS}:14", title=title)
    assert second == first.replace(".md", "-2.md")


@pytest.mark.parametrize(
    ("name", "text", "lines", "expected"),
    [
        ("a.yaml", "a: ```\nb: 2\n", ":1", "````\na: ```\n````\n"),
        ("a.md", "```sh\n# one\n```\n", ":2", "```\n# one\n```\n"),
        ("a.md", "```sh\none\ntwo\n```\n", ":1-2", "> ```sh\n> one\n> ```\n"),
    ],
)
def test_code_stays_code(project, name, text, lines, expected):
    _, page = graduate(project.write({name: text}), name + lines)
    assert page.body.endswith(expected)


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        ("gone.md", {}, "is not a file in the project"),
        ("../outside.md", {}, "is not inside its root"),
        (f"{ANALYSIS}:14-99", {}, "has no lines 14-99; stay within 1-15"),
        (f"{ANALYSIS}:5", {}, "has no text to quote"),
        (ANALYSIS, {"form": "epic"}, "is not a kind of document"),
        (ANALYSIS, {"to": ".codestable/issues/new.md"}, "is read-only"),
        (ANALYSIS, {"to": ".codestable/attention.md"}, "attention.md"),
        ("secret.md", {}, "credential"),
    ],
)
def test_refusals(legacy, source, options, expected):
    legacy.write({"secret.md": "Use ghp_" + "a1B2" * 9})
    assert expected in legacy.refused(source, run=transform.graduate, **options)


def test_the_command_takes_a_path_from_the_working_folder(legacy):
    legacy.write({"transform.yaml": ""})
    folder, _, name = ANALYSIS.rpartition("/")
    done = legacy.cli("graduate", f"{name}:12-15", "--as", "adr", cwd=folder)
    assert done.returncode == 0
    assert f"{ANALYSIS}:12-15" in legacy.read("docs/adr/001-login-timeout-root-cause.md")
