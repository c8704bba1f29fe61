"""Other tools' lock files, and jobs that would lose their source."""

import json
from hashlib import sha256

import pytest

import transform
from tests.kits.support import add, files, refused, servers, skill
from transform.jobs.sources import address

PDF = ".agents/skills/pdf/SKILL.md"


@pytest.fixture(autouse=True)
def _on_github(project, kit):
    root = kit.root.parent.parent.as_uri()
    project.git("config", "--global", f"url.{root}/.insteadOf", "https://github.com/")


@pytest.fixture
def installed(project):
    """An older version of the skill, as the skills CLI leaves it."""
    content = {
        "a_b.md": "1",
        "a-b.md": "2",
        "scripts/old.sh": "3",
        "SKILL.md": skill("pdf", "Old.\n"),
    }
    checksum = sha256("".join(path + text for path, text in content.items()).encode()).hexdigest()
    skills = {
        "pdf": {"source": "org/kit", "sourceType": "github", "computedHash": checksum},
        "mine": {"source": "./mine", "sourceType": "local"},
    }
    project.write({f".agents/skills/pdf/{path}": text for path, text in content.items()})
    project.write({"skills-lock.json": json.dumps({"version": 1, "skills": skills})})


def test_an_unedited_skill_of_the_skills_cli_is_taken_over(project, kit, installed):
    plan = add(project, "skills-lock.json", to="claude")
    assert 'the skill "mine" is not in git' in str(plan.diagnostics)
    assert files(project) == {path for path in files(kit) if "/pdf/" in path}
    assert project.read(PDF) == kit.read(PDF) and transform.check()


@pytest.mark.parametrize("to", [None, "claude"])
def test_one_that_is_up_to_date_is_taken_over_once(project, kit, to):
    text = kit.read(".agents/skills/xlsx/SKILL.md")
    locked = {"source": "org/kit", "computedHash": sha256(f"SKILL.md{text}".encode()).hexdigest()}
    project.write({"skills-lock.json": json.dumps({"skills": {"xlsx": locked}})})
    add(project.write({".agents/skills/xlsx/SKILL.md": text}), "skills-lock.json", to=to)
    assert project.read(".agents/skills/xlsx/SKILL.md") == text


def test_an_edited_one_is_not(project, installed):
    project.edit(PDF, "Old.", "Mine.")
    assert 'another skill "pdf"' in refused(project, "skills-lock.json")


@pytest.mark.parametrize("name", ["rulesync.lock", "apm.lock.yaml"])
def test_a_locked_commit_becomes_the_pin(project, kit, name):
    commit, text = kit.git("rev-parse", "HEAD"), kit.read(PDF)
    kit.edit(PDF, "One.", "Later.").commit()
    locked = {"requestedRef": "main", "resolvedRef": commit, "skills": {"pdf": {}}}
    dependency = f"repo_url: org/kit, resolved_commit: '{commit}', virtual_path: .agents/skills/pdf"
    locks = {
        "rulesync.lock": json.dumps({"sources": {"org/kit:.agents/skills": locked}}),
        "apm.lock.yaml": f"lockfile_version: '1'\ndependencies:\n- {{{dependency}}}\n",
    }
    add(project.write({name: locks[name]}), name, to="claude")
    assert project.read(PDF) == text and not (project / ".agents/skills/xlsx").exists()
    project.sync(update=True)
    assert "Later." in project.read(".claude/skills/pdf/SKILL.md")


@pytest.mark.parametrize(
    "text", ["[]", '{"skills": {"a": 1}}', '{"skills": {"a": {"source": 1}}}', "{"]
)
def test_a_broken_lock_file_is_named(project, text):
    assert refused(project.write({"skills-lock.json": text}), "skills-lock.json").startswith(
        "skills-lock.json"
    )


class TestAJobKeepsItsSource:
    @pytest.fixture(autouse=True)
    def _set_up(self, project):
        project.write({"AGENTS.md": "# App\n", ".agents/mcp.json": servers(own="own")})
        transform.init("claude,codex")

    def test_until_it_is_told_otherwise(self, project, kit):
        message = project.refused("agents", "claude", run=transform.convert, source=kit.url)
        assert "reads ., and would read file://" in message and "transform add" in message
        assert "--repoint" in str(transform.plan(source=kit.url).diagnostics)
        transform.convert("agents", "claude", source=kit.url, repoint=True)
        assert kit.url in project.read("transform.yaml")

    def test_another_ref_is_the_same_source(self, project, kit):
        add(project, kit.url, "skill/pdf")
        project.sync(job="kit", source=f"{kit.url}@main")
        assert "--repoint" in project.refused(job="kit", source="org/other")

    def test_add_takes_no_name_that_is_in_use(self, project, kit):
        assert "name the new one with --job" in refused(project, kit.url, job="convert-agents")

    def test_a_second_conversion_doubles_nothing(self, project, kit):
        kit.write({"AGENTS.md": None}).commit()
        transform.convert("agents", "claude,codex", source=kit.url, job="org")
        transform.apply()
        assert project.read("AGENTS.md").count("Validate input.") == 1


def test_the_least_version(project, kit):
    project.write({"transform.yaml": "version: 1\nmin_version: 0.1  # for kits\n"})
    add(project, kit.url)
    assert "min_version: 0.1  # for kits\n" in project.read("transform.yaml")
    project.edit("transform.yaml", "0.1  #", "0.10\nlater: true  #")
    assert "transform.yaml:2: needs transform 0.10 or later" in project.refused()


@pytest.mark.parametrize(
    ("one", "other", "is_the_same"),
    [
        ("https://github.com/a/b", "git@github.com:a/b.git", True),
        ("https://GitHub.com/a/b.git/@v1#x", "ssh://git@github.com/a/b@^2#x", True),
        ("../kit", "../kit@main", True),
        ("https://host:8080/a/b", "https://host:8081/a/b", False),
        ("https://github.com/a/b#x", "https://github.com/a/b#y", False),
        ("https://github.com/a/b", "https://gitlab.com/a/b", False),
        ("file:///a/kit", "file:///b/kit", False),
        (".", "../kit", False),
    ],
)
def test_spellings_of_one_source(one, other, is_the_same):
    assert (address(one) == address(other)) == is_the_same
