"""The typescript group, on a small engine that has the names and paths of Axiom's."""

import json
import os
import re
import shutil
import subprocess
from datetime import date

import pytest

import transform
from tests.port.support import compile_folder, script
from tests.support import Project
from transform.port.pins import pins

JOB = "axiom-ultrapower"
CONTEXT = ".omc/axiom/active_context.md"
INDEX = ".omc/axiom/evolution/knowledge_base.md"
QUEUE = ".omc/axiom/evolution/learning_queue.md"
THEIRS = {
    CONTEXT: "# 上下文\r\n- 当前状态: EXECUTING\r\n- 上次更新: 2020-01-01\r\n- 上次检查点: 无\r\n",
    INDEX: "### K-001: ours\n",
    QUEUE: "### LQ-001: ours\n",
}


def with_engine(project):
    """Add the engine to a project, and return the mapping with its overrides pinned to it."""
    project.copy("ultrapower").copy("axiom").copy("port/engine", ".agent").write(THEIRS)
    hashes = []
    for path in sorted((project / ".agent/guards").glob("*.py")):
        hashes += [pin.hash for pin in pins(project.read(path), path.name).values()]
    text = re.sub(r"hash: .*", f"hash: {json.dumps(hashes)}", transform.mapping_text(JOB))
    return project.write({"mapping.yaml": text}) / "mapping.yaml"


@pytest.fixture(scope="module")
def _migrated(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("migrated"))


@pytest.fixture
def plugin(tool, _migrated, project):
    """Return a migrated and built ultrapower."""
    tool("node")
    if not (_migrated / "dist").exists():
        _migrated.sync(with_engine(_migrated))
        compile_folder(tool("tsc"), _migrated.root)
    shutil.copytree(_migrated.root, project.root, dirs_exist_ok=True)
    return project


def hook(project, event, **sent):
    """Run the registered command as Claude Code does, and return what it answers."""
    groups = json.loads(project.read("hooks/hooks.json"))["hooks"][event]
    command = groups[-1]["hooks"][0]["command"]
    sent = json.dumps({"cwd": str(project / "src"), **sent})
    env = {"PATH": os.environ["PATH"], "CLAUDE_PLUGIN_ROOT": str(project.root)}
    done = subprocess.run(
        ["sh", "-c", command], input=sent, env=env, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout or "{}")


def edit_of(project, path):
    return hook(project, "PreToolUse", tool_input={"file_path": str(project / path)})


def set_states(project, *states):
    """Have the ported code go through these states."""
    code = f"""
        import {{ axiomContext }} from "./dist/hooks/index.js";
        const manager = new axiomContext.ContextManager();
        for (const state of {json.dumps(states)}) manager.updateState(state);
    """
    script(project.root, code)


def evolve(project):
    code = """
        import { axiomEvolution } from "./dist/hooks/index.js";
        console.log(axiomEvolution.evolve());
    """
    return script(project.root, code)


def context(status, own, synced):
    head = f"---\n# mine\ntask_status: {status}\nsynced_status: {synced}\ntags:\n  - a\n---\n"
    return f"{head}# 上下文\n- 当前状态: {own}\n"


@pytest.mark.parametrize(
    ("module", "gone"),
    [
        ("memory/context_manager.py", {"context-manager"}),
        ("evolution/learning_queue.py", {"learning-queue", "orchestrator"}),
        ("config/config_loader.py", {"config-loader", "axiom-config"}),
        ("guards/session_watchdog.py", {"session-watchdog", "stop"}),
    ],
)
def test_a_missing_module_drops_only_what_imports_it(tool, plugin, tmp_path_factory, module, gone):
    fork = Project(tmp_path_factory.mktemp("fork"))
    mapping = with_engine(fork)
    plan = fork.write({f".agent/{module}": None}).sync(mapping)

    whole, rest = ({path.stem for path in (each / "src").rglob("*.ts")} for each in (plugin, fork))
    assert whole - rest == gone
    assert any(f"it needs {module}" in d.cause for d in plan.diagnostics)
    compile_folder(tool("tsc"), fork.root)


