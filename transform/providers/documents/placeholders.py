"""Arguments, shell output and files in the text of a command."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from transform.formats.text import spliced
from transform.providers.losses import ReportLoss, short_list
from transform.providers.profile.schema import Placeholders
from transform.providers.profile.slots import filled, matcher

_HOLES = {
    "shell": r"[^\n]+?",
    "nth": r"\d+",
    "all": "",
    "editor": "",
    "named": r"[^{}\n]+",
    "file": r"[\w./-]*\w",
}


class _Found(NamedTuple):
    start: int
    end: int
    role: str
    value: str


def translated(
    text: str,
    source: Placeholders,
    target: Placeholders,
    exists: Callable[[str], bool],
    report_loss: ReportLoss,
) -> str:
    if source == target:
        return text
    found = _find(text, source, exists)
    splices, lacking = [], []
    for placeholder in found:
        written = text[placeholder.start : placeholder.end]
        if (new := _respelled(placeholder, source, target, exists)) is None:
            lacking.append(written)
        else:
            splices.append((placeholder.start, placeholder.end, new))
    if lacking:
        report_loss(
            "placeholder",
            f"{short_list(dict.fromkeys(lacking))} is not filled in",
            "it stays as plain text",
        )
    starts = {placeholder.start for placeholder in found}
    for literal in _find(text, target, exists):
        if literal.start in starts or literal.role not in ("nth", "shell"):
            continue
        if literal.role == "nth" and target.escape:
            splices.append((literal.start, literal.start, target.escape))
        elif literal.role == "shell":
            splices.append((literal.start + 1, literal.start + 1, " "))
            report_loss(
                "reworded",
                f"the plain text {text[literal.start : literal.end]} would be run",
                "a space is put in",
            )
        else:
            written = text[literal.start : literal.end]
            report_loss(
                "placeholder", f"the plain text {written} becomes a placeholder", "reword it"
            )
    if source.escape and source.nth and not target.nth:
        escaped = matcher(source.escape + source.nth[0], _HOLES["nth"]).finditer(text)
        splices += ((match.start(), match.start() + len(source.escape), "") for match in escaped)
    return spliced(text, splices)


def used(text: str, syntax: Placeholders) -> list[str]:
    """The placeholders that cannot be mistaken for prose or for code."""
    found = _find(text, syntax, lambda path: False)
    return [text[p.start : p.end] for p in found if p.role != "nth"]


def _respelled(
    found: _Found, source: Placeholders, target: Placeholders, exists: Callable[[str], bool]
) -> str | None:
    if not (spellings := getattr(target, found.role)):
        return None
    if found.role == "editor":
        return None
    if found.role == "nth":
        return filled(spellings[0], int(found.value) - source.first + target.first)
    if found.role == "shell":
        # Arguments inside a command are quoted by one agent and not by another.
        inner = _find(found.value, source, exists)
        if inner or spellings[0][-1] in found.value:
            return None
    return filled(spellings[0], found.value)


def _find(text: str, syntax: Placeholders, exists: Callable[[str], bool]) -> list[_Found]:
    """In order. Of two that overlap, the one that starts first and is longest counts."""
    found: list[_Found] = []
    for candidate in sorted(_candidates(text, syntax, exists), key=lambda c: (c.start, -c.end)):
        if not found or candidate.start >= found[-1].end:
            found.append(candidate)
    return found


def _candidates(text: str, syntax: Placeholders, exists: Callable[[str], bool]) -> Iterator[_Found]:
    for role, hole in _HOLES.items():
        for spelling in getattr(syntax, role):
            if spelling[0] not in text:
                continue
            for match in matcher(spelling, hole).finditer(text):
                value, before = (
                    match.groupdict().get("x", ""),
                    text[match.start() - 1 : match.start()],
                )
                if role == "nth" and syntax.escape and before == syntax.escape:
                    continue
                if role in ("file", "shell") and re.match(r"[\w`]", before):
                    continue
                if role != "file" or not spelling.endswith(">") or exists(value):
                    yield _Found(*match.span(), role, value)
