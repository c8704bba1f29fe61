"""Tell a rename from a removal and an addition, so that hand edits can follow."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from transform.formats.lines import similarity
from transform.sync.editors.items import resembles
from transform.sync.records.record import Record
from transform.sync.units import KEYED, Place, Unit, UnitKind

_MIN_SIMILARITY = 0.5  # git's own threshold for a rename


class _Candidate(NamedTuple):
    """A candidate is a possible rename. The fields are in the order by which candidates rank."""

    text_similarity: float
    name_similarity: int
    old: Place
    new: Place


def find_renames(
    gone: Mapping[Place, bytes], edited: set[Place], new: Mapping[Place, bytes]
) -> dict[Place, Place]:
    """Return the new place of each edited unit that was renamed.

    `gone` holds what we last wrote for each unit that is no longer wanted, and `new` the content of
    each unit that is wanted for the first time.
    """
    # Unedited units take their exact matches too, so that no edit lands in a look-alike.
    renames = _exact_renames(gone, new)

    taken = set(renames.values())
    unmatched = {place: content for place, content in new.items() if place not in taken}
    candidates = []
    for old in edited - renames.keys():
        candidates += _candidates(old, gone[old], unmatched)
    for candidate in sorted(candidates, reverse=True):
        if candidate.old not in renames and candidate.new not in taken:
            renames[candidate.old] = candidate.new
            taken.add(candidate.new)
    return {old: place for old, place in renames.items() if old in edited}


def _exact_renames(gone: Mapping[Place, bytes], new: Mapping[Place, bytes]) -> dict[Place, Place]:
    """Pair units of equal content. Among several, the one with the most similar name wins."""
    by_content: dict[tuple[UnitKind, bytes], list[Place]] = {}
    for place, content in new.items():
        by_content.setdefault((place.kind, content), []).append(place)
    renames = {}
    for old, base_text in gone.items():
        if equal := by_content.get((old.kind, base_text)):
            best = max(equal, key=lambda place: _name_similarity(old, place))
            equal.remove(best)
            renames[old] = best
    return renames


def _candidates(old: Place, base_text: bytes, new: Mapping[Place, bytes]) -> list[_Candidate]:
    """Return the new units that are similar enough to be `old` under another name."""
    if old.kind in KEYED:
        return []  # two servers can look alike, and an edit may hold a token meant for only one
    candidates = []
    for place, content in new.items():
        became_a_block = place.kind is UnitKind.BLOCK and place.path == old.path
        if place.kind is not old.kind and not became_a_block:
            continue
        # Sizes are much quicker to compare than lines.
        size_ratio = (len(content) + 1) / (len(base_text) + 1)
        if not _MIN_SIMILARITY <= size_ratio <= 1 / _MIN_SIMILARITY:
            continue
        text_similarity = similarity(base_text, content)
        if text_similarity >= _MIN_SIMILARITY:
            candidates.append(_Candidate(text_similarity, _name_similarity(old, place), old, place))
    return candidates


def _name_similarity(old: Place, new: Place) -> int:
    """Count what two names share at either end. The end, with the file's name, counts double."""
    from rapidfuzz.distance import Postfix, Prefix  # slow to import, and rarely needed

    old_name = str(old)
    new_name = str(new)
    return Prefix.similarity(old_name, new_name) + 2 * Postfix.similarity(old_name, new_name)


def successors(gone: Mapping[Place, Record], new: Mapping[Place, Unit]) -> dict[Place, Place]:
    """Return, for each new list item that is a changed version of an old one, that old item."""
    new_by_list = _items_by_list(new)
    predecessors = {}
    for list_address, old_places in _items_by_list(gone).items():
        alike = []
        for place in new_by_list.get(list_address, []):
            item = json.loads(new[place].content)
            alike += [(place, old) for old in old_places if resembles(item, gone[old])]

        # A pair counts only if neither of its items resembles a third.
        matches: Counter[Place] = Counter()
        for pair in alike:
            matches.update(pair)
        for place, old in alike:
            if matches[place] == 1 and matches[old] == 1:
                predecessors[place] = old
    return predecessors


def _items_by_list(places: Iterable[Place]) -> dict[tuple[str, ...], list[Place]]:
    """Group the list items among these places by their file and the keys of their list."""
    lists: dict[tuple[str, ...], list[Place]] = {}
    for place in places:
        if place.kind is UnitKind.ITEM:
            lists.setdefault((place.path, *place.keys), []).append(place)
    return lists