def test_the_engine_indexes_the_moved_entries_beside_those_of_the_user(plugin):
    assert evolve(plugin) == "3\n"
    once = plugin.snapshot()
    evolve(plugin)

    assert plugin.snapshot() == once
    assert plugin.read(INDEX).startswith(THEIRS[INDEX])
    assert "| k-002-flutter-keys |" in plugin.read(INDEX)
    assert plugin.read(QUEUE).startswith(THEIRS[QUEUE])
    assert "| ID | Source Type |" in plugin.read(QUEUE)


def test_the_state_that_the_ported_code_sets_stops_an_edit(plugin):
    set_states(plugin, "ARCHIVING", "IDLE", "DRAFTING")
    assert edit_of(plugin, "src/a.ts") == {}
    assert "当前状态: PLANNING" in plugin.read(CONTEXT)
    set_states(plugin, "CONFIRMING")
    assert edit_of(plugin, "src/a.ts")["hookSpecificOutput"]["permissionDecision"] == "ask"


@pytest.mark.parametrize(("bom", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_round_through_the_states_of_both_sides_changes_no_byte(plugin, bom, line_end):
    text = bom + context("IDLE", "IDLE", "IDLE").replace("\n", line_end)
    plugin.write({CONTEXT: text.encode()})
    set_states(plugin, "PLANNING", "CONFIRMING", "EXECUTING", "AUTO_FIX", "BLOCKED", "IDLE")
    set_states(plugin, "DRAFTING", "CONFIRMING", "EXECUTING", "REFLECTING", "IDLE")
    assert (plugin / CONTEXT).read_bytes() == text.encode()


@pytest.mark.parametrize(
    ("edited", "status", "own"),
    [
        (context("IMPLEMENTING", "CONFIRMING", "CONFIRMING"), "IMPLEMENTING", "EXECUTING"),
        (context("CONFIRMING", "EXECUTING", "CONFIRMING"), "EXECUTING", "EXECUTING"),
        (context("DRAFTING", "CONFIRMING", "IDLE"), "CONFIRMING", "CONFIRMING"),
    ],
)
def test_an_edit_of_either_field_reaches_the_other(plugin, edited, status, own):
    hook(plugin.write({CONTEXT: edited}), "PostToolUse")
    assert plugin.read(CONTEXT) == context(status, own, status)


def test_a_sync_leaves_live_state_alone(plugin):
    set_states(plugin, "BLOCKED")
    evolve(plugin)
    live = {path: plugin.read(path) for path in THEIRS}
    plugin.write({".agent/memory/evolution/knowledge_base.md": "# Changed\n"})
    plugin.sync(plugin / "mapping.yaml")
    assert {path: plugin.read(path) for path in THEIRS} == live


def test_state_that_nothing_reads_stays_and_is_named(project):
    twin = {".omc/axiom/imported/evolution/learning_queue.md": "| LQ-001 |\n"}
    plan = project.write(twin).sync(with_engine(project))
    assert {path: project.read(path) for path in twin} == twin
    assert "nothing reads .omc/axiom/imported/" in [d.cause for d in plan.diagnostics]


def test_the_guard_says_in_a_line_that_its_input_is_missing(plugin):
    command = ["node", "hooks/axiom-guard.mjs", "pre-tool"]
    done = subprocess.run(command, input="", capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)


@pytest.mark.parametrize(
    ("name", "provider"), [("codex", "codex"), ("claude_code", "claude"), ("x", "gemini")]
)
def test_the_configuration_has_the_defaults_of_the_source(plugin, name, provider):
    plugin.write({".omc/axiom/agent_config.md": f"ACTIVE_PROVIDER: {name}\n"})
    code = """
        import { loadAxiomConfig } from "./dist/config/axiom-config.js";
        console.log(JSON.stringify(loadAxiomConfig()));
    """
    config = json.loads(script(plugin.root, code))

    assert config["activeProvider"] == provider
    assert config["evolution"]["decayDays"] == 21
    assert config["dispatcher"] == {
        "maxRestarts": 5,
        "timeoutTiers": {"simple": 1, "medium": 2, "complex": 3},
    }


def test_the_seven_operations(plugin):
    plugin.write({".omc/axiom/reflection_log.md": b"GBK \xd6\xd0"})
    before = plugin.snapshot()
    active = plugin.read(CONTEXT)
    code = """
        import { createContextManager } from "./dist/hooks/memory/index.js";
        const memory = createContextManager(".", "session");
        await memory.checkpoint("../label");
        await memory.merge("active", "a\\nb");
        await memory.write("decisions", "new");
        await memory.clear("reflection");
        const seen = [await memory.status()];
        seen.push(await memory.read("decisions"), await memory.read("reflection"));
        await memory.restore("../label");
        console.log(JSON.stringify([...seen, await memory.restore("absent").catch(String)]));
    """
    status, decisions, reflection, error = json.loads(script(plugin.root, code))

    assert status["activeContext"] == active + "a\r\nb\r\n"
    assert (status["lastCheckpoint"], status["sessionId"]) == ("../label", "session")
    assert (decisions, reflection, error) == ("new", "", 'Error: There is no checkpoint "absent".')
    after = plugin.snapshot()
    assert {path: after[path] for path in before} == before
    assert all(
        path.startswith(".omc/state/axiom-checkpoints/") for path in after.keys() - before.keys()
    )
    assert (plugin / ".omc/state/axiom-checkpoints/before-restore.json").exists()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (THEIRS[CONTEXT], THEIRS[CONTEXT].replace("2020-01-01", "TODAY")),
        ('\ufeff---\nlast_updated: ""\n---\n', '\ufeff---\nlast_updated: "TODAY"\n---\n'),
        ("上次更新: 2020-01-01, by me\n", "上次更新: 2020-01-01, by me\n"),
        ("# No such field\n", "# No such field\n"),
    ],
)
def test_after_a_tool_only_the_date_changes(plugin, old, new):
    assert hook(plugin.write({CONTEXT: old}), "PostToolUse") == {}
    assert plugin.read(CONTEXT) == new.replace("TODAY", date.today().isoformat())


