"""Rules that move files or edit them where they stand, and the checks on a mapping's results."""

import json

import pytest

import transform
from tests.support import actions

DOCS = {"docs/a.md": "# A\n\n[b](b.md) __KEY__\n", "docs/b.md": "# B\n\n[a](a.md)\n"}


def test_a_file_gets_the_steps_of_each_rule_that_matches_its_old_or_new_path(project):
    mapping = project.write(DOCS).mapping(r"""
        rules:
          - {from: "docs/{a,gone}.md", to: docs/guides/, move: true}
          - {from: docs/a.md, to: ignored/, move: true}
          - from: "docs/*.md"
            steps: [replace: {pattern: '__(\w+)__', new: "{{ match[1] | lower }}"}]
          - from: "docs/guides/*.md"
            steps: [front_matter: {set: {guide: true}}]
    """)
    plan = project.sync(mapping)
    assert actions(plan) == {"docs/guides/a.md": "move", "docs/b.md": "update"}
    assert project.read("docs/guides/a.md") == "---\nguide: true\n---\n# A\n\n[b](../b.md) key\n"
    assert project.read("docs/b.md") == "# B\n\n[a](guides/a.md)\n"
    assert sorted(project.snapshot()) == ["docs/b.md", "docs/guides/a.md", "kit.yaml"]
    assert "{from: docs/a.md," in project.read("kit.yaml")
    assert transform.check(mapping, target=project.root)


def test_edits_keep_line_ends_and_encoding(project):
    project.write({"a.md": "\ufeffold\r\nline\r\n"})
    project.sync(project.mapping("rules: [{from: a.md, steps: [replace: {old: old, new: new}]}]"))
    assert project.read("a.md") == "\ufeffnew\r\nline\r\n"


@pytest.mark.parametrize(
    "rules",
    [
        '[{from: "docs/*.md", steps: [headings: {shift: 1}]}]',
        '[{from: "docs/{**rest}", to: "docs/v1/{{ rest }}", move: true}]',
        "[{from: docs/a.md, to: c.md, move: true}, {from: c.md, to: docs/a.md, move: true}]",
        '[{from: c.md, steps: [front_matter: {set: {draft: "{{ not meta.live }}"}, drop: live}]}]',
        "[{from: c.md}]\nreferences: {commands: {/x: /y, /y: /x}}",
    ],
)
def test_what_would_act_twice_leaves_a_receipt(project, rules):
    project.write(DOCS | {"c.md": "---\nlive: true\n---\nRun /x.\n"})
    mapping = project.mapping(f"rules: {rules}")
    before = project.snapshot()
    assert project.sync(mapping).changes
    assert (project / ".transform/.done.json").exists()
    assert not (project / "transform.yaml").exists()
    transform.undo(target=project.root)
    assert project.snapshot() == before


def test_a_receipt_lets_later_files_through(project):
    mapping = project.write(DOCS).mapping(
        'rules: [{from: "docs/*", steps: [headings: {shift: 1}]}]'
    )
    project.sync(mapping)
    project.write({"docs/c.md": "# C\n"}).edit("docs/b.md", "B", "Edited").sync(mapping)
    assert project.read("docs/c.md") == "## C\n"
    assert project.read("docs/b.md").startswith("## Edited\n")


def test_no_job_is_left_that_deletes_the_moved_file(project):
    project.write({".claude/commands/git/sync.md": "Sync.\n", "CLAUDE.md": "Run **/git:sync**.\n"})
    project.sync("commands-to-skills")
    assert sorted(project.snapshot()) == [".claude/skills/git-sync/SKILL.md", "CLAUDE.md"]
    assert project.read("CLAUDE.md") == "Run **/git-sync**.\n"
    assert "no job is recorded" in project.refused()


