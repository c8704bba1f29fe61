import json

import pytest

import transform
from tests.support import snapshot

NAME = "haxaml-frame"


@pytest.fixture
def frame(project):
    return project.copy("haxaml")


def test_the_frame_reaches_agents_and_stays_untouched(frame, meta):
    frame.write({".agents/mcp.json": '{"mcpServers": {"mine": {"command": "mine"}}}\n'})
    before = snapshot(frame / ".haxaml", times=True)
    instructions = frame.read("AGENTS.md")

    frame.sync(NAME)

    assert snapshot(frame / ".haxaml", times=True) == before
    text = frame.read("AGENTS.md")
    assert text.startswith(instructions)
    for line in (
        "- Name: tide-tables",
        "- 面向引航员的提示使用中文。",
        "- Forbidden: Call the network from the core.",
        "- Check: The tests pass (`pytest -q`)",
        "- Cache by harbour and day (Pilots ask for the same day many times)",
    ):
        assert f"\n{line}\n" in text
    assert meta(".agents/rules/haxaml-api.md")["globs"] == ["src/api/**"]
    assert "harmonics.py" in frame.read(".agents/rules/haxaml-forecast-core.md")
    assert "harmonics.py" not in frame.read(".agents/rules/haxaml-api.md")
    assert json.loads(frame.read(".agents/mcp.json"))["mcpServers"] == {
        "mine": {"command": "mine"},
        "haxaml": {"command": "uvx", "args": ["haxaml-mcp"]},
    }


def test_a_change_to_the_frame_is_synced_through_to_a_provider(frame, meta):
    frame.sync(NAME)
    frame.sync("agents", "claude,cursor", run=transform.convert)
    assert transform.check(target=frame.root)
    frame.edit(".haxaml/rules.yaml", "UTC", "local time")
    frame.edit(".haxaml/map.yaml", "id: api", "id: http")
    assert not transform.check(target=frame.root)

    frame.sync()

    assert "local time" in frame.read("AGENTS.md")
    assert meta(".claude/rules/haxaml-http.md")["paths"] == ["src/api/**"]
    assert not list(frame.root.glob(".*/rules/haxaml-api.*"))


def test_an_unfilled_frame_has_no_empty_sections(project):
    facts = "profile: {name: unnamed-project}\n"
    project.write({".haxaml/facts.yaml": facts, ".haxaml/map.yaml": "groups: []\nroots: {}\n"})
    project.sync(NAME, vars={"mcp": "false"})
    assert "###" not in project.read("AGENTS.md")
    assert not (project / ".agents").exists()


def test_the_older_schema_is_read(project, meta):
    decisions = "".join(f"  - {{decision: Choice {n}, reasoning: Why}}\n" for n in range(4))
    project.write(
        {
            ".haxaml/facts.yaml": "identity: {name: old}\nconstraints: [Stay small]\n",
            ".haxaml/acts.yaml": f"decisions:\n{decisions}",
            ".haxaml/expect.yaml": "runbook:\n- {goal: Past, status: done}\n"
            "- {goal: Next, status: active, done_when: it ships}\n",
            ".haxaml/map.yaml": "modules:\n- {name: Auth API, purpose: 'Logs: in', files: '*.py'}\n"
            "boundaries: [{module: Auth API, rules: [No SQL]}, {module: other, rules: [No CSS]}]\n"
            "impact: [{when: Auth API, check: [billing]}]\n",
        }
    )
    project.sync(NAME, vars={"recent": "2"})

    text = project.read("AGENTS.md")
    assert "- Stay small\n" in text and "- Active: Next (done when: it ships)\n" in text
    assert "Past" not in text
    assert "\n\n- Choice 3 (Why)\n- Choice 2 (Why)\n\n" in text
    rule = ".agents/rules/haxaml-auth-api.md"
    assert meta(rule) == {"description": "Auth API: Logs: in", "globs": ["*.py"]}
    assert project.read(rule).endswith("- No SQL\n- After a change, check billing\n")


def test_state_that_git_ignores_stays_out(frame):
    frame.write({".gitignore": ".haxaml/runtime/\n"}).commit()
    frame.sync(NAME)
    assert "constituents" not in frame.read("AGENTS.md")


def test_the_frames_text_stays_text(frame):
    frame.write({".haxaml/rules.yaml": 'rules: ["See @a.md <!-- {{ 7 }}\\n# x `@b`"]\n'})
    frame.sync(NAME)
    assert "\n- See \\@a.md \\<!-- {{ 7 }} # x `@b`\n" in frame.read("AGENTS.md")


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("rules", "rules:\n  - id: a\n   rule: b\n", "rules.yaml:3: is not valid YAML"),
        ("rules", "rules:\n  - a\n  - id: b\n", 'rules.yaml:3: item 2 of "rules" has no "rule"'),
        ("facts", "\nprofile:\n  name: {a: b}\n", 'facts.yaml:3: "name" is not text'),
        ("map", "groups:\n  - id: a\n    paths: []\n", 'map.yaml:2: item 1 of "groups" has no'),
        ("acts", "- a\n", "acts.yaml:1: the file is not a mapping"),
    ],
)
def test_a_malformed_file_is_named_with_its_line(frame, file, text, message):
    frame.write({f".haxaml/{file}.yaml": text})
    assert frame.refused(NAME).startswith(f".haxaml/{message}")
