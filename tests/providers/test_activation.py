import pytest

from tests.providers.support import (
    EIGHT,
    convert,
    converted,
    holders,
    losses,
    meta,
    page,
    refused,
)

CURSOR = {
    "always": "alwaysApply: true\nglobs:",
    "scoped": "description: Style\nglobs: **/*.py,docs/**\nalwaysApply: false",
    "auto": "description: Use when: tests fail\nalwaysApply: false",
    "manual": "alwaysApply: false",
}
NEUTRAL = {
    "always": {},
    "scoped": {"description": "Style", "globs": ["**/*.py", "docs/**"]},
    "auto": {"description": "Use when: tests fail", "activation": "auto"},
    "manual": {"activation": "manual"},
}
RULES = {f"in/.cursor/rules/{m}.mdc": page(head, f"Text of {m}.\n") for m, head in CURSOR.items()}


@pytest.mark.parametrize("provider", EIGHT)
def test_every_activation_comes_back(project, provider):
    import transform

    project.write({**RULES, "there/.keep": "", "back/.keep": ""})
    transform.convert("cursor", provider, source="in", target="there")
    transform.convert(provider, "agents", source="there", target="back")
    for mode, expected in NEUTRAL.items():
        found = meta(project, f"back/.agents/rules/{mode}.md")
        assert project.read(f"back/.agents/rules/{mode}.md").endswith(f"Text of {mode}.\n")
        assert found == expected


@pytest.mark.parametrize("provider", EIGHT)
def test_only_an_always_on_rule_reaches_an_always_on_file(project, provider):
    convert(project, RULES, "cursor", provider, source="in")
    for mode in ("scoped", "auto", "manual"):
        places = set(holders(project, f"Text of {mode}"))
        assert len(places) == 2
        assert not places & {"AGENTS.md", "CLAUDE.md", "GEMINI.md"}


def test_cursor_gets_bare_globs_without_braces(project):
    files = {
        ".agents/rules/a.md": page('globs: ["**/*.{ts,tsx}", "docs/**"]\ndescription: a "b" c: d')
    }
    convert(project, files, "agents", "cursor,copilot,claude,kiro")
    assert converted(project, ".cursor/rules/a.mdc") == page(
        "description: 'a \"b\" c: d'\nglobs: **/*.ts,**/*.tsx,docs/**\nalwaysApply: false"
    )
    assert (
        meta(project, ".github/instructions/a.instructions.md")["applyTo"]
        == "**/*.ts,**/*.tsx,docs/**"
    )
    assert meta(project, ".claude/rules/a.md") == {
        "paths": ["**/*.{ts,tsx}", "docs/**"],
        "excludeAgent": "coding-agent",
    }
    assert meta(project, ".kiro/steering/a.md")["inclusion"] == "fileMatch"


def test_a_manual_rule_is_a_skill_that_only_the_user_starts(project):
    convert(project, RULES, "cursor", "claude", source="in")
    assert meta(project, ".claude/skills/manual/SKILL.md")["disable-model-invocation"] is True
    assert "disable-model-invocation" not in meta(project, ".claude/skills/auto/SKILL.md")


def test_a_description_does_not_make_a_manual_rule_automatic(project):
    files = {".agents/rules/a.md": page("activation: manual\ndescription: About")}
    plan = convert(project, files, "agents", "cursor,copilot")
    assert meta(project, ".cursor/rules/a.mdc") == {"alwaysApply": False}
    assert meta(project, ".github/skills/a/SKILL.md")["disable-model-invocation"] is True
    assert "for cursor, the description" in losses(plan)


@pytest.mark.parametrize(
    ("provider", "path", "head"),
    [
        ("agents", ".agents/rules/a.md", "description: x\nactivation: manaul"),
        ("kiro", ".kiro/steering/a.md", "description: x\ninclusion: sometimes"),
    ],
)
def test_a_misspelt_activation_is_refused(project, provider, path, head):
    message = refused(project, {path: page(head)}, provider, "claude")
    assert f"{path}:3" in message and "manual" in message


@pytest.mark.parametrize("head", ["alwaysApply: false", "trigger: manual", "activation: scoped"])
def test_a_pasted_rule_without_globs_is_not_always_on(project, head):
    convert(project, {".agents/rules/a.md": page(head)}, "agents", "kiro")
    assert meta(project, ".kiro/steering/a.md") == {"inclusion": "manual"}


def test_a_body_that_opens_with_a_rule_line_stays_a_body(project):
    body = "---\nname: x\n---\nText.\n"
    convert(
        project,
        {"in/.cursor/rules/a.mdc": page("alwaysApply: true", body)},
        "cursor",
        "claude",
        source="in",
    )
    assert converted(project, ".claude/rules/a.md") == "---\n---\n" + body


@pytest.mark.parametrize(
    ("section", "agent", "path", "expected"),
    [
        ("alwaysApply: false", "cursor", ".cursor/rules/a.mdc", {"alwaysApply": False}),
        ("paths: [db/**]", "claude", ".claude/rules/a.md", {"paths": ["db/**"]}),
        ("inclusion: manual", "kiro", ".kiro/steering/a.md", {"inclusion": "manual"}),
    ],
)
def test_an_activation_for_one_agent_holds_for_it(project, section, agent, path, expected):
    files = {".agents/rules/a.md": page(f"{agent}:\n  {section}")}
    convert(project, files, "agents", f"{agent},codex")
    assert meta(project, path) == expected and "Body." not in project.read("AGENTS.md")


def test_an_agents_own_word_for_always_changes_nothing(project):
    files = {".agents/rules/a.md": page("cursor: {alwaysApply: true}")}
    convert(project, files, "agents", "cursor,codex")
    assert "Body." in project.read("AGENTS.md") and not (project / ".cursor").exists()


def test_an_always_on_rule_keeps_a_key_that_limits_it(project):
    files = {".agents/rules/a.md": page("copilot:\n  excludeAgent: coding-agent")}
    assert not convert(project, files, "agents", "copilot").losses
    written = meta(project, ".github/instructions/a.instructions.md")
    assert written == {"applyTo": "**", "excludeAgent": "coding-agent"}
    assert not (project / "AGENTS.md").exists()
