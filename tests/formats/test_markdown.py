from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from transform.formats import markdown

LINES = [
    *("", "text 日本", "- item", "> quote", "    code", "# Title", "===", "<div>", "<!-- a -->"),
    *("```", "```", "````py", "~~~", "``` a`b", "  ```", "> ```", "- ```", "a ``` b", "```  "),
]
documents = st.lists(st.sampled_from(LINES), max_size=10).map(lambda lines: "\n".join([*lines, ""]))


def line_numbers(text, offsets):
    return [text.count("\n", 0, offset) for offset in offsets]


@settings(max_examples=1000)
@given(documents)
def test_fences_and_headings_stand_where_another_parser_finds_them(text):
    tokens = MarkdownIt().parse(text)
    fences = markdown.fences(text).ranges
    assert line_numbers(text, [start for start, _ in fences]) == [
        token.map[0] for token in tokens if token.type == "fence"
    ]
    assert line_numbers(text, [section.start for section in markdown.sections(text)]) == [
        token.map[0] for token in tokens if token.type == "heading_open" and token.level == 0
    ]
