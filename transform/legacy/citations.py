"""Cite the passage of a file that answers a query best."""

import re
from bisect import bisect_left
from typing import NamedTuple

from transform.core.secrets import mask
from transform.formats.front_matter import Page
from transform.formats.text import line_at, line_start
from transform.legacy.matching import Match, TermFinder
from transform.legacy.passages import Passage, passages
from transform.legacy.ranking import (
    SCORE_DIGITS,
    WINDOW,
    Ranked,
    Weights,
    heaviest_cluster,
    total_weight,
)
from transform.legacy.results import Hit
from transform.legacy.tokens import fold, original_offsets

_FRONT_MATTER_FACTOR = 0.5
# A snippet starts with the line of its terms. If that is too far back, it starts shortly before.
_MAX_LEAD = 100
_SHORT_LEAD = 50
_LONGEST_WORD = 20


class _Merit(NamedTuple):
    """Passages are compared by these fields, in this order."""

    weight: float
    is_body: bool
    match_count: int


def cite(ranked: Ranked, finder: TermFinder, weights: Weights) -> Hit:
    document = ranked.document
    text = mask(document.text)  # before clipping, which could cut a credential from its name
    matches = _matches_in_original(text, finder)
    passage, focus = _best_passage(document.path, text, matches, weights)
    start, end = _strip(text, passage.start, passage.end)
    snippet_start, snippet_end = _snippet_span(text, start, end, focus=max(start, focus))
    return Hit(
        path=document.path,
        start_line=line_at(text, start),
        end_line=line_at(text, max(start, end - 1)),
        headings=passage.headings,
        snippet=text[snippet_start:snippet_end],
        marks=_marks(matches, snippet_start, snippet_end),
        kind=document.kind,
        type=mask(document.type),
        status=mask(document.status),
        date=document.date,
        score=round(ranked.score, 2),
    )


def _matches_in_original(text: str, finder: TermFinder) -> list[Match]:
    """Return the matches with offsets into the text as it is, not as it is folded."""
    folded = fold(text)
    matches = finder.matches(folded)
    if folded == text:
        return matches
    starts = {match.start for match in matches}
    ends = {match.end for match in matches}
    offsets = sorted(starts | ends)
    original = dict(zip(offsets, original_offsets(text, offsets), strict=True))
    return [Match(original[match.start], original[match.end], match.needle) for match in matches]


def _best_passage(
    path: str, text: str, matches: list[Match], weights: Weights
) -> tuple[Passage, int]:
    """Return the best passage, and the offset at which its heaviest cluster of terms starts.

    A file that was found by its name alone has no matches, and is quoted from the top of its body.
    """
    match_starts = [match.start for match in matches]
    body_start = len(Page.split(text).head)
    best = Passage(start=0, end=0, headings=())
    best_merit = None
    focus = 0
    for passage in passages(path, text):
        first = bisect_left(match_starts, passage.start)
        after_last = bisect_left(match_starts, passage.end)
        in_passage = matches[first:after_last]
        if matches and not in_passage:
            continue

        cluster = heaviest_cluster(in_passage, weights)
        weight = cluster.weight + total_weight({match.needle for match in in_passage}, weights)
        is_blank = not text[passage.start : passage.end].strip()
        is_body = passage.start >= body_start and not is_blank
        if not is_body:
            weight *= _FRONT_MATTER_FACTOR

        merit = _Merit(round(weight, SCORE_DIGITS), is_body, len(in_passage))
        if best_merit is None or merit > best_merit:
            best = passage
            best_merit = merit
            focus = cluster.start
    return best, focus


def _strip(text: str, start: int, end: int) -> tuple[int, int]:
    """Narrow a span of the text so that it has no white space at either end."""
    spanned = text[start:end]
    stripped = spanned.strip()
    if stripped:
        start += len(spanned) - len(spanned.lstrip())
    return start, start + len(stripped)


def _snippet_span(text: str, passage_start: int, passage_end: int, focus: int) -> tuple[int, int]:
    """Return the part of a passage around the focus, in whole lines or at least whole words."""
    start = max(passage_start, line_start(text, focus))
    if focus - start > _MAX_LEAD:
        lead = text[focus - _SHORT_LEAD : focus]
        whole_words = re.sub(r"^[0-9A-Za-z]*", "", lead)
        start = focus - len(whole_words)

    limit = focus + WINDOW + _LONGEST_WORD
    if passage_end <= limit:
        return _strip(text, start, passage_end)
    line_break = text.rfind("\n", focus + WINDOW // 2, limit)
    if line_break >= 0:
        return _strip(text, start, line_break)
    whole_words = re.sub(rf"[0-9A-Za-z]{{1,{_LONGEST_WORD}}}\Z", "", text[start:limit])
    return _strip(text, start, start + len(whole_words))


def _marks(
    matches: list[Match], snippet_start: int, snippet_end: int
) -> tuple[tuple[int, int], ...]:
    """Return the spans of the matches within the snippet. Those that touch become one."""
    marks: list[tuple[int, int]] = []
    for match in matches:
        if not snippet_start <= match.start < snippet_end:
            continue
        start = match.start - snippet_start
        end = min(match.end, snippet_end) - snippet_start
        if marks:
            previous_start, previous_end = marks[-1]
            if start <= previous_end:
                marks[-1] = (previous_start, max(end, previous_end))
                continue
        marks.append((start, end))
    return tuple(marks)
