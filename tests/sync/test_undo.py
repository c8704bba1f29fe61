import pytest

import transform


def test_undo_goes_back_run_by_run(project, blocks):
    project.write({"src/a.md": "1\n", "NOTES.md": "mine", "NOTES.md.bak": "my own"})
    original = project.snapshot()
    project.sync(blocks)
    first = project.read("NOTES.md")
    project.write({"src/a.md": "2\n"}).sync()
    transform.undo()
    assert project.read("NOTES.md") == first
    transform.undo()
    assert project.write({"src/a.md": "1\n"}).snapshot() == original
    with pytest.raises(transform.TransformError, match="no run to undo"):
        transform.undo()


def test_undo_after_once_leaves_the_folders_that_were_there(project, files):
    (project.write({"src/deep/a.md": "a\n"}) / "out").mkdir()
    project.sync(files, once=True)
    transform.undo()
    assert list((project / "out").iterdir()) == []


def test_undo_refuses_to_discard_a_later_edit(project, files):
    project.write({"src/a.md": "a\n", "src/b.md": "b\n"}).sync(files)
    project.write({"out/a.md": "mine\n"})
    assert 'out/a.md: was edited after "apply kit"' in project.refused(run=transform.undo)


def test_the_log_tells_what_each_run_did(project, files):
    project.write({"src/a.md": "a\n", "src/b.md": "b\n"}).sync(files)
    project.write({"src/a.md": "new\n", "src/b.md": None}).sync()
    transform.undo()
    assert [(run.command, run.created, run.changed, run.deleted) for run in transform.log()] == [
        ("undo apply", 1, 1, 0),
        ("apply", 0, 1, 1),
        ("apply kit", 2, 0, 0),
    ]


def test_undo_refuses_on_another_branch(project, files):
    project.git("branch", "other", project.commit())
    for text in ("1\n", "2\n"):
        project.write({"src/a.md": text}).sync(files)
        project.commit()
    project.git("switch", "other")
    assert 'out/a.md: is no longer as "apply kit" left it' in project.refused(run=transform.undo)


def test_undo_keeps_the_last_copy_of_a_migrated_file(project, files):
    project.write({"src/a.md": "a\n"}).sync(files, once=True)
    message = project.write({"src/a.md": None}).refused(run=transform.undo)
    assert message.startswith("out/a.md: is the last copy of src/a.md")


def test_an_edit_whose_adoption_was_undone_is_an_edit_again(project):
    project.write({".agents/commands/c.md": "Do it.\n"}).commit()
    project.sync("agents", "claude", run=transform.convert)
    project.edit(".claude/commands/c.md", "Do it.", "Do it.\nMine.")
    transform.adopt(".claude/commands/c.md")
    project.commit()
    transform.undo()
    assert "was edited by hand" in project.refused()


def test_a_large_block_is_merged_and_undone(project, blocks):
    text = "".join(f"- Line {number} of the café's *long* list.\n" for number in range(40_000))
    project.write({"src/a.md": text}).sync(blocks)
    project.edit("NOTES.md", "Line 39000 of", "My line in")
    edited = project.read("NOTES.md")
    project.edit("src/a.md", "Line 20000 of", "Their line in")
    project.sync()
    assert project.read("NOTES.md") == edited.replace("Line 20000 of", "Their line in")
    transform.undo()
    assert project.read("NOTES.md") == edited
