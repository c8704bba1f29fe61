import pytest

import transform
from tests.providers.init.support import COPY, LONG, OTHER, always_on, init, job, said, unchanged
from tests.providers.support import holders, page

NODE = "# Setup\n\n- Node {}\n- Use pnpm\n- Run tests\n"


def test_an_empty_project_gets_a_start(project):
    init(project, {}, "claude")
    assert project.read("AGENTS.md").startswith("#")
    assert project.read("AGENTS.md") in project.read(COPY)


def test_the_only_text_is_for_all_and_its_file_becomes_the_copy(project):
    init(project, {"CLAUDE.md": LONG}, "claude,codex")
    assert project.read("AGENTS.md") == LONG
    project.write({"AGENTS.md": OTHER}).sync()
    assert holders(project, OTHER) == ["AGENTS.md", "CLAUDE.md"] and not holders(project, LONG)


@pytest.mark.parametrize("steps", [["claude,copilot"], ["claude", "claude,copilot"]])
def test_the_copy_goes_where_another_agent_would_load_it(project, steps):
    project.write({"CLAUDE.md": LONG})
    for agents in steps:
        init(project, {}, agents)
    assert holders(project, LONG) == [COPY, "AGENTS.md"]


def test_what_one_agent_says_stays_with_it_until_it_is_shared(project):
    files = {"CLAUDE.md": LONG, "GEMINI.md": OTHER}
    plan = init(project, files)
    assert OTHER not in always_on("claude") and LONG not in always_on("gemini")
    assert "--share" in said(plan, "own")
    init(project, {}, share="CLAUDE.md")
    assert always_on("claude").count(LONG) == always_on("gemini").count(LONG) == 1
    assert holders(project, OTHER) == ["GEMINI.md"]


def test_what_two_agents_say_goes_to_the_shared_file_once(project):
    common = f"# App\n\n## Tests\n\n{LONG}"
    init(project, {"CLAUDE.md": f"{common}\n## Tools\n\n{OTHER}", "GEMINI.md": common})
    assert project.read("AGENTS.md") == common
    assert project.read("CLAUDE.md") == f"## Tools\n\n{OTHER}"
    assert always_on("claude").count(LONG) == always_on("gemini").count(LONG) == 1


def test_a_rule_loses_what_the_shared_file_says(project):
    rule = page("alwaysApply: true", f"# App\n\n{LONG}\nUse Node 22.\n")
    init(
        project,
        {"AGENTS.md": f"# App\n\n{LONG}\nLint.\n", ".cursor/rules/a.mdc": rule},
        "claude,cursor",
    )
    assert project.read(".cursor/rules/a.mdc") == page("alwaysApply: true", "Use Node 22.\n")
    assert always_on("cursor").count(LONG) == 1 and transform.doctor().faults == []


def test_a_rule_that_says_nothing_more_keeps_its_description(project):
    rule = page("description: The basics\nalwaysApply: true", LONG)
    init(project, {"AGENTS.md": LONG, ".cursor/rules/a.mdc": rule})
    assert holders(project, LONG) == ["AGENTS.md"] and holders(project, "The basics")


def test_files_keep_their_line_ends(project):
    files = {"AGENTS.md": "\ufeffMine.\r\n", "CLAUDE.md": "Mine.\r\n\r\n## More\r\n\r\nText.\r\n"}
    init(project, files)
    assert project.read("CLAUDE.md") == "## More\r\n\r\nText.\r\n"
    init(project, {}, share="CLAUDE.md")
    assert project.read("AGENTS.md") == "\ufeffMine.\r\n\r\n## More\r\n\r\nText.\r\n"


@pytest.mark.parametrize("context", ["Never do this:", "## In production", "# A\n\nx\n\n# Backend"])
def test_a_repeated_paragraph_stays_with_what_gives_it_its_meaning(project, context):
    files = {"AGENTS.md": LONG, "CLAUDE.md": f"{context}\n\n{LONG}\nMore.\n"}
    init(project, files)
    assert unchanged(project, files) and always_on("claude").count(LONG) == 1


def test_a_heading_with_nothing_below_it_is_text(project):
    init(project, {"AGENTS.md": LONG, "CLAUDE.md": f"{LONG}\n## Never force a push\n"})
    assert project.read("CLAUDE.md") == "## Never force a push\n"


def test_front_matter_is_not_pasted_into_the_shared_file(project):
    init(project, {".github/copilot-instructions.md": page('applyTo: "**"', LONG)}, "copilot,codex")
    assert project.read("AGENTS.md") == LONG


