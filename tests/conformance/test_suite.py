"""Today's conversions, judged against what the real programs were seen to do."""

import shutil

import pytest

from conformance.program import load_program
from conformance.suite import figures, observations, report
from conformance.suite.judge import Verdict
from conformance.suite.projects import PROJECT
from conformance.suite.run import Suite, judged_programs, kinds_seen_to_work
from tests.support import REPOSITORY
from transform.providers.profiles import Profiles

PROFILES = Profiles(str(REPOSITORY))


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    return Suite(tmp_path_factory.mktemp("conformance"))


@pytest.fixture(scope="module")
def results(suite):
    return {
        name: suite.judge(load_program(name), observations.load(name)) for name in judged_programs()
    }


def test_no_program_has_a_fault(results):
    faults = [
        report.describe(name, each)
        for name, judged in results.items()
        for each in judged
        if each.verdict.is_a_fault
    ]
    assert faults == []


def test_the_observations_are_of_todays_files_and_versions(suite):
    for name in judged_programs():
        recorded = observations.load(name)
        fresh = suite.as_of_now(load_program(name), recorded.scenarios)
        assert not observations.differences(recorded, fresh), f"run {observations.recording(name)}"


def test_tested_kinds_are_those_that_were_seen_to_work(results):
    claimed = {profile.name: set(profile.tested) for profile in PROFILES.all() if profile.tested}
    seen = {name: kinds_seen_to_work(PROFILES[name], results[name]) for name in results}
    for name in filter(lambda name: load_program(name).asking, seen):
        seen[name].add("permissions")  # these are tried live, and not recorded
    assert claimed == seen


def test_the_figures_in_the_docs_are_current(results):
    assert report.table(results) in figures.PAGE.read_text(), "run: make docs"


def with_profile(tmp_path, agent, changes):
    """Return a suite whose project overrides some keys of a profile."""
    source = shutil.copytree(PROJECT, tmp_path / "source")
    (source / ".agents/providers").mkdir()
    (source / f".agents/providers/{agent}.yaml").write_text(f"extends: {agent}\n{changes}\n")
    return Suite(tmp_path / "projects", source)


@pytest.mark.parametrize(
    ("agent", "changes", "check", "verdict"),
    [
        ("kimi", "instructions: {nested: true}", "nested instructions after a read", "UNDECLARED"),
        ("pi", "commands: {placeholders: {nth: []}}", "$0 and $1", "FALSE_LOSS"),
        ("pi", "mcp: {from_subfolder: true}", "${PROJECT_DIR} in a server", "UNDECLARED"),
        ("kilo", "hooks: {from_subfolder: false}", "hook before a tool", "MISPREDICTED"),
    ],
)
def test_a_wrong_profile_gets_a_verdict(tmp_path, agent, changes, check, verdict):
    suite = with_profile(tmp_path, agent, changes)
    judged = suite.judge(load_program(agent), observations.load(agent))
    faults = {(each.case.check.name, each.verdict) for each in judged if each.verdict.is_a_fault}
    assert faults == {(check, Verdict[verdict])}


def test_a_wrong_path_outdates_the_observations(tmp_path):
    suite = with_profile(tmp_path, "pi", "mcp: {path: .pi/servers.json}")
    recorded = observations.load("pi")
    fresh = suite.as_of_now(load_program("pi"), recorded.scenarios)
    assert any(".pi/servers.json" in each for each in observations.differences(recorded, fresh))
