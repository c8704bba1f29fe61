"""This module finds, reads and edits front matter in TOML and JSON, as static sites have it."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from transform.core.dates import iso_text
from transform.core.diagnostics import user_error
from transform.core.nodes import Value
from transform.core.paths import suffix
from transform.formats import structured
from transform.formats.text import line_at, line_end, line_start, spliced, with_final_newline

# Every run imports this module and few meet such a head, so the expressions are compiled on use.
_TOML_OPENING = r"""\s*+\+\+\+[ \t]*\n(?=(?:\s|#.*)*+(?:\[|["'\w][^\n=]*=|\+\+\+))"""
_TOML_CLOSING = r"(?m)^\+\+\+[ \t]*(?:\n|\Z)"
_JSON_OPENING = r'\s*+\{\s*+"(?:[^"\\\n]|\\.)*+"\s*:'
_BRACE_ALONE = r"\s*+\{[ \t]*\n"
_JSON_CLOSING = r"(?m)^\}[ \t]*(?:\n|\Z)"
_FIRST_KEY = r"""[\s\[]*+(?P<key>"(?:[^"\\]|\\.)*"|'[^']*'|[\w-]+)"""
# Instruction files such as .cursorrules are often JSON from top to bottom, and that is their text.
_MAY_OPEN_WITH_JSON = (".md", ".markdown", ".mdx")


class KeyPlace(NamedTuple):
    """A place is where a top-level key is written, with the text that belongs to it there."""

    key: str
    start: int
    end: int


def find_head(path: str, text: str) -> str:
    """Return the TOML or JSON front matter with which a Markdown file starts, or else ""."""
    if opening := _toml_opening(text):
        closing = re.compile(_TOML_CLOSING).search(text, opening.end())
        return text[: closing.end()] if closing else ""
    if not _opens_with_json(path, text):
        return ""
    try:
        _, end = json.JSONDecoder().raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):  # reading the head will say what is wrong with it
        closing = re.search(_JSON_CLOSING, text)
        return text[: closing.end()] if closing and re.match(_BRACE_ALONE, text) else ""
    rest_of_line = text[end : line_end(text, end)]
    return "" if rest_of_line.strip() else text[:end] + rest_of_line


def refuse_unclosed_head(path: str, text: str) -> None:
    """Raise if a text in which `find_head` found nothing opens like front matter."""
    if _toml_opening(text):
        raise user_error("the front matter never closes", "end it with a line of +++", line=1)
    if _opens_with_json(path, text) and re.match(_BRACE_ALONE, text):
        raise user_error("the front matter never closes", "end it with a line of }", line=1)


def syntax_of(head: str) -> str:
    return {"+": "toml", "{": "json"}.get(head.lstrip()[:1], "yaml")


def document(head: str) -> str:
    """Return a head with blank lines for its delimiters, so that its lines keep their numbers."""
    opening, inner, _ = _parts(head)
    return "\n" * opening.count("\n") + inner


def read(head: str) -> dict[str, Value]:
    from transform.formats.front_matter_handlers import HANDLERS  # it is slow to import

    values: dict[str, Value] = HANDLERS[syntax_of(head)].load(document(head))
    return values


def key_places(syntax: str, text: str) -> list[KeyPlace]:
    """Return the places of a valid document's top-level keys, in order. TOML may repeat one."""
    if root := structured.locate(f"head.{syntax}", text):
        return [KeyPlace(str(key), node.head, node.end) for key, node in root.children.items()]

    from transform.formats.toml_statements import statements

    places: list[KeyPlace] = []
    for statement in statements(text):
        if statement.table and statement.value:  # a pair belongs to the header above it
            places[-1] = places[-1]._replace(end=statement.end)
        else:
            places.append(KeyPlace(str(statement.keys[0]), statement.start, statement.end))
    return places


def line_of(head: str, key: str) -> int:
    """Return the line of a key in any letter case, or 1 if it is missing."""
    read(head)  # keys can be located only in a valid head
    text = document(head)
    for place in key_places(syntax_of(head), text):
        if place.key.lower() == key.lower():
            return line_at(text, place.start)
    return 1


def edited(
    head: str, values: Mapping[str, Value], rename: Mapping[str, str], drop: Iterable[str]
) -> str:
    """Rename, drop and set keys by splices. A head that is left without keys becomes ""."""
    syntax = syntax_of(head)
    new_names = _new_names(head, rename)
    dropped = {key.lower() for key in drop}
    if syntax == "json":
        values = json.loads(json.dumps(values, default=iso_text))
    set_keys = {key.lower(): key for key in values}

    opening, text, closing = _parts(head)
    kept = {
        key: value
        for key, value in read(head).items()
        if key.lower() not in dropped or new_names[key].lower() in set_keys
    }
    if not kept and not values:
        return ""
    names = {key: set_keys.get(new_names[key].lower(), new_names[key]) for key in kept}
    wanted = {names[key]: value for key, value in kept.items()}
    if len(wanted) < len(kept):
        twice = next(key for key in kept if list(names.values()).count(names[key]) > 1)
        cause = f'the front matter would have "{names[twice]}" twice'
        raise user_error(cause, "drop one", line=line_of(head, twice))

    text = _renamed(syntax, _rewritten(syntax, text, kept), names)
    text = _rewritten(syntax, text, wanted | dict(values))
    return opening + text + closing


def _toml_opening(text: str) -> re.Match[str] | None:
    return re.match(_TOML_OPENING, text) if syntax_of(text[:80]) == "toml" else None


def _opens_with_json(path: str, text: str) -> bool:
    if syntax_of(text[:80]) != "json" or suffix(path) not in _MAY_OPEN_WITH_JSON:
        return False
    return re.match(_JSON_OPENING, text) is not None


def _parts(head: str) -> tuple[str, str, str]:
    """Return the opening line, what follows it, and the closing line. JSON has no such lines."""
    head = with_final_newline(head)
    if syntax_of(head) == "json":
        return "", head, ""
    start = line_end(head, len(head) - len(head.lstrip()))
    end = line_start(head, len(head) - 1)
    return head[:start], head[start:end], head[end:]


def _new_names(head: str, rename: Mapping[str, str]) -> dict[str, str]:
    by_lower_case = {old.lower(): new for old, new in rename.items()}
    return {key: by_lower_case.get(key.lower(), key) for key in read(head)}


def _renamed(syntax: str, text: str, names: Mapping[str, str]) -> str:
    splices = []
    for place in key_places(syntax, text):
        name = names[place.key]
        written = re.compile(_FIRST_KEY).match(text, place.start)
        if written and name != place.key:
            is_bare = syntax == "toml" and re.fullmatch(r"[\w-]+", name, re.ASCII)
            spelling = name if is_bare else json.dumps(name, ensure_ascii=False)
            splices.append((written.start("key"), written.end("key"), spelling))
    return spliced(text, splices)


def _rewritten(syntax: str, text: str, wanted: dict[str, Value]) -> str:
    path = f"head.{syntax}"
    text = structured.rewrite(path, text, wanted)
    # The editor sees no difference between a date and its text, so such a value is cleared first.
    written = structured.parse(path, text)
    if missed := [key for key in wanted if written[key] != wanted[key]]:
        cleared = structured.rewrite(path, text, wanted | dict.fromkeys(missed, False))
        text = structured.rewrite(path, cleared, wanted)
    return text
