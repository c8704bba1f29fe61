import pytest
import yaml

import transform
from transform.formats.front_matter import Page


@pytest.fixture
def rendered(project, tmp_path):
    """Return a function that renders a template in the project."""

    def render(template, **options):
        (tmp_path / "probe.j2").write_text(template, encoding="utf-8")
        return transform.render(tmp_path / "probe.j2", root=project.root, **options)

    return render


@pytest.fixture
def meta(project):
    """Return a function that reads a file's front matter with a strict YAML parser."""

    def read_front_matter(path):
        head = Page.split(project.read(path)).head
        return yaml.safe_load(head.strip("-\n"))

    return read_front_matter