def test_a_recorded_copy_does_not_turn_into_a_move(project):
    mapping = project.write(DOCS).mapping("rules: [{from: docs/a.md, to: x/}]")
    project.sync(mapping)
    project.edit("kit.yaml", "to: x/", "to: x/, move: true")
    assert 'run "transform remove kit"' in project.refused()


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("{from: docs/typo.md, to: x/, move: true}", '"docs/typo.md" matched no files'),
        ('{from: "docs/*", to: x.md, move: true}', "docs/a.md and docs/b.md both go to x.md"),
        (
            "{from: docs/a.md, to: x.md, move: true}, {from: docs/b.md, to: x.md}",
            "changes in place",
        ),
        ('{from: docs/a.md, to: x/, move: true}, {from: "dcos/*", to: docs/, move: true}', "dcos"),
        ("{from: docs/a.md, move: true}", "moves files to nowhere"),
        ("{from: docs/a.md, to: x.md, move: true, write: block}", "one whole file to one path"),
        ("{from: docs/a.md, write: block}", 'the key "to" is missing'),
        ("{from: docs/a.md, to: x.md, move: true, steps: [template: New]}", 'lose the line "# A"'),
    ],
)
def test_refusals(project, rule, message):
    assert message in project.refused(project.write(DOCS).mapping(f"rules: [{rule}]"))


def test_no_other_source_is_changed(project):
    mapping = project.write(DOCS).mapping("rules: [{from: a.md, to: c.md, move: true}]")
    assert "give no --source" in project.refused(mapping, source=project / "docs")


def test_ignored_files_and_links_are_not_edited(project):
    project.write({"a.md": "old\n", ".gitignore": "build\n", "build/b.md": "old\n"})
    (project / "link.md").symlink_to("a.md")
    project.commit()
    rules = 'rules: [{from: "**/*.md", steps: [replace: {old: old, new: new}]}]'
    assert actions(project.sync(project.mapping(rules))) == {"a.md": "update"}


@pytest.mark.parametrize("move", ["true", "false"])
def test_a_group_is_written_whole_or_not_at_all(project, move):
    project.write(DOCS | {"x/a.md": "Mine\n", "free.md": "[b](docs/b.md)\n"})
    mapping = project.mapping(f"""
        groups: {{code: {{all_or_none: true}}}}
        rules:
          - {{from: "docs/*", to: x/, group: code, move: {move}}}
          - {{from: free.md, to: y/, move: {move}, references: false}}
    """)
    plan = project.sync(mapping, on_conflict="skip")
    assert set(actions(plan)) == {"x/a.md", "y/free.md"}
    assert [each.subject for each in plan.diagnostics if each.code == "held"] == ["code"]
    assert (project / "docs/b.md").exists() and not (project / "x/b.md").exists()


@pytest.mark.parametrize("to", ["", ", to: out/", ", to: out/, move: true"])
def test_forbid_names_the_line(project, to):
    project.write({"a.md": "`{% code %}`\n\n{% link x %}\n"})
    forbid = r"forbid: [{pattern: '\{%', why: Liquid is left, in: prose}]"
    message = project.refused(project.mapping(f"{forbid}\nrules: [{{from: a.md{to}}}]"))
    assert 'a.md:3: would have "{% link x %}": Liquid is left' in message
    assert "\n" not in message


def test_scope_limits_what_is_unmapped(project):
    project.write({"s/docs/a.md": "A\n", "s/docs/b.txt": "B\n", "s/src/c.py": ""})
    mapping = project.mapping('scope: [docs/]\nrules: [{from: "docs/*.md", to: out/}]')
    assert project.sync(mapping, source=project / "s").jobs[0].coverage.unmapped == ["docs/b.txt"]


def test_a_copy_keeps_a_path_that_is_still_right(project):
    text = "Run `python scripts/x.py`.\n"
    project.write({"s/SKILL.md": text, "s/more/a.md": text, "s/scripts/x.py": ""})
    mapping = project.mapping('rules: [{from: "{**p}", to: "skills/pdf/{{ p }}"}]')
    project.sync(mapping, source=project / "s")
    assert project.read("skills/pdf/SKILL.md") == project.read("skills/pdf/more/a.md") == text


def test_each_kind_of_reference_follows_a_copy(project):
    text = "[x](/d/b.md) [[b]] {% include b.md %} /memory/r.md */draft* `old`\n"
    project.write({"s/d/a.md": text, "s/d/b.md": "B\n", "s/mkdocs.yml": "nav: [d/b.md]\n"})
    mapping = project.mapping("""
        references: {paths: {/memory/: .live/}, commands: {/draft: /plan}, renamed: {old: new}}
        rules:
          - {from: "{d/a.md,mkdocs.yml}", to: "{{ filename }}"}
          - {from: d/b.md, to: e/c.md}
    """)
    assert not project.sync(mapping, source=project / "s").unresolved
    assert (
        project.read("a.md") == "[x](/e/c.md) [[c]] {% include e/c.md %} .live/r.md */plan* `new`\n"
    )
    assert project.read("mkdocs.yml") == "nav: [e/c.md]\n"


