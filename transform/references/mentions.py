"""What every finder of references returns, and what is done with it."""

from collections.abc import Iterable
from typing import NamedTuple

from transform.core.diagnostics import Findings
from transform.formats.text import spliced


class Mention(NamedTuple):
    """A mention is the span of a reference in a text, with what should replace it."""

    start: int
    end: int
    new: str | None
    """The replacement, or None if the reference cannot follow and has to be listed."""


def without_overlaps(found: Iterable[Mention]) -> list[Mention]:
    """Put mentions in order. Of two that overlap, the one that starts or came first is kept."""
    mentions: list[Mention] = []
    for mention in sorted(found, key=lambda mention: mention.start):
        if not mentions or mention.start >= mentions[-1].end:
            mentions.append(mention)
    return mentions


def replaced(text: str, mentions: Iterable[Mention]) -> str:
    return spliced(text, [(start, end, new) for start, end, new in mentions if new is not None])


def report_unresolved(
    text: str, mentions: Iterable[Mention], file: str, cause: str, findings: Findings
) -> None:
    """Warn of each mention that is left as written. `cause` goes behind the quoted reference."""
    line = 1
    counted_to = 0
    for start, end, new in mentions:
        if new is None:
            line += text.count("\n", counted_to, start)
            counted_to = start
            written = text[start:end]
            findings.warn("unresolved", f'"{written}" {cause}', "", file, line, subject=written)
