import pytest

from tests.kits.support import KIT
from tests.support import Project


@pytest.fixture
def kit(tmp_path):
    """A repository in the neutral layout. Its address is `kit.url`."""
    repository = Project(tmp_path / "org" / "kit").write(KIT)
    (repository / ".agents/skills/pdf/scripts/fill.sh").chmod(0o755)
    repository.commit()
    repository.url = repository.root.as_uri()
    return repository


@pytest.fixture
def source(tmp_path):
    """An empty folder outside the project."""
    (tmp_path / "source").mkdir()
    return Project(tmp_path / "source")
