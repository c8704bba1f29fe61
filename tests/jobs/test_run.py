"""Recorded jobs, alone and together."""

import pytest

import transform
from tests.support import actions, block


def test_a_job_is_recorded_and_runs_again_from_any_folder(project, monkeypatch):
    mapping = project.mapping("vars: {n: 1}\nrules: [{from: a.md, to: 'out/{{ n }}.md'}]")
    project.write({"src/a.md": "a\n"}).sync(mapping, source="src", vars={"n": "2"})
    job = 'jobs:\n  kit:\n    mapping: kit.yaml\n    source: src\n    vars:\n      "n": "2"\n'
    assert project.read("transform.yaml").endswith(job)
    monkeypatch.chdir(project.write({"src/a.md": "b\n"}) / "out")
    assert actions(transform.apply()) == {"out/2.md": "update"}


def test_another_source_updates_the_job_and_keeps_comments(project):
    mapping = project.mapping("rules: [{from: a.md, to: out.md}]")
    project.write({"one/a.md": "1\n", "two/a.md": "2\n"}).sync(mapping, source="one")
    project.edit("transform.yaml", "jobs:", "jobs:  # mine").sync(
        mapping, source="two", repoint=True
    )
    assert project.read("out.md") == "2\n" and "# mine" in project.read("transform.yaml")


def test_one_mapping_makes_several_jobs_that_share_a_file(project):
    mapping = project.mapping("rules: [{from: a.md, to: ALL.md, write: block, header: '# All'}]")
    project.write({"one/a.md": "1\n", "two/a.md": "2\n"})
    for name in ("one", "two"):
        project.sync(mapping, source=name, job=name)
    plan = project.write({"one/a.md": "3\n", "two/a.md": "4\n"}).sync()
    assert [write.path for write in plan.writes].count("ALL.md") == 1
    assert project.read("ALL.md") == "# All\n\n" + "\n".join(
        [block("one/a", "3\n"), block("two/a", "4\n")]
    )
    transform.remove("one")
    transform.remove("two")
    assert not (project / "ALL.md").exists()


@pytest.mark.parametrize("first", ["a", "b"])
def test_an_equal_file_stays_until_its_last_owner_goes(project, first):
    for name in "ab":
        project.sync(project.mapping("rules: [{generate: same, to: out}]", name))
    transform.remove(first)
    assert project.read("out") == "same"
    transform.remove("ab".replace(first, ""))
    assert not (project / "out").exists()


def test_different_content_for_one_place_names_both_jobs(project):
    project.sync(project.mapping("rules: [{generate: one, to: out}]", "a"))
    message = project.refused(project.mapping("rules: [{generate: two, to: out}]", "b"))
    assert "b.yaml:3 and the job a want different content in out" in message


def test_a_job_sees_what_an_earlier_one_will_write_whatever_the_recorded_order(project):
    project.write({"mid/own.md": "own\n", "src/a.md": "a\n"})
    project.sync(project.mapping("rules: [{from: mid/*, to: out/}]", "second"))
    project.sync(project.mapping("rules: [{from: src/*, to: mid/}]", "first"))
    project.write({"src/a.md": None, "src/b.md": "b\n"}).sync()
    assert sorted(path.name for path in (project / "out").iterdir()) == ["b.md", "own.md"]


def test_jobs_that_feed_each_other_are_an_error(project):
    project.write({"x/1": "1", "y/2": "2"})
    project.sync(project.mapping("rules: [{from: x/*, to: 'y/from-{{ stem }}'}]", "a"))
    project.sync(project.mapping("rules: [{from: y/*, to: 'x/from-{{ stem }}'}]", "b"))
    assert "the jobs feed each other" in project.refused()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version: 2\njobs: {}\n", "transform.yaml:1: "),
        ("version: 1\njobs:\n  a:\n    maping: x\n", 'transform.yaml:4: unknown key "maping"'),
        ("version: 1\njobs:\n  ../a: {mapping: x}\n", "transform.yaml:3: "),
        (
            "version: 1\njobs:\n  a: {mapping: gone.yaml}\n",
            'transform.yaml: "gone.yaml" is neither',
        ),
    ],
)
def test_a_faulty_configuration(project, text, message):
    assert project.write({"transform.yaml": text}).refused().startswith(message)


def test_a_check_with_no_job_does_not_pass(project):
    assert "no job is recorded" in project.refused(run=transform.check)


def test_a_conflict_in_a_shared_file_is_resolved_once_for_all_its_owners(project):
    for name in "ab":
        project.write({"a.md": "old\n"}).sync(
            project.mapping("rules: [{from: a.md, to: out}]", name)
        )
    project.write({"a.md": "theirs\n", "out": "mine\n"}).sync(on_conflict="markers")
    assert actions(project.write({"out": "both\n"}).sync()) == {"out": "keep-edit"}
