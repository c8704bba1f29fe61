import pkgutil
import shutil

import pytest

import transform
from tests.report.plans import KIT, RULES, in_conflict, synced
from transform.cli import explain_text
from transform.provenance.results import State


def only(*arguments, **options):
    (unit,) = transform.explain(*arguments, **options).units
    return unit


def line_of(word, text):
    return text.count("\n", 0, text.index(word)) + 1


def test_a_line_in_a_block_leads_to_its_job_rule_and_source_line(project):
    assert synced(project).cli("explain", "AGENTS.md:7").stdout == (
        "AGENTS.md (kit/style), lines 3-9\n"
        "  job         kit\n"
        "  rule        kit.yaml:5\n"
        "  source      style.md:3, in kit\n"
        "  edited      no\n"
        "  next apply  changes nothing\n"
    )
    assert (
        project.cli("explain", "AGENTS.md:1").stdout == "AGENTS.md:1 is yours: no job wrote it.\n"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_edit_is_told_from_the_lines_around_it(project, encoding):
    text = in_conflict(project).read("AGENTS.md")
    project.write({"AGENTS.md": text.replace("\n", "\r\n").encode(encoding)})
    kept, edited = only("AGENTS.md", 5), only("AGENTS.md", 7)
    assert (kept.state, kept.line_edited, kept.source_line) == (State.EDITED, False, "style.md:1")
    assert (edited.line_edited, edited.next_action) == (True, "conflict")


def test_keys_and_items_are_told_from_their_neighbours(project):
    rule = "rules: [{from: in.json, to: %s, write: keys, own: items}]"
    project.write(
        {
            "in.json": '{"hooks": [{"command": "ours"}], "theme": "dark"}',
            "a.json": '{\n  "hooks": [\n    {"command": "mine"}\n  ]\n}\n',
            "a.yaml": "hooks:\n  - command: mine\n",
            "a.toml": '[[hooks]]\ncommand = "mine"\n',
        }
    )
    for path in ("a.json", "a.yaml", "a.toml"):
        project.sync(project.mapping(rule % path))
        text = project.read(path)
        at = {word: line_of(word, text) for word in ("ours", "mine", "dark")}
        assert only(path, at["ours"]).place.label == "hooks[]"
        assert only(path, at["dark"]).place.label == "theme"
        assert transform.explain(path, at["mine"]).units == []


def test_a_source_tells_where_it_goes(project):
    shown = synced(project).cli("explain", "style.md", cwd="kit").stdout
    assert shown.startswith("kit/style.md is a source of:\n  AGENTS.md (kit/style), by kit.yaml:5")


def test_files_that_are_deleted_or_still_to_come(project):
    synced(project).write({"out/a.md": None, "kit/rules/b.md": "b\n"})
    assert only("out/a.md").state is State.DELETED
    assert only("out/b.md").state is State.UNWRITTEN


def test_without_the_source_the_ledger_still_answers(project):
    shutil.rmtree(synced(project).edit("out/a.md", "one", "1") / "kit")
    done = project.cli("explain", "out/a.md:1")
    assert "job         kit" in done.stdout and "this line included" in done.stdout
    assert done.returncode == 0 and done.stderr.startswith("warning: ")


def test_markers_left_by_a_one_shot_migration(project):
    transform.apply(project.write(KIT).mapping(RULES), source="kit", once=True)
    unit = only("AGENTS.md", 5)
    assert (unit.job, unit.state) == ("kit", State.UNRECORDED)


def test_a_path_may_start_at_the_target(project, monkeypatch):
    monkeypatch.chdir(synced(project).root.parent)
    assert only("out/a.md", target="project") == only("project/out/a.md", target="project")


@pytest.mark.parametrize(
    ("place", "message"),
    [("nowhere.md", "does not exist"), ("out", "name a file"), ("out/a.md:9", "ends at line 3")],
)
def test_a_place_that_is_not_there(project, place, message):
    done = synced(project).cli("explain", place)
    assert done.returncode == 2 and message in done.stderr


def test_no_module_of_the_package_hides_a_public_function():
    """Importing `transform.NAME` binds NAME on the package, over any lazy export of that name."""
    modules = {module.name for module in pkgutil.iter_modules(transform.__path__)}
    assert "provenance" in modules and not modules & set(transform.__all__)


def test_each_state_and_action_has_words():
    assert set(explain_text._WAS_EDITED) == set(State)
    assert set(explain_text._NEXT_APPLY) == set(transform.Action)
