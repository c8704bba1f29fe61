"""Filters that every template can use, beside Jinja's own."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

from transform.core import names
from transform.core.diagnostics import TransformError, user_error
from transform.core.patterns import pattern
from transform.formats import markdown
from transform.formats.text import spliced, trimmed
from transform.formats.yaml import scalar_text


def _naming(convert: Callable[[str], str]) -> Callable[[Any], str]:
    def name(value: Any) -> str:
        if not (result := convert(str(value))):
            raise user_error(f'"{value}" has no letter or digit to make a name from', "rename it")
        return result

    return name


def _one_line(value: Any) -> str:
    return " ".join(str(value).split())


def prose(value: Any) -> str:
    """Any data as one line, in which nothing hides what follows, imports a file or is run."""
    text = _one_line(_flattened(value))
    # The "x" keeps text that starts like an HTML block or a fence from being parsed as one.
    code = markdown.code("x" + text) if "`" in text else ()
    active = re.finditer(r"<(?=!--)|(?<![^\s(])@(?=\S)|^(?=```|~~~)", text)
    escapes = [(m.start(), m.start(), "\\") for m in active if m.start() + 1 not in code]
    return spliced(text, escapes).replace("!`", "! `")


def _flattened(value: Any, inner: bool = False) -> str:
    if isinstance(value, Mapping):
        text = "; ".join(f"{k}: {t}" for k, v in value.items() if (t := _flattened(v, True)))
        return f"({text})" if inner and text else text
    if isinstance(value, list):
        return ", ".join(filter(None, (_flattened(item, True) for item in value)))
    return json.dumps(value) if isinstance(value, bool) else "" if value is None else str(value)


def _ticks(text: str, least: int) -> str:
    return "`" * max(least, 1 + max(map(len, re.findall(r"`+", text)), default=0))


def code_span(value: Any) -> str:
    text = _one_line(value)
    padding = " " * ("`" in text or text.endswith("!"))
    return text and f"{_ticks(text, 1)}{padding}{text}{padding}{_ticks(text, 1)}"


def _fenced(value: Any, language: str = "") -> str:
    text = trimmed(str(value))
    return f"{_ticks(text, 3)}{language}\n{text}{_ticks(text, 3)}"


def _matching(items: Iterable[Any], globs: str | list[str], key: str = "") -> list[Any]:
    """Globs from a source are data, so one that we cannot read matches nothing."""
    wanted = []
    for glob in [globs] if isinstance(globs, str) else globs:
        with suppress(TransformError):
            wanted.append(pattern(glob))
    paths = ((item, str(item[key] if key else item).removeprefix("./")) for item in items)
    return [item for item, path in paths if any(w.match(path) is not None for w in wanted)]


FILTERS: dict[str, Callable[..., Any]] = {
    "kebab": _naming(names.kebab),
    "snake": _naming(names.snake),
    "yaml": lambda value: scalar_text(
        value if isinstance(value, int | float | list) else str(value)
    ),
    "json": lambda value: json.dumps(value, ensure_ascii=False),
    "matching": _matching,
    "prose": prose,
    "code": code_span,
    "fenced": _fenced,
    "one_line": _one_line,
    "cell": lambda value: _one_line("" if value is None else value).replace("|", "\\|"),
    "shift_headings": lambda text, by: markdown.shift_headings(str(text), by),
    "paragraphs": lambda text: trimmed(markdown.close_fence(str(text))),
}
