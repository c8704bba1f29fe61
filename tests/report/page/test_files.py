"""What the page carries about each file."""

import json
import re
import subprocess
import sys

import transform
from tests.report.plans import made_up, rendered
from transform.report.page import previews


def files_of(plan, **style):
    page = rendered(plan, "html", **style)
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    return {file["path"]: file for file in data["files"]}


def test_copies_of_a_text_are_stored_once():
    plan = made_up({f"{n}.md": (None, f"---\nname: n{n}\n---\nUnique words.\n") for n in range(5)})
    assert rendered(plan, "html").count("Unique words.") == 2  # in a diff, and rendered


def test_the_users_own_files_are_rendered_first_and_the_rest_say_why_not(monkeypatch):
    monkeypatch.setattr(previews, "MOST_CHARACTERS", 10)
    plan = made_up({"a/b.md": (None, "deep\n"), "c.md": (None, "top\n"), "z/z.md": ("", "own\n")})
    assert [path for path, file in files_of(plan).items() if "body" in file["preview"]] == [
        "z/z.md",
        "c.md",
    ]
    assert "--show PATH" in files_of(plan)["a/b.md"]["preview"]["refusal"]
    assert "body" in files_of(plan, show=["a"])["a/b.md"]["preview"]


def test_only_resulting_markdown_is_rendered():
    files = files_of(made_up({"a.py": (None, "a\n"), "b.md": ("b\n", None), "c.mdc": ("", "c")}))
    assert [path for path, file in files.items() if "preview" in file] == ["c.mdc"]


def test_a_file_is_for_each_agent_that_has_no_copy_of_its_own(project):
    document = "---\nname: a\ndescription: Helps\n---\nHelp.\n"
    project.write({".github/agents/a.agent.md": document, ".github/skills/a/SKILL.md": document})
    project.write({".github/copilot-instructions.md": "Be brief.\n"})
    plan = transform.convert("copilot", ["claude", "cursor", "gemini"], dry_run=True)
    assert {path: file["agents"] for path, file in files_of(plan).items()} == {
        "AGENTS.md": ["cursor", "gemini"],
        "GEMINI.md": ["gemini"],
        ".claude/CLAUDE.md": ["claude"],
        ".claude/agents/a.md": ["claude"],
        ".cursor/agents/a.md": ["cursor"],
        ".gemini/agents/a.md": ["gemini"],
        ".claude/skills/a/SKILL.md": ["claude", "cursor"],
        ".gemini/skills/a/SKILL.md": ["gemini"],
    }


def test_folders_of_one_skill_each_share_a_label_in_the_picture():
    paths = [".x/skills/a/SKILL.md", ".x/skills/b/SKILL.md", ".x/rules/c.md"]
    files = files_of(made_up(dict.fromkeys(paths, (None, "text\n"))))
    assert [files[path]["to"] for path in paths] == [".x/skills/", ".x/skills/", ".x/rules/"]


def test_other_formats_do_not_import_the_markdown_parser(project):
    project.write({"kit/a.md": "a\n"}).mapping("rules: [{from: a.md, to: b.md}]")
    script = """if True:
        import sys, transform
        plan = transform.plan("kit.yaml", source="kit")
        for format in ("text", "markdown", "json", "github", "diff", "html"):
            assert "markdown_it" not in sys.modules
            transform.format_plan(plan, format)
        assert "markdown_it" in sys.modules
    """
    subprocess.run([sys.executable, "-c", script], check=True)
