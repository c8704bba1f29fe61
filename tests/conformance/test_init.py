from collections import Counter

import pytest

import transform
from conformance.suite import init
from conformance.suite.run import judged_programs


@pytest.mark.parametrize(
    ("before", "after", "faults"), [(1, 1, 0), (2, 1, 0), (1, 0, 1), (1, 2, 1)]
)
def test_a_word_may_neither_go_nor_come_more_often(before, after, faults):
    assert len(list(init.changes(Counter(a=before), Counter(a=after, new=3)))) == faults


def test_the_project_gives_init_something_to_move(project):
    init.grow(project.root, judged_programs())
    plan = project.sync(judged_programs(), run=transform.init)
    assert "CN_COMMON" not in project.read("GEMINI.md") and plan.having("move")
