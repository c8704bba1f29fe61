"""Runs a program after `transform add`. It has to list the added skill once."""

import tempfile
from pathlib import Path

import transform
from conformance.errors import HarnessError
from conformance.harness import run, scratch_copy
from conformance.home import write_files
from conformance.program import Program

_KIT = {
    "skills/added-skill/SKILL.md": "---\nname: added-skill\ndescription: CN_ADDED\n---\nUse it.\n",
    "skills/other-skill/SKILL.md": "---\nname: other-skill\ndescription: CN_OTHER\n---\nNo.\n",
}


def listed(program: Program, together_with: list[str]) -> tuple[int, int]:
    """Return how often it lists the skill that was added, and the one that was not."""
    with tempfile.TemporaryDirectory() as empty, scratch_copy(Path(empty)) as project:
        with tempfile.TemporaryDirectory() as kit:
            write_files(Path(kit), _KIT)
            transform.add(kit, "skill/added-skill", to=together_with, target=project)
        transcript = run(program, project, actions=[])
    if not transcript.finished:
        raise HarnessError(f"{program.name} ended early:\n{transcript.output.strip()[-1000:]}")
    start = transcript.steps[0]
    if program.only_skill_names:
        lines = start.text.split("\n")
        return sum("added-skill" in each for each in lines), start.count("other-skill")
    return start.count("CN_ADDED"), start.count("CN_OTHER")
