"""The start of a file that is about that file or its agent."""

import pytest

from tests.providers.init.support import LONG, always_on, init, said

OPENING = "# CLAUDE.md\n\nThese notes are for Claude Code.\n"
REST = f"## Tests\n\n{LONG}"


@pytest.mark.parametrize("opening", [OPENING, "# CLAUDE.md\n", "Notes for Claude.\n"])
def test_it_stays_while_the_rest_moves(project, opening):
    plan = init(project, {"CLAUDE.md": f"{opening}\n{REST}"}, "claude,codex")
    assert project.read("AGENTS.md") == REST and project.read("CLAUDE.md") == opening
    assert always_on("claude").count(LONG) == 1 and not said(plan, "own")


def test_a_title_and_a_paragraph_about_the_project_move(project):
    text = f"# Shop\n\nIt sells hats.\n\n{REST}"
    init(project, {"CLAUDE.md": text}, "claude,codex")
    assert project.read("AGENTS.md") == text


def test_a_copy_for_another_agent_does_not_bring_it_along(project):
    init(project, dict.fromkeys(["CLAUDE.md", "GEMINI.md"], f"{OPENING}\n{REST}"))
    assert project.read("AGENTS.md") == REST


@pytest.mark.parametrize(
    ("agent", "path"), [("opencode", "CLAUDE.md"), ("junie", ".junie/guidelines.md")]
)
def test_a_file_that_the_shared_one_would_hide_moves_whole(project, agent, path):
    text = f"Notes for Claude and Junie.\n\n{REST}"
    init(project, {path: text}, f"claude,{agent}")
    assert project.read("AGENTS.md") == text and always_on(agent).count(LONG) == 1


def test_a_file_that_the_block_of_a_rule_would_hide_moves(project):
    init(project, {".junie/guidelines.md": LONG, ".agents/rules/a.md": "Be brief.\n"})
    assert LONG in project.read("AGENTS.md") and always_on("junie").count(LONG) == 1


def test_a_pointer_to_the_shared_file_does_not_move_into_it(project):
    pointer = "All that you need to know about this project is in AGENTS.md.\n"
    init(project, {"AGENTS.md": REST, "CLAUDE.md": pointer, "GEMINI.md": pointer})
    assert project.read("AGENTS.md") == REST and pointer in always_on("gemini")
