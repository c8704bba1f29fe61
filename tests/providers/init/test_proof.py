"""Each test breaks one thing that gathers, and the comparison of views must see it."""

import re

import pytest

import transform
from tests.providers.init.support import LONG, OTHER, always_on, init, said, unchanged
from tests.providers.support import page, servers
from transform.jobs import run
from transform.providers.init import documents, instructions, passages, remedies, settings


@pytest.fixture(autouse=True)
def _without_the_kept_guard(monkeypatch):
    monkeypatch.setattr(run, "missing_content", lambda *arguments: {})


def test_a_line_that_would_be_lost(project, monkeypatch):
    monkeypatch.setattr(passages.Said, "has", lambda *arguments: True)
    files = {"AGENTS.md": LONG, "CLAUDE.md": OTHER}
    plan = init(project, files)
    assert unchanged(project, files) and 'would lose the line "Ask in' in said(plan, "not-adopted")


def test_a_line_that_would_come_twice(project, monkeypatch):
    monkeypatch.setattr(passages.Said, "has", lambda *arguments: False)
    monkeypatch.setattr(instructions, "set_apart", lambda project: None)
    init(project, {"AGENTS.md": LONG + OTHER, "CLAUDE.md": LONG})
    assert always_on("claude").count(LONG) == 1


@pytest.mark.parametrize("theirs", [page("globs: a/**", OTHER), page("globs: b/**", LONG)])
def test_a_rule_that_would_change(project, monkeypatch, theirs):
    monkeypatch.setattr(documents, "covers", lambda *arguments: True)
    files = {".claude/rules/a.md": page("paths: [a/**]", LONG), ".cursor/rules/a.mdc": theirs}
    plan = init(project, files)
    assert unchanged(project, files)
    assert re.search(r'cursor would lose .*the rule "a"', said(plan, "not-adopted"))


def test_a_subagent_that_would_get_more_tools(project, monkeypatch):
    monkeypatch.setattr(documents, "with_keys_of", lambda document, version: document)
    files = {
        ".claude/agents/r.md": page("name: r\ndescription: x"),
        ".gemini/agents/r.md": page("name: r\ndescription: x\ntools: [glob]"),
    }
    init(project, files)
    assert unchanged(project, files)


def test_a_server_that_would_change(project, monkeypatch):
    monkeypatch.setattr(settings, "_differs", lambda *entries: False)
    monkeypatch.setattr(remedies.Remedies, "_leave_entry", lambda *arguments: None)
    files = {
        ".mcp.json": servers(a={"command": "a"}),
        ".cursor/mcp.json": servers(a={"command": "b"}),
    }
    plan = init(project, files, "claude,cursor")
    assert unchanged(project, files)
    assert "cursor would lose some settings of the server" in said(plan, "not-adopted")


def test_a_loss_that_nothing_mends_stops_the_run(project, monkeypatch):
    monkeypatch.setattr(passages.Said, "has", lambda *arguments: True)
    monkeypatch.setattr(remedies.Remedies, "mildest_first", [])
    project.write({"AGENTS.md": LONG, "CLAUDE.md": OTHER})
    assert "claude would lose the line" in project.refused(run=transform.init)
