import re

from markdown_it import MarkdownIt

import transform
from tests.providers.support import (
    convert,
    converted,
    losses,
    page,
)


def test_links_still_lead_to_their_files(project):
    body = "[g](../../docs/g.md#top) [b](b.md) [u](https://example.com/b.md) `[c](b.md)`\n"
    files = {".agents/rules/a.md": page("globs: a", body), ".agents/rules/b.md": page("globs: b")}
    files |= {"docs/g.md": "", ".agents/rules/c.md": "[g](../../docs/g.md)\n"}
    convert(project, files, "agents", "cursor")
    assert project.read(".cursor/rules/a.mdc").endswith(body.replace("[b](b.md)", "[b](b.mdc)"))
    assert "[g](docs/g.md)" in project.read("AGENTS.md")


def test_an_import_is_rebased_and_reported(project):
    files = {".claude/CLAUDE.md": "See @../docs/g.md and @scope/pkg.\n", "docs/g.md": "Guide.\n"}
    plan = convert(project, files, "claude", "codex")
    assert "See @docs/g.md and @scope/pkg." in project.read("AGENTS.md")
    assert "import of docs/g.md is not expanded" in losses(plan)


def test_an_import_that_the_target_lacks_is_inlined_and_a_cycle_ends(project):
    files = {"in/CLAUDE.md": "Top.\n@a.md\n", "in/a.md": "A.\n@b.md\n", "in/b.md": "B.\n@a.md\n"}
    assert not convert(project, files, "claude", "codex", source="in").losses
    assert "\nTop.\nA.\nB.\n" in project.read("AGENTS.md")


def test_the_shared_file_is_not_imported_into_itself(project):
    convert(
        project, {"CLAUDE.md": "@AGENTS.md\n\nMore.\n", "AGENTS.md": "Shared.\n"}, "claude", "codex"
    )
    text = project.read("AGENTS.md")
    assert "@AGENTS.md" not in text and text.count("Shared.") == text.count("More.") == 1


def test_references_that_only_one_agent_reads_become_plain_ones(project):
    files = {"docs/g.md": "", ".cursor/rules/a.mdc": page("globs: a", "[g](mdc:docs/g.md)\n")}
    files[".kiro/steering/b.md"] = "See #[[file:docs/g.md]] first.\n"
    convert(project, files, "cursor", "claude")
    convert(project, {}, "kiro", "claude")
    assert project.read(".claude/rules/a.md").endswith("[g](../../docs/g.md)\n")
    assert converted(project, ".claude/rules/b.md") == "See @../../docs/g.md first.\n"


def test_an_import_from_the_root_is_respelled_both_ways(project):
    rule = page("alwaysApply: true", "Follow @docs/a.md. Not me@docs/a.md or `@docs/a.md`.\n")
    convert(project, {"docs/a.md": "A\n", ".cursor/rules/r.mdc": rule}, "cursor", "agents")
    assert (
        project.read(".agents/rules/r.md")
        == "Follow @../../docs/a.md. Not me@docs/a.md or `@docs/a.md`.\n"
    )
    project.write({".agents/rules/s.md": page("globs: s/**", "See @../../docs/a.md\n")})
    transform.remove("convert-cursor", keep=True)
    transform.convert("agents", "cursor")
    assert project.read(".cursor/rules/s.mdc").endswith("See @docs/a.md\n")


def test_joined_texts_keep_their_own_link_definitions(project):
    files = {
        path: f"See [it][1].\n\n[1]: https://example.com/{number}\n"
        for number, path in enumerate(["AGENTS.md", ".agents/rules/a.md", ".agents/rules/b.md"])
    }
    convert(project, files, "agents", "claude,codex")
    for path in ("AGENTS.md", ".claude/CLAUDE.md"):
        links = re.findall(r'href="(.*?)"', MarkdownIt().render(project.read(path)))
        assert links == [f"https://example.com/{number}" for number in range(3)]


def test_a_link_to_a_folder_of_a_skill_stays_in_its_copy(project):
    skill = page("name: a\ndescription: A", "See [them](forms/).\n")
    files = {".agents/skills/a/SKILL.md": skill, ".agents/skills/a/forms/one.txt": "1\n"}
    convert(project, files, "agents", "claude")
    assert "[them](forms/)" in project.read(".claude/skills/a/SKILL.md")
