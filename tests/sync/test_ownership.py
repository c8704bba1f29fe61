"""Where a unit may land."""

import pytest

from tests.support import block


@pytest.mark.parametrize(
    "to",
    ["../x", "/tmp/x", "a/../../x", "C:/x", "~/x", ".git/hooks/x", "a/.GIT/x", "GIT~1/x", "a\\\\b"],
)
def test_a_place_outside_the_target_is_refused(project, to):
    assert project.refused(project.mapping(f'rules:\n- {{generate: x, to: "{to}"}}')).startswith(
        "kit.yaml:4: the path"
    )


@pytest.mark.parametrize("to", ["transform.yaml", ".Transform/kit/ledger"])
def test_our_own_records_are_read_only(project, to):
    assert "is read-only" in project.refused(project.mapping(f"rules: [{{generate: x, to: {to}}}]"))


@pytest.mark.parametrize("link", ["out", "out/a.md", ".transform"])
def test_no_write_follows_a_link_out_of_the_target(project, files, tmp_path, link):
    outside = tmp_path / "outside"
    outside.mkdir()
    (project.write({"src/a.md": "a\n"}) / link).parent.mkdir(exist_ok=True)
    (project / link).symlink_to(outside / "a.md" if link.endswith(".md") else outside)
    assert "is a link that leads out of the target" in project.refused(files)
    assert not list(outside.iterdir())


def test_no_write_follows_a_link_into_git(project, files):
    project.write({"src/pre-commit": "x"}).commit()
    (project / "out").symlink_to(".git/hooks")
    assert "may lead into .git" in project.refused(files)


def test_another_repository_is_not_written_to(project, files):
    project.write({"src/a.md": "a\n", "out/.git": "gitdir: elsewhere\n"})
    assert "out: is another repository" in project.refused(files)


def test_two_names_of_one_file_get_one_write(project):
    mapping = project.mapping("""
        rules:
          - {from: a.md, to: ONE.md, write: block, id: a}
          - {from: b.md, to: TWO.md, write: block, id: a}
    """)
    project.write({"a.md": "x\n", "b.md": "x\n", "ONE.md": ""})
    (project / "TWO.md").symlink_to("ONE.md")
    project.sync(mapping)
    assert (project / "TWO.md").is_symlink() and project.read("ONE.md") == block("kit/a", "x\n")
    assert "want different content in ONE.md" in project.write({"b.md": "y\n"}).refused()


@pytest.mark.parametrize(("alias", "warns"), [("@ONE.md\n", False), ("ONE.md", True)])
def test_a_file_that_stands_for_another_gets_no_copy(project, alias, warns):
    mapping = project.mapping("""
        rules: [{from: a.md, to: "{{ n }}.md", write: block, each: [{n: ONE}, {n: TWO}]}]
    """)
    plan = project.write({"a.md": "x\n", "ONE.md": "mine\n", "TWO.md": alias}).sync(mapping)
    assert project.read("TWO.md") == alias
    assert [found.code for found in plan.diagnostics] == ["alias"] * warns


def test_a_target_that_links_to_the_source_is_refused(project, files):
    (project.write({"src/a.md": "a\n"}) / "out").symlink_to("src")
    assert 'the job reads "src/a.md", and, through the link' in project.refused(files)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (f"{{generate: a, to: {'n' * 256}}}", "more than 255 bytes"),
        ("{generate: a, to: x}, {generate: b, to: x}", "want different content in x"),
        ("{generate: a, to: x}, {generate: a, to: X}", "only in letter case"),
        ("{generate: a, to: d/x}, {generate: a, to: D/y}", "only in letter case"),
        ("{generate: a, to: x}, {generate: a, to: x/y}", "both as a file and as a folder"),
        ("{generate: a, to: x}, {generate: a, to: x, write: block}", "write both as blocks"),
        (
            "{generate: 'a: 1', to: x.json, write: keys},"
            "{generate: 'b: 1', to: x.json, write: keys, at: a}",
            "own the key, or its parts",
        ),
    ],
)
def test_collisions(project, rules, message):
    assert message in project.refused(project.mapping(f"rules: [{rules}]"))
