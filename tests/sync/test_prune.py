import shutil

import pytest

import transform
from tests.support import actions, block

TEXT = "".join(f"line {number}\n" for number in range(12))


@pytest.fixture
def synced(project, files):
    project.write({"src/old.md": TEXT, "src/deep/a.md": "a\n", "src/keep.md": "keep\n"}).sync(files)
    return project


def test_only_what_we_wrote_goes(synced):
    synced.write({"out/deep/mine.md": "mine\n", "src/deep/a.md": None}).sync()
    assert [path.name for path in (synced / "out/deep").iterdir()] == ["mine.md"]


def test_an_emptied_folder_goes(synced):
    synced.write({"src/deep/a.md": None}).sync()
    assert not (synced / "out/deep").exists()


def test_an_edited_orphan_stays_and_is_no_longer_ours(synced):
    synced.edit("out/old.md", "line 3", "mine").write({"src/old.md": None})
    assert actions(synced.sync()) == {"out/old.md": "release"}
    assert "mine" in synced.read("out/old.md")
    assert not list((synced / ".transform").rglob("*old*"))


def test_a_rename_carries_the_edit_along(synced):
    synced.edit("out/old.md", "line 3", "mine")
    synced.write({"src/old.md": None, "src/new.md": TEXT + "more\n"})
    assert actions(synced.sync()) == {"out/new.md": "move"}
    assert synced.read("out/new.md") == TEXT.replace("line 3", "mine") + "more\n"
    assert not (synced / "out/old.md").exists()


def test_a_rename_that_conflicts_leaves_the_edit_where_it_is(synced):
    synced.edit("out/old.md", "line 3", "mine")
    synced.write({"src/old.md": None, "src/new.md": TEXT.replace("line 3", "theirs")})
    assert "renamed from out/old.md" in synced.refused()
    synced.sync(on_conflict="skip")
    assert "mine" in synced.read("out/old.md")


def test_a_renamed_block_carries_its_edit_too(project, blocks):
    project.write({"src/old.md": TEXT}).sync(blocks)
    project.edit("NOTES.md", "line 3", "mine").write(
        {"src/old.md": None, "src/new.md": TEXT}
    ).sync()
    assert project.read("NOTES.md") == block("kit/new", TEXT.replace("line 3", "mine"))


def test_a_rename_of_letter_case_alone(synced):
    synced.write({"src/old.md": None, "src/Old.md": TEXT}).sync()
    assert {"Old.md", "old.md"} & {path.name for path in (synced / "out").iterdir()} == {"Old.md"}


def test_a_file_of_the_users_does_not_give_way_to_a_folder(project, files):
    project.write({"src/guide/a.md": "a\n", "out/guide": "mine\n"})
    assert "out/guide: is needed both as a file and as a folder" in project.refused(files)


def test_a_folder_with_a_file_of_the_users_does_not_give_way_to_a_file(synced):
    shutil.rmtree(synced / "src/deep")
    synced.write({"src/deep": "file\n", "out/deep/mine.md": "mine\n"})
    assert "out/deep: is a folder" in synced.refused()


def test_a_missing_source_is_not_a_removal(project):
    mapping = project.mapping("rules: [{from: '*.md', to: out/, optional: true}]")
    project.write({"src/a.md": "a\n"}).sync(mapping, source="src")
    project.write({"src/a.md": None})
    assert "would remove all that kit wrote" in project.refused()
    (project / "src").rmdir()
    assert "the source is not a folder" in project.refused()


def test_an_unreadable_source_is_not_a_removal(project, blocks):
    project.write({"src/a.md": "a\n", "src/b.md": "b\n"}).sync(blocks)
    assert "src/b.md:1: is not UTF-8" in project.write({"src/b.md": b"caf\xe9"}).refused()
    (project.write({"src/b.md": None}) / "src/b.md").symlink_to("nowhere")
    assert "src/b.md: is a link to nothing" in project.refused()


def test_only_prunes_nothing(project):
    mapping = project.mapping("""
        rules:
          - {from: a/*, to: out/, group: a}
          - {from: b/*, to: out/, group: b}
    """)
    project.write({"a/1": "1", "b/2": "2", "b/3": "3"}).sync(mapping)
    project.write({"a/1": "new", "b/2": "new", "b/3": None})
    assert actions(project.sync(only=["a"])) == {"out/1": "update"}
    assert actions(project.sync()) == {"out/2": "update", "out/3": "delete"}


def test_remove_restores_the_tree(project):
    mapping = project.mapping("""
        rules:
          - {from: a.md, to: deep/er/a.md}
          - {from: a.md, to: MINE.md, write: block}
          - {from: a.md, to: NEW.md, write: block, header: "# Title"}
          - {from: a.json, to: mine.json, write: keys, at: servers}
          - {from: a.json, to: new.toml, write: keys, at: servers}
    """)
    project.write({"a.md": "a\n", "a.json": '{"a": {"b": 1}}', "MINE.md": "x", "mine.json": "{}\n"})
    before = project.snapshot()
    project.sync(mapping)
    transform.remove("kit")
    assert project.snapshot() == before
    assert not (project / ".transform").exists() and not (project / "deep").exists()


def test_remove_can_keep_the_content(project, blocks):
    project.write({"src/a.md": "a\n", "NOTES.md": "Mine.\n"}).sync(blocks)
    transform.remove("kit", keep=True)
    assert project.read("NOTES.md") == "Mine.\n\na\n"
    assert project.snapshot().keys() == {"kit.yaml", "src/a.md", "NOTES.md"}


def test_a_file_that_becomes_a_block_keeps_its_edit_once(project):
    project.write({"a.md": TEXT}).sync(project.mapping("rules: [{from: a.md, to: B.md}]"))
    project.edit("B.md", "line 3", "mine").edit("kit.yaml", "B.md", "B.md, write: block").sync()
    assert project.read("B.md") == block("kit/a", TEXT.replace("line 3", "mine"))


def test_unresolved_markers_do_not_move_unnoticed(synced):
    synced.edit("out/old.md", "line 3", "mine").edit("src/old.md", "line 3", "theirs")
    synced.sync(on_conflict="markers")
    synced.write({"src/new.md": synced.read("src/old.md"), "src/old.md": None})
    assert "renamed from out/old.md" in synced.refused()
