import os
import shutil
import tarfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import REPOSITORY, Project

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _private_home(tmp_path_factory, monkeypatch):
    """No test sees or touches the user's caches, journals or git settings."""
    home = tmp_path_factory.mktemp("home")
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("COLUMNS", "1000")  # so that no message is wrapped
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
    monkeypatch.setenv("PATH", os.pathsep.join([*_TOOL_FOLDERS, os.environ["PATH"]]))


_TOOL_FOLDERS = [
    str(REPOSITORY / folder) for folder in (".venv/bin", ".tools/node_modules/.bin", ".tools/bin")
]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty project, which is also the working directory."""
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    return Project(tmp_path / "project")


@pytest.fixture
def tool():
    """Finds an outside program. Without it the test is skipped, except in CI."""

    def find(name):
        if path := shutil.which(name):
            return path
        required = os.environ.get("TRANSFORM_REQUIRE_TOOLS")
        return (pytest.fail if required else pytest.skip)(f"{name} is not installed")

    return find


@pytest.fixture
def corpus(tmp_path):
    """Unpacks one archive of the real corpus, and returns its folder."""
    if not (folder := os.environ.get("TRANSFORM_CORPUS")):
        pytest.skip("TRANSFORM_CORPUS does not name the corpus")

    def unpack(name):
        with tarfile.open(Path(REPOSITORY, folder, f"{name}.tar.gz")) as archive:
            archive.extractall(tmp_path / "corpus", filter="data")
        return tmp_path / "corpus" / name

    return unpack


@pytest.fixture
def home(project, tmp_path, monkeypatch):
    folder = tmp_path / "person"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for name in ("XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)
    return Project(folder)
