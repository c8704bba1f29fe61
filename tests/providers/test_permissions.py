import json
import tomllib

import pytest

import transform
from tests.providers.support import convert, data, losses, refused

SOURCE = ".agents/permissions.json"
RULES = ".codex/rules/permissions.rules"
STARLARK = """\
prefix_rule(
    pattern = ["git", ["push", "pull"]],  # either
    decision = "prompt",
)
prefix_rule(["ls"])
"""


def rules(**lists):
    return json.dumps({"permissions": lists})


def shown(agent):
    return [
        f"{each.name} {each.detail}" for each in transform.inspect(agent).settings["permissions"]
    ]


def test_each_agent_gets_the_meaning(project):
    files = {SOURCE: rules(allow=["Bash(npm test:*)"], deny=["Bash(git push *)", "mcp__db__drop"])}
    convert(project, files, "agents", "claude,codex,cursor,gemini,opencode")
    assert data(project, ".claude/settings.json") == json.loads(files[SOURCE])
    assert 'prefix_rule(pattern=["git", "push"], decision="forbidden")' in project.read(RULES)
    assert "npm" not in project.read(RULES)
    assert data(project, ".cursor/cli.json")["permissions"] == {
        "allow": ["Shell(npm:test)", "Shell(npm:test *)"],
        "deny": ["Shell(git:push)", "Shell(git:push *)", "Mcp(db:drop)"],
    }
    assert data(project, ".gemini/settings.json")["tools"] == {"exclude": ["mcp_db_drop"]}
    assert shown("opencode") == ["allow bash npm test *", "deny bash git push *", "deny db_drop"]


def test_a_denial_is_named_on_every_run_until_it_is_accepted(project):
    convert(project, {SOURCE: rules(deny=["Bash(git push *)"])}, "agents", "gemini")
    assert (
        'not enforced, since the agent has no rule like it (the deny rule "Bash(git push *)")'
        in project.cli("apply").stdout
    )
    (loss,) = transform.plan().losses
    transform.convert("agents", "gemini", accept=loss.id)
    assert transform.check(strict=True)
    project.write({SOURCE: rules(deny=["Bash(git push *)", "Bash(rm *)"])})
    assert "rm *" in losses(transform.plan()) and "git push" not in losses(transform.plan())


@pytest.mark.parametrize(
    ("lists", "why"),
    [
        ({"allow": ["Bash(git *)"], "ask": ["Bash(git push *)"]}, "could not hold against it"),
        ({"allow": ["Bash(make)"]}, "would match more"),
        ({"allow": ["Bash(cat *)"], "deny": ["Read(./.env)"]}, "would also reach /.env"),
    ],
)
def test_an_allow_rule_that_would_grant_more_is_left_out(project, lists, why):
    plan = convert(project, {SOURCE: rules(**lists)}, "agents", "cursor")
    assert why in losses(plan) and not (project / ".cursor/cli.json").exists()


def test_our_keys_go_among_the_users_without_moving_those(project):
    own = json.dumps({"permission": {"bash": {"*": "ask", "git push *": "deny"}}}, indent=2)
    own = own.replace('      "git', '      // never\n      "git')
    convert(
        project, {"opencode.json": own, SOURCE: rules(allow=["Bash(git *)"])}, "agents", "opencode"
    )
    assert project.read("opencode.json") == own.replace(
        "      //", '      "git *": "allow",\n      //'
    )


def test_a_later_allow_rule_does_not_undo_a_denial(project):
    convert(project, {SOURCE: rules(deny=["Bash(git push *)"])}, "agents", "opencode")
    project.edit("opencode.json", '"deny"', '"deny", "git *": "allow"')
    assert not transform.check()
    project.sync()
    assert list(data(project, "opencode.json")["permission"]["bash"]) == ["git *", "git push *"]


