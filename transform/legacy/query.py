"""Turn a typed query into terms. No character of it reaches SQLite as syntax."""

import re
from collections.abc import Callable, Iterator
from math import inf
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.legacy.tokens import RUN, bigrams, camel_case_parts, fold, split_runs

MAX_CHARACTERS = 1000

_KEYWORD = re.compile(r'(?<!\S)["“](?P<quoted>[^"“”]+)["”](?!\S)|(?P<bare>\S+)')
_STOP_WORDS = frozenset(
    """a about after an and are as at be by can did do does for from how i if in is it its of on
    or our should that the their there this to was we were what when where which who why with
    """.split()  # noqa: SIM905
)
# Chinese and Japanese particles and question words, which tell as little as stop words do.
FILLER = re.compile("[的了吗呢吧のをはがに]|[怎什]么|为什|如何|是否|哪[些里个]")
_FILLER_WEIGHT = 0.25

Phrase = tuple[str, ...]
CountFiles = Callable[[str], int]
"""A function that returns how many files match an FTS5 expression."""


class Term(NamedTuple):
    """A term is a phrase of one or more words, or a run of unspaced text."""

    spellings: tuple[Phrase, ...]
    """Any of these is a match, such as `closeagent` or `close agent`."""
    weight: float = 1
    required: bool = False

    @property
    def run(self) -> str:
        """Return the term's text if it is unspaced, and otherwise an empty string."""
        first_word = self.spellings[0][0]
        return first_word if RUN.match(first_word) else ""

    @property
    def expression(self) -> str:
        """Return the FTS5 expression for the files that hold the term."""
        run = self.run
        if len(run) == 1:
            return f'"{run}"*'  # any bigram that starts with the character
        if run:
            # The last character stands alone in the index only where a run ends.
            whole_bigrams = bigrams([run]).split()[:-1]
            phrases = [" ".join(whole_bigrams)]
        else:
            phrases = [" ".join(words) for words in self.spellings]
        alternatives = " OR ".join(f'"{phrase}"' for phrase in phrases)
        return f"({alternatives})"


class Query(NamedTuple):
    terms: dict[Term, int]
    """This maps each term that occurs or is required to the number of files that hold it."""
    literals: tuple[str, ...]
    """These count for more where they stand just as typed, such as `c++` or `#45`."""
    unmatched: tuple[str, ...]
    """No file holds these keywords."""
    keywords: dict[str, tuple[Term, ...]]
    """This maps each keyword to all its terms, whether they occur or not."""

    @property
    def symbols(self) -> list[str]:
        """Return the literals whose first or last sign changes what they mean."""
        return [text for text in self.literals if re.fullmatch(r"[#@$]\w+|\w+[#+]+", text)]

    def expression(self, max_files: float = inf) -> str:
        """Return the FTS5 expression for the files with all required terms and any term.

        A term in more than `max_files` files selects none. With no term left, the result is empty.
        """
        selecting = [term.expression for term, files in self.terms.items() if files <= max_files]
        if not selecting:
            return ""
        required = [term.expression for term in self.terms if term.required]
        any_term = " OR ".join(selecting)
        return " AND ".join([*required, f"({any_term})"])


class _Keyword(NamedTuple):
    """A keyword is what was typed between spaces, or between quotation marks."""

    text: str
    is_quoted: bool

    @property
    def is_stop_word(self) -> bool:
        return not self.is_quoted and self.text.lower() in _STOP_WORDS


def parse_query(typed: str, count_files: CountFiles) -> Query:
    keywords = _keywords(typed)
    terms: dict[Term, int] = {}
    unmatched = []
    terms_by_keyword = {}
    for keyword in keywords:
        if keyword.is_quoted:
            wanted = _quoted_terms(keyword.text)
        else:
            wanted = _bare_terms(keyword.text, count_files)
        file_counts = {term: count_files(term.expression) for term in wanted}
        terms_by_keyword[keyword.text] = tuple(file_counts)
        for term, files in file_counts.items():
            if files or term.required:
                terms[term] = files
        if _is_unmatched(keyword, file_counts):
            unmatched.append(keyword.text)
    return Query(terms, _literals(keywords), tuple(unmatched), terms_by_keyword)


