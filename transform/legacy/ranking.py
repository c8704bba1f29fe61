"""Order the files that the index proposes, by how often and how closely they use the terms."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import fsum, log
from typing import NamedTuple

from transform.formats.markdown import Spans
from transform.legacy.matching import Match, Needle, TermFinder
from transform.legacy.query import Query, Term
from transform.legacy.store import IndexedDocument
from transform.legacy.tokens import fold

WINDOW = 160
"""Terms within this many characters are taken to be about one thing."""
SCORE_DIGITS = 6
"""Scores are rounded to this many digits, so that rounding errors break no ties."""

# SQLite's own BM25 is not used, since it gives no weight to a term that half of the files hold.
_BM25_K1 = 1.2
_BM25_B = 0.75

# Each bonus is a multiple of the weight of the terms that earn it.
_PROXIMITY_BONUS = 1.0
_NAME_BONUS = 0.5
_EMPHASIS_BONUS = 0.5
_EMPHASIS = re.compile(r"\n#+ .*|\*\*[^*\n]+\*\*")  # headings and bold text

_LITERAL_WEIGHT = 0.5  # times the mean weight of the terms
_OUTDATED = frozenset({"superseded", "outdated", "deprecated", "obsolete", "cancelled", "retired"})
_OUTDATED_FACTOR = 0.7
_MIN_COVERAGE = 0.2  # times the coverage of the best file
_ROUNDING_ERROR = 1e-9

Weights = Mapping[Needle, float]


class Ranked(NamedTuple):
    document: IndexedDocument
    score: float
    coverage: float
    """This is the share of the query's weight that the document holds."""

    @property
    def is_outdated(self) -> bool:
        return self.document.status in _OUTDATED


class Cluster(NamedTuple):
    """A cluster is a group of different needles within one window of a text."""

    weight: float
    start: int


def weigh(query: Query, file_count: int) -> Weights:
    """Return the weight of each term and literal. Rare terms weigh more."""
    weights: dict[Needle, float] = {}
    for term, holders in query.terms.items():
        inverse_frequency = log(1 + (file_count - holders + 0.5) / (holders + 0.5))
        weights[term] = term.weight * inverse_frequency
    mean = sum(weights.values()) / len(weights) if weights else 1
    for literal in query.literals:
        weights[literal] = mean * _LITERAL_WEIGHT
    return weights


def rank(
    documents: Iterable[IndexedDocument],
    finder: TermFinder,
    weights: Weights,
    *,
    mean_length: float,
) -> list[Ranked]:
    """Return the documents, best first, without those that hold far less than the first does."""
    scored = (_score(document, finder, weights, mean_length) for document in documents)
    best = sorted(scored, key=lambda ranked: (-ranked.score, ranked.document.path))
    if not best:
        return []
    min_coverage = best[0].coverage * _MIN_COVERAGE
    return [ranked for ranked in best if ranked.coverage > min_coverage]


def _score(
    document: IndexedDocument, finder: TermFinder, weights: Weights, mean_length: float
) -> Ranked:
    text = fold(document.text)
    matches = finder.matches(text)
    counts = Counter(match.needle for match in matches)
    in_name = {match.needle for match in finder.matches(fold(document.name))}
    held = counts.keys() | in_name
    missing = weights.keys() - held
    if any(isinstance(needle, Term) and needle.required for needle in missing):
        return Ranked(document, score=0, coverage=0)

    score = (
        _bm25(counts, weights, len(text) / mean_length)
        + _PROXIMITY_BONUS * heaviest_cluster(matches, weights).weight
        + _NAME_BONUS * total_weight(in_name, weights)
        + _EMPHASIS_BONUS * total_weight(_emphasised(text, matches), weights)
    )
    coverage = total_weight(held, weights) / total_weight(weights.keys(), weights)
    score *= (1 + coverage) / 2  # one word many times must not make up for a missing one
    if document.status in _OUTDATED:
        score *= _OUTDATED_FACTOR
    return Ranked(document, score=round(score, SCORE_DIGITS), coverage=coverage)


def _bm25(counts: Counter[Needle], weights: Weights, relative_length: float) -> float:
    damping = _BM25_K1 * (1 - _BM25_B + _BM25_B * relative_length)
    score = 0.0
    for needle, count in counts.items():
        score += weights[needle] * count * (_BM25_K1 + 1) / (count + damping)
    return score


def _emphasised(text: str, matches: list[Match]) -> set[Needle]:
    emphasis = Spans([found.span() for found in _EMPHASIS.finditer(text)])
    return {match.needle for match in matches if match.start in emphasis}


def total_weight(needles: Iterable[Needle], weights: Weights) -> float:
    return fsum(weights[needle] for needle in needles)


def heaviest_cluster(matches: Sequence[Match], weights: Weights) -> Cluster:
    """Slide a window over the matches, and return the first cluster of the greatest weight."""
    heaviest = Cluster(weight=0.0, start=0)
    in_window: Counter[Needle] = Counter()
    weight = 0.0
    first = 0
    for match in matches:
        in_window[match.needle] += 1
        if in_window[match.needle] == 1:
            weight += weights[match.needle]

        # Drop matches from the front while they are too far back, or are repeated later.
        oldest = matches[first]
        while oldest.start < match.start - WINDOW or in_window[oldest.needle] > 1:
            in_window[oldest.needle] -= 1
            if in_window[oldest.needle] == 0:
                weight -= weights[oldest.needle]
            first += 1
            oldest = matches[first]

        if weight > heaviest.weight + _ROUNDING_ERROR:
            heaviest = Cluster(weight, oldest.start)
    return heaviest
