"""Tell a rename from a removal and an addition, so that hand edits can follow."""

import json
from collections import Counter
from collections.abc import Mapping

from transform.formats.lines import similarity
from transform.sync.editors.items import resembles
from transform.sync.records.record import Record
from transform.sync.units import KEYED, Place, Unit, UnitKind

_ALIKE = 0.5  # as for git


def renames(
    gone: Mapping[Place, bytes], edited: set[Place], new: Mapping[Place, bytes]
) -> dict[Place, Place]:
    """The new place of each edited unit that moved, judged by what we last wrote for it."""
    free: dict[tuple[UnitKind, bytes], list[Place]] = {}
    for place, content in new.items():
        free.setdefault((place.kind, content), []).append(place)
    pairs = {}
    # Unedited units take their exact matches too, so that no edit lands in a look-alike.
    for old, base in gone.items():
        if twins := free.get((old.kind, base)):
            pairs[old] = max(twins, key=lambda twin: _shared_name(old, twin))
            twins.remove(pairs[old])
    left = [(place, text) for (_, text), places in free.items() for place in places]
    scored = [
        (similarity(gone[old], text), _shared_name(old, place), old, place)
        for old in edited - pairs.keys()
        # Two servers can look alike, and an edit may hold a token meant for only one of them.
        if old.kind not in KEYED
        for place, text in left
        if place.kind is old.kind or (place.kind is UnitKind.BLOCK and place.path == old.path)
        if _ALIKE <= (len(text) + 1) / (len(gone[old]) + 1) <= 1 / _ALIKE
    ]
    taken: set[Place] = set()
    for score, _, old, place in sorted(scored, reverse=True):
        if score >= _ALIKE and old not in pairs and place not in taken:
            pairs[old] = place
            taken.add(place)
    return {old: place for old, place in pairs.items() if old in edited}


def _shared_name(old: Place, new: Place) -> int:
    from rapidfuzz.distance import Postfix, Prefix

    a, b = str(old), str(new)
    return Prefix.similarity(a, b) + 2 * Postfix.similarity(a, b)


def successors(gone: Mapping[Place, Record], new: Mapping[Place, Unit]) -> dict[Place, Place]:
    """For each new list item, the item that it is a changed version of."""
    lists: dict[tuple[str, ...], tuple[list[Place], list[Place]]] = {}
    for side, places in enumerate((gone, new)):
        for place in places:
            if place.kind is UnitKind.ITEM:
                lists.setdefault((place.path, *place.keys), ([], []))[side].append(place)
    pairs: dict[Place, Place] = {}
    for olds, news in lists.values():
        values = {place: json.loads(new[place].content) for place in news} if olds else {}
        alike = [(p, old) for p in values for old in olds if resembles(values[p], gone[old])]
        shared = Counter(place for pair in alike for place in pair)
        pairs |= {place: old for place, old in alike if shared[place] == shared[old] == 1}
    return pairs
