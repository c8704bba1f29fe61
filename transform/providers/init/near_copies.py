"""Find passages that two texts have in different versions, such as "Node 20" and "Node 22"."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic, Severity
from transform.providers.init.passages import Outline, Said, TextPassage

_WORD = re.compile(r"[a-z0-9]+|[^\W_]")  # in scripts without spaces, each letter counts
_LIST_ITEM = re.compile(r"\A\s*(?:[-*+]|\d+[.)])[ \t]")
_NUMBER = re.compile(r"\d+(?: \d+)*")
_STATES_A_NUMBER = re.compile(r"\A(?!step|phase)[^\W\d].*\d")
_MARKUP = "```", "~~~", "#", "<"
_LIKENESS_UNDER_ONE_HEADING = 0.6
_LIKENESS_ELSEWHERE = 0.75
_LIKENESS_OF_LETTERS = 0.8
_FEWEST_WORDS_ELSEWHERE = 6
_COMMON_WORD = 50
"""A word in more passages than this leads to no candidates, which keeps the search linear."""
_SHOWN_LENGTH = 70


class NearCopy(NamedTuple):
    outline: Outline
    passage: TextPassage
    other_outline: Outline
    other: TextPassage

    @property
    def is_under_the_same_headings(self) -> bool:
        return self.passage.headings == self.other.headings

    @property
    def extra_items(self) -> list[str]:
        """The list items of the passage that the other has in no version, as they are written."""
        theirs = self.other_outline.written(self.other).split("\n")
        ours = self.outline.written(self.passage).split("\n")
        rivals = _lacking(theirs, ours)
        items = [line for line in _lacking(ours, theirs) if _LIST_ITEM.match(line)]
        return [item for item in items if not any(_are_versions(item, rival) for rival in rivals)]

    @property
    def has_rival_lines(self) -> bool:
        """Whether it has a line that the other lacks, besides those items."""
        lines = _lacking(self.passage.wording.split("\n"), self.other.wording.split("\n"))
        return len(lines) > len(self.extra_items)

    def warning(self, fix: str) -> Diagnostic:
        """Show the first line in which the two differ, side by side."""
        here, there = self.passage.wording.split("\n"), self.other.wording.split("\n")
        pairs = zip_longest(_lacking(here, there), _lacking(there, here), fillvalue="")
        ours, theirs = _excerpts(*next(pairs, (here[0], there[0])))
        where = f"{self.other_outline.path}:{self.other_outline.line_of(self.other)}"
        cause = f'has "{ours}" where {where} has "{theirs}"'
        if not ours or not theirs:
            cause = f'has "{ours}", which {where} lacks' if ours else f'lacks "{theirs}" of {where}'
        elif ours == theirs:
            cause = f'has "{ours}" in another place than {where}'
        line = self.outline.line_of(self.passage)
        return Diagnostic(cause, fix, self.outline.path, line, Severity.WARNING, "near-copy")


def near_copies(outline: Outline, others: Iterable[Outline]) -> list[NearCopy]:
    """Pair each passage that the others lack with the most similar one that this text lacks."""
    theirs = Said(others)
    ours = Said([outline])
    by_word = defaultdict(list)
    for other_outline in theirs.outlines:
        for other in other_outline.passages:
            if not ours.has(other_outline, other):
                candidate = _Traits.of(other_outline, other)
                for word in candidate.words:
                    by_word[word].append(candidate)
    found = []
    for passage in outline.passages:
        if theirs.has(outline, passage):
            continue
        own = _Traits.of(outline, passage)
        lists = [by_word.get(word, []) for word in sorted(own.words)]
        candidates = {
            id(each): each for same in lists if len(same) <= _COMMON_WORD for each in same
        }
        versions = [each for each in candidates.values() if own.is_a_version_of(each)]
        if versions:
            best = max(versions, key=own.likeness)
            found.append(NearCopy(outline, passage, best.outline, best.passage))
    return found


class _Traits(NamedTuple):
    """What a passage is compared by."""

    outline: Outline
    passage: TextPassage
    words: frozenset[str]
    lines: frozenset[str]
    numbered: dict[str, str]
    """The lines that hold a number, by their wording without it."""

    @classmethod
    def of(cls, outline: Outline, passage: TextPassage) -> "_Traits":
        lines = [
            line for line in passage.wording.split("\n") if not line.lstrip().startswith(_MARKUP)
        ]
        worded = frozenset(" ".join(_words(_LIST_ITEM.sub("", line))) for line in lines) - {""}
        numbered = {
            _NUMBER.sub("0", line): line for line in worded if _STATES_A_NUMBER.search(line)
        }
        return cls(outline, passage, frozenset(_words(passage.wording)), worded, numbered)

    def likeness(self, other: "_Traits") -> float:
        return 2 * len(self.words & other.words) / (len(self.words) + len(other.words))

    def is_a_version_of(self, other: "_Traits") -> bool:
        if any(other.numbered.get(form, line) != line for form, line in self.numbered.items()):
            return True
        is_short = len(self.words) < _FEWEST_WORDS_ELSEWHERE
        if other.passage.headings != self.passage.headings:
            return self.likeness(other) >= _LIKENESS_ELSEWHERE and not is_short
        if self.likeness(other) >= _LIKENESS_UNDER_ONE_HEADING or self.lines & other.lines:
            return True
        return (
            is_short
            and _likeness_of_letters(self.passage.wording, other.passage.wording)
            >= _LIKENESS_OF_LETTERS
        )


def _are_versions(line: str, other: str) -> bool:
    return _likeness_of_letters(line, other) >= _LIKENESS_UNDER_ONE_HEADING


def _likeness_of_letters(text: str, other: str) -> float:
    return SequenceMatcher(a=text[:_SHOWN_LENGTH], b=other[:_SHOWN_LENGTH]).ratio()


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _lacking(lines: list[str], others: list[str]) -> list[str]:
    known = set(others)
    return [line for line in lines if line and line not in known]


def _excerpts(line: str, other: str) -> tuple[str, str]:
    """Cut two lines down to the stretch in which they start to differ."""
    same = next((at for at, (a, b) in enumerate(zip(line, other, strict=False)) if a != b), 0)
    start = line.rfind(" ", 0, max(same - _SHOWN_LENGTH // 2, 0)) + 1
    before = "..." if start else ""

    def cut(text: str) -> str:
        after = "..." if len(text) > start + _SHOWN_LENGTH else ""
        return before + text[start : start + _SHOWN_LENGTH].strip() + after

    return cut(line), cut(other)
