"""Write the page's data as JSON that is safe inside a script element."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import BinaryIO

from transform.core.nodes import Value
from transform.report.terminal import escape_unsafe


class SharedTexts:
    """Long texts are stored once and named by number, since agents get copies of the same text."""

    def __init__(self) -> None:
        # One wide character would make a str up to four times as large as its bytes.
        self._numbers: dict[bytes, int] = {}

    def add(self, text: str) -> int:
        return self._numbers.setdefault(text.encode(), len(self._numbers))

    def __iter__(self) -> Iterator[str]:
        return (text.decode() for text in self._numbers)


def write_lists(lists: Mapping[str, Iterable[Value]], page: BinaryIO) -> None:
    """Write an object of lists in order, item by item, so that no list is ever held whole."""
    page.write(b"{")
    for position, (name, items) in enumerate(lists.items()):
        if position:
            page.write(b",")
        page.write(_encode(name) + b":[")
        for index, item in enumerate(items):
            if index:
                page.write(b",")
            page.write(_encode(item))
        page.write(b"]")
    page.write(b"}")


def _encode(value: Value) -> bytes:
    text = json.dumps(_visible(value), ensure_ascii=False, separators=(",", ":"))
    # Only "</script" and "<!--" mean anything to a browser that is reading a script element.
    return text.replace("</", "<\\/").replace("<!", "\\u003c!").encode()


def _visible(value: Value) -> Value:
    """Escape the hidden characters of every text, so that no field can be forgotten."""
    if isinstance(value, str):
        return escape_unsafe(value)
    if isinstance(value, dict):
        return {key: _visible(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_visible(each) for each in value]
    return value
