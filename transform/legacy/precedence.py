"""Put lessons and Epics ahead of the history that they came from."""

import re

from transform.legacy.ranking import Ranked
from transform.legacy.scan import Inventory

# A lesson that holds much less of the query than its source is about another part of that source.
_MIN_COVERAGE = 2 / 3


def with_distilled_first(ranking: list[Ranked], inventory: Inventory) -> list[Ranked]:
    """Move each distilled document up to just before the best one that it cites."""
    reordered: list[Ranked] = []
    for ranked in ranking:
        position = _position_of_source(ranked, reordered, inventory)
        if position is None:
            reordered.append(ranked)
        else:
            reordered.insert(position, ranked._replace(score=reordered[position].score))
    return reordered


def _position_of_source(ranked: Ranked, better: list[Ranked], inventory: Inventory) -> int | None:
    if ranked.document.kind not in inventory.distilled or ranked.is_outdated:
        return None
    site = inventory.site_of(ranked.document.path)
    for position, source in enumerate(better):
        if source.document.kind in inventory.distilled:
            continue
        if ranked.coverage < _MIN_COVERAGE * source.coverage:
            continue
        path = source.document.path
        if inventory.site_of(path) == site and _cites(ranked.document.text, site.subject_of(path)):
            return position
    return None


def _cites(text: str, path: str) -> bool:
    return re.search(rf"(?a)(?<![\w-]){re.escape(path)}(?![\w-])", text) is not None
