"""`mv` moves as the shell's does, loses nothing, and keeps the promise."""

import json
import os
import subprocess

import pytest

import transform
from transform.references import follower
from transform.references.mentions import Mention


def mv(project, *paths, **options):
    return project.sync(list(paths[:-1]), paths[-1], run=transform.mv, **options)


def refused(project, *paths, **options):
    return project.refused(list(paths[:-1]), paths[-1], run=transform.mv, **options)


@pytest.mark.parametrize(
    ("paths", "after"),
    [
        (["a.md", "c.md"], ["c.md", "d/b.md", "e/x.md"]),
        (["a.md", "d"], ["d/a.md", "d/b.md", "e/x.md"]),
        (["a.md", "new/"], ["d/b.md", "e/x.md", "new/a.md"]),
        (["a.md", "d/b.md", "new"], ["e/x.md", "new/a.md", "new/b.md"]),
        (["d", "f"], ["a.md", "e/x.md", "f/b.md"]),
        (["d/", "e"], ["a.md", "e/d/b.md", "e/x.md"]),
        (["d/b.md", "."], ["a.md", "b.md", "e/x.md"]),
        (["a.md", "A.md"], ["A.md", "d/b.md", "e/x.md"]),
    ],
)
@pytest.mark.parametrize("in_git", [False, True])
def test_the_destination_reads_as_in_a_shell(project, paths, after, in_git):
    project.write({"a.md": "A\n", "d/b.md": "B\n", "e/x.md": "X\n"})
    if in_git:
        project.commit()
    mv(project, *paths)
    assert sorted(project.snapshot()) == after


def test_git_sees_renames_and_undo_is_exact(project):
    text = "".join(f"Line {number}\r\n" for number in range(9))
    project.write({"docs/a.md": f"\ufeff{text}[b](b.md)\r\n", "docs/b.md": "B\n", "run": "x\n"})
    (project / "run").chmod(0o755)
    project.commit()
    before = project.snapshot()
    mv(project, "docs/a.md", "run", "new")
    assert project.read("new/a.md") == f"\ufeff{text}[b](../docs/b.md)\r\n"
    project.git("add", "--all")
    assert project.git("status", "--short").split("\n") == [
        "R  docs/a.md -> new/a.md",
        "R  run -> new/run",
    ]
    assert os.access(project / "new/run", os.X_OK)
    transform.undo(target=project.root)
    assert project.snapshot() == before


def test_a_patch_makes_the_same_tree(project):
    project.write(
        {"a b.md": "[x](x.png)\n", "x.png": b"\0\1", "c.md": "[a](<a b.md>) ![](x.png)\n"}
    )
    project.commit()
    plan = transform.mv(["a b.md", "x.png"], "d", target=project.root, dry_run=True)
    patch = transform.format_plan(plan, "diff")
    assert b"rename from x.png" in patch
    subprocess.run(["git", "apply"], input=patch, cwd=project.root, check=True)
    patched = project.snapshot()
    project.git("clean", "-fd")
    project.git("checkout", ".")
    mv(project, "a b.md", "x.png", "d")
    assert project.snapshot() == patched


def test_a_report_shows_only_the_lines_that_change(project):
    project.write({"a.md": "Top\n" + "\n" * 9 + "[b](b.md)\n", "b.md": "B\n"})
    shown = project.cli("mv", "a.md", "d/", "--dry-run").stdout
    assert "move d/a.md (from a.md)" in shown
    assert "+[b](../b.md)" in shown and "Top" not in shown
    report = json.loads(project.cli("mv", "a.md", "d/", "--format", "json").stdout)
    files = [(file["path"], file["action"], file["moved_from"]) for file in report["files"]]
    assert files == [("a.md", "delete", None), ("d/a.md", "create", "a.md")]


def test_paths_start_at_the_current_folder(project):
    project.write({"docs/a.md": "A\n", "README.md": "[a](docs/a.md)\n"}).commit()
    assert project.cli("mv", "a.md", "../b.md", cwd="docs").returncode == 0
    assert project.read("README.md") == "[a](b.md)\n"


def test_a_file_in_the_way_is_a_conflict(project):
    project.write({"a.md": "A\n", "b.md": "B\n", "d/a.md": "Mine\n", "i.md": "[](a.md) [](b.md)\n"})
    assert (
        refused(project, "a.md", "b.md", "d")
        == "d/a.md: is there already, so a.md stays where it is"
    )
    mv(project, "a.md", "b.md", "d", on_conflict="skip")
    assert (project.read("a.md"), project.read("d/a.md")) == ("A\n", "Mine\n")
    assert project.read("i.md") == "[](a.md) [](d/b.md)\n"
    mv(project, "a.md", "d", on_conflict="overwrite")
    assert (project.read("d/a.md"), project.read("i.md")) == ("A\n", "[](d/a.md) [](d/b.md)\n")


