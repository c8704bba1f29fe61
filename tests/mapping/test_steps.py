import codecs

import pytest

from tests.support import block

HEAD = "---\n# why\nname: a\nold: 1\n---\n"
BODY = "\n# Top\n\nintro\n\n## Keep\n\n```\n# code\n```\n\n### Deep\n\nd\n\n## Log\n\nl\n"


def run(project, step, text=HEAD + BODY):
    mapping = project.mapping(f"rules:\n- from: a.md\n  to: out.md\n  steps:\n  - {step}")
    project.write({"a.md": text}).sync(mapping)
    return project.read("out.md")


@pytest.mark.parametrize(
    ("step", "written"),
    [
        ("sections: {drop: [log]}", HEAD + BODY.removesuffix("\n## Log\n\nl\n")),
        ("sections: {keep: K*, drop: Deep}", HEAD + "\n## Keep\n\n```\n# code\n```\n"),
        ("sections: {drop: code, optional: true}", HEAD + BODY),
        ("headings: {shift: 1}", HEAD + BODY.replace("\n#", "\n##").replace("## code", "# code")),
        (
            "front_matter: {set: {name: '{{ stem }}: b'}, rename: {old: new}}",
            '---\n# why\nname: "a: b"\nnew: 1\n---\n' + BODY,
        ),
        ("front_matter: {drop: '*'}", BODY.lstrip()),
        ("replace: {old: intro, new: '\\1 {{ stem }}'}", HEAD + BODY.replace("intro", "\\1 a")),
        ("replace: {pattern: '^in(\\w+)', new: 'ou\\1'}", HEAD + BODY.replace("intro", "outro")),
        ("template: '{{ meta.name }}: {{ body }}'", f"{HEAD}a: {BODY}"),
    ],
)
def test_steps(project, step, written):
    assert run(project, step) == written


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + (HEAD + BODY).encode(),
        (HEAD + BODY).replace("\n", "\r\n").encode(),
        (HEAD + BODY).encode("utf-16"),
        ("\n" + HEAD.replace("---\n", "---  \n", 1) + BODY).encode(),
    ],
    ids=["bom", "crlf", "utf-16", "loose"],
)
def test_a_source_as_people_save_it_gives_the_same_result(project, saved):
    written = run(project, "front_matter: {drop: old}", saved)
    assert written.replace("---  \n", "---\n") == HEAD.replace("old: 1\n", "") + BODY


def test_only_whole_equal_sections_are_dropped(project):
    mapping = project.mapping("""
        rules: [{from: a.md, to: T.md, write: block, steps: [drop_existing: true]}]
    """)
    mine = "# Same\n\nRun  the tests.\n\n# Near\n\nCommit small steps often.\n"
    new = "## Near\n\nCommit small steps, often.\n\n## Other\n\nRun the tests.\n"
    plan = project.write({"T.md": mine, "a.md": f"## Same\nRun the\ntests.\n\n{new}"}).sync(mapping)
    assert project.read("T.md") == f"{mine}\n" + block("kit/a", new)
    assert [found.code for found in plan.diagnostics] == ["duplicate", "near-duplicate"]


@pytest.mark.parametrize(
    "template",
    [
        "{{ ''.__class__.__mro__ }}",
        "{% include '../outside.j2' %}",
        "{% include 'kit.yaml' %}",
        "{% include 'link.j2' %}",
        "{{ 9 ** 9 ** 9 }}",
        "{{ 'x' * 999999999 }}",
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
    ],
)
def test_a_template_reaches_nothing_and_ends_soon(project, tmp_path, template):
    (tmp_path / "outside.j2").write_text("private")
    (project / "link.j2").symlink_to(tmp_path / "outside.j2")
    mapping = project.mapping(f'rules: [{{generate: "{template}", to: out}}]')
    assert project.refused(mapping).startswith("kit.yaml:3: ")


def test_a_block_from_a_one_shot_run_is_not_taken_for_the_targets_text(project):
    mapping = project.mapping(
        "rules: [{from: a.md, to: T.md, write: block, steps: [drop_existing: true]}]"
    )
    project.write({"a.md": "# A\n\ntext\n"}).sync(mapping, once=True)
    project.sync(mapping)
    assert project.read("T.md") == block("kit/a", "# A\n\ntext\n")


def test_a_key_that_a_file_lacks_is_named(project):
    mapping = project.mapping("rules: [{from: a.md, to: b.md, steps: [template: '{{ meta.x }}']}]")
    project.write({"a.md": ""})
    assert 'the template uses "x", which is not there' in project.refused(mapping)
