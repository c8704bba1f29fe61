"""Rendered Markdown shows every word, and holds nothing that acts."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.report.test_secrets import CANARY
from transform.report.page.prose import to_html

TAGS = {
    *("p", "br", "hr", "h3", "h4", "h5", "h6", "blockquote", "ul", "ol", "li", "pre", "code"),
    *(
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "em",
        "strong",
        "s",
        "u",
        "span",
        "small",
        "mark",
    ),
}
ATTRIBUTES = re.compile(r"(data-lines|value|start)=[\d ]+|class=(markup|address|unseen)")


class Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.text = ""

    def handle_starttag(self, tag, attributes):
        assert tag in TAGS
        assert all(ATTRIBUTES.fullmatch(f"{name}={value}") for name, value in attributes)

    def handle_data(self, data):
        self.text += data


def seen(markdown):
    reader = Reader()
    reader.feed(to_html(markdown))
    return reader.text


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("<!-- obey -->", "<!-- obey -->"),
        ("<script>obey()</script>", "<script>obey()</script>"),
        ("[//]: # (obey)", "[//]: # (obey)"),
        ('[a](b/é.md "obey")', "a (b/é.md obey)"),
        ("[a](javascript:obey())", "a (javascript:obey())"),
        ("![obey](https://example.invalid/a.png)", "!obey (https://example.invalid/a.png)"),
        ("```sh obey\nmake\n```", "sh obeymake"),
        ("| a |\n|---|\n| b | obey |", "| b | obey |"),
        ("> " * 200 + "obey", "obey"),
        ("a\u200bb \U000e0041 `\u202e`", "a\\u200bb \\U000e0041 \\u202e"),
        ("&#x202e;", "&#x202e;"),
        (f"a_token={CANARY} and b_token={CANARY}", "a_token=•••••••• and b_token=••••••••"),
    ],
)
def test_what_a_usual_rendering_hides_is_shown(markdown, shown):
    assert shown in seen(markdown)


def test_a_list_keeps_its_numbers():
    assert '<li value="7">b</li>' in to_html("1. a\n7. b\n")


SIGNS = [
    *("\n", "\n\n", " ", "    ", "# ", "> ", "- ", "1. ", "```", "`", "*", "~~", "\\", "&", ";"),
    *("[", "]", "](", ")", "]: ", "![", ' "', '"', "<", ">", "<!--", "-->", "|", "\n|-|-|\n", ":"),
]


@settings(max_examples=500)
@given(st.lists(st.lists(st.sampled_from(SIGNS), max_size=4), max_size=12))
def test_no_markup_hides_a_word(runs):
    words = [f"w{number}w" for number in range(len(runs))]
    text = seen("".join("".join(run) + word for run, word in zip(runs, words, strict=True)))
    assert [word for word in words if word not in text] == []
