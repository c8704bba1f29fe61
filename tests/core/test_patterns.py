from datetime import date

import pytest

from transform import TransformError
from transform.core.patterns import pattern


@pytest.mark.parametrize(
    ("text", "path", "captures"),
    [
        ("a/*.md", "a/b.md", {}),
        ("a/*.md", "A/B.MD", {}),
        ("a/*.md", "a/b/c.md", None),
        ("a/**/*.md", "a/c.md", {}),
        ("a/", "a/b/.c", {}),
        ("a/{name}.md", "a/v1.2.md", {"name": "v1.2"}),
        ("{**folder}/{name}.md", "a/b/c.md", {"folder": "a/b", "name": "c"}),
        ("{**folder}/{name}.md", "c.md", {"folder": "", "name": "c"}),
        ("*.{md,mdc}", "a.mdc", {}),
        ("[x] (1)+?.md", "[x] (1)+a.md", {}),
        ("????-??-??-{slug}.md", "2020-01-02-my-post.md", {"slug": "my-post"}),
        (r"p/{y:\d{4}}-{rest}", "p/2020-a-b", {"y": "2020", "rest": "a-b"}),
        (r"{y:^\d{2,4}$}/{x:[^/}]+}", "20/a", {"y": "20", "x": "a"}),
        (r"{y:\d{4}}.md", "202.md", None),
        ("{n:int}-{rest}", "07-a-b", {"n": 7, "rest": "a-b"}),
        ("{a:word}-{rest}", "é1-a-b", {"a": "é1", "rest": "a-b"}),
        ("{day:date}-{rest}", "2020-01-02-a-b", {"day": date(2020, 1, 2), "rest": "a-b"}),
        ("{a:.+}-{b}", "x-y-z", {"a": "x-y", "b": "z"}),
        ("{a:.+?}-{b}", "x-y-z", {"a": "x", "b": "y-z"}),
        ("{a:.+}/**", "x/y/z", {"a": "x"}),
        ("{lang:en|de}.md", "de.md", {"lang": "de"}),
        ("{sc:build,sc:test}.md", "sc:test.md", {}),
        ("{name}.{ext}", "a.b.md", {"name": "a.b", "ext": "md"}),
        (
            "{y}-{m}-{d}-{s}",
            "2020-01-02-10-tips",
            {"y": "2020", "m": "01", "d": "02", "s": "10-tips"},
        ),
    ],
)
def test_matching(text, path, captures):
    assert pattern(text).match(path) == captures


@pytest.mark.parametrize(
    "text",
    [
        *("../*", "{a", "{a b}", "{a}/{a}", "*a" * 9, "../{a:int}", "{a:int}{a:int}"),
        *("{a:itn}", "{a:(}", "{a:x)(y}", r"{a:(.)\1}", "{a:(x{9999}){9999}}"),
        "{a:" + "(" * 30 + "x)+" * 30 + "}",
    ],
)
def test_bad_patterns_are_refused(text):
    with pytest.raises(TransformError):
        pattern(text)
