"""Blocks that are written once, and keys in front matter."""

import pytest

import transform

SEEDED_BLOCK = "rules: [{from: kit/log.md, to: log.md, write: block, id: log, seed: true}]"
KEYS = "rules: [{from: kit/meta.yaml, to: page.md, write: keys}]"


@pytest.mark.parametrize("once", [False, True])
def test_a_seeded_block_is_the_users_once_it_is_written(project, once):
    mapping = project.mapping(SEEDED_BLOCK)
    project.write({"kit/log.md": "Empty.\n", "log.md": "# Mine\n"}).sync(mapping, once=once)
    assert project.read("log.md").startswith("# Mine\n\n<!-- transform:begin")

    live = project.edit("log.md", "Empty.", "One run.").read("log.md")
    project.write({"kit/log.md": "Nothing yet.\n"}).sync(mapping, once=once)
    assert project.read("log.md") == live


def test_a_seeded_block_does_not_repeat_text_that_is_there(project):
    project.write({"kit/log.md": "Empty.\n", "log.md": "# Mine\n\nEmpty.\n"})
    project.sync(project.mapping(SEEDED_BLOCK))
    assert project.read("log.md").count("Empty.") == 1
    assert "transform:begin" in project.read("log.md")


@pytest.mark.parametrize(
    "page",
    [None, b"# Mine\n", b"\xef\xbb\xbf---\r\n# why\r\ntags: [a,  b]\r\n---\r\n\r\nMine\r\n"],
)
def test_a_key_comes_to_front_matter_and_goes_without_a_trace(project, page):
    mapping = project.mapping(KEYS)
    project.write({"kit/meta.yaml": "state: idle\n"} | ({"page.md": page} if page else {}))
    project.sync(mapping)
    project.write({"kit/meta.yaml": "state: busy\n"}).sync(mapping)
    assert "\nstate: busy\n---\n" in project.read("page.md").replace("\r", "")

    transform.remove(mapping.stem, target=project.root)
    path = project / "page.md"
    assert (path.read_bytes() if path.exists() else None) == page