@pytest.mark.parametrize(
    ("provider", "files", "expected"),
    [
        (
            "opencode",
            {
                "opencode.json": json.dumps(
                    {
                        "permission": {
                            "bash": {"*": "ask", "ls *": "allow"},
                            "edit": {"src/*": "deny"},
                        }
                    }
                )
            },
            {"allow": ["Bash(ls *)"], "deny": ["Edit(/src/**)"]},
        ),
        (
            "opencode",
            {
                "opencode.json": json.dumps(
                    {"mcp": {"my_db": {"enabled": True}}, "permission": {"my_db_*": "deny"}}
                )
            },
            {"deny": ["mcp__my_db__*"]},
        ),
        (
            "codex",
            {".codex/rules/a.rules": STARLARK},
            {"ask": ["Bash(git push *)", "Bash(git pull *)"], "allow": ["Bash(ls *)"]},
        ),
        (
            "cursor",
            {
                ".cursor/cli.json": rules(
                    allow=["Shell(git)", "Shell(curl:*)"], deny=["Write(/etc/**)", "Mcp(db:*)"]
                )
            },
            {"allow": ["Bash(git *)", "Bash(curl *)"], "deny": ["Edit(//etc/**)", "mcp__db__*"]},
        ),
        (
            "qwen",
            {".qwen/settings.json": rules(deny=["Bash(git push)", "WebFetch(a.test)"])},
            {"deny": ["Bash(git push *)", "WebFetch(domain:a.test)", "WebFetch(domain:*.a.test)"]},
        ),
        (
            "copilot",
            {
                ".vscode/settings.json": json.dumps(
                    {"chat.tools.terminal.autoApprove": {"/^npm test$/": True, "rm": False}}
                )
            },
            {"allow": ["Bash(npm test)"], "ask": ["Bash(rm *)"]},
        ),
    ],
)
def test_an_agents_rules_are_read(project, provider, files, expected):
    convert(project, files, provider, "claude")
    assert data(project, ".claude/settings.json")["permissions"] == expected


def test_a_denial_that_is_not_understood_takes_the_allow_rules_with_it(project):
    text = (
        'prefix_rule(["git"])\nfor word in ["push"]:\n    prefix_rule(["git", word], "forbidden")\n'
    )
    plan = convert(project, {".codex/rules/a.rules": text}, "codex", "claude")
    assert "it is not enforced" in losses(plan) and not (project / ".claude").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rules(deny="Bash(rm *)"), "is not a list"),
        (rules(deny=["Bash(rm *"]), "is not a rule"),
        (rules(deny=["Bash(rm\u00a0*)"]), "u00a0"),
        (rules(deny=["bash(rm *)"]), "with a capital"),
        (rules(deny=[{"tool": "Bash"}]), "is not a rule"),
    ],
)
def test_a_broken_list_takes_no_denial_away(project, text, cause):
    assert cause in refused(project, {SOURCE: text}, "agents", "claude")
    convert(
        project, {SOURCE: rules(deny=["Bash(rm *)"]), "AGENTS.md": "a\n"}, "agents", "claude,codex"
    )
    assert cause in losses(project.write({SOURCE: text}).sync()) and not transform.check()
    assert shown("claude") == ["deny Bash(rm *)"] and shown("codex") == ["deny rm"]


def test_a_misspelt_list_is_named(project):
    files = {SOURCE: rules(allow=["Bash(ls *)"], denied=["Bash(rm *)"])}
    assert '"permissions.denied" has no neutral form' in losses(
        convert(project, files, "agents", "claude")
    )


def test_a_sandbox_closes_ignored_files_but_not_what_builds_need(project):
    files = {
        ".agents/ignore": ".env\n/vault/\nconfig/local.txt\nnode_modules/\n*.map\n",
        SOURCE: rules(
            deny=["Edit(/db/**)", "Edit(/vault/a)", "Read(~/.ssh/**)", "Read(~/a/b.key)"]
        ),
    }
    plan = convert(project, files, "agents", "codex")
    config = tomllib.loads(project.read(".codex/config.toml"))
    assert config["permissions"][config["default_permissions"]]["filesystem"] == {
        "~/.ssh": "deny",
        ":workspace_roots": {
            "db": "read",
            "**/.env": "deny",
            "vault": "deny",
            "**/config/local.txt": "deny",
        },
    }
    assert "Read(~/a/b.key)" in losses(plan)
    assert "node_modules/, *.map is left out of its sandbox" in losses(plan)


@pytest.mark.parametrize("own", ['sandbox_mode = "read-only"\n', 'default_permissions = "mine"\n'])
def test_the_projects_own_sandbox_stays(project, own):
    plan = convert(
        project, {".codex/config.toml": own, ".agents/ignore": ".env\n"}, "agents", "codex"
    )
    assert project.read(".codex/config.toml") == own and "access widens" in losses(plan)