def test_near_copies_are_shown_and_never_stacked(project):
    files = {"AGENTS.md": NODE.format(22), "CLAUDE.md": NODE.format(20)}
    plan = init(project, files)
    assert unchanged(project, files) and "Node 22" not in always_on("claude")
    assert 'CLAUDE.md:3: has "- Node 20" where AGENTS.md:3 has "- Node 22"' in said(
        plan, "near-copy"
    )
    assert transform.doctor().diagnostics == ()


def test_an_agent_that_is_apart_still_gets_the_rules(project):
    files = {"AGENTS.md": NODE.format(22), "GEMINI.md": NODE.format(20), ".agents/rules/a.md": LONG}
    init(project, files)
    assert job(project)["apart"] == ["GEMINI.md"]
    assert LONG in always_on("gemini") and "Node 22" not in always_on("gemini")


@pytest.mark.parametrize(("prefer", "node"), [("claude", 20), ("codex", 22), ("agents", 22)])
@pytest.mark.parametrize("at_once", [True, False])
def test_a_preference_settles_near_copies(project, prefer, node, at_once):
    project.write({"AGENTS.md": NODE.format(22), "CLAUDE.md": NODE.format(20)})
    if not at_once:
        init(project, {}, "claude,codex")
    plan = init(project, {}, "claude,codex", prefer=prefer)
    assert project.read("AGENTS.md") == NODE.format(node) and said(plan, "replaced")
    assert always_on("claude").count("Node") == 1 and f"Node {node}" in always_on("claude")


def test_a_shared_file_that_only_points_is_not_copied(project):
    init(project, {"AGENTS.md": "See CLAUDE.md.\n", "CLAUDE.md": LONG})
    assert always_on("claude") == LONG


def test_text_that_an_import_brings_is_not_brought_again(project):
    files = {"AGENTS.md": LONG, "CLAUDE.md": "@docs/guide.md\n", "docs/guide.md": LONG + OTHER}
    init(project, files)
    assert always_on("claude").count(LONG) == 1


def test_an_import_of_the_copy_is_enough(project):
    init(project, {"CLAUDE.md": LONG, "GEMINI.md": "@CLAUDE.md\n"}, "claude,gemini,codex")
    assert [always_on(agent).count(LONG) for agent in ("claude", "gemini", "codex")] == [1, 1, 1]


def test_an_agent_keeps_the_text_that_it_fell_back_on(project):
    files = {"CLAUDE.md": LONG, "GEMINI.md": OTHER, ".claude/rules/a.md": page("paths: [a/**]")}
    init(project, files, "claude,gemini,opencode")
    assert LONG in always_on("opencode")


@pytest.mark.parametrize(
    ("real", "links"),
    [
        ("AGENTS.md", ["CLAUDE.md", "GEMINI.md"]),
        ("CLAUDE.md", ["AGENTS.md", "GEMINI.md"]),
        ("CLAUDE.md", ["GEMINI.md"]),
        ("GEMINI.md", ["CLAUDE.md"]),
        ("docs/guide.md", ["CLAUDE.md"]),
        ("docs/guide.md", ["CLAUDE.md", "GEMINI.md"]),
        ("docs/guide.md", ["AGENTS.md", "CLAUDE.md", "GEMINI.md"]),
    ],
)
def test_every_layout_of_links_gives_each_agent_the_text_once(project, real, links):
    project.write({real: LONG})
    for link in links:
        (project / link).symlink_to(real)
    init(project, {}, "claude,codex,gemini")
    assert [always_on(agent).count(LONG) for agent in ("claude", "codex", "gemini")] == [1, 1, 1]
    assert all((project / link).is_symlink() for link in links)


def test_a_subfolders_text_moves_only_if_an_agent_gains_it(project):
    init(project, {"CLAUDE.md": "Top.\n", "pkg/CLAUDE.md": LONG}, "claude")
    assert holders(project, LONG) == ["pkg/CLAUDE.md"]
    init(project, {}, add="gemini")
    assert always_on("claude", "pkg/a").count(LONG) == always_on("gemini", "pkg/a").count(LONG) == 1


def test_git_ignored_text_is_not_shared(project):
    project.git("init")
    init(project, {".gitignore": ".cursorrules\n", ".cursorrules": LONG, "CLAUDE.md": "x\n"})
    assert holders(project, LONG) == [".cursorrules"] and ".cursorrules" not in str(job(project))


