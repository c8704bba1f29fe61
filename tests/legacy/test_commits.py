"""Searching and graduating documents that only git still has."""

import json
import shutil

import pytest

import transform
from tests.legacy.support import ANALYSIS, FIX_NOTE, messages
from tests.support import Project, snapshot
from transform.legacy import commits, reading


def delete(project, *folders):
    """Commit the project, and then the deletion of the folders. Return the first commit."""
    commit = project.commit()[:12]
    for folder in folders:
        shutil.rmtree(project / folder)
    project.commit()
    return commit


@pytest.mark.parametrize("folder", ["", "packages/web/"])
@pytest.mark.parametrize("root", [".", ".codestable"])
@pytest.mark.parametrize("everything", [False, True])
def test_a_commit_gives_the_hits_that_its_files_gave(project, folder, root, everything):
    project.copy("legacy", folder)
    project.write({folder + FIX_NOTE: project.read(folder + FIX_NOTE).encode("utf-16")})
    options = {"root": project / folder / root, "everything": everything}
    on_disk = transform.search("timeout offline", **options).hits
    commit = delete(project, f"{folder}.codestable")
    project.write({f"{folder}README.md": "timeout"})

    before = snapshot(project / ".git", times=True), project.snapshot(times=True)
    hits = transform.search("timeout offline", ref="HEAD~1", **options).hits
    assert (snapshot(project / ".git", times=True), project.snapshot(times=True)) == before
    prefix = folder if root == "." else f"{folder}{root}/"
    assert len(hits) > 3
    assert hits == tuple(hit._replace(commit=commit, path=prefix + hit.path) for hit in on_disk)


def test_any_folder_of_a_commit(project, monkeypatch):
    for module in (commits, reading):
        monkeypatch.setattr(module, "MAX_FILE_BYTES", 50)
    files = ["a.md", "a.local.md", "a.py", "venv/a.md", "app/.codestable/tools/a.md"]
    project.write(dict.fromkeys(files, "needle") | {"big.md": "needle " * 9})
    (project / "link.md").symlink_to("needle")
    results = transform.search("needle", ref=project.commit())
    assert [hit.path for hit in results.hits] == ["a.md"]
    assert messages(results)[0].startswith("big.md: is larger")


@pytest.mark.parametrize("ref", ["nope", "--all", "^HEAD", "HEAD@{99}", "HEAD:a.md", "HEAD..HEAD"])
def test_a_bad_ref(project, ref):
    project.write({"a.md": "text"}).commit()
    with pytest.raises(transform.TransformError, match="is not a commit of this repository"):
        transform.search("text", ref=ref)


def test_no_repository_and_no_such_folder(legacy):
    with pytest.raises(transform.TransformError, match="is not in a git repository"):
        transform.search("text", ref="HEAD")
    legacy.commit()
    with pytest.raises(transform.TransformError, match="docs: is not a folder in"):
        transform.search("text", ref="HEAD", root="docs")


def test_a_partial_clone_is_told_how_to_get_the_files(legacy, tmp_path):
    commit = delete(legacy, ".codestable/issues")
    legacy.git("config", "uploadpack.allowFilter", "true")
    clone = Project(tmp_path / "clone")
    legacy.git("clone", "--filter=blob:none", "--no-checkout", legacy.root.as_uri(), clone.root)
    with pytest.raises(transform.TransformError, match="lacks the content") as raised:
        transform.search("session lock", root=clone.root, ref=commit)
    clone.git(*str(raised.value).partition(" with git ")[2].split())
    assert transform.search("session lock", root=clone.root, ref=commit).hits


@pytest.mark.parametrize(
    "folders", [[".codestable"], [".codestable/issues", ".codestable/features"]]
)
def test_a_miss_names_the_ref_to_try(legacy, folders):
    commit = delete(legacy.write({"README.md": "A shop.\n"}), *folders)
    legacy.commit()
    assert legacy.cli("search", "session lock").stdout.endswith(f"Try --ref {commit}\n")
    report = json.loads(legacy.cli("search", "session lock", "--format", "json").stdout)
    found = legacy.cli("search", "session lock", "--ref", report["try_ref"]).stdout
    assert found.startswith(f"{commit}:{ANALYSIS}:12-15 ")


@pytest.mark.parametrize("options", [{"root": ".codestable"}, {"layout": "codestable-v1"}])
def test_a_folder_that_is_gone_names_the_ref_to_try(legacy, options):
    commit = delete(legacy, ".codestable")
    with pytest.raises(transform.TransformError, match=f"--ref {commit}"):
        transform.search("lock", **options)


def test_the_ref_to_try_has_the_most_that_is_gone(legacy):
    legacy.git("init")
    assert transform.search("zebra").try_ref == ""
    legacy.commit()
    shutil.rmtree(legacy / ".codestable/issues")
    shutil.rmtree(legacy / ".codestable/features")
    assert transform.search("zebra").try_ref == "HEAD"
    commit = legacy.git("rev-parse", "--short=12", "HEAD")
    delete(legacy.write({".codestable/goals/a.md": "A remnant."}), ".codestable/goals")
    assert transform.search("zebra").try_ref == commit


@pytest.mark.parametrize("folder", [".", "packages/web"])
def test_a_hit_in_a_commit_is_graduated(project, folder):
    project.copy("legacy", folder)
    delete(project, f"{folder}/.codestable/issues")
    inner = Project(project / folder)
    (hit,) = transform.search("session lock", root=inner.root, ref="HEAD~1").hits
    (write,) = inner.sync(hit.citation, run=transform.graduate).writes
    lesson = inner.read(write.path)
    assert f"From `{hit.citation}`" in lesson and "> `refresh_token` held" in lesson


def test_lines_are_graduated_once_whichever_commit_is_cited(legacy):
    transform.graduate(f"{ANALYSIS}:12-15")
    delete(legacy, ".codestable/issues")
    assert not transform.graduate(f"HEAD~1:{ANALYSIS}:12-15").writes


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (f"nope:{ANALYSIS}:12", "is not a commit"),
        ("HEAD:gone.md", "is not a file in that commit"),
        ("HEAD:a.local.md", "one person's settings"),
        ("HEAD:secret.md", "credential"),
    ],
)
def test_refused_graduations(legacy, source, cause):
    legacy.write({"a.local.md": "Mine.", "secret.md": "Use ghp_" + "a1B2" * 9}).commit()
    assert cause in legacy.refused(source, run=transform.graduate)
