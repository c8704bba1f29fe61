"""Find where terms stand in a text. The index only knows which files hold them."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from transform.legacy.query import Phrase, Term
from transform.legacy.tokens import LINE_WRAP, TOKENIZER, UNSPACED

_WORD = re.compile(rf"[^\W_{UNSPACED}]+")
_CAMEL_CASE_PART = re.compile(r"[A-Z]*[a-z0-9]*")
_SEPARATORS = re.compile(r"[\W_]+")
_LONGEST_WORD = 100
_MAX_MATCHES = 5000  # of one term in one file; more would take longer and change nothing

Needle = Term | str
"""A needle is what a text is searched for: a term, or a literal in lower case."""


class Match(NamedTuple):
    start: int
    end: int
    needle: Needle


class Stems(dict[str, str]):
    """This maps a word to its stem. It asks the index's own stemmer, so the two always agree.

    It is a dict, so that looking up a known word runs no Python code.
    """

    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:", isolation_level=None)
        self._database.executescript(
            f"CREATE VIRTUAL TABLE words USING fts5(word, tokenize='{TOKENIZER}');"
            "CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance);"
        )

    def __missing__(self, word: str) -> str:
        row_id = self._database.execute("INSERT INTO words VALUES (?)", (word,)).lastrowid
        rows = self._database.execute("SELECT term FROM stems WHERE doc = ?", (row_id,))
        self[word] = " ".join(stem for (stem,) in rows) or word
        return self[word]

    def close(self) -> None:
        self._database.close()


class _PhraseSearch(NamedTuple):
    term: Term
    words: Phrase
    prefix: re.Pattern[str]
    """This finds where the phrase may start, so that only a few words need to be stemmed."""


class TermFinder:
    """A finder looks for the needles of one query in any number of texts."""

    def __init__(self, needles: Iterable[Needle], stems: Stems) -> None:
        self._stems = stems
        self._exact: dict[Needle, re.Pattern[str]] = {}
        self._phrases: list[_PhraseSearch] = []
        for needle in needles:
            if isinstance(needle, str):
                self._exact[needle] = _literal_pattern(needle)
            elif needle.run:
                self._exact[needle] = _run_pattern(needle.run)
            else:
                for words in needle.spellings:
                    prefix = self._prefix_pattern(words[0])
                    self._phrases.append(_PhraseSearch(needle, words, prefix))

    def matches(self, folded: str) -> list[Match]:
        """Return the matches in a folded text, in the order in which they stand."""
        lowered = folded.lower()
        matches = set()
        for needle, pattern in self._exact.items():
            for found in islice(pattern.finditer(lowered), _MAX_MATCHES):
                matches.add(Match(found.start(), found.end(), needle))
        for phrase in self._phrases:
            matches.update(islice(self._phrase_matches(phrase, folded, lowered), _MAX_MATCHES))
        return sorted(matches, key=attrgetter("start", "end"))

    def _prefix_pattern(self, word: str) -> re.Pattern[str]:
        """Return a pattern for the letters with which all forms of a word begin."""
        stem = self._stems[word]
        if word.isascii() and len(stem) > 1:
            # Stemming may change the last letter that it keeps: "policy" becomes "polici".
            return re.compile(re.escape(stem[:-1]))
        return re.compile(re.escape(word[0]))

    def _phrase_matches(self, phrase: _PhraseSearch, text: str, lowered: str) -> Iterator[Match]:
        for found in phrase.prefix.finditer(lowered):
            start = found.start()
            if not _starts_word(text, start):
                continue
            end = self._phrase_end(text, start, phrase.words)
            if end is not None:
                yield Match(start, end, phrase.term)

    def _phrase_end(self, text: str, offset: int, words: Phrase) -> int | None:
        """Return where the words end, if they follow each other from the offset on."""
        for word in words:
            end = self._word_end(text, offset, word)
            if end is None:
                return None
            offset = end
        return offset

    def _word_end(self, text: str, offset: int, word: str) -> int | None:
        """Return where the next word or camelCase part ends, if it is a form of `word`."""
        if separators := _SEPARATORS.match(text, offset):
            offset = separators.end()
        for pattern in (_WORD, _CAMEL_CASE_PART):
            found = pattern.match(text, offset, offset + _LONGEST_WORD)
            if found and found[0] and self._stems[found[0].lower()] == self._stems[word]:
                return found.end()
        return None


def _literal_pattern(literal: str) -> re.Pattern[str]:
    pattern = re.escape(literal)
    if literal[-1].isalnum():
        pattern += "(?![a-z0-9])"  # `#45` is not `#456`
    return re.compile(pattern)


def _run_pattern(run: str) -> re.Pattern[str]:
    """Return a pattern for unspaced text, which may be wrapped between any two characters."""
    return re.compile(f"(?:{LINE_WRAP})?".join(run))


def _starts_word(text: str, offset: int) -> bool:
    """Tell whether a word, or a part of a camelCase word, starts at the offset."""
    if offset == 0:
        return True
    if text[offset].isupper() and not text[offset - 1].isupper():
        return True
    return _WORD.match(text, offset - 1, offset) is None
