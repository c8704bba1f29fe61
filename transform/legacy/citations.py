"""Cite the passage of a file that answers a query best."""

import re
from bisect import bisect_left

from transform.core.secrets import mask
from transform.formats.front_matter import Page
from transform.formats.text import line_at, line_start
from transform.legacy.matching import Match, TermFinder
from transform.legacy.passages import Passage, passages
from transform.legacy.ranking import WINDOW, Ranked, Weights, densest, total
from transform.legacy.results import Hit
from transform.legacy.tokens import fold, unfolded

_LEAD = 50
_FRONT_MATTER_SHARE = 0.5


def cite(ranked: Ranked, matcher: TermFinder, weights: Weights) -> Hit:
    document = ranked.document
    text = mask(document.text)  # before clipping, which could cut a credential from its name
    matches = _matches(text, matcher)
    passage, focus = _best(document.path, text, matches, weights)
    first, last = _stripped(text, passage.start, passage.end)
    start, end = _clip(text, first, last, max(first, focus))
    return Hit(
        document.path,
        line_at(text, first),
        line_at(text, max(first, last - 1)),
        passage.trail,
        text[start:end],
        _marks(matches, start, end),
        document.kind,
        mask(document.type),
        mask(document.status),
        document.date,
        round(ranked.score, 2),
    )


def _matches(text: str, matcher: TermFinder) -> list[Match]:
    folded = fold(text)
    matches = matcher.matches(folded)
    if folded == text:
        return matches
    offsets = sorted({offset for match in matches for offset in match[:2]})
    places = dict(zip(offsets, unfolded(text, offsets), strict=True))
    return [Match(places[start], places[end], sought) for start, end, sought in matches]


def _best(path: str, text: str, matches: list[Match], weights: Weights) -> tuple[Passage, int]:
    """The passage, and where its terms start. A file found by name is quoted from the top."""
    starts, head = [match.start for match in matches], len(Page.split(text).head)
    options = []
    for passage in passages(path, text):
        inner = matches[bisect_left(starts, passage.start) : bisect_left(starts, passage.end)]
        if matches and not inner:
            continue
        weight, focus = densest(inner, weights)
        weight += total({match.sought for match in inner}, weights)
        is_body = passage.start >= head and bool(text[passage.start : passage.end].strip())
        merit = round(weight * (1 if is_body else _FRONT_MATTER_SHARE), 6), is_body, len(inner)
        options.append((merit, passage, focus))
    best = max(options, key=lambda option: option[0], default=((), Passage(0, 0, ()), 0))
    return best[1], best[2]


def _stripped(text: str, start: int, end: int) -> tuple[int, int]:
    inner = text[start:end]
    start += len(inner) - len(inner.lstrip()) if inner.strip() else 0
    return start, start + len(inner.strip())


def _clip(text: str, first: int, last: int, focus: int) -> tuple[int, int]:
    """A stretch around the focus that ends with a line if it can, and never within a word."""
    start = max(first, line_start(text, focus))
    if focus - start > 2 * _LEAD:
        start = focus - len(re.sub(r"^[0-9A-Za-z]*", "", text[focus - _LEAD : focus]))
    end = min(last, focus + WINDOW + 20)
    if end < last:
        whole_words = re.sub(r"[0-9A-Za-z]{1,20}\Z", "", text[start:end])
        line = text.rfind("\n", focus + WINDOW // 2, end)
        end = line if line >= 0 else start + len(whole_words)
    return _stripped(text, start, end)


def _marks(matches: list[Match], start: int, end: int) -> tuple[tuple[int, int], ...]:
    marks: list[tuple[int, int]] = []
    for match in (match for match in matches if start <= match.start < end):
        low, high = match.start - start, min(match.end, end) - start
        if marks and low <= marks[-1][1]:
            low, previous = marks.pop()
            high = max(high, previous)
        marks.append((low, high))
    return tuple(marks)
