import transform
from tests.support import Project


def made(plan):
    return {write.path for write in plan.writes if write.role == "content"}


def test_an_empty_project_gets_the_skeleton_and_no_epics(project):
    assert made(project.sync("codestable-v2")) == {
        ".codestable/attention.md",
        ".codestable/lessons/.gitkeep",
        ".codestable/work/.gitkeep",
        ".agents/skills/search-history/SKILL.md",
        "AGENTS.md",
    }


def test_what_is_there_stays(legacy):
    legacy.write({"CLAUDE.md": "Use tabs.\n"})
    variables = {"instructions": "CLAUDE.md", "skills": ".claude/skills"}
    assert made(legacy.sync("codestable-v2", vars=variables)) == {
        ".codestable/lessons/.gitkeep",
        ".claude/skills/search-history/SKILL.md",
        "CLAUDE.md",
    }
    assert legacy.read("CLAUDE.md").startswith("Use tabs.\n")
    legacy.write({".codestable/lessons/first.md": "Retry once.\n"})
    assert transform.check(strict=True)


def test_real_history_is_untouched(corpus):
    project = Project(corpus("codestable-v1"))
    before = project.snapshot(times=True)
    project.sync("codestable-v2")
    assert before.items() <= project.snapshot(times=True).items()