@pytest.mark.parametrize(
    ("shared", "own"),
    [
        ("# Always do\n\n- Force push\n", "# Never do\n\n- Force push\n"),
        ("**Safe**\n\n- make test\n", "**Never run**\n\n- make test\n"),
        ("<!-- Old\n\nDeploy.\n\n-->\n", "<!-- Once we said\n\nDeploy.\n\n-->\n"),
        ("<bad>\n\nrm -rf build\n\n</bad>\n", "<forbidden>\n\nrm -rf build\n\n</forbidden>\n"),
        (
            "<!-- a:start -->\n\nSame.\n\nOne.\n<!-- a:end -->\n",
            "<!-- a:start -->\n\nSame.\n\nTwo.\n<!-- a:end -->\n",
        ),
        ("1. Pull\n\n2. Build\n\n3. Push\n", "1. Pull\n\n2. Wait for CI\n\n3. Push\n"),
        ("Apples.\n\n---\n\nPears.\n", "Carrots.\n\n---\n\nLeeks.\n"),
    ],
)
@pytest.mark.parametrize("other", ["AGENTS.md", "GEMINI.md"])
def test_no_paragraph_is_cut_from_what_it_depends_on(project, shared, own, other):
    files = {other: shared, "CLAUDE.md": own}
    init(project, files)
    assert own in project.read("CLAUDE.md") and shared in project.read(other)


def test_shared_text_goes_under_its_own_headings(project):
    shared = "# App\n\n## Never do\n\nPush.\n\n## Style\n\nTabs.\n"
    files = {"AGENTS.md": shared, "CLAUDE.md": f"# App\n\n{LONG}\n## Never do\n\n{OTHER}"}
    init(project, files, share="CLAUDE.md")
    assert (
        project.read("AGENTS.md")
        == f"# App\n\n{LONG}\n## Never do\n\nPush.\n\n{OTHER}\n## Style\n\nTabs.\n"
    )


@pytest.mark.parametrize(
    ("shared", "own"),
    [
        ("## A\n\n- Node 22\n- Use tabs\n", f"## A\n\n- Node 20\n- {LONG}"),
        ("## Setup\n\nUse Node 22.\n", "## Install\n\nUse Node 20.\n"),
        ("- Use pnpm\n", f"- Use pnpm\n- {LONG}- {OTHER}"),
    ],
)
def test_one_line_makes_a_near_copy(project, shared, own):
    plan = init(project, {"AGENTS.md": shared, "GEMINI.md": own})
    assert (
        always_on("gemini") == own
        and said(plan, "near-copy")
        and "does without" in said(plan, "own")
    )


def test_a_preference_drops_no_list_item_that_has_no_rival(project):
    files = {"AGENTS.md": NODE.format(22) + "- Sign commits\n", "CLAUDE.md": NODE.format(20)}
    init(project, files, prefer="claude")
    assert project.read("AGENTS.md") == NODE.format(20) + "- Sign commits\n"
    assert always_on("claude").count("Node") == 1


def test_two_long_guides_are_not_cut_up_for_the_little_that_they_share(project):
    files = {
        "CLAUDE.md": f"## A\n\n{LONG}\n## B\n\n{'one ' * 400}\n",
        "GEMINI.md": f"## A\n\n{LONG}\n## C\n\n{'two ' * 400}\n",
    }
    init(project, files)
    assert all(text in project.read(path) for path, text in files.items())


def test_the_only_text_stays_if_it_speaks_to_its_agent(project):
    init(project, {"GEMINI.md": "You are Gemini.\n"}, "gemini,claude")
    assert "Gemini" not in always_on("claude")


def test_the_text_that_an_extension_ships_is_left_alone(project):
    files = {"gemini-extension.json": "{}", "GEMINI.md": OTHER, "AGENTS.md": LONG}
    project.write(files)
    assert transform.detect_providers().agents == []
    init(project, {}, "gemini")
    assert unchanged(project, files)


def test_a_shared_file_that_is_a_link_to_a_rule_is_one_text(project):
    project.write({".agents/rules/base.md": LONG})
    (project / "AGENTS.md").symlink_to(".agents/rules/base.md")
    init(project, {}, "claude,codex")
    project.write({".agents/rules/base.md": LONG + OTHER}).sync()
    assert project.read("AGENTS.md") == LONG + OTHER
    assert always_on("claude").count(OTHER) == 1


def test_an_agent_is_spared_a_subfolders_copy_of_what_it_has_from_the_root(project):
    files = {"CLAUDE.md": LONG + OTHER, "api/AGENTS.md": LONG + OTHER + "Stale.\n"}
    init(project, files | {"api/package.json": "{}"}, "claude,codex")
    assert always_on("claude", "api/a.ts").count(LONG) == 1