@pytest.mark.parametrize(
    ("paths", "message"),
    [
        (["d/aa.md", "x.md"], 'd/aa.md: is not there; did you mean "d/a.md"?'),
        (["d", "d/e/"], "d: cannot move into itself"),
        (["d/a.md", "a.md", "x/"], "d/a.md and a.md both go to x/a.md"),
        (["a.md", "../x.md"], "is outside the target"),
        (["a.md", ".git/x"], "may lead into .git"),
        (["a.md", "transform.yaml"], "holds transform's own records"),
        (["a.md", "d/a.md/x"], "is needed both as a file and as a folder"),
        (["a.md", "what?.md"], "cannot be checked out on Windows"),
        (["secret.env", "shared.txt"], "secret.env: git ignores it"),
        (["a.md", "a.env"], "a.md: would drop out of git, which ignores a.env"),
        (["link.md", "x.md"], "link.md: is a symbolic link"),
        (["typo", "d"], "typo: is not there"),
    ],
)
def test_what_cannot_move_is_refused(project, paths, message):
    project.write({"a.md": "A\n", "d/a.md": "D\n", ".gitignore": "*.env\n", "secret.env": "S\n"})
    (project / "link.md").symlink_to("a.md")
    project.commit()
    assert message in refused(project, *paths)


def test_ignored_files_stay_behind_and_are_not_edited(project):
    files = {".gitignore": "*.local\n", "d/a.md": "A\n", "d/x.local": "see d/a.md\n"}
    project.write(files).commit()
    plan = mv(project, "d", "e")
    assert project.read("d/x.local") == "see d/a.md\n"
    assert [(each.code, each.file) for each in plan.diagnostics] == [("private", "d/x.local")]


def test_no_ignored_file_is_exposed(project):
    project.write({"d/a.md": "A\n", "d/my.key": "S\n", "d/.gitignore": "*.key\n"}).commit()
    assert refused(project, "d", "e").startswith("d/my.key: stays where it is, and git would no")


def test_what_stays_behind_is_ignored_in_both_places(project):
    project.write({"d/a.md": "A\n", "d/.env": "S\n", ".gitignore": "d/.env\n/d/keys\n"}).commit()
    mv(project, "d", "e")
    assert project.read(".gitignore") == "d/.env\ne/.env\n/d/keys\n/e/keys\n"


def test_a_link_to_a_moved_file_and_a_text_in_another_encoding_are_listed(project):
    project.write({"a.md": "A\n", "old.md": "é [a](a.md)\n".encode("latin-1")})
    (project / "link.md").symlink_to("a.md")
    assert [each.file for each in mv(project, "a.md", "d/").unresolved] == ["link.md", "old.md"]


def test_utf_16_follows(project):
    project.write({"a.md": "A\n", "b.md": "[a](a.md)\r\n".encode("utf-16")})
    mv(project, "a.md", "d/")
    assert (project / "b.md").read_bytes() == "[a](d/a.md)\r\n".encode("utf-16")


def test_generated_files_follow_through_their_job(project):
    rule = "---\npaths: ['*.py']\n---\nRead docs/a.md.\n"
    project.write({"docs/a.md": "A\n", ".agents/rules/r.md": rule}).commit()
    transform.convert("agents", ["cursor"], target=project.root)
    assert "keeps it in sync" in refused(project, ".cursor/rules/r.mdc", "r.md")
    plan = mv(project, "docs/a.md", "guide/")
    assert {each.code for each in plan.diagnostics} == {"stale"}
    project.sync()
    assert "Read guide/a.md." in project.read(".cursor/rules/r.mdc")


def test_fail_on_unresolved_writes_nothing(project):
    project.write({"docs/a.md": "A\n", "b.md": "https://host.invalid/blob/main/docs/a.md\n"})
    assert "unresolved" in refused(project, "docs/a.md", "x/", fail_on="unresolved")


def test_the_kept_guard_stops_a_finder_that_eats_text(project, monkeypatch):
    monkeypatch.setattr(follower, "link_mentions", lambda *_: [Mention(0, 16, "[a](d/a.md)")])
    project.write({"a.md": "", "b.md": "Never [a](a.md).\n"})
    assert 'b.md:1: would lose the line "Never [a](a.md)."' in refused(project, "a.md", "d/")


def test_a_folder_of_the_destination_may_be_a_link(project):
    project.write({"a.md": "[b](b.md)\n", "b.md": "", "x/real/keep": ""})
    (project / "link").symlink_to("x/real")
    mv(project, "a.md", "link")
    assert project.read("x/real/a.md") == "[b](../../b.md)\n"


def test_a_recorded_job_follows_its_mapping_and_its_source(project):
    project.write({"src/a.md": "A\n"})
    project.sync(project.mapping("rules: [{from: a.md, to: out/}]"), source=project / "src")
    mv(project, "kit.yaml", "src", "parts")
    assert transform.check(target=project.root)


def test_a_reference_from_outside_the_target_is_listed(project):
    project.write({"d/a.md": "A\n", "README.md": "\n[a](d/a.md)\n"}).commit()
    plan = transform.mv("a.md", "x/", target=project / "d")
    assert [each.location for each in plan.unresolved] == ["../README.md:2"]


def test_an_equal_file_in_the_way_keeps_its_links(project):
    project.write({"a.md": "[c](c.md)\n", "c.md": "", "x/a.md": "[c](c.md)\n", "x/c.md": ""})
    assert "cannot move to x/a.md" in refused(project, "a.md", "x")
