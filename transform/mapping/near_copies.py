"""Find the sections of a text that its target has in other words, or contradicts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from transform.formats.markdown import Section, sections

_NEAR_UNDER_THE_SAME_HEADING = 0.4
_NEAR_UNDER_A_HEADING_ABOVE = 0.6
_NEAR_UNDER_ANY_HEADING = 0.8
_LEAST_TERMS_UNDER_ANY_HEADING = 12
_MOST_TIMES_AS_LONG = 3
_ALIKE_NAMES_PERCENT = 75
_NUMBERING = re.compile(r"\A[\W\d_]+")
_STEP = re.compile(r"(?:step|phase|步骤|阶段) *\d", re.IGNORECASE)
_NAMES_IN_A_HEADING = re.compile(r"[^()（）]+")
_TERM = re.compile(r"[a-z0-9_]+|(?=([^\W\x00-\x7f]{2}))")
_COMMAND = re.compile(r"`([a-z][\w-]* [^`\n]+)`")


class NearSection(NamedTuple):
    start: int
    end: int
    title: str
    counterpart: str
    """The heading of the section in the target."""
    difference: list[str]
    """The lines whose substance the counterpart lacks."""
    commands: tuple[list[str], list[str]] | None
    """If the two sections ask for different commands: those of this one, and the counterpart's."""


class _Counterpart(NamedTuple):
    title: str
    names: set[str]
    terms: set[str]
    commands: list[str]


def find_near_copies(text: str, existing: str) -> Iterator[NearSection]:
    """Each section is judged by its own text, so that a new subsection still arrives."""
    counterparts = [_counterpart(existing, section) for section in sections(existing)]
    if not counterparts:
        return
    found = sections(text)
    ends = [section.start for section in found[1:]] + [len(text)]
    enclosing: list[Section] = []
    copies = {}
    for section, end in zip(found, ends, strict=False):
        enclosing = [outer for outer in enclosing if outer.level < section.level]
        # The first heading is a title, which everything stands under.
        names = [_names(each.title) for each in (section, *reversed(enclosing[1:]))]
        if copy := _near_copy(text, section, end, names, counterparts):
            copies[section] = copy
        enclosing.append(section)

    # A procedure with a gap in it is worse than one that is there twice.
    steps = {section for section in found if _STEP.match(section.title)}
    has_all_steps = steps <= copies.keys()
    for section, copy in copies.items():
        if has_all_steps or section not in steps:
            yield copy


def _near_copy(
    text: str, section: Section, end: int, names: list[set[str]], counterparts: list[_Counterpart]
) -> NearSection | None:
    """`names` holds those of the section's heading, and then those of the headings above it."""
    own_text = text[section.body : end]
    terms = _terms(own_text)
    if not terms:
        return None

    def share_in(counterpart: _Counterpart) -> float:
        return len(terms & counterpart.terms) / len(terms)

    def copy_of(other: _Counterpart, commands: tuple[list[str], list[str]] | None) -> NearSection:
        lines = [line.strip() for line in own_text.split("\n")]
        difference = [line for line in lines if not _is_covered(line, other.terms)]
        return NearSection(section.start, end, section.title, other.title, difference, commands)

    commands = _COMMAND.findall(own_text)
    namesakes = [each for each in counterparts if _share_a_name(each.names, names[0])]
    for namesake in namesakes:
        if (
            commands
            and namesake.commands
            and not _programs(commands) & _programs(namesake.commands)
        ):
            return copy_of(namesake, (commands, namesake.commands))
    for namesake in namesakes:
        # One of the two may be a summary of the other.
        shared = len(terms & namesake.terms)
        if shared and shared >= _NEAR_UNDER_THE_SAME_HEADING * min(len(terms), len(namesake.terms)):
            return copy_of(namesake, None)
    above = [each for each in counterparts if any(_share_a_name(each.names, n) for n in names[1:])]
    best = max(above, key=share_in, default=None)
    if best and share_in(best) >= _NEAR_UNDER_A_HEADING_ABOVE:
        return copy_of(best, None)

    # The smallest section that has it, since a large one has all common words.
    if len(terms) >= _LEAST_TERMS_UNDER_ANY_HEADING:
        alike = [each for each in counterparts if share_in(each) >= _NEAR_UNDER_ANY_HEADING]
        best = min(alike, key=lambda each: len(each.terms), default=None)
        if best and len(best.terms) <= _MOST_TIMES_AS_LONG * len(terms):
            return copy_of(best, None)
    return None


def _counterpart(text: str, section: Section) -> _Counterpart:
    body = text[section.body : section.end]
    return _Counterpart(section.title, _names(section.title), _terms(body), _COMMAND.findall(body))


def _names(title: str) -> set[str]:
    """Return "门禁" and "ci gate" for "4.1 门禁 (CI Gate)"."""
    parts = _NAMES_IN_A_HEADING.findall(_NUMBERING.sub("", title.lower()))
    return {part.strip() for part in parts if part.strip()}


def _share_a_name(first: set[str], second: set[str]) -> bool:
    """Names count as one if they differ by little, as "Boot step" and "Boot steps" do."""
    from rapidfuzz.fuzz import ratio  # slow to import

    return any(ratio(left, right) >= _ALIKE_NAMES_PERCENT for left in first for right in second)


def _terms(text: str) -> set[str]:
    """Return the words, and for scripts without spaces each pair of characters."""
    return {found[1] or found[0] for found in _TERM.finditer(text.lower())}


def _is_covered(line: str, known: set[str]) -> bool:
    terms = _terms(line)
    return len(terms & known) >= _NEAR_UNDER_ANY_HEADING * len(terms)


def _programs(commands: list[str]) -> set[str]:
    return {part.split()[0] for each in commands for part in each.split("&&") if part.strip()}
