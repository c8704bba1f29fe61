"""Whatever the rules, no agent allows more than the source, and no denial is lost in silence."""

import json
import random
from collections import Counter
from itertools import product

import pytest

import transform
from tests.providers import permission_oracles as oracles
from transform.core.loss_ids import id_part

COMMANDS = [
    *("git", "gitk", "git push", "git pushx", "git push main", "git push -f main", "git main"),
    *("git log", "git log main", "git -C x push", "npm test", "npm test -u", "npm test:unit"),
    *("npm tesx", "npm run a", "npm run ab", "rm", "rm -rf", "rm -rf x", "rm -rfv x", "GIT push"),
]
PATHS = ["a.md", "src/a.md", "src/a.ts", "src/x/a.ts", "srcx/a.ts", "x/src/a.ts", ".env", "x/.env"]
CALLS = [
    *product(["Bash"], COMMANDS),
    *product(["Read", "Edit"], PATHS),
    *product(["WebFetch"], ["a.test", "x.a.test", "ba.test"]),
    *product(["mcp"], product(["wiki", "wiki_admin"], ["get", "get_all", "drop"])),
]
SHELL_PATTERNS = [
    *("git", "git *", "git*", "git:*", "git push", "git push *", "git push*", "git * main"),
    *("git * push *", "* main", "npm test", "npm test *", "npm tes?", "npm run a*", "rm -rf*"),
    *("rm *", "git push -f *", "*"),
]
PATH_PATTERNS = [
    *("/src/**", "src/**", "./src/*.ts", "/src/**/*.ts", "*.md", "/*.md", ".env", "./.env"),
    *("**/.env", "/src", "/src/x/**", "**/src/**", "/src/**/a.ts", "/src*/a.ts"),
]
RULES = [
    *("Bash", "Read", "Edit", "WebFetch"),
    *(f"Bash({pattern})" for pattern in SHELL_PATTERNS * 2),
    *(f"{tool}({pattern})" for tool in ("Read", "Edit") for pattern in PATH_PATTERNS),
    *("WebFetch(domain:a.test)", "WebFetch(domain:*.a.test)"),
    *("mcp__wiki", "mcp__wiki__get", "mcp__wiki__get_*", "mcp__wiki__*", "mcp__wiki_admin__drop"),
]
IN_A_PROJECT = [
    ("claude", ".claude/settings.json", oracles.claude),
    ("codebuddy", ".codebuddy/settings.json", oracles.codebuddy),
    ("codex", ".codex/rules/permissions.rules", oracles.codex),
    ("copilot", ".vscode/settings.json", oracles.vs_code),
    ("cursor", ".cursor/cli.json", oracles.cursor),
    ("gemini", ".gemini/settings.json", oracles.gemini),
    ("kilo", "kilo.jsonc", oracles.opencode),
    ("opencode", "opencode.json", oracles.opencode),
    ("qwen", ".qwen/settings.json", oracles.qwen),
    ("roo", ".vscode/settings.json", oracles.roo),
]
IN_THE_HOME = [
    ("gemini", ".gemini/policies/permissions.toml", oracles.gemini_policy),
    ("kiro", ".kiro/settings/permissions.yaml", oracles.kiro),
    ("zed", ".config/zed/settings.json", oracles.zed),
]
SOURCE = ".agents/permissions.json"


def random_rules(rng):
    counts = {"allow": rng.randint(1, 6), "ask": rng.randint(0, 2), "deny": rng.randint(0, 3)}
    return {verdict: rng.sample(RULES, count) for verdict, count in counts.items()}


def written(plan, path):
    return next((each.after.data.decode() for each in plan.writes if each.path == path), "")


def is_named(plan, agent, rule):
    ids = [loss.id for loss in plan.losses if loss.loss == "access-widens" and agent in loss.agents]
    return any(each.endswith(f"#{id_part(rule)}") for each in ids)


def silently_lost(plan, agent, denials, call):
    """The denials of this call for which no loss is named. Paths have means of their own."""
    if call[0] in ("Read", "Edit"):
        return []
    denying = [
        rule for rule in denials if oracles.by_lists({"deny": [rule]}, oracles.claude_matches, call)
    ]
    return [] if any(is_named(plan, agent, rule) for rule in denying) else denying


@pytest.mark.parametrize("user", [False, True])
def test_what_a_translation_allows_the_source_allows(project, home, user):
    rng = random.Random(user)
    agents = IN_THE_HOME if user else IN_A_PROJECT
    seen = Counter()
    for _ in range(120):
        rules = random_rules(rng)
        source = json.dumps({"permissions": rules})
        (home if user else project).write({SOURCE: source})
        plan = transform.convert("agents", [name for name, *_ in agents], dry_run=True, user=user)
        for (name, path, verdict_of), call in product(agents, CALLS):
            text = written(plan, path)
            verdict = verdict_of(text, call) if text else None
            seen[name, verdict] += 1
            if verdict == "allow":
                assert oracles.claude(source, call) == "allow", (name, call, rules)
            if verdict != "deny" and name != "copilot":  # its CLI has the domains
                assert not silently_lost(plan, name, rules["deny"], call), (name, call, rules)
    assert all(seen[name, "allow"] + seen[name, "deny"] > 50 for name, *_ in agents), seen


def test_nothing_more_is_allowed_after_any_series_of_edits(project):
    """The order of OpenCode's keys is their meaning, and the user has keys among ours."""
    rng = random.Random(0)
    own = {"permission": {"bash": {"*": "ask", "git push main": "deny"}, "edit": "ask"}}
    project.write({"opencode.json": json.dumps(own, indent=2)})
    whole_tools = {"Bash", "Edit", "Bash(*)"}  # these would meet the user's own "*"
    for _ in range(60):
        rules = {key: sorted(set(found) - whole_tools) for key, found in random_rules(rng).items()}
        source = json.dumps({"permissions": rules})
        project.write({SOURCE: source, "AGENTS.md": "Text.\n"})
        transform.convert("agents", "opencode")
        assert transform.check()
        text = project.read("opencode.json")
        assert oracles.opencode(text, ("Bash", "git push main")) == "deny", text
        for call in CALLS:
            verdict, meant = oracles.opencode(text, call), oracles.claude(source, call)
            assert verdict != "allow" or meant == "allow", (call, rules, text)
            assert call[0] != "Bash" or meant != "deny" or verdict == "deny", (call, rules, text)
    transform.remove("convert-agents")
    assert project.read("opencode.json") == json.dumps(own, indent=2)


def test_nothing_more_is_allowed_where_the_source_goes_by_order(project):
    rng = random.Random(0)
    patterns = {
        "bash": [each for each in SHELL_PATTERNS if ":" not in each],
        "edit": ["*", "src/*", "*.md", "src/*.ts", ".env", "*/.env", "src*", "*.env", "src/x/*"],
    }
    allowed = 0
    for _ in range(150):
        rules = {
            tool: {each: rng.choice(oracles.STRICTEST_FIRST) for each in rng.sample(found, 4)}
            for tool, found in patterns.items()
        }
        source = json.dumps({"permission": rules})
        project.write({"opencode.json": source})
        text = written(
            transform.convert("opencode", "claude", dry_run=True), ".claude/settings.json"
        )
        for call in CALLS:
            if text and oracles.claude(text, call) == "allow":
                allowed += 1
                assert oracles.opencode(source, call) == "allow", (call, rules, text)
    assert allowed > 100
