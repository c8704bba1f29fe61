import pytest

RULES = """
    references:
      roots: [.kit]
      paths: {state/: .live/}
      commands: {/draft: /brainstorm, /gone: null}
    rules:
      - {from: flows/a.md, to: skills/a/SKILL.md}
      - {from: "docs/{name}.md", to: "guide/{{ name }}.md"}
"""


@pytest.fixture
def move(project):
    def run(text):
        documents = {f"src/docs/{name}.md": "x" for name in ("g", "g-2", "two words", "指南")}
        project.write({**documents, "src/flows/a.md": text, "src/left.md": "x"})
        plan = project.sync(project.mapping(RULES), source="src")
        unresolved = [str(found) for found in plan.diagnostics if found.code == "unresolved"]
        return project.read("skills/a/SKILL.md"), unresolved

    return run


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("See .kit/docs/g.md.", "See guide/g.md."),
        ("`.kit/docs/g-2.md`", "`guide/g-2.md`"),
        ("```sh\ncat ./.kit/docs/g.md\n```", "```sh\ncat ./guide/g.md\n```"),
        ("$ROOT/.kit/docs/g.md", "$ROOT/guide/g.md"),
        (".kit\\docs\\g.md", "guide/g.md"),
        ("读取.kit/docs/指南.md中的内容", "读取guide/指南.md中的内容"),
        ('".kit/docs/two words.md"', '"guide/two words.md"'),
        ("`.kit/state/` and .kit/state/new.json", "`.live/` and .live/new.json"),
        ("[g](../docs/g.md#top)", "[g](../../guide/g.md#top)"),
        ("[w](../docs/two%20words.md)", "[w](../../guide/two%20words.md)"),
        ("[g]: ../docs/g.md", "[g]: ../../guide/g.md"),
        ("@../docs/g.md", "@../../guide/g.md"),
        ("Run /draft, or `/draft now`.", "Run /brainstorm, or `/brainstorm now`."),
    ],
)
def test_references_follow_the_move(move, text, written):
    assert move(text) == (written, [])


@pytest.mark.parametrize(
    "text",
    [
        "https://host.invalid/.kit/docs/g.md and [a](https://host.invalid/docs/g.md)",
        "`[g](../docs/g.md)`",
        "@pytest.fixture, @scope/pkg and me@host.invalid",
        ".kitchen/docs/g.md, my.kit and a/draft, /drafts or </draft>",
    ],
)
def test_look_alikes_stay(move, text):
    assert move(text) == (text, [])


def test_what_has_no_counterpart_is_listed_at_its_line(move):
    text = "fine\n.kit/left.md\n[x](../absent.md)\n/gone\n"
    listed = [
        'src/flows/a.md:2: ".kit/left.md" has no counterpart in the target',
        'src/flows/a.md:3: "../absent.md" has no counterpart in the target',
        'src/flows/a.md:4: "/gone" has no counterpart in the target',
    ]
    assert move(text) == (text, listed)


@pytest.mark.parametrize(
    ("references", "message"),
    [
        ("{roots: [/]}", '"/" names no folder'),
        ("{paths: {/: b/}}", '"/" names no file or folder'),
    ],
)
def test_a_reference_that_starts_with_no_folder_is_refused(project, references, message):
    mapping = project.mapping(f"references: {references}\nrules: [{{from: docs/a.md, to: b.md}}]")
    project.write({"docs/a.md": "text"})
    assert project.refused(mapping).startswith(f"kit.yaml:3: {message}")


def test_a_root_may_be_the_given_source_itself(project):
    mapping = project.mapping('root: [""]\nrules: [{from: docs/a.md, to: b.md}]')
    project.write({"src/docs/a.md": "See docs/a.md."}).sync(mapping, source="src")
    assert project.read("b.md") == "See b.md."
