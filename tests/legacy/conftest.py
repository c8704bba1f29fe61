import pytest


@pytest.fixture
def legacy(project):
    """Return a project with v1 history and one active Epic."""
    return project.copy("legacy")
