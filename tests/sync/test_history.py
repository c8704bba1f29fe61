"""In any history, nothing that the user typed is lost and nothing that git ignores is tracked."""

import os
import random

import pytest

from tests.sync.team import Team

# TRANSFORM_HISTORIES=100 makes it 5,000 steps.
HISTORIES = int(os.environ.get("TRANSFORM_HISTORIES", 8))
STEPS = 50


@pytest.mark.parametrize("number", range(HISTORIES))
def test_the_promise_holds_at_every_step(project, number):
    team = Team(project, random.Random(number))
    for _ in range(STEPS):
        team.step()
    team.finish()
