"""The `replace` step: computed replacements, and keeping to prose or to code."""

import json

import pytest

from transform.core import limits

PAGE = "---\nkey: x\n---\nx `x` x\n\n```\nx\n```\n\n    x\n"


def mapping(project, text, path="a.md", **options):
    step = json.dumps({"replace": options})
    project.write({path: text})
    return project.mapping(f"rules: [{{from: {path}, to: out/, steps: [{step}]}}]")


def replaced(project, text, **options):
    project.sync(mapping(project, text, **options))
    return project.read("out/a.md")


@pytest.mark.parametrize(
    ("pattern", "new", "text", "expected"),
    [
        (r"__(\w+)__", "{{ match[1] | lower }}", "__A__ __B__ __A__", "a b a"),
        (r"(?P<items>\w)!", "{{ match.items }}{{ match['items'] }}{{ match[0] }}", "a!", "aaa!"),
        (r"(a)|(b)", r"[{{ match[1] }}|\2]", "ab", "[a|][|b]"),
        (r"<(.*)>", r"\1\n{{ match[1] }}", r"<C:\1\new>", "C:\\1\\new\nC:\\1\\new"),
        (r"<(.*)>", "{% set x %}{{ match[1] }}{% endset %}{{ x }}", r"<\1>", r"\1"),
        (r"(a)", r"\1{{ 5 }}", "a", "a5"),
        (r"(a)", r"{% raw %}{{< ref \1 >}}{% endraw %}", "a", "{{< ref a >}}"),
        (r"^", "> ", "a\nb", "> a\n> b"),
    ],
)
def test_new_is_computed_from_the_match(project, pattern, new, text, expected):
    assert replaced(project, text, pattern=pattern, new=new) == expected


@pytest.mark.parametrize("finder", ["old", "pattern"])
@pytest.mark.parametrize(
    ("within", "expected"),
    [
        ("prose", "---\nkey: x\n---\nY `x` Y\n\n```\nx\n```\n\n    x\n"),
        ("code", "---\nkey: x\n---\nx `Y` x\n\n```\nY\n```\n\n    Y\n"),
    ],
)
def test_front_matter_is_neither_prose_nor_code(project, finder, within, expected):
    assert replaced(project, PAGE, new="Y", **{finder: "x", "in": within}) == expected


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [(" +$", "a `b` \n", "a `b`\n"), ("<.*>", "<a `b` <c>\n", "<a `b` \n")],
)
def test_a_match_lies_wholly_in_prose_and_sees_whole_lines(project, pattern, text, expected):
    assert replaced(project, text, pattern=pattern, new="", **{"in": "prose"}) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"new": '{{< relref "a" >}}'}, "{% raw %}"),
        ({"new": "{{% note %}}"}, "{% raw %}"),
        ({"new": "{{ match[2] }}"}, "no group 2 (in a.md); use one of: match[0], match[1]"),
        ({"new": r"\2"}, "is not a valid replacement"),
        ({"new": "", "in": "code"}, "is in none of the rule's files"),
        ({"new": "", "in": "prose", "path": "a.py"}, "is for Markdown, which a.py is not"),
    ],
)
def test_faulty_steps(project, options, message):
    assert message in project.refused(mapping(project, "x\n", pattern="(x)", **options))


def test_many_matches_need_none_of_the_reserve(project, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 0.05)
    text = "".join(f"__A{number}__ `__B__`\n\n" for number in range(5000))
    options = {"pattern": r"__(\w+)__", "new": "{{ match[1] | lower }}", "in": "prose"}
    expected = "".join(f"a{number} `__B__`\n\n" for number in range(5000))
    assert replaced(project, text, **options) == expected


def test_an_indented_body_is_dedented(project):
    written = replaced(
        project,
        "!!! note\n    One.\n\n      Two.\n\nAfter.\n",
        pattern=r"^!!! (\w+)\n((?:\n*    .*\n)+)",
        new=":::{{ match[1] }}\n{{ match[2] | dedent }}:::\n",
    )
    assert written == ":::note\nOne.\n\n  Two.\n:::\n\nAfter.\n"