def _keywords(typed: str) -> list[_Keyword]:
    """Split a query into keywords. Stop words are dropped, unless there is nothing else."""
    if len(typed) > MAX_CHARACTERS:
        raise user_error(f"the query is longer than {MAX_CHARACTERS:,} characters", "give keywords")
    text = fold(typed.encode(errors="replace").decode())  # a shell can pass any bytes
    keywords = []
    for quoted, bare in _KEYWORD.findall(text):
        keywords.append(_Keyword(quoted or bare, is_quoted=bool(quoted)))
    if not keywords:
        raise user_error("the query is empty", "give a few keywords")
    meaningful = [keyword for keyword in keywords if not keyword.is_stop_word]
    return meaningful or keywords


def _is_unmatched(keyword: _Keyword, file_counts: dict[Term, int]) -> bool:
    if not file_counts:
        return False  # it is punctuation, of which the index knows nothing
    if keyword.is_quoted:
        return not all(file_counts.values())
    return not any(file_counts.values())


def _literals(keywords: list[_Keyword]) -> tuple[str, ...]:
    """Return those of the keywords and the whole query that hold more than letters and digits."""
    texts = [keyword.text.lower() for keyword in keywords]
    whole_query = " ".join(texts)
    literals = []
    for text in [*texts, whole_query]:
        if not text.isalnum() and text not in literals:
            literals.append(text)
    return tuple(literals)


def _quoted_terms(text: str) -> Iterator[Term]:
    for piece in RUN.split(text):
        if words := _words(piece):
            yield _phrase_term(words, required=True)


def _bare_terms(text: str, count_files: CountFiles) -> Iterator[Term]:
    spaced_pieces, runs = split_runs(text)
    for run in runs:
        yield from _run_terms(run)
    for piece in spaced_pieces:
        for identifier in re.split("[,;，；、]", piece):
            if words := _words(identifier):
                yield from _identifier_terms(words, count_files)


def _identifier_terms(words: list[str], count_files: CountFiles) -> list[Term]:
    """Return the words as one phrase, or one by one if files hold each but none the phrase."""
    phrase = _phrase_term(words)
    if len(words) == 1 or count_files(phrase.expression):
        return [phrase]
    parts = [_phrase_term([word]) for word in words if word.lower() not in _STOP_WORDS]
    if all(count_files(part.expression) for part in parts):
        return parts
    return [phrase]


def _run_terms(run: str) -> Iterator[Term]:
    """Yield a run and its bigrams. Together they weigh as much as one word for two characters."""
    parts = []
    if len(run) > 2:  # a shorter run is its own bigram
        parts = [run[start : start + 2] for start in range(len(run) - 1)]
    total_weight = len(run) / 2
    share = total_weight / (len(parts) + 1)
    yield _unspaced_term(run, share)
    for bigram in parts:
        if FILLER.search(bigram):
            yield _unspaced_term(bigram, share * _FILLER_WEIGHT)
        else:
            yield _unspaced_term(bigram, share)


def _unspaced_term(text: str, weight: float) -> Term:
    phrase = (text,)
    return Term(spellings=(phrase,), weight=weight)


def _phrase_term(words: list[str], *, required: bool = False) -> Term:
    """Return a term that matches the words as they are, or with camelCase taken apart."""
    parts = []
    for word in words:
        parts.extend(camel_case_parts(word))
    as_typed = tuple(word.lower() for word in words)
    taken_apart = tuple(part.lower() for part in parts)
    if as_typed == taken_apart:
        return Term(spellings=(as_typed,), required=required)
    return Term(spellings=(as_typed, taken_apart), required=required)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)
