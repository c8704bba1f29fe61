"""Arguments, shell output and files in the text of a command."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from transform.formats.text import Splice, spliced
from transform.providers.losses import ReportLoss, short_list
from transform.providers.profile.schema import Placeholders
from transform.providers.profile.slots import fill_slots, slot_pattern
from transform.providers.values import without_repeats

FileExists = Callable[[str], bool]

# For each key of `Placeholders`, what its slot may hold.
_SLOT_CONTENT = {
    "shell": r"[^\n]+?",
    "nth": r"\d+",
    "all": "",
    "editor": "",
    "named": r"[^{}\n]+",
    "file": r"[\w./-]*\w",
}


class _Placeholder(NamedTuple):
    start: int
    end: int
    written: str
    kind: str
    value: str
    """What stands in its slot."""


def translated(
    text: str,
    source: Placeholders,
    target: Placeholders,
    exists: FileExists,
    report_loss: ReportLoss,
) -> str:
    """Return a command's text with its placeholders as the target spells them."""
    if source == target:
        return text
    placeholders = _find(text, source, exists)
    splices: list[Splice] = []
    unknown = []
    for placeholder in placeholders:
        spelling = _respelled(placeholder, source, target, exists)
        if spelling is None:
            unknown.append(placeholder.written)
        else:
            splices.append((placeholder.start, placeholder.end, spelling))
    if unknown:
        report_unfilled(unknown, report_loss)

    starts = {placeholder.start for placeholder in placeholders}
    for lookalike in _find(text, target, exists):
        if lookalike.start not in starts:
            splices += _kept_plain(lookalike, target, report_loss)
    if source.escape and source.nth and not target.nth:
        splices += _without_escapes(text, source)
    return spliced(text, splices)


def used_placeholders(text: str, syntax: Placeholders) -> list[str]:
    """Return the placeholders in a text that cannot be mistaken for prose or for code."""
    found = _find(text, syntax, exists=lambda path: False)
    return [placeholder.written for placeholder in found if placeholder.kind != "nth"]


def report_unfilled(placeholders: list[str], report_loss: ReportLoss) -> None:
    cause = f"{short_list(without_repeats(placeholders))} is not filled in"
    report_loss("placeholder", cause, "it stays as plain text")


def _respelled(
    placeholder: _Placeholder, source: Placeholders, target: Placeholders, exists: FileExists
) -> str | None:
    """Return the target's spelling of a placeholder, or None if it has none."""
    spellings: tuple[str, ...] = getattr(target, placeholder.kind)
    if not spellings or placeholder.kind == "editor":
        return None
    spelling = spellings[0]
    if placeholder.kind == "nth":
        return fill_slots(spelling, int(placeholder.value) - source.first + target.first)
    if placeholder.kind == "shell":
        # One agent quotes the arguments inside a shell command, and another does not.
        has_arguments = _find(placeholder.value, source, exists)
        would_end_early = spelling[-1] in placeholder.value
        if has_arguments or would_end_early:
            return None
    return fill_slots(spelling, placeholder.value)


def _kept_plain(
    lookalike: _Placeholder, target: Placeholders, report_loss: ReportLoss
) -> list[Splice]:
    """Keep the target from taking plain text for a placeholder."""
    start = lookalike.start
    if lookalike.kind == "shell":
        cause = f"the plain text {lookalike.written} would be run"
        report_loss("reworded", cause, "a space is put in")
        return [(start + 1, start + 1, " ")]
    if lookalike.kind == "nth" and target.escape:
        return [(start, start, target.escape)]
    if lookalike.kind == "nth":
        cause = f"the plain text {lookalike.written} becomes a placeholder"
        report_loss("placeholder", cause, "reword it")
    return []


def _without_escapes(text: str, syntax: Placeholders) -> Iterator[Splice]:
    escaped = slot_pattern(syntax.escape + syntax.nth[0], _SLOT_CONTENT["nth"])
    for match in escaped.finditer(text):
        yield match.start(), match.start() + len(syntax.escape), ""


def _find(text: str, syntax: Placeholders, exists: FileExists) -> list[_Placeholder]:
    """Return a text's placeholders in order. Of two that overlap, the earlier or longer wins."""
    candidates = list(_candidates(text, syntax, exists))
    candidates.sort(key=lambda candidate: (candidate.start, -candidate.end))
    found: list[_Placeholder] = []
    for candidate in candidates:
        if not found or candidate.start >= found[-1].end:
            found.append(candidate)
    return found


def _candidates(text: str, syntax: Placeholders, exists: FileExists) -> Iterator[_Placeholder]:
    for kind, slot_content in _SLOT_CONTENT.items():
        for spelling in getattr(syntax, kind):
            if spelling[0] not in text:  # far quicker than the search
                continue
            for match in slot_pattern(spelling, slot_content).finditer(text):
                value = match.groupdict().get("x", "")
                previous = text[match.start() - 1 : match.start()]
                if kind == "nth" and syntax.escape and previous == syntax.escape:
                    continue
                if kind in ("file", "shell") and re.match(r"[\w`]", previous):
                    continue
                # With nothing to close it, "@name" is a file only if that file is there.
                if kind == "file" and spelling.endswith(">") and not exists(value):
                    continue
                yield _Placeholder(match.start(), match.end(), match[0], kind, value)
