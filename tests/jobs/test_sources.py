"""Sources in git repositories."""

import shutil

import pytest

import transform
from tests.support import Project
from transform.jobs.git_source import GitSource


@pytest.fixture
def upstream(tmp_path):
    repository = Project(tmp_path / "upstream").write({"kit/a.md": "one\n"})
    repository.commit()
    return repository


@pytest.fixture
def mapping(project):
    return project.mapping("rules: [{from: '*.md', to: out/}]")


def test_the_pin_holds_until_it_is_updated(project, upstream, mapping):
    project.sync(mapping, source=f"{upstream.root.as_uri()}@main#kit")
    newest = upstream.write({"kit/a.md": "two\n"}).commit()
    assert transform.check() and not transform.check(update=True)
    transform.apply(update=True)
    assert project.read("out/a.md") == "two\n" and newest in project.read(".transform/kit/pin")


def test_another_machine_gets_the_pinned_commit(project, upstream, mapping, tmp_path, monkeypatch):
    project.sync(mapping, source=f"{upstream.root.as_uri()}#kit")
    upstream.write({"kit/a.md": "two\n"}).commit()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "other"))
    assert transform.check()
    shutil.rmtree(upstream.root)
    assert transform.check()


@pytest.mark.parametrize("ref", ["v1", "commit", "short"])
def test_a_ref_is_a_tag_or_a_commit_too(project, upstream, mapping, ref):
    commit = upstream.git("rev-parse", "HEAD")
    upstream.git("tag", "--annotate", "--message=first", "v1")
    upstream.write({"kit/a.md": "two\n"}).commit()
    ref = {"commit": commit, "short": commit[:8]}.get(ref, ref)
    project.sync(mapping, source=f"{upstream.root.as_uri()}@{ref}#kit")
    assert project.read("out/a.md") == "one\n"


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("@absent", "cannot fetch absent"),
        ("#absent", 'has no folder "absent"'),
        ("#../..", "is not inside its root"),
        ("@--upload-pack=x", "is not a git ref"),
    ],
)
def test_bad_addresses(project, upstream, mapping, ending, message):
    assert message in project.refused(mapping, source=upstream.root.as_uri() + ending)


def test_a_checkout_beside_the_target_is_found_again_through_its_remote(project, upstream, mapping):
    beside = project.root.parent / "beside"
    upstream.git("clone", upstream.root.as_uri(), beside)
    assert not project.sync(mapping, source=beside / "kit").diagnostics
    shutil.rmtree(beside)
    assert transform.check()


def test_a_folder_that_ci_will_lack_is_pointed_out(project, mapping, tmp_path):
    Project(tmp_path).write({"plain/a.md": "a\n"})
    assert [d.code for d in project.sync(mapping, source="../plain").diagnostics] == ["portable"]


@pytest.mark.parametrize(
    ("given", "recorded"),
    [
        ("https://me:pw@host.invalid/a.git@v1#b/c", "https://host.invalid/a.git@v1#b/c"),
        ("https://token@host.invalid/a?key=x", "https://host.invalid/a"),
        ("ssh://git:pw@host.invalid/a", "ssh://git@host.invalid/a"),
        ("git@host.invalid:a/b.git@feature/x", "git@host.invalid:a/b.git@feature/x"),
    ],
)
def test_credentials_are_not_recorded(tmp_path, given, recorded):
    assert GitSource.parse(given, str(tmp_path)).recorded(str(tmp_path)) == recorded


@pytest.mark.parametrize("committed", [False, True])
def test_a_checkout_with_changes_of_its_own_has_no_stand_in(project, upstream, mapping, committed):
    beside = Project(project.root.parent / "beside")
    upstream.git("clone", upstream.root.as_uri(), beside.root)
    beside.write({"kit/new.md": "new\n"})
    if committed:
        beside.commit()
    (warning,) = project.sync(mapping, source=beside / "kit").diagnostics
    assert "has changes that are not pushed" in warning.cause
    shutil.rmtree(beside.root)
    assert "the source is not a folder" in project.refused()


@pytest.mark.parametrize(
    ("spec", "parts"),
    [
        ("work:org/kit.git@main", ("work:org/kit.git", "main", "")),
        ("https://host.invalid/a@pkg@1.2.0#b", ("https://host.invalid/a", "pkg@1.2.0", "b")),
        ("https://host.invalid/a@@org/pkg@1", ("https://host.invalid/a", "@org/pkg@1", "")),
        ("C:/kit", None),
        ("ext::sh -c id", None),
    ],
)
def test_addresses(tmp_path, spec, parts):
    assert GitSource.parse(spec, str(tmp_path)) == parts


@pytest.mark.parametrize("setting", ["safe.bareRepository=explicit", "core.symlinks=false"])
@pytest.mark.parametrize("hash", ["sha1", "sha256"])
def test_the_users_git_settings_change_nothing(project, mapping, tmp_path, setting, hash):
    upstream = Project(tmp_path / "upstream").write({"a.md": "one\n"})
    (upstream / "b.md").symlink_to("a.md")
    upstream.git("init", f"--object-format={hash}")
    upstream.commit()
    project.git("config", "--global", *setting.split("="))
    project.sync(mapping, source=upstream.root.as_uri())
    assert project.read("out/b.md") == "one\n"


def test_a_link_that_the_system_cannot_make_is_refused(project, upstream, mapping, monkeypatch):
    def refuse(goal, link):
        raise PermissionError

    (upstream / "link.md").symlink_to("kit/a.md")
    upstream.commit()
    monkeypatch.setattr("os.symlink", refuse)
    assert "is a symbolic link" in project.refused(mapping, source=upstream.root.as_uri())
    project.sync(mapping, source=f"{upstream.root.as_uri()}#kit")