def test_before_an_edit_the_state_and_the_scope_are_checked(plugin):
    assert edit_of(plugin, "src/a.ts") == {}
    assert "outside the project" in edit_of(plugin, "../elsewhere.ts")["systemMessage"]
    plugin.edit(CONTEXT, "EXECUTING", "CONFIRMING")
    assert edit_of(plugin, "src/a.ts")["hookSpecificOutput"]["permissionDecision"] == "ask"
    assert edit_of(plugin, "docs/plan.md") == {}


def test_a_stale_context_is_reported_at_a_stop_and_by_the_watchdog(plugin):
    assert hook(plugin, "Stop") == {}
    os.utime(plugin / CONTEXT, (0, 0))
    assert hook(plugin, "Stop") == {"systemMessage": "stale"}

    watchdog = ["node", "dist/hooks/guards/session-watchdog.js"]
    assert subprocess.run([*watchdog, "--once"], capture_output=True).returncode == 1
    with subprocess.Popen(watchdog, stdout=subprocess.PIPE, text=True) as running:
        assert "stale\n" in (running.stdout.readline(), running.stdout.readline())
        running.terminate()
        assert running.stdout.read() == "Stopped. Alerts: 1.\n"


def test_the_dashboard_runs_from_a_subfolder(plugin):
    command = ["node", "../dist/hooks/guards/status-dashboard.js"]
    assert subprocess.check_output(command, cwd=plugin / "src", text=True) == "8 of 8 found\n"


def test_the_hooks_do_nothing_until_the_plugin_is_built(plugin):
    shutil.rmtree(plugin / "dist")
    before = plugin.edit(CONTEXT, "EXECUTING", "BLOCKED").snapshot()

    assert edit_of(plugin, "a.ts") == {}
    assert hook(plugin, "PostToolUse") == {}
    assert hook(plugin, "Stop") == {}
    assert plugin.snapshot() == before
    assert "enforce.mjs" in plugin.read("hooks/hooks.json")


def test_the_installer_keeps_a_hook_of_the_users(plugin):
    plugin.git("init")
    plugin.write({".git/hooks/pre-commit": "mine"})
    for _ in range(2):
        subprocess.run(["scripts/hooks/install-hooks.sh"], check=True)
    assert plugin.read(".git/hooks/post-commit").startswith(
        plugin.read("scripts/hooks/post-commit.sh")
    )
    assert os.access(plugin / ".git/hooks/pre-commit", os.X_OK)

    subprocess.run(["scripts/hooks/install-hooks.sh", "--uninstall"], check=True)
    assert plugin.read(".git/hooks/pre-commit") == "mine"
    assert not (plugin / ".git/hooks/post-commit").exists()
