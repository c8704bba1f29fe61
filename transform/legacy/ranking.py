"""Order the files that the index proposes, by how often and how closely they use the terms."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from heapq import nsmallest
from math import fsum, log
from typing import NamedTuple

from transform.formats.markdown import Spans
from transform.legacy.matching import Match, Sought, TermFinder
from transform.legacy.query import Query, Term
from transform.legacy.store import IndexedDocument
from transform.legacy.tokens import fold

WINDOW = 160
"""Terms within this many characters are taken to be about one thing."""

# BM25's constants. SQLite's own BM25 gives no weight to a term that half of the files hold.
_SATURATION, _LENGTH_EFFECT = 1.2, 0.75
_CLOSENESS, _IN_NAME, _STRESSED, _LITERAL = 1.0, 0.5, 0.5, 0.5
_EMPHASIS = re.compile(r"\n#+ .*|\*\*[^*\n]+\*\*")  # headings and bold text
_OUTDATED = frozenset({"superseded", "outdated", "deprecated", "obsolete", "cancelled", "retired"})
_OUTDATED_SHARE = 0.7
_FAINT_SHARE = 0.2

Weights = Mapping[Sought, float]


class Ranked(NamedTuple):
    score: float
    coverage: float
    document: IndexedDocument


def weigh(query: Query, files: int) -> Weights:
    """Rare terms weigh more."""
    weights: dict[Sought, float] = {
        term: term.weight * log(1 + (files - holders + 0.5) / (holders + 0.5))
        for term, holders in query.terms.items()
    }
    mean = sum(weights.values()) / len(weights) if weights else 1
    return weights | dict.fromkeys(query.literals, mean * _LITERAL)


def rank(
    documents: Iterable[IndexedDocument],
    matcher: TermFinder,
    weights: Weights,
    mean_size: float,
    limit: int,
) -> list[Ranked]:
    """The best first, without those that hold only a small part of what the best one does."""
    scored = (_ranked(it, matcher, weights, mean_size) for it in documents)
    best = nsmallest(limit, scored, key=lambda it: (-it.score, it.document.path))
    return [it for it in best if it.coverage > best[0].coverage * _FAINT_SHARE]


def _ranked(
    document: IndexedDocument, matcher: TermFinder, weights: Weights, mean_size: float
) -> Ranked:
    text = fold(document.text)
    matches = matcher.matches(text)
    counts = Counter(match.sought for match in matches)
    named = {match.sought for match in matcher.matches(fold(document.name))}
    held = counts.keys() | named
    if any(isinstance(it, Term) and it.required for it in weights.keys() - held):
        return Ranked(0, 0, document)
    emphasis = Spans([found.span() for found in _EMPHASIS.finditer(text)])
    stressed = {match.sought for match in matches if match.start in emphasis}
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(text) / mean_size)
    score = (
        sum(weights[it] * n * (_SATURATION + 1) / (n + damping) for it, n in counts.items())
        + _CLOSENESS * densest(matches, weights)[0]
        + _IN_NAME * total(named, weights)
        + _STRESSED * total(stressed, weights)
    )
    coverage = total(held, weights) / total(weights, weights)
    score *= (1 + coverage) / 2  # one word many times must not make up for a missing one
    score *= _OUTDATED_SHARE if document.status in _OUTDATED else 1
    return Ranked(round(score, 6), coverage, document)


def total(sought: Iterable[Sought], weights: Weights) -> float:
    return fsum(weights[it] for it in sought)


def densest(matches: Sequence[Match], weights: Weights) -> tuple[float, int]:
    """The greatest weight of different terms in one window, and where that window starts."""
    within: Counter[Sought] = Counter()
    best, weight, first = (0.0, 0), 0.0, 0
    for match in matches:
        within[match.sought] += 1
        weight += weights[match.sought] * (within[match.sought] == 1)
        while (oldest := matches[first]).start < match.start - WINDOW or within[oldest.sought] > 1:
            within[oldest.sought] -= 1
            weight -= weights[oldest.sought] * (within[oldest.sought] == 0)
            first += 1
        if weight > best[0] + 1e-9:
            best = weight, oldest.start
    return best
