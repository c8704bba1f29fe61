"""A try of `init` that is taken back leaves no trace in the next one."""

import shutil

import pytest

import transform
from tests.support import FIXTURES

HOOK = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo done"}]}]}}'
WAYS_BACK = {
    "reset": [("reset", "--hard"), ("clean", "-fdx")],
    "stash": [("stash", "--include-untracked")],
}


@pytest.mark.parametrize("way", WAYS_BACK)
@pytest.mark.parametrize("fixture", ["shop", "providers/grown"])
def test_init_gives_the_same_after_git_took_it_back(project, fixture, way):
    project.write({".claude/settings.json": HOOK})
    shutil.copytree(FIXTURES / fixture, project.root, dirs_exist_ok=True, symlinks=True)
    project.commit()
    first = transform.init(["claude", "codex", "cursor"])
    for command in WAYS_BACK[way]:
        project.git(*command)
    assert transform.init(["claude", "codex", "cursor"]).writes == first.writes
