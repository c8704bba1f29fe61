import pytest
from skills_ref import validate

from tests.support import snapshot

NAME = "airplan-v2"
SKILL = "airplan-v2/skills/airplan/SKILL.md"


@pytest.fixture
def air(project):
    return project.copy("airplan")


def unwritten(project):
    """Return the modes that the skill lists as still to be written."""
    _, _, table = project.read(SKILL).partition("Still to be written")
    _introduction, _header, *rows = table.split("\n| ")
    return [row.split()[0] for row in rows]


def test_the_eight_plugins_become_modes(air, meta):
    plan = air.sync(NAME)

    modes = {path.stem for path in (air / "airplan-v2/commands").iterdir()}
    assert modes == {"arc", "eng", "do", "dbg", "xdb", "sdb", "ndb", "ctx"}
    assert meta("airplan-v2/commands/arc.md")["allowed-tools"] == ["Read", "Glob", "Grep"]
    assert validate((air / SKILL).parent) == []
    assert unwritten(air) == ["dep", "tst", "sec", "rvr"]
    assert "These modes are still to be written: dep, tst, sec, rvr." in plan.jobs[0].follow_ups


def test_references_follow_and_state_paths_stay(air):
    air.sync(NAME)
    eng = air.read("airplan-v2/commands/eng.md")
    assert "to /airplan:do, and keep `AirPlan/state/aireng/state.json`" in eng
    assert "back to /airplan:arc." in eng
    assert "转交/airplan:dbg处理" in air.read("airplan-v2/commands/do.md")
    assert "with `airplan:xdb`," in air.read("airplan-v2/commands/dbg.md")


def test_the_tree_is_seeded_once_around_existing_state(air):
    before = snapshot(air / "AirPlan", times=True)
    air.sync(NAME)
    assert before.items() < snapshot(air / "AirPlan", times=True).items()
    assert len(list((air / "AirPlan/state").iterdir())) == 12

    air.write({"AirPlan/plan.md": "# Mine\n", "AirPlan/docs/staticanalysis.md": None})
    assert not air.sync().writes


def test_a_mode_that_gets_written_leaves_the_list(air):
    air.sync(NAME)
    air.write({"plugins/airtst/commands/run.md": "# Run the tests\n"}).sync()
    assert unwritten(air) == ["dep", "sec", "rvr"]
    assert "Run the tests" in air.read("airplan-v2/commands/tst.md")


def test_other_plugins_are_not_taken_for_v1(project):
    assert "is not a source for airplan-v2" in project.copy("plugins").refused(NAME)
