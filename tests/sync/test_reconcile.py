"""Ownership, hand edits and conflicts."""

import json

import pytest

import transform
from tests.support import actions, block

LINES = "one\ntwo\nthree\nfour\nfive\n"


@pytest.fixture
def synced(project, files):
    project.write({"src/a.md": LINES, "src/b.md": "b\n"}).sync(files)
    return project


@pytest.fixture
def conflicting(synced):
    synced.edit("out/a.md", "two", "mine").edit("src/a.md", "two", "theirs")
    return synced.edit("src/a.md", "five", "FIVE").write({"src/b.md": "new\n"})


def test_a_file_of_the_users_is_not_replaced(project, files):
    project.write({"src/a.md": "ours\n", "out/a.md": "Use tabs.\n"})
    assert "out/a.md: is yours" in project.refused(files)


def test_an_equal_file_is_adopted_and_never_deleted(project, files):
    project.write({"src/a.md": "same\n", "src/b.md": "b\n", "out/a.md": "same\r\n"})
    assert actions(project.sync(files))["out/a.md"] == "adopt"
    assert actions(project.write({"src/a.md": None}).sync()) == {"out/a.md": "release"}
    assert project.read("out/a.md") == "same\r\n"


def test_a_hand_edit_is_kept_and_fails_only_a_strict_check(synced):
    synced.edit("out/a.md", "two", "mine")
    assert actions(synced.sync()) == {"out/a.md": "keep-edit"}
    assert "mine" in synced.read("out/a.md")
    assert transform.check() and not transform.check(strict=True)


def test_reset_discards_the_edit_of_one_file(synced):
    synced.edit("out/a.md", "two", "mine").write({"out/b.md": "mine\n"}).sync(reset=["out/a.md"])
    assert (synced.read("out/a.md"), synced.read("out/b.md")) == (LINES, "mine\n")


def test_an_edit_survives_one_upstream_change_after_another(synced):
    synced.edit("out/a.md", "one", "mine")
    assert actions(synced.edit("src/a.md", "three", "3").sync()) == {"out/a.md": "merge"}
    synced.edit("src/a.md", "five", "5").sync()
    assert synced.read("out/a.md") == "mine\ntwo\n3\nfour\n5\n"


def test_an_edit_in_a_block_is_merged(project, blocks):
    project.write({"src/a.md": LINES, "NOTES.md": "Mine.\n"}).sync(blocks)
    project.edit("NOTES.md", "one", "mine").edit("src/a.md", "five", "5").sync()
    assert project.read("NOTES.md") == "Mine.\n\n" + block("kit/a", "mine\ntwo\nthree\nfour\n5\n")


def test_a_deleted_file_stays_deleted(synced):
    synced.write({"out/a.md": None, "src/a.md": "changed\n"})
    assert actions(synced.sync()) == {"out/a.md": "keep-deleted"}
    assert not (synced / "out/a.md").exists()


def test_guarded_files_come_back_and_their_edits_are_conflicts(project):
    mapping = project.mapping("edits: guard\nrules: [{from: src/*, to: out/}]")
    project.write({"src/a.md": "a\n"}).sync(mapping)
    assert not list(project.root.glob(".transform/kit/base/*"))
    assert not transform.check(target=project.write({"out/a.md": None}).root)
    project.sync()
    assert "edited by hand" in project.edit("out/a.md", "a", "b").refused()


def test_a_conflict_stops_everything_and_shows_both_sides(conflicting):
    assert "changed both by hand and in the source" in conflicting.refused()
    (conflict,) = transform.plan().conflicts
    assert conflict.conflict_hunks == ((2, "mine\n", "theirs\n"),)


def test_a_skipped_conflict_keeps_its_base(conflicting):
    conflicting.sync(on_conflict="skip")
    assert conflicting.read("out/b.md") == "new\n" and "mine" in conflicting.read("out/a.md")
    conflicting.edit("out/a.md", "mine", "two").sync()
    assert conflicting.read("out/a.md") == conflicting.read("src/a.md")


def test_markers_stay_a_conflict_until_they_are_resolved(conflicting):
    conflicting.sync(on_conflict="markers")
    marked = "<<<<<<< yours\nmine\n=======\ntheirs\n>>>>>>> source\n"
    assert conflicting.read("out/a.md") == f"one\n{marked}three\nfour\nFIVE\n"
    assert "unresolved conflict markers" in conflicting.refused()
    assert actions(conflicting.edit("out/a.md", marked, "both\n").sync()) == {
        "out/a.md": "keep-edit"
    }


