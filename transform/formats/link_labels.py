"""This module keeps apart the labels of reference links when texts are joined into one file.

In one file, the first definition of a label serves all the references to it. The parser counts
bytes, so the work is done on UTF-8.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from transform.core.lazy_regex import lazy_regex
from transform.formats.link_destinations import LABEL, link_parser, without_html

_BRACKETED = lazy_regex(r"\[([^\[\]]++)\]")
_LAST_LABEL = lazy_regex(rb"\[(?:\\.|[^\\\[\]])*+\]\Z", re.DOTALL)

# An edit is a range of bytes and what replaces it.
_Edit = tuple[int, int, str]


def with_distinct_labels(text: str, defined: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """Rename each label that `defined` has for another destination. The visible text stays.

    Return the text and its own definitions, to be added to `defined` for the next text.
    """
    if "]:" not in text:
        return text, {}
    data = text.encode(errors="surrogatepass")
    readable = without_html(text.encode(errors="replace"))
    definitions = link_parser().reference_definitions(readable.decode())
    in_brackets = {_normalized(label) for label in _BRACKETED.findall(text)}

    own = {}
    new_labels = {}
    edits: list[_Edit] = []
    for written, definition in sorted(definitions.items()):
        label = _normalized(written)
        destination = definition["dest"]
        if defined.get(label, destination) != destination:
            new_label = _free_label(label, destination, defined, in_brackets)
            new_labels[label] = new_label
            span = definition["span"]
            if brackets := LABEL.search(readable, span["start"], span["end"]):
                edits.append((brackets.start(), brackets.end(), f"[{new_label}]"))
            label = new_label
        own[label] = destination
    if not new_labels:
        return text, own
    edits += _renamed_references(readable, new_labels)
    return _edited(data, edits), own


def _normalized(label: str) -> str:
    return " ".join(label.split()).casefold()


def _free_label(label: str, destination: str, defined: Mapping[str, str], taken: set[str]) -> str:
    """Return a numbered label that the text lacks, and that leads nowhere else in the file."""
    numbered = (f"{label}-{number}" for number in count(2))
    return next(
        candidate
        for candidate in numbered
        if candidate not in taken and defined.get(candidate, destination) == destination
    )


def _renamed_references(data: bytes, new_labels: Mapping[str, str]) -> Iterator[_Edit]:
    for link, start, end in _links_and_images(data):
        new_label = new_labels.get(_normalized(link["id"]))
        if new_label is None:
            continue
        if link["link_type"] == "Shortcut":
            yield end, end, f"[{new_label}]"
        elif link["link_type"] == "Collapsed":  # the parser's span ends before the []
            yield end, end + len(b"[]"), f"[{new_label}]"
        elif brackets := _LAST_LABEL.search(data, start, end):
            yield brackets.start(), end, f"[{new_label}]"


def _links_and_images(data: bytes) -> Iterator[tuple[Any, int, int]]:
    for event, span in link_parser().events_with_range(data.decode()):
        match event:
            case {"Start": {"Link": link} | {"Image": link}}:
                yield link, span["start"], span["end"]


def _edited(data: bytes, edits: list[_Edit]) -> str:
    pieces = []
    position = 0
    for start, end, replacement in sorted(edits):
        pieces += [data[position:start], replacement.encode()]
        position = end
    pieces.append(data[position:])
    return b"".join(pieces).decode(errors="surrogatepass")