def test_once_writes_no_list_for_prettier(project):
    project.write({".prettierrc": "{}\n", "s/a.ts": "x\n"})
    project.sync(
        project.mapping("rules: [{from: a.ts, to: b.ts}]"), source=project / "s", once=True
    )
    assert not (project / ".prettierignore").exists()


def test_a_name_in_a_copied_program_stays(project):
    project.write({"s/a.py": 'open(folder / "state.md")\n', "s/state.md": ""})
    mapping = project.mapping("rules: [{from: a.py, to: src/}, {from: state.md, to: data/}]")
    assert not project.sync(mapping, source=project / "s").unresolved
    assert project.read("src/a.py") == 'open(folder / "state.md")\n'


SHIFT = '{from: "docs/*.md", steps: [headings: {shift: 1}]}'


def test_a_blocked_move_does_not_repeat_the_edits(project):
    project.write(DOCS | {"x/a.md": "Mine\n"})
    mapping = project.mapping(f'rules: [{{from: "docs/*", to: x/, move: true}}, {SHIFT}]')
    project.sync(mapping, on_conflict="skip")
    project.write({"x/a.md": None}).sync(mapping)
    assert project.read("x/a.md").startswith("## A\n")


def test_a_receipt_follows_its_file_and_switches_no_check_off(project):
    forbid = "forbid: [{pattern: TODO, why: unfinished}]"
    mapping = project.write(DOCS).mapping(f"vars: {{x: y}}\n{forbid}\nrules: [{SHIFT}]")
    project.sync(mapping)
    transform.mv("docs/a.md", "docs/c.md", target=project.root)
    assert not project.sync(mapping, job="other", vars={"x": "y"}).changes
    assert "unfinished" in project.edit("docs/c.md", "A", "TODO").refused(mapping)


@pytest.mark.parametrize("old", ["    y()\n", "x/y.sh\n", "Twice\n"])
def test_a_template_keeps_each_line(project, old):
    project.write({"a.md": "Twice\nx/y.sh\nTwice\n```\n    y()\n```\n"})
    template = json.dumps("{{ body | replace(" + json.dumps(old) + ", 'y()\\n', 1) }}")
    rules = f"rules: [{{from: a.md, steps: [template: {template}]}}]"
    assert "would lose the line" in project.refused(project.mapping(rules))


def test_a_file_stays_private_although_its_ignore_file_moves(project):
    project.write({"d/.gitignore": "secret.md\n", "d/secret.md": "S\n"}).commit()
    mapping = project.mapping('rules: [{from: "d/**", to: x/, move: true}]')
    assert project.refused(mapping).startswith("d/secret.md: stays where it is")


def test_the_home_folder_is_no_project(home):
    with pytest.raises(transform.TransformError, match="home folder"):
        transform.plan("commands-to-skills", user=True)


def test_a_copy_can_be_finished_as_a_move(project):
    mapping = project.write({"kit/a.md": "A\n"}).mapping('rules: [{from: "kit/*", to: out/}]')
    project.sync(mapping)
    assert "remove kit --keep" in project.write({"kit/a.md": None}).refused()
    project.write({"kit/a.md": "A\n"}).commit()
    transform.remove("kit", keep=True, target=project.root)
    project.edit("kit.yaml", "to: out/", "to: out/, move: true").sync(mapping)
    assert sorted(project.snapshot()) == ["kit.yaml", "out/a.md"]


def test_a_second_folder_that_would_do_as_the_source_is_named(project):
    project.write({"s/.a/x.md": "Read .b/x.md\n", "s/.b/x.md": ""})
    mapping = project.mapping("root: [.a, .b]\nrequires: x.md\nrules: [{from: x.md, to: y.md}]")
    plan = project.sync(mapping, source=project / "s")
    assert [(each.code, each.file) for each in plan.diagnostics] == [("ambiguous", "s/.b")]
    assert project.read("y.md") == "Read y.md\n"
