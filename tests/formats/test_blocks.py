"""These tests compare the block editor with a Markdown parser that is not ours."""

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from transform.core.files import File
from transform.sync.editors.blocks import BlockEditor
from transform.sync.records.record import NO_FLAGS, Record
from transform.sync.units import Place, Unit, UnitKind

PLACE = Place("a.md", UnitKind.BLOCK, "kit/a")
BEGIN = "<!-- transform:begin kit/a -->"
END = "<!-- transform:end kit/a -->"
LINES = [
    "",
    "text",
    "# Title",
    "```",
    "````py",
    "~~~",
    "- item",
    "  ```",
    "> ```",
    "    code",
    "日本",
]


def documents(lines):
    return st.lists(st.sampled_from(lines), max_size=8).map("\n".join)


def markers(file):
    """Return the markers that stand outside code."""
    html = (t.content for t in MarkdownIt().parse(file.data.decode()) if t.type == "html_block")
    return [line for content in html for line in content.splitlines() if line in (BEGIN, END)]


@settings(max_examples=400)
@given(documents(LINES), documents([*LINES, BEGIN, END]))
def test_any_content_goes_into_any_document_and_out_again(mine, content):
    original = File(mine.encode())
    unit = Unit("a.md", content.encode())
    editor = BlockEditor("a.md", original, {})
    _, flags = editor.put(PLACE, unit, None, NO_FLAGS)
    written = editor.result()
    assert markers(written) == [BEGIN, END]

    editor = BlockEditor("a.md", written, {})
    assert editor.actual(PLACE, None) == editor.comparable(unit.content)
    editor.remove(PLACE, Record((), flags))
    assert editor.result() == original
