import pytest

import transform
from tests.providers.support import (
    EIGHT,
    convert,
    data,
    holders,
    hooks,
    losses,
    refused,
)

CLAUDE = ".claude/settings.json"


def test_event_matcher_timeout_and_root_are_translated(project):
    text = hooks(matcher="Edit|Bash", command="${CLAUDE_PROJECT_DIR}/lint", timeout=30)
    assert not convert(project, {CLAUDE: text}, "claude", "gemini").losses
    handler = {"type": "command", "command": '"$GEMINI_PROJECT_DIR"/lint', "timeout": 30000}
    assert data(project, ".gemini/settings.json") == {
        "hooks": {"AfterTool": [{"matcher": "replace|run_shell_command", "hooks": [handler]}]}
    }


@pytest.mark.parametrize("provider", [name for name in EIGHT if name != "opencode"])
def test_hooks_come_back_unchanged(project, provider):
    project.write({"in/.agents/hooks.json": hooks(matcher="Bash", timeout=5), "there/.keep": ""})
    transform.convert("agents", provider, source="in", target="there")
    transform.convert(provider, "agents", source="there")
    assert data(project, ".agents/hooks.json") == data(project, "in/.agents/hooks.json")


def test_agents_that_run_anothers_hooks_get_no_second_one(project):
    convert(project, {".agents/hooks.json": hooks()}, "agents", "cursor,copilot,claude")
    assert holders(project, "make lint") == [".agents/hooks.json", CLAUDE]
    convert(project, {}, "agents", "cursor")
    assert holders(project, "make lint") == [".agents/hooks.json", ".cursor/hooks.json"]
    assert data(project, ".cursor/hooks.json")["version"] == 1


def test_the_sources_agent_is_not_made_to_run_a_hook_twice(project):
    files = {".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "make lint"}]}}'}
    assert "twice" in losses(convert(project, files, "cursor", "claude"))
    assert not (project / CLAUDE).exists()


def test_a_hand_written_twin_is_not_doubled(project):
    convert(
        project,
        {".agents/hooks.json": hooks(timeout=5), CLAUDE: hooks()},
        "agents",
        "claude,cursor",
    )
    assert project.read(CLAUDE) == hooks() and not (project / ".cursor/hooks.json").exists()


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        (hooks("SubagentStop"), "nothing like this event"),
        (hooks(type="prompt"), "type prompt"),
        (hooks(matcher="NotebookEdit"), "the agent lacks: NotebookEdit"),
    ],
)
def test_a_hook_that_cannot_be_expressed_is_left_out(project, text, lost):
    assert lost in losses(convert(project, {CLAUDE: text}, "claude", "gemini"))
    assert not (project / ".gemini/settings.json").exists()


def test_a_script_that_the_target_lacks_is_a_loss(project):
    files = {
        f"in/{CLAUDE}": hooks(command="sh $CLAUDE_PROJECT_DIR/.claude/x.sh"),
        "in/.claude/x.sh": "",
    }
    assert "it runs .claude/x.sh" in losses(convert(project, files, "claude", "codex", source="in"))


def test_old_kiro_hooks_are_read(project):
    text = '{"when": {"type": "agentStop"}, "then": {"type": "runCommand", "command": "make lint"}}'
    convert(project, {".kiro/hooks/a.kiro.hook": text}, "kiro", "claude")
    assert project.read(CLAUDE).replace(" ", "").replace("\n", "") == hooks("Stop").replace(" ", "")


@pytest.mark.parametrize(
    "text", ['{"hooks": 1}', '{"hooks": {"Stop": {}}}', hooks(timeout="x"), hooks(command=1)]
)
def test_a_malformed_file_is_named(project, text):
    assert refused(project, {CLAUDE: text}, "claude", "codex").startswith(CLAUDE)


def test_a_hook_with_no_command_for_an_agent_is_left_out(project):
    text = '{"version": 1, "hooks": {"sessionStart": [{"powershell": "a.ps1"}]}}'
    plan = convert(project, {".github/hooks/a.json": text}, "copilot", "gemini")
    assert "no command" in losses(plan) and not (project / ".gemini").exists()


def test_a_tool_of_the_source_alone_is_no_matcher_elsewhere(project):
    files = {".gemini/settings.json": hooks("AfterTool", "save_memory|replace")}
    assert "lacks: save_memory" in losses(convert(project, files, "gemini", "claude"))
    assert data(project, CLAUDE)["hooks"]["PostToolUse"][0]["matcher"] == "Edit"


