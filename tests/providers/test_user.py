"""`--user` keeps the promise in the home folder."""

import json
import os
import shutil
import threading

import pytest

import transform
from tests.providers.support import data, page, servers
from tests.support import Project, snapshot
from transform.api.target import locate
from transform.sync.writing.apply import commit, exclusive

COMMON = "## Style\n\nAnswer briefly, and never add comments that repeat the code.\n"
SIX = "claude", "codex", "copilot", "gemini", "opencode", "qwen"
STATE = {"numStartups": 7, "mcpServers": {"wiki": {"type": "stdio", "command": "wiki"}}}
FILES = {
    ".claude/CLAUDE.md": COMMON,
    ".claude/settings.json": '{"model": "opus", "permissions": {"deny": ["Bash(git push:*)"]}}',
    ".claude/skills/pdf/SKILL.md": page("name: pdf\ndescription: Read PDFs"),
    ".claude/projects/app/log.jsonl": "{}\n",
    ".claude.json": json.dumps(STATE),
    ".codex/AGENTS.md": COMMON,
    ".codex/config.toml": 'model = "m"  # mine\n\n[mcp_servers.db]\ncommand = "db"\n',
    ".codex/rules/default.rules": 'prefix_rule(pattern=["sudo"], decision="forbidden")\n',
    ".codex/skills/.system/built-in/SKILL.md": page("name: built-in\ndescription: d"),
    ".copilot/agents/review.agent.md": page("description: Reviews"),
    ".gemini/GEMINI.md": "## Memories\n\n- likes tabs\n",
    ".config/opencode/opencode.json": '{"permission": {"bash": "ask"}}\n',
    ".config/opencode/commands/ship.md": "Ship $ARGUMENTS\n",
    ".qwen/QWEN.md": COMMON,
    "work/app/CLAUDE.md": "A project.\n",
}
SOURCE = {".agents/AGENTS.md": COMMON, ".agents/mcp.json": servers(db={"command": "db"})}


def sync(home, function, *arguments, **options):
    def run(*arguments, target, **options):
        return function(*arguments, user=True, **options)

    return home.sync(*arguments, run=run, **options)


def all_it_has(agent):
    view = transform.inspect(agent, user=True)
    lines = {line for text in view.always_on for line in text.text.split("\n")}
    names = {each.name for found in view.documents.values() for each in found}
    return (
        lines
        | names
        | {(each.name, each.detail) for found in view.settings.values() for each in found}
    )


def test_init_loses_nothing_and_undo_is_exact(home):
    before = home.write(FILES).snapshot()
    had = {agent: all_it_has(agent) for agent in SIX}
    sync(home, transform.init)
    assert all(had[agent] <= all_it_has(agent) for agent in SIX)
    assert all(COMMON.split("\n")[2] in all_it_has(agent) for agent in SIX)
    assert home.read(".agents/AGENTS.md") == COMMON and (home / ".agents/transform.yaml").exists()
    assert set(data(home, ".agents/permissions.json")["permissions"]["deny"]) == {
        "Bash(git push:*)",
        "Bash(sudo *)",
    }
    assert not (home / ".agents/skills/built-in").exists()
    assert transform.check(user=True) and not transform.doctor(user=True).faults
    transform.undo(user=True)
    assert home.snapshot() == before and not (home / ".agents").exists()


def test_remove_gives_each_agent_its_own_back(home):
    home.write(FILES)
    had = {agent: all_it_has(agent) for agent in SIX}
    sync(home, transform.init)
    transform.remove("convert-agents", user=True)
    assert all(had[agent] <= all_it_has(agent) for agent in SIX)
    assert data(home, ".config/opencode/opencode.json") == {"permission": {"bash": "ask"}}


def test_no_project_below_the_home_is_looked_into(home, monkeypatch):
    home.write(FILES)
    listed = []
    scandir = os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(str(path)) or scandir(path))
    transform.init(user=True)
    transform.doctor(user=True)
    assert any(".claude/skills" in path for path in listed)
    assert not [
        path
        for path in listed
        if "/work" in path.removeprefix(str(home.root)) and path.startswith(str(home.root))
    ]
    assert not [path for path in listed if ".claude/projects" in path]


