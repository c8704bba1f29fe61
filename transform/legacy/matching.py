"""Find where terms stand in a text. The index only knows which files hold them."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from transform.legacy.query import Spelling, Term
from transform.legacy.tokens import TOKENIZER, UNSPACED, WRAP

_WORD = re.compile(rf"[^\W_{UNSPACED}]+")
_HUMP = re.compile(r"[A-Z]*[a-z0-9]*")
_GAP = re.compile(r"[\W_]*")
_ENOUGH = 5000  # matches of one term in one file; more would change nothing but the wait

Sought = Term | str
"""A term, or a literal in lower case."""


class Match(NamedTuple):
    start: int
    end: int
    sought: Sought


class Stems(dict[str, str]):
    """Asks the index's own stemmer, so that the two cannot disagree."""

    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:", isolation_level=None)
        self._database.executescript(
            f"CREATE VIRTUAL TABLE words USING fts5(word, tokenize='{TOKENIZER}');"
            "CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance);"
        )

    def __missing__(self, word: str) -> str:
        row = self._database.execute("INSERT INTO words VALUES (?)", (word,)).lastrowid
        found = self._database.execute("SELECT term FROM stems WHERE doc = ?", (row,))
        self[word] = " ".join(stem for (stem,) in found) or word
        return self[word]

    def close(self) -> None:
        self._database.close()


class TermFinder:
    def __init__(self, sought: Iterable[Sought], stems: Stems) -> None:
        self._stems = stems
        self._exact: dict[Sought, re.Pattern[str]] = {}
        self._phrases: list[tuple[Term, Spelling, re.Pattern[str]]] = []
        for it in sought:
            if isinstance(it, str):
                self._exact[it] = re.compile(re.escape(it) + "(?![a-z0-9])" * it[-1].isalnum())
            elif it.run:
                self._exact[it] = re.compile(f"(?:{WRAP})?".join(it.run))
            else:
                self._phrases += ((it, words, self._opening(words[0])) for words in it.spellings)

    def matches(self, text: str) -> list[Match]:
        """In the order of the text, which is folded."""
        lower, found = text.lower(), set[Match]()
        for sought, exact in self._exact.items():
            found.update(Match(*it.span(), sought) for it in islice(exact.finditer(lower), _ENOUGH))
        for term, words, opening in self._phrases:
            starts = (it.start() for it in opening.finditer(lower))
            ends = (
                (at, self._phrase_end(text, at, words)) for at in starts if _starts_word(text, at)
            )
            found.update(islice((Match(at, end, term) for at, end in ends if end), _ENOUGH))
        return sorted(found, key=lambda match: match[:2])

    def _opening(self, word: str) -> re.Pattern[str]:
        """What all forms of a word begin with. Stemming changes no more than a last letter."""
        stem = self._stems[word]
        return re.compile(re.escape(stem[:-1] if word.isascii() and len(stem) > 1 else word[0]))

    def _phrase_end(self, text: str, at: int, words: Spelling) -> int | None:
        for word in words:
            ends = (end for form, end in _forms(text, at) if self._stems[form] == self._stems[word])
            if (at := next(ends, 0)) == 0:
                return None
        return at


def _starts_word(text: str, at: int) -> bool:
    is_hump = text[at].isupper() and not text[at - 1].isupper()
    return at == 0 or is_hump or not _WORD.match(text, at - 1, at)


def _forms(text: str, at: int) -> Iterator[tuple[str, int]]:
    """The next word, and its first camelCase part, each with its end."""
    gap = _GAP.match(text, at)
    start = gap.end() if gap else at
    for shape in (_WORD, _HUMP):
        if (form := shape.match(text, start, start + 100)) and form[0]:
            yield form[0].lower(), form.end()