def test_init_shares_what_restricts_and_what_allows_only_if_asked(project):
    own = rules(allow=["Bash(npm test:*)"], ask=["Bash(git commit:*)"], deny=["Bash(rm:*)"])
    files = {".claude/settings.json": own, "opencode.json": '{"permission": {"edit": "deny"}}'}
    plan = project.write(files).sync(run=transform.init)
    assert data(project, SOURCE)["permissions"] == {
        "ask": ["Bash(git commit:*)"],
        "deny": ["Bash(rm:*)"],
    }
    assert project.read(".claude/settings.json") == own
    assert "permissions: ask Bash(git commit *), deny Bash(rm *)" in str(plan.diagnostics)
    project.sync(run=transform.init, share=".claude/settings.json")
    assert "allow bash npm test *" in shown("opencode") and transform.check(strict=True)
    transform.remove("convert-agents")
    assert project.read(".claude/settings.json") == own and shown("opencode") == ["deny edit *"]


@pytest.mark.parametrize(
    ("verdict", "rule"),
    [
        ("allow", "Bash(git log -p *)"),
        ("allow", "Bash(git *)"),
        ("allow", "Bash"),
        ("ask", "Bash(git *)"),
    ],
)
def test_init_lets_no_denial_override_another_agents_looser_rule(project, verdict, rule):
    files = {
        ".claude/settings.json": rules(deny=["Bash(git log *)"]),
        ".qwen/settings.json": rules(**{verdict: [rule]}),
    }
    project.write(files).sync(run=transform.init)
    assert shown("qwen") == [f"{verdict} {rule}"]


def test_adopt_carries_a_new_verdict_and_a_new_rule(project):
    convert(
        project, {SOURCE: rules(allow=["Bash(git *)", "Bash(ls *)"])}, "agents", "claude,opencode"
    )
    project.edit("opencode.json", '"git *": "allow"', '"git *": "ask"')
    transform.adopt()
    assert data(project, SOURCE)["permissions"] == {"allow": ["Bash(ls *)"], "ask": ["Bash(git *)"]}
    project.edit(".claude/settings.json", '"Bash(ls *)"', '"Bash(ls *)", "Bash(make *)"')
    transform.adopt(".claude/settings.json")
    assert "allow bash make *" in shown("opencode") and transform.check()


def test_adopt_does_not_put_starlark_into_json(project):
    convert(project, {SOURCE: rules(deny=["Bash(rm *)"])}, "agents", "codex")
    project.edit(RULES, "forbidden", "prompt")
    assert "made from settings" in project.refused(run=transform.adopt)


def test_doctor_finds_rules_that_have_no_effect(project):
    project.write(
        {
            ".claude/settings.json": rules(deny=["Write(./.env)"]),
            ".gemini/settings.json": '{"tools": {"exclude": ["run_shell_command(rm)"]}}',
        }
    )
    faults = [str(fault) for fault in transform.doctor().faults]
    assert len(faults) == 2 and all("has no effect" in fault for fault in faults)


def test_a_saved_approval_of_a_script_is_no_prefix_and_shows_no_credential(project):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"
    rule = f'prefix_rule(pattern=["sh", "-c", "curl -u {token} a.test"], decision="allow")\n'
    project.write({".codex/rules/default.rules": rule})
    for form in ("text", "json", "markdown"):
        done = project.cli(
            "convert", "--from", "codex", "--to", "claude", "--dry-run", "--format", form
        )
        assert (
            "left out" in done.stdout and token not in done.stdout and ".claude" not in done.stdout
        )


def test_empty_lists_and_repeats_are_no_loss(project):
    files = {".claude/settings.json": rules(allow=[], deny=["Bash(rm -rf /)", "Bash(rm *)"])}
    assert not convert(project, files, "claude", "opencode").losses


def test_a_broken_allow_rule_stops_no_other(project):
    files = {SOURCE: rules(allow=["Bash(for a in", "Bash(ls *)"], deny=["Bash(rm *)"])}
    assert "an allow rule is left out" in losses(convert(project, files, "agents", "claude"))
    assert shown("claude") == ["allow Bash(ls *)", "deny Bash(rm *)"]


def test_a_denial_that_the_users_last_rule_overrides_is_named(project):
    own = '{"permission": {"bash": {"rm *": "ask"}, "*": "allow"}}'
    files = {"opencode.json": own, SOURCE: rules(deny=["Bash(git push *)"])}
    assert "not enforced in full" in losses(convert(project, files, "agents", "opencode"))


def test_a_denied_write_is_a_denied_edit(project):
    convert(project, {SOURCE: rules(deny=["Write(./prod/**)"])}, "agents", "claude,opencode")
    assert shown("claude") == ["deny Edit(/prod/**)"] and shown("opencode") == ["deny edit prod/*"]
