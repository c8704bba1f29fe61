"""The filters that every template can use, besides Jinja's own."""

import json
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from transform.core import dates, names
from transform.core.budget import check_size
from transform.core.diagnostics import TransformError, user_error
from transform.core.patterns import pattern
from transform.formats import markdown
from transform.formats.text import spliced, trimmed
from transform.formats.yaml import scalar_text
from transform.mapping.globs import matches_any

# This matches the start of an HTML comment, of an @import, or of a fence.
_ACTIVE_MARKUP = re.compile(r"<(?=!--)|(?<![^\s(])@(?=\S)|^(?=```|~~~)")


def _name_filter(convert: Callable[[str], str]) -> Callable[[Any], str]:
    """Return a filter that makes a name with `convert`, and refuses an empty result."""

    def make_name(value: Any) -> str:
        name = convert(str(value))
        if not name:
            raise user_error(f'"{value}" has no letter or digit to make a name from', "rename it")
        return name

    return make_name


def _yaml(value: Any) -> str:
    if isinstance(value, int | float | list | date):
        return scalar_text(value)
    return scalar_text(str(value))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=dates.iso_text)


def _date(value: Any, format: str = "", read: str = "") -> date | str:
    if not isinstance(value, date):
        value = dates.read_date(str(value), read)
    moment: date = value
    return moment.strftime(format) if format else moment


def _as_list(value: Any, separator: str = "") -> list[Any]:
    if value is None:
        return []
    if isinstance(value, str):
        items = value.split(separator) if separator else [value]
        return [item.strip() for item in items if item.strip()]
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        return list(value)
    return [value]


def _dedent(text: Any) -> str:
    return textwrap.dedent(str(text))


def _indent(text: Any, width: int | str = 4, first: bool = False, blank: bool = False) -> str:
    """Indent as Jinja does, whose filter also breaks lines at form feeds and the like."""
    first_line, *lines = str(text).split("\n")
    check_size((len(lines) + 1) * (len(width) if isinstance(width, str) else width))
    margin = width if isinstance(width, str) else " " * width
    if first:
        first_line = margin + first_line
    return "\n".join([first_line, *(margin + line if line or blank else "" for line in lines)])


def _one_line(value: Any) -> str:
    return " ".join(str(value).split())


def _table_cell(value: Any) -> str:
    if value is None:
        return ""
    return _one_line(value).replace("|", "\\|")


def _shift_headings(text: Any, by: int) -> str:
    return markdown.shift_headings(str(text), by)


def _paragraphs(text: Any) -> str:
    return trimmed(markdown.close_fence(str(text)))


def prose(value: Any) -> str:
    """Return any data as one line that opens no comment, imports no file and runs no command."""
    text = _one_line(_flatten(value))
    # The "x" keeps text that starts like an HTML block or a fence from being parsed as one.
    prefix = "x"
    code = markdown.code(prefix + text) if "`" in text else ()
    escapes = []
    for markup in _ACTIVE_MARKUP.finditer(text):
        start = markup.start()
        if len(prefix) + start not in code:
            escapes.append((start, start, "\\"))
    return defuse_commands(spliced(text, escapes))


def defuse_commands(text: str) -> str:
    """Break up each !`command`, which an agent would run."""
    return text.replace("!`", "! `")


def _flatten(value: Any, *, nested: bool = False) -> str:
    """Write nested data as running text, without its empty values."""
    if isinstance(value, Mapping):
        entries = []
        for key, inner in value.items():
            if inner_text := _flatten(inner, nested=True):
                entries.append(f"{key}: {inner_text}")
        text = "; ".join(entries)
        return f"({text})" if nested and text else text
    if isinstance(value, list):
        items = [_flatten(item, nested=True) for item in value]
        return ", ".join(item for item in items if item)
    if isinstance(value, bool):
        return json.dumps(value)
    if value is None:
        return ""
    return str(value)


def code_span(value: Any) -> str:
    text = _one_line(value)
    if not text:
        return ""
    # Without spaces, a backtick would join the delimiter, and a last "!" would start a command.
    if "`" in text or text.endswith("!"):
        text = f" {text} "
    delimiter = markdown.backticks_around(text, at_least=1)
    return f"{delimiter}{text}{delimiter}"


def _fenced(value: Any, language: str = "") -> str:
    text = trimmed(str(value))
    fence = markdown.backticks_around(text, at_least=3)
    return f"{fence}{language}\n{text}{fence}"


def _matching(items: Iterable[Any], globs: str | list[str], key: str = "") -> list[Any]:
    """Return the items that match a glob, or whose value for `key` does."""
    if isinstance(globs, str):
        globs = [globs]
    patterns = []
    for glob in globs:
        # Globs from a source are data, so a malformed one just matches nothing.
        with suppress(TransformError):
            patterns.append(pattern(glob))

    matching = []
    for item in items:
        path = str(item[key] if key else item)
        if matches_any(patterns, path.removeprefix("./")):
            matching.append(item)
    return matching


FILTERS: dict[str, Callable[..., Any]] = {
    "kebab": _name_filter(names.kebab),
    "snake": _name_filter(names.snake),
    "yaml": _yaml,
    "json": _json,
    "string": str,  # Jinja's own would leave a timestamp one
    "date": _date,
    "as_list": _as_list,
    "dedent": _dedent,
    "indent": _indent,
    "matching": _matching,
    "prose": prose,
    "code": code_span,
    "fenced": _fenced,
    "one_line": _one_line,
    "cell": _table_cell,
    "shift_headings": _shift_headings,
    "paragraphs": _paragraphs,
}
