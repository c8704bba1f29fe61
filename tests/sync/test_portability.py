"""A project must check out, and check, alike on every system."""

import pytest

import transform
from transform.core.paths import relative
from transform.sync.editors import whole


@pytest.mark.parametrize("name", ["CON.md", "aux/a.md", "a:b.md", "what?.md", "dot./a.md", 'a".md'])
def test_a_name_that_windows_refuses(project, files, name):
    message = project.write({f"src/{name}": "x\n"}).refused(files)
    assert "cannot be checked out on Windows" in message


@pytest.mark.parametrize("twins", [("caf\xe9", "cafe\u0301"), ("\xc9a/1", "e\u0301A/2")])
def test_names_that_macos_takes_for_one(project, files, twins):
    message = project.write({f"src/{name}": name for name in twins}).refused(files)
    assert "only in letter case or accents" in message


def test_windows_keeps_the_record_of_an_executable(project, files, monkeypatch):
    (project.write({"src/run.sh": "1\n"}) / "src/run.sh").chmod(0o755)
    project.sync(files)
    with monkeypatch.context() as windows:
        windows.setattr(whole, "_HAS_MODES", False)
        (project / "src/run.sh").chmod(0o666)
        assert transform.check()
        project.write({"src/run.sh": "2\n"}).sync()
    (project / "src/run.sh").chmod(0o755)
    assert transform.check()


def test_a_source_on_another_drive(monkeypatch):
    def refuse(path, start):
        raise ValueError("path is on mount 'Z:', start on mount 'C:'")

    monkeypatch.setattr("os.path.relpath", refuse)
    assert relative("/kit", "/app") == "/kit"


def test_an_empty_dot_git_is_no_repository(project, files):
    (project.root.parent / ".git").mkdir()
    project.write({"src/a.md": "a\n"}).sync(files)
    assert not list((project.root.parent / ".git").iterdir())
