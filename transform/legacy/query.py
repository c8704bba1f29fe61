"""Turn what was typed into terms. No character of it reaches SQLite as syntax."""

import re
from collections.abc import Callable, Iterator
from math import inf
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.legacy.tokens import RUNS, fold, humps, pairs

MAX_CHARACTERS = 1000

_STOP_WORDS = frozenset(
    """a about after an and are as at be by can did do does for from how i if in is it its of on
    or our should that the their there this to was we were what when where which who why with
    """.split()  # noqa: SIM905
)
# Particles and question words, which tell as little as those above.
_FILLER = re.compile("[的了吗呢吧のをはがに]|[怎什]么|为什|如何|是否|哪[些里个]")
_FILLER_WEIGHT = 0.25

Spelling = tuple[str, ...]


class Term(NamedTuple):
    """Words in a row, or a stretch of unspaced text."""

    spellings: tuple[Spelling, ...]
    weight: float = 1
    required: bool = False

    @property
    def run(self) -> str:
        """Its text, if that is unspaced."""
        first = self.spellings[0][0]
        return first if RUNS.match(first) else ""

    @property
    def expression(self) -> str:
        if len(self.run) == 1:
            return f'"{self.run}"*'
        phrases = [pairs([self.run]).split()[:-1]] if self.run else self.spellings
        return "(" + " OR ".join(f'"{" ".join(words)}"' for words in phrases) + ")"


class Query(NamedTuple):
    terms: dict[Term, int]
    """Those that occur, each with the number of files that hold it."""
    literals: tuple[str, ...]
    """What counts for more where it stands just as typed, such as `c++` or `#45`."""
    unmatched: tuple[str, ...]
    """The typed words that no file holds."""

    @property
    def symbols(self) -> list[str]:
        """The literals whose first or last sign changes what they mean."""
        return [it for it in self.literals if re.fullmatch(r"[#@$]\w+|\w+[#+]+", it)]

    def expression(self, commonest: float = inf) -> str:
        """What selects candidates. Terms in more files than `commonest` are left out."""
        anything = " OR ".join(t.expression for t, n in self.terms.items() if n <= commonest)
        required = (term.expression for term in self.terms if term.required)
        return anything and " AND ".join((*required, f"({anything})"))


def parse_query(typed: str, count: Callable[[str], int]) -> Query:
    """`count` tells how many files match an expression."""
    if len(typed) > MAX_CHARACTERS:
        raise user_error(f"the query is longer than {MAX_CHARACTERS:,} characters", "give keywords")
    text = fold(typed.encode(errors="replace").decode())  # a shell can pass any bytes
    if not (pieces := re.findall(r'(?<!\S)["“]([^"“”]+)["”](?!\S)|(\S+)', text)):
        raise user_error("the query is empty", "give a few keywords")
    pieces = [piece for piece in pieces if piece[1].lower() not in _STOP_WORDS] or pieces
    terms: dict[Term, int] = {}
    unmatched = []
    for quoted, bare in pieces:
        wanted = _quoted_terms(quoted) if quoted else _bare_terms(bare, count)
        counts = {term: count(term.expression) for term in wanted}
        terms |= {term: files for term, files in counts.items() if files or term.required}
        if counts and not (all if quoted else any)(counts.values()):
            unmatched.append(quoted or bare)
    texts = [(quoted or bare).lower() for quoted, bare in pieces]
    literals = [text for text in (*texts, " ".join(texts)) if not text.isalnum()]
    return Query(terms, tuple(dict.fromkeys(literals)), tuple(unmatched))


def _quoted_terms(text: str) -> Iterator[Term]:
    for piece in RUNS.split(text):
        if words := _words(piece):
            yield _phrase(words)._replace(required=True)


def _bare_terms(text: str, count: Callable[[str], int]) -> Iterator[Term]:
    pieces = RUNS.split(text)
    for run in pieces[1::2]:
        yield from _run_terms(run)
    for name in (name for piece in pieces[0::2] for name in re.split("[,;，；、]", piece)):
        if not (words := _words(name)):
            continue
        # An identifier is a phrase. Where no file has it, its parts may still be words.
        parts = [_phrase([word]) for word in words if word.lower() not in _STOP_WORDS]
        whole = _phrase(words)
        is_words = len(words) > 1 and not count(whole.expression)
        yield from parts if is_words and all(count(p.expression) for p in parts) else [whole]


def _run_terms(run: str) -> Iterator[Term]:
    """The run and its overlapping pairs, which together weigh what its words of two would."""
    parts = [run[at : at + 2] for at in range(len(run) - 1)] if len(run) > 2 else []
    share = len(run) / 2 / (len(parts) + 1)
    yield Term(((run,),), share)
    for pair in parts:
        yield Term(((pair,),), share * (_FILLER_WEIGHT if _FILLER.search(pair) else 1))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def _phrase(words: list[str]) -> Term:
    parted = [part for word in words for part in humps(word)]
    return Term(tuple(dict.fromkeys(tuple(map(str.lower, it)) for it in (words, parted))))