@pytest.mark.parametrize("is_outside", [True, False])
@pytest.mark.parametrize(
    ("agent", "variable", "files"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", ["CLAUDE.md", ".claude.json"]),
        ("codex", "CODEX_HOME", ["AGENTS.md", "config.toml"]),
        ("copilot", "COPILOT_HOME", ["copilot-instructions.md", "mcp-config.json"]),
        ("gemini", "GEMINI_CLI_HOME", [".gemini/GEMINI.md", ".gemini/settings.json"]),
        ("opencode", "XDG_CONFIG_HOME", ["opencode/AGENTS.md", "opencode/opencode.json"]),
        ("qwen", "QWEN_HOME", ["QWEN.md", "settings.json"]),
    ],
)
def test_an_agents_variable_moves_its_home(
    home, tmp_path, monkeypatch, agent, variable, files, is_outside
):
    folder = (tmp_path if is_outside else home.root) / "elsewhere" / "agent"
    monkeypatch.setenv(variable, str(folder))
    home.write(SOURCE)
    transform.convert("agents", agent, user=True)
    assert sorted(snapshot(folder)) == sorted(files) and transform.check(user=True)
    assert {path.partition("/")[0] for path in home.snapshot()} <= {".agents", "elsewhere"}
    transform.undo(user=True)
    assert not folder.parent.exists()


@pytest.mark.parametrize("is_outside", [True, False])
@pytest.mark.parametrize(
    "linked", [[".agents", ".claude", ".codex"], [".claude/CLAUDE.md", ".claude.json"]]
)
def test_links_into_a_repository_of_dotfiles_stay_links(home, tmp_path, linked, is_outside):
    home.write(FILES | {".agents/rules/tabs.md": "Use tabs.\n"})
    dotfiles = Project((tmp_path if is_outside else home.root) / "dotfiles")
    dotfiles.root.mkdir()
    for number, path in enumerate(linked):
        (home / path).symlink_to((home / path).rename(dotfiles / f"{number}{(home / path).name}"))
    dotfiles.commit()
    had = {agent: all_it_has(agent) for agent in SIX}

    transform.init(user=True)
    assert all((home / path).is_symlink() for path in linked)
    assert all(had[agent] | {"Use tabs."} <= all_it_has(agent) for agent in SIX)
    assert "db" in data(home, ".claude.json")["mcpServers"] and transform.check(user=True)
    assert "qwen" not in "".join(path.read_text() for path in dotfiles.root.rglob("units/*"))
    transform.undo(user=True)
    assert dotfiles.git("status", "--porcelain") == ""


def test_what_a_repository_ignores_is_not_gathered(home):
    home.write(FILES | {".claude/.gitignore": "skills/\n"})
    Project(home / ".claude").commit()
    sync(home, transform.init)
    assert not (home / ".agents/skills/pdf").exists()


def test_a_new_machine_gets_all_from_a_copy_of_the_source(home):
    home.write(SOURCE)
    sync(home, transform.convert, "agents", "claude,codex")
    before = home.snapshot()
    shutil.rmtree(home / ".codex")
    assert not transform.check(user=True)
    sync(home, transform.apply)
    assert home.snapshot() == before


def test_an_edit_is_adopted_and_explained(home):
    home.write(SOURCE)
    sync(home, transform.convert, "agents", "claude,codex")
    home.edit(".codex/AGENTS.md", "briefly", "shortly")
    assert transform.explain(home / ".codex/AGENTS.md", user=True).units
    transform.adopt(user=True)
    assert "shortly" in home.read(".agents/AGENTS.md") and "shortly" in home.read(
        ".claude/CLAUDE.md"
    )


def save_state(home, **keys):
    home.write({".claude.json": json.dumps(data(home, ".claude.json") | keys)})


def test_state_that_the_program_saves_meanwhile_is_kept(home):
    home.write(SOURCE | {".claude.json": json.dumps(STATE)})
    plan = transform.convert("agents", "claude", user=True, dry_run=True)
    save_state(home, numStartups=8)
    folders = locate(None, user=True)
    with exclusive(folders):
        commit(folders, plan.writes, "convert")
    state = data(home, ".claude.json")
    assert state["numStartups"] == 8 and list(state["mcpServers"]) == ["wiki", "db"]
    save_state(home, numStartups=9)
    transform.undo(user=True)
    assert data(home, ".claude.json") == STATE | {"numStartups": 9}


