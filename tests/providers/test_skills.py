from tests.providers.support import (
    convert,
    converted,
    data,
    losses,
    meta,
    page,
)

PATH = ".claude/skills/s/SKILL.md"


def test_a_skill_is_copied_as_it_is(project):
    text = page("# Why\nname: s\ndescription: 'Use it.'\nmetadata:\n    a: b")
    files = {PATH: text, ".claude/skills/s/logo.png": b"\x89\0\r\n", ".claude/skills/s/run.sh": "x"}
    project.write(files | {".claude/skills/s/.env": "KEY=1"})
    (project / ".claude/skills/s/run.sh").chmod(0o755)
    convert(project, {}, "claude", "codex")
    copied = {p: v for p, v in project.snapshot().items() if p.startswith(".agents/")}
    assert copied == {
        ".agents/skills/s/SKILL.md": (text.encode(), False),
        ".agents/skills/s/logo.png": (b"\x89\0\r\n", False),
        ".agents/skills/s/run.sh": (b"x", True),
    }


def test_name_and_folder_agree_and_the_header_is_strict(project):
    files = {
        ".claude/skills/team/My Skill/SKILL.md": "\ufeff"
        + page("name: other\ndescription: Use when: x")
    }
    convert(project, files, "claude", "kiro")
    assert converted(project, ".kiro/skills/my-skill/SKILL.md") == page(
        'name: my-skill\ndescription: "Use when: x"'
    )


def test_a_long_description_is_not_cut(project):
    plan = convert(project, {PATH: page(f"name: s\ndescription: {'x' * 1025}")}, "claude", "codex")
    assert len(meta(project, ".agents/skills/s/SKILL.md")["description"]) == 1025
    assert "1,024" in losses(plan)


def test_a_missing_description_is_reported(project):
    plan = convert(project, {PATH: "# Release\n"}, "claude", "codex")
    assert meta(project, ".agents/skills/s/SKILL.md") == {"name": "s", "description": "Release"}
    assert "has no description" in str(plan.diagnostics[0])


def test_a_manual_skill_stays_manual(project):
    files = {PATH: page("name: s\ndescription: x\ndisable-model-invocation: true")}
    assert not convert(project, files, "claude", "codex,gemini,opencode").losses
    assert (project / ".agents/skills/s/agents/openai.yaml").exists()
    assert (project / ".gemini/commands/s.toml").exists()
    assert data(project, ".gemini/settings.json") == {"skills": {"disabled": ["s"]}}
    assert data(project, "opencode.json") == {"permission": {"skill": {"s": "deny"}}}


def test_codex_says_manual_in_a_file(project):
    files = {
        ".codex/skills/s/SKILL.md": page("name: s\ndescription: x"),
        ".codex/skills/s/agents/openai.yaml": "policy: {allow_implicit_invocation: false, x: 1}",
    }
    convert(project, files, "codex", "claude")
    assert meta(project, PATH)["disable-model-invocation"] is True


def test_of_two_skills_of_one_name_the_second_is_left_out(project):
    files = {
        f".agents/skills/{group}/review/SKILL.md": page("description: x", group) for group in "ab"
    }
    message = losses(convert(project, files, "agents", "claude"))
    assert project.read(".claude/skills/review/SKILL.md").endswith("\na")
    assert "a/review" in message and "b/review" in message


def test_a_manual_rule_is_kept_from_another_agent_that_finds_its_skill(project):
    files = {".agents/rules/a.md": page("activation: manual")}
    convert(project, files, "agents", "claude,opencode")
    assert data(project, "opencode.json") == {"permission": {"skill": {"a": "deny"}}}


def test_a_command_stays_manual_for_an_agent_whose_skills_are_a_link(project):
    files = {".agents/commands/go.md": "Go.\n", ".agents/skills/s/SKILL.md": page("description: x")}
    project.write(files | {".claude/.keep": ""})
    (project / ".claude/skills").symlink_to("../.agents/skills")
    convert(project, {}, "agents", "claude,codex")
    assert meta(project, ".claude/skills/go/SKILL.md")["disable-model-invocation"] is True


def test_a_commands_own_keys_are_lost_in_a_skill(project):
    files = {".agents/commands/a.md": page("copilot:\n  tools: [search]")}
    assert '"tools" has no effect' in losses(convert(project, files, "agents", "copilot"))
    assert "tools" not in meta(project, ".github/skills/a/SKILL.md")
