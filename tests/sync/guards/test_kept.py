"""Each test breaks one thing that moves text, and the guard must keep the original."""

from functools import partial

import pytest

import transform
from transform.jobs import adopt
from transform.providers.init import instructions, versions
from transform.sync.editors.merge import Merged
from transform.sync.editors.whole import WholeFileEditor

TEXT = "## Tests\n\nRun them.\n\n## Build\n\n```make\nall:\n    cc a.c\n```\n"
SCOPED = '---\n# Ask the team first.\npaths: ["src/**"]\n---\nRule\n'


def kept(plan):
    return [str(found) for found in plan.diagnostics if found.code == "kept"]


def _share_as(wrong, project, text):
    project.shared = project.shared.with_text(wrong)
    return True


def _empty(project, text):
    text.outline = text.outline.with_text("")


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("Run them.\n", "", 'CLAUDE.md:3: would lose the line "Run them." if'),
        ("    cc", " cc", 'CLAUDE.md:9: would lose the line "cc a.c" if'),
        ("Run them.\n\n## Build", "## Build\n\nRun them.", 'the line "Run them." under "Tests"'),
    ],
)
def test_a_file_stays_if_a_line_would_not_arrive(project, monkeypatch, old, new, lost):
    monkeypatch.setattr(instructions, "_share", partial(_share_as, TEXT.replace(old, new)))
    monkeypatch.setattr(instructions, "set_apart", lambda project: None)
    monkeypatch.setattr(instructions, "_trim", _empty)
    (warning,) = kept(project.write({"CLAUDE.md": TEXT}).sync("claude", run=transform.init))
    assert lost in warning and project.read("CLAUDE.md") == TEXT


def test_a_rule_stays_if_it_would_apply_at_other_times(project, monkeypatch):
    monkeypatch.setattr(versions, "_trigger", lambda document: None)
    theirs = "---\nglobs: lib/**\n---\nRule\n"
    project.write({".claude/rules/a.md": SCOPED, ".cursor/rules/a.mdc": theirs})
    (warning,) = kept(project.sync(run=transform.init))
    assert warning.startswith(".cursor/rules/a.mdc: would lose when it applies")
    assert project.read(".cursor/rules/a.mdc") == theirs


def test_what_arrives_whole_moves(project):
    project.write({"CLAUDE.md": TEXT, ".claude/rules/a.md": SCOPED})
    assert not kept(project.sync("claude,cursor", run=transform.init))
    assert project.read("AGENTS.md").startswith(TEXT)


def test_adopt_refuses_to_drop_the_edit(project, monkeypatch):
    project.write({".agents/rules/a.md": SCOPED}).sync("agents", "claude", run=transform.convert)
    monkeypatch.setattr(adopt, "carry_converted", lambda edit, *profiles: edit.source_text)
    project.edit(".claude/rules/a.md", "Rule", "Rule\nMine")
    message = project.refused(".claude/rules/a.md", run=transform.adopt)
    assert 'would lose the line "Mine"' in message


def test_a_merge_that_drops_a_typed_line_is_a_conflict(project, files, monkeypatch):
    project.write({"src/a.md": "1\n2\n3\n"}).sync(files)
    monkeypatch.setattr(
        WholeFileEditor, "merge", lambda self, base, actual, desired: Merged(desired)
    )
    project.edit("out/a.md", "1", "mine").edit("src/a.md", "3", "three")
    assert project.refused().startswith("out/a.md: was changed both")
