"""The personal overlay changes no tracked byte, and no commit takes it along."""

import json
import shutil

import pytest

import transform
from tests.providers.support import convert, data, losses, page, servers
from tests.support import Project

AGENTS = "claude,codex,copilot,cursor,gemini,qwen"
SKILL = page("name: mine\ndescription: d", "PRIVATE skill\n")
TEAM = {"AGENTS.md": "Team text.\n", ".agents/rules/team.md": "Team rule.\n"}
OVERLAY = {
    ".agents/local/AGENTS.md": "PRIVATE text\n",
    ".agents/local/rules/python.md": page("globs: '*.py'", "PRIVATE rule\n"),
    ".agents/local/skills/mine/SKILL.md": SKILL,
    ".agents/local/permissions.json": json.dumps({"permissions": {"deny": ["Bash(PRIVATE *)"]}}),
    ".agents/local/mcp.json": servers(PRIVATE={"command": "x"}),
}


@pytest.fixture
def team(project):
    project.commit()
    convert(project, TEAM | {".prettierrc": "{}"}, "agents", AGENTS)
    project.commit()
    return project


def always_on(agent):
    return "".join(text.text for text in transform.inspect(agent).always_on)


def test_git_sees_no_change_and_a_clone_is_in_sync(team, tmp_path):
    plan = team.write(OVERLAY).sync()
    assert team.git("status", "--porcelain", "--untracked-files=all") == ""
    assert data(team, ".claude/settings.local.json") == {
        "permissions": {"deny": ["Bash(PRIVATE *)"]}
    }
    assert "for gemini, there is no private place for a rule" in losses(plan)
    assert transform.check() and not transform.doctor().faults
    team.git("clone", ".", tmp_path / "clone")
    assert not transform.plan(target=tmp_path / "clone").writes


@pytest.mark.parametrize("agent", ["claude", "codex", "copilot", "cursor", "qwen"])
def test_an_agent_gets_both_texts_once_and_follows_the_teams_edits(team, agent):
    team.write(OVERLAY).sync()
    team.write({".agents/rules/team.md": "New rule.\n"}).sync()
    text = always_on(agent)
    assert [text.count(word) for word in ("Team text", "New rule", "PRIVATE text")] == [1, 1, 1]


def test_init_writes_the_same_with_and_without_it(team, tmp_path):
    other = Project(shutil.copytree(team.root, tmp_path / "other"))
    team.write(OVERLAY).sync()
    for each in (team, other):
        each.write({".claude/commands/go.md": "Go.\n", "CLAUDE.md": "Only for one agent.\n"})
        each.sync(run=transform.init)
        each.git("add", "--all")
    assert team.git("write-tree") == other.git("write-tree")


@pytest.mark.parametrize("team_is_first", [True, False])
def test_the_teams_file_wins_a_name(team, team_is_first):
    theirs = {".agents/skills/mine/SKILL.md": page("name: mine\ndescription: d", "Ours.\n")}
    mine = OVERLAY | {".agents/local/skills/mine/notes.txt": "PRIVATE\n"}
    team.write(theirs if team_is_first else mine).sync()
    plan = team.write(mine if team_is_first else theirs).sync()
    assert "Ours." in team.read(".claude/skills/mine/SKILL.md")
    assert not (team / ".claude/skills/mine/notes.txt").exists()
    assert "is the team's" in losses(plan)
    team.commit()
    assert ".claude/skills/mine/SKILL.md" in team.git("ls-files")
    assert not team.git("grep", "PRIVATE", check=False)


@pytest.mark.parametrize("files", [{"CLAUDE.local.md": "Shared.\n"}, {".gitignore": "!*.md\n"}])
def test_a_file_that_git_would_share_is_no_private_place(team, files):
    team.write(files).commit()
    assert "CLAUDE.local.md is the team's, or git would" in losses(team.write(OVERLAY).sync())
    assert team.git("status", "--porcelain", "--untracked-files=all") == ""


@pytest.mark.parametrize("way", ["delete", "undo", "remove"])
def test_it_leaves_nothing_behind(team, way):
    team.write({".git/info/exclude": "notes\n"})
    before = team.snapshot()
    team.write(OVERLAY).sync()
    if way == "undo":
        transform.undo()
    elif way == "remove":
        transform.remove("personal-overlay")
    shutil.rmtree(team / ".agents/local")
    team.sync()
    assert team.snapshot() == before and team.read(".git/info/exclude") == "notes\n"


def test_each_worktree_keeps_its_own_files_out_of_git(team, tmp_path):
    team.write(OVERLAY).sync()
    team.git("worktree", "add", tmp_path / "second")
    second = Project(tmp_path / "second")
    second.write({".agents/local/commands/go.md": "Go.\n"}).sync()
    assert (second / ".claude/commands/go.md").exists()
    assert team.git("status", "--porcelain") == second.git("status", "--porcelain") == ""


def test_a_clone_made_without_templates_gets_the_list(team):
    shutil.rmtree(team / ".git/info")
    team.write(OVERLAY).sync()
    assert team.git("status", "--porcelain") == ""


def test_an_edit_is_carried_back_to_the_overlay(team):
    team.write(OVERLAY).sync()
    team.edit("CLAUDE.local.md", "PRIVATE text", "PRIVATE words")
    transform.adopt()
    assert team.read(".agents/local/AGENTS.md") == "PRIVATE words\n"
    assert "PRIVATE words" in always_on("codex") and team.git("status", "--porcelain") == ""


def test_a_tracked_folder_of_that_name_is_no_overlay(team):
    team.write(OVERLAY).commit()
    assert "is tracked by git" in str(team.sync().diagnostics)
    assert not (team / "CLAUDE.local.md").exists()


def test_what_was_typed_into_a_personal_file_stays_out_of_git(team):
    team.write(OVERLAY).sync()
    team.write({"CLAUDE.local.md": team.read("CLAUDE.local.md") + "My note.\n"})
    team.write({".agents/local/AGENTS.md": None}).sync()
    team.write({".agents/local/rules/python.md": None}).sync()
    assert "My note." in team.read("CLAUDE.local.md") and team.git("status", "--porcelain") == ""


def test_an_edit_of_the_teams_text_in_a_personal_file_is_adopted_only_if_named(team):
    team.write(OVERLAY).sync()
    team.edit("AGENTS.override.md", "Team text.", "PRIVATE words.")
    transform.adopt()
    assert team.git("status", "--porcelain") == ""