def test_overwrite_can_be_undone(conflicting):
    before = conflicting.snapshot()
    conflicting.sync(on_conflict="overwrite")
    assert conflicting.read("out/a.md") == conflicting.read("src/a.md")
    transform.undo()
    assert conflicting.snapshot() == before


@pytest.mark.parametrize(
    ("name", "versions"),
    [("a.json", [f'{{"a": {n}}}\n' for n in "123"]), ("a.png", [b"\0\1", b"\0\2", b"\0\3"])],
)
def test_markers_never_go_into_json_or_binary_files(project, files, name, versions):
    project.write({f"src/{name}": versions[0]}).sync(files)
    project.write({f"out/{name}": versions[1], f"src/{name}": versions[2]})
    plan = project.sync(on_conflict="markers")
    assert plan.conflicts and not plan.writes


def test_neighbouring_values_of_a_json_file_merge(project, files):
    project.write({"src/a.json": '{\n  "a": 1,\n  "b": 1\n}\n'}).sync(files)
    project.edit("out/a.json", '"a": 1', '"a": 2').edit("src/a.json", '"b": 1', '"b": 3').sync()
    assert json.loads(project.read("out/a.json")) == {"a": 2, "b": 3}


def test_a_source_may_show_conflict_markers_as_an_example(project, files):
    example = "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n```\n"
    project.write({"src/a.md": LINES + example}).sync(files)
    project.edit("out/a.md", "one", "mine").edit("src/a.md", "four", "4").sync()
    assert project.read("out/a.md") == "mine\ntwo\nthree\n4\nfive\n" + example


def test_a_seed_is_the_users_from_then_on(project):
    mapping = project.mapping("rules: [{from: src/*, to: live/, write: once}]")
    project.write({"src/a.md": "seed\n", "src/b.md": "seed\n"}).sync(mapping)
    assert not project.write({"src/a.md": "later\n", "src/b.md": None}).sync().writes
    assert project.read("live/a.md") == project.read("live/b.md") == "seed\n"
    project.write({"live/a.md": None}).sync()
    assert not (project / "live/a.md").exists()


def test_a_seed_whose_place_is_taken_syncs_elsewhere(project):
    mapping = project.mapping("rules: [{from: a.md, to: live.md, write: once, otherwise: in.md}]")
    project.write({"a.md": "seed\n", "live.md": "mine\n"}).sync(mapping)
    project.write({"a.md": "later\n"}).sync()
    assert (project.read("live.md"), project.read("in.md")) == ("mine\n", "later\n")


def test_once_leaves_markers_and_no_state(project, blocks):
    project.write({"src/a.md": "a\n", "src/b.md": "b\n"}).sync(blocks, once=True)
    assert project.snapshot().keys() == {"kit.yaml", "src/a.md", "src/b.md", "NOTES.md"}
    project.write({"src/b.md": "later\n"})
    assert list(actions(transform.plan(blocks)).values()) == ["adopt", "conflict"]


def test_once_is_refused_for_a_recorded_job(synced, files):
    assert "--once is for a job that is not recorded" in synced.refused(files, once=True)


def test_modes_and_binary_bytes_arrive(project, files):
    project.write({"src/run.sh": "echo\r\n", "src/logo.png": b"\x89PNG\r\n\0"})
    (project / "src/run.sh").chmod(0o755)
    project.sync(files)
    after = project.snapshot()
    assert after["out/run.sh"] == (b"echo\r\n", True)
    assert after["out/logo.png"] == (b"\x89PNG\r\n\0", False)

    (project / "src/run.sh").chmod(0o644)
    assert actions(project.sync()) == {"out/run.sh": "update"}
    assert project.snapshot()["out/run.sh"] == (b"echo\r\n", False)


def test_a_private_target_stays_private(synced):
    (synced / "out/a.md").chmod(0o600)
    synced.write({"src/a.md": "new\n"}).sync()
    assert (synced / "out/a.md").stat().st_mode & 0o777 == 0o600


def test_reset_brings_a_seed_back_and_knows_a_wrong_path(project):
    project.sync(project.mapping("rules: [{generate: seed, to: a.md, write: once}]"))
    project.write({"a.md": None}).sync(reset=["a.md"])
    assert project.read("a.md") == "seed"
    assert 'no job writes "b.md"' in project.refused(reset=["b.md"])