def test_undo_discards_no_edit_of_our_own_key(home):
    home.write(SOURCE | {".claude.json": json.dumps(STATE)})
    transform.convert("agents", "claude", user=True)
    save_state(home, mcpServers={"db": {"command": "mine"}})
    with pytest.raises(transform.TransformError, match="was edited"):
        transform.undo(user=True)


def test_a_run_waits_while_the_program_holds_its_lock(home):
    home.write(SOURCE | {".claude.json": json.dumps(STATE)})
    lock = home / ".claude.json.lock"
    lock.mkdir()
    run = threading.Thread(target=lambda: transform.convert("agents", "claude", user=True))
    run.start()
    run.join(1)
    assert data(home, ".claude.json") == STATE
    save_state(home, numStartups=8)
    lock.rmdir()
    run.join()
    state = data(home, ".claude.json")
    assert state["numStartups"] == 8 and "db" in state["mcpServers"] and not lock.exists()


def test_the_command_line_takes_it_wherever_it_takes_a_target(home):
    home.write(FILES)
    for command in (
        "init --yes",
        "plan",
        "apply",
        "check",
        "adopt",
        "doctor",
        "inspect codex",
        "log",
        "providers",
        "explain .codex/AGENTS.md",
        "remove convert-agents",
        "undo",
    ):
        done = home.cli(*command.split(), "--user", cwd="work/app")
        assert done.returncode == 0, f"{command}: {done.stdout}{done.stderr}"
    assert "give one of them" in home.cli("apply", "--user", "--target", ".").stderr


def test_a_path_from_the_project_stays_one(home):
    home.write({".agents/permissions.json": '{"permissions": {"deny": ["Edit(/db/**)"]}}'})
    sync(home, transform.convert, "agents", "claude")
    assert data(home, ".claude/settings.json")["permissions"]["deny"] == ["Edit(./db/**)"]


def test_a_second_machine_takes_back_what_the_first_one_wrote(home, tmp_path, monkeypatch):
    source = {"agents/permissions.json": '{"permissions": {"allow": ["Bash(rm *)", "Bash(ls *)"]}}'}
    files = source | {"agents/commands/go.md": "Go.\n", "claude/keep": ""}
    first = Project(home / "dotfiles").write(files)
    other_home = Project(tmp_path / "other")
    for each in (home, other_home):
        monkeypatch.setenv("HOME", str(each.root))
        if each is other_home:
            first.git("clone", ".", each / "dotfiles")
        for name in ("agents", "claude"):
            (each / f".{name}").symlink_to(f"dotfiles/{name}")
        first.commit()
        transform.convert("agents", "claude,codex,gemini", user=True)
        first.commit()
    assert Project(other_home / "dotfiles").git("status", "--porcelain") == ""
    other_home.edit(".agents/permissions.json", '"Bash(rm *)", ', "")
    other_home.write({".agents/commands/go.md": None})
    transform.apply(user=True)
    assert "Bash(rm" not in other_home.read(".claude/settings.json")
    assert not [path for path in other_home.snapshot() if "/go" in path]


def test_files_that_are_linked_one_by_one_are_gathered(home):
    files = {".claude/CLAUDE.md": COMMON, ".claude/commands/go.md": "Go.\n"}
    home.write({f"dotfiles/{path}": text for path, text in files.items()})
    home.write({".codex/AGENTS.md": "Only for this one.\n"})
    for path in files:
        (home / path).parent.mkdir(parents=True, exist_ok=True)
        (home / path).symlink_to(home / "dotfiles" / path)
    transform.init(user=True, share=home / ".claude/CLAUDE.md")
    assert home.read(".agents/AGENTS.md") == COMMON and "go" in all_it_has("codex")
    assert all((home / path).is_symlink() for path in files) and transform.check(user=True)
    home.edit(".agents/AGENTS.md", "briefly", "shortly")
    transform.apply(user=True)
    assert "shortly" in home.read(".claude/CLAUDE.md")


def test_a_skill_that_came_with_an_agent_is_no_stray(home):
    sync(home.write(FILES), transform.init)
    assert not [each for each in transform.plan(user=True).diagnostics if ".system" in each.file]