def test_a_matcher_that_names_no_tool_is_a_loss(project):
    files = {".agents/hooks.json": hooks("SessionStart", "compact")}
    assert '"compact" is not translated' in losses(convert(project, files, "agents", "cursor"))


def written(project, path, event):
    return data(project, path)["hooks"][event]


def test_a_matcher_with_commas_is_a_list(project):
    convert(project, {CLAUDE: hooks(matcher="Bash, Write")}, "claude", "gemini")
    [hook] = written(project, ".gemini/settings.json", "AfterTool")
    assert hook["matcher"] == "run_shell_command|write_file"


def test_an_agent_that_compares_exactly_gets_a_hook_for_each_value(project):
    plan = convert(
        project, {CLAUDE: hooks("SessionStart", "startup|resume|compact")}, "claude", "gemini"
    )
    found = written(project, ".gemini/settings.json", "SessionStart")
    assert [hook["matcher"] for hook in found] == ["startup", "resume"]
    assert "lacks: compact" in losses(plan)


@pytest.mark.parametrize(
    ("handler", "command"),
    [
        ({"command": 'sh "${CLAUDE_PROJECT_DIR:-$(pwd)}/a"'}, 'sh "$GEMINI_PROJECT_DIR/a"'),
        (
            {"command": "node", "args": ["${CLAUDE_PROJECT_DIR}/a b", "$(x)"]},
            """node "$GEMINI_PROJECT_DIR"'/a b' '$(x)'""",
        ),
    ],
)
def test_a_command_stays_the_same_command(project, handler, command):
    assert not convert(project, {CLAUDE: hooks(**handler)}, "claude", "gemini").losses
    [hook] = written(project, ".gemini/settings.json", "AfterTool")
    assert hook["hooks"][0]["command"] == command


def test_a_variable_of_one_agent_is_a_loss_for_others(project):
    plan = convert(project, {CLAUDE: hooks(command="fmt $CLAUDE_FILE_PATHS")}, "claude", "codex")
    assert "CLAUDE_FILE_PATHS is not set" in losses(plan)


def test_an_agent_gets_the_part_of_a_hook_that_it_does_not_inherit(project):
    convert(
        project,
        {".agents/hooks.json": hooks(matcher="Bash|mcp__db__ping")},
        "agents",
        "claude,copilot",
    )
    [hook] = written(project, ".github/hooks/hooks.json", "postToolUse")
    assert hook["matcher"] == "db-ping"


@pytest.mark.parametrize(("timeout", "seconds"), [(10, 10), (10_000, 10)])
def test_a_timeout_is_read_as_its_agent_reads_it(project, timeout, seconds):
    convert(project, {".qwen/settings.json": hooks(timeout=timeout)}, "qwen", "claude")
    assert written(project, CLAUDE, "PostToolUse")[0]["hooks"][0]["timeout"] == seconds


@pytest.mark.parametrize(
    ("theirs", "count", "is_twice"), [("Edit|Write", 1, False), ("Edit", 2, True)]
)
def test_a_hook_that_the_target_has_already(project, theirs, count, is_twice):
    files = {
        CLAUDE: hooks(matcher="Edit|MultiEdit|Write"),
        ".codex/hooks.json": hooks(matcher=theirs),
    }
    plan = convert(project, files, "claude", "codex")
    assert len(written(project, ".codex/hooks.json", "PostToolUse")) == count
    assert ("runs twice" in losses(plan)) is is_twice
    assert "stray" not in [found.code for found in plan.diagnostics]


@pytest.mark.parametrize(
    ("matcher", "script", "is_a_loss"),
    [
        ("Write", "jq -r .tool_input.file_path", True),
        ("", "jq -r .tool_input.file_path", True),
        ("Write", "make lint", False),
        ("Bash", "jq -r '.tool_input.file_path // .tool_input.command'", False),
        ("Edit", "case $tool in apply_patch) from_patch;; *) file_path;; esac", False),
    ],
)
def test_a_hook_that_needs_a_path_is_a_loss_where_it_gets_a_patch(
    project, matcher, script, is_a_loss
):
    files = {CLAUDE: hooks(matcher=matcher, command="./bin/hook.sh"), "bin/hook.sh": script}
    plan = convert(project, files, "claude", "codex,gemini")
    hit = [loss.agents for loss in plan.losses if "file_path" in loss.cause]
    assert hit == ([("codex",)] if is_a_loss else [])
