"""Tell when the hits are unlikely to answer the query, so that a miss does not pass for one."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from transform.core.secrets import mask
from transform.legacy.languages import is_foreign, language_of
from transform.legacy.matching import Needle, TermFinder
from transform.legacy.query import FILLER, Query, Term
from transform.legacy.results import Doubt, Hit
from transform.legacy.store import IndexedDocument, Store
from transform.legacy.tokens import RUN, fold

_MIN_SHARE = 0.6  # of the query's words; chosen on the tuning sets in tests/legacy/queries.json
_CHARACTERS_IN_A_WORD = 2  # of unspaced text


class _Part(NamedTuple):
    """A part is a word of the query, or a stretch of its unspaced text."""

    text: str
    words: float
    is_held: bool


def needles_near(hit: Hit, document: IndexedDocument, finder: TermFinder) -> set[Needle]:
    """Return the needles in a hit's lines, in their headings and in the file's name."""
    lines = document.text.split("\n")[hit.start_line - 1 : hit.end_line]
    text = "\n\n".join([document.name, *hit.headings, "\n".join(lines)])
    return {match.needle for match in finder.matches(fold(text))}


def find_doubt(query: Query, held: set[Needle], store: Store) -> Doubt | None:
    """Judge a search by the needles that its first hit holds."""
    if not held and not query.unmatched:
        return None  # the words are in the documents, and a filter or a phrase left no hit
    parts = list(_parts(query, held))
    words_held = sum(part.words for part in parts if part.is_held)
    if words_held >= _MIN_SHARE * sum(part.words for part in parts):
        return None

    missing = tuple(dict.fromkeys(mask(part.text) for part in parts if not part.is_held))
    lack = ""
    if held:
        lack = f"Weak match: the first hit lacks {', '.join(missing)}. "
    document_language = language_of(store.sample())
    query_language = language_of(" ".join(query.keywords))
    if is_foreign(query_language, document_language):
        advice = (
            f"The query is in {query_language}, and the documents are mostly in"
            f" {document_language}. Try keywords in their language."
        )
        return Doubt("language", lack + advice, missing)
    if held:
        return Doubt("few-terms", f"{lack}Try other keywords.", missing)
    return None  # there is no hit to be mistaken for an answer


def _parts(query: Query, held: set[Needle]) -> Iterator[_Part]:
    for keyword, terms in query.keywords.items():
        spaced_terms = [term for term in terms if not term.run]
        for term in spaced_terms:
            text = keyword if len(terms) == 1 else " ".join(term.spellings[0])
            yield _Part(text, words=1, is_held=term in held)
        for run in RUN.findall(keyword):
            yield from _run_parts(run, [term for term in terms if term.run and term in held])


def _run_parts(run: str, held: list[Term]) -> Iterator[_Part]:
    """Split a run into the stretches that held terms cover, and those that they do not."""
    covered: set[int] = set()
    for term in held:
        for start in range(len(run)):
            if run.startswith(term.run, start):
                covered.update(range(start, start + len(term.run)))

    for is_held, offsets in groupby(range(len(run)), key=covered.__contains__):
        stretch = "".join(run[offset] for offset in offsets)
        if characters := len(FILLER.sub("", stretch)):
            yield _Part(stretch, characters / _CHARACTERS_IN_A_WORD, is_held)
