"""Read the items of a Markdown task list."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.mapping.filters import prose

_TAB_WIDTH = 4
_SPACE = r"[^\S\n]"  # pasted text has no-break spaces
_BULLET = rf"(?:[-*+]|\d{{1,9}}[.)]){_SPACE}"
# An item runs on over indented lines that start no other item and no fence.
_CONTINUATION = rf"\n{_SPACE}++(?!{_BULLET}|```|~~~)\S.*"
_TASK = (
    rf"^(?P<indent>{_SPACE}*){_BULLET}+\[(?P<box>[xX]|{_SPACE})\]{_SPACE}+"
    rf"(?P<text>\S.*(?:{_CONTINUATION})*)"
)
_COMMENT = r"^[ \t]*<!--(?s:.*?)(?:-->|\Z)"
_TASK_OR_COMMENT = re.compile(f"{_TASK}|{_COMMENT}", re.MULTILINE)


class Task(NamedTuple):
    text: str
    done: bool
    section: str
    depth: int
    line: int

    def __str__(self) -> str:
        return prose(self.text)


class Tasks(list[Task]):
    """This list of tasks prints as a Markdown task list."""

    def __str__(self) -> str:
        lines = []
        deepest_allowed = 0
        for task in self:
            depth = min(task.depth, deepest_allowed)  # its parent may have been filtered out
            deepest_allowed = depth + 1
            indent = "  " * depth
            box = "[x]" if task.done else "[ ]"
            lines.append(f"{indent}- {box} {task}")
        return "\n".join(lines)


def read_tasks(text: str, first_line: int) -> Iterator[Task]:
    """Yield the tasks of a text that starts at line `first_line` of its file."""
    page = Page.split(text)
    sections = markdown.sections(page.body)
    line = first_line + page.head.count("\n")
    counted_to = 0
    parent_indents: list[int] = []
    for match in _find_tasks(page.body):
        line += page.body.count("\n", counted_to, match.start())
        counted_to = match.start()

        indent = len(match["indent"].expandtabs(_TAB_WIDTH))
        while parent_indents and parent_indents[-1] >= indent:
            parent_indents.pop()
        yield Task(
            text=" ".join(match["text"].split()),
            done=match["box"] in "xX",
            section=_heading_above(match.start(), sections),
            depth=len(parent_indents),
            line=line,
        )
        parent_indents.append(indent)


def _find_tasks(text: str) -> Iterator[re.Match[str]]:
    """Yield the tasks outside code fences and comments."""
    fences = markdown.fences(text)
    position = 0
    while match := _TASK_OR_COMMENT.search(text, position):
        if match.start() in fences:
            # A "<!--" in a fence opens no comment, so what it matched is searched again.
            position = match.start() + 1
            continue
        position = match.end()
        if match["text"] is not None:
            yield match


def _heading_above(offset: int, sections: list[markdown.Section]) -> str:
    count_above = bisect_right(sections, offset, key=lambda section: section.start)
    return sections[count_above - 1].title if count_above else ""
