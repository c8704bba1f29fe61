"""Find the sections of a text that its target already has."""

import unicodedata
from typing import NamedTuple

from transform.formats.markdown import Section, sections

_NEAR_PERCENT = 80
_COMPARED_CHARACTERS = 20_000


class DuplicateSections(NamedTuple):
    exact: list[Section]
    near: list[Section]


def find_duplicates(text: str, existing: str) -> DuplicateSections:
    """Return the sections of `text` that `existing` has under the same heading.

    Only whole sections count, because a single equal line may belong to another procedure.
    """
    duplicates = DuplicateSections(exact=[], near=[])
    bodies_by_title: dict[str, list[str]] = {}
    for section in sections(existing):
        bodies = bodies_by_title.setdefault(_normalize(section.title), [])
        bodies.append(_normalized_body(existing, section))
    if not bodies_by_title:
        return duplicates  # spares parsing the text

    duplicate_end = 0
    for section in sections(text):
        is_inside_duplicate = section.start < duplicate_end
        existing_bodies = bodies_by_title.get(_normalize(section.title))
        if is_inside_duplicate or not existing_bodies:
            continue
        body = _normalized_body(text, section)
        if not body:
            continue
        if body in existing_bodies:
            duplicates.exact.append(section)
            duplicate_end = section.end
        elif _resembles_any(body, existing_bodies):
            duplicates.near.append(section)
    return duplicates


def _normalized_body(text: str, section: Section) -> str:
    """Return a section's body in a form that ignores spacing and the depth of subheadings."""
    words = _normalize(text[section.body : section.end]).split()
    return " ".join(word if word.strip("#") else "#" for word in words)


def _normalize(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _resembles_any(body: str, others: list[str]) -> bool:
    from rapidfuzz.fuzz import ratio  # slow to import, and seldom needed

    start = body[:_COMPARED_CHARACTERS]
    return any(
        ratio(start, other[:_COMPARED_CHARACTERS], score_cutoff=_NEAR_PERCENT) for other in others
    )
