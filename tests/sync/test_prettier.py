import subprocess

import transform
from tests.support import actions

UNTIDY = "Title\n=====\n* one *word*\n* two\n\n|a|b|\n|-|-|\n|long cell|c|\n\n\n\nlast\n"


def test_prettier_causes_no_drift_and_hides_no_edit(project, tool):
    mapping = project.mapping("""
        rules:
          - {from: a.md, to: "out/[x].md"}
          - {from: a.md, to: NOTES.md, write: block}
          - {from: s.json, to: out/whole.json}
          - {from: s.json, to: keys.json, write: keys}
          - {from: s.json, to: keys.yaml, write: keys}
    """)
    sources = {"src/a.md": UNTIDY, "src/s.json": '{"a":   {"list": [1,\n2], "q": "it\'s"}}'}
    project.write({**sources, "NOTES.md": "* mine\n", ".prettierrc": "{}\n"})
    project.sync(mapping, source="src")
    subprocess.run([tool("prettier"), "--write", ".", "!src"], check=True, capture_output=True)
    assert project.read("NOTES.md").startswith("- mine\n")
    assert transform.check(strict=True)

    plan = project.edit("src/a.md", "two", "2").sync()
    assert set(actions(plan).values()) == {"update"}
    assert not transform.check(target=project.edit("NOTES.md", "word", "deed").root, strict=True)


def test_without_prettier_nothing_is_hidden_from_it(project, blocks):
    project.write({"src/a.md": UNTIDY}).sync(blocks)
    assert "prettier" not in project.read("NOTES.md")
    project.write({"package.json": '{"prettier": {}}'}).sync()
    assert "<!-- prettier-ignore-start -->" in project.read("NOTES.md")
