import pytest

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


@pytest.mark.parametrize(
    ("text", "folders"),
    [
        ("Plan in `.codestable/roadmap/`,\r\nthen `.codestable/issues`.\r\n", "roadmap/, issues/"),
        ("We use .codestable. New designs go to `features/`.\n", "features/"),
        ("- `.codestable/issues/` is history\n- 新功能写入 .codestable/features\n", "features/"),
        ("Read `.codestable/lessons/`.\n\nTests are in `features/`.\n", ""),
        ("`.codestable/features/` is read-only.\n", ""),
        ("Use the token ghp_" + "a1B2" * 9 + "\n", ""),
    ],
)
def test_the_plan_names_instructions_that_contradict_the_block(legacy, text, folders):
    legacy.write({"AGENTS.md": text})
    (job,) = legacy.sync("codestable-v2").jobs
    said = [line.partition(" in .codestable")[0] for line in job.follow_ups if "still" in line]
    assert said == ([f"AGENTS.md still points agents to {folders}"] if folders else [])


def test_real_history_is_untouched(corpus):
    project = Project(corpus("codestable-v1"))
    before = project.snapshot(times=True)
    project.sync("codestable-v2")
    assert before.items() <= project.snapshot(times=True).items()
