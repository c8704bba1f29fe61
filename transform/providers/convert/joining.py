"""Make one unit of those that several settings have for the same place."""

import json
from collections import defaultdict

from transform.providers.values import without_repeats
from transform.sync.units import Place, Unit, UnitKind


def one_for_each_place(units: list[Unit]) -> list[Unit]:
    """Lines join their block, and of verdicts for one key the strictest stays.

    Any other difference is left for the planner to refuse.
    """
    by_place: dict[Place, list[Unit]] = defaultdict(list)
    for unit in units:
        by_place[Place(unit.path, unit.kind, unit.part)].append(unit)
    joined = []
    for place, rivals in by_place.items():
        if place.kind is UnitKind.BLOCK:
            joined.append(_one_block(rivals))
        elif any(unit.placement.ranks for unit in rivals):
            joined.append(_strictest(rivals))
        else:
            joined += rivals
    return joined


def _one_block(parts: list[Unit]) -> Unit:
    sources = without_repeats(path for unit in parts for path in unit.origin.sources)
    content = b"".join(dict.fromkeys(unit.content for unit in parts))
    return parts[0]._replace(content=content, origin=parts[0].origin._replace(sources=sources))


def _strictest(rivals: list[Unit]) -> Unit:
    ranks = max(unit.placement.ranks for unit in rivals)
    return max(rivals, key=lambda unit: ranks.index(json.loads(unit.content)))
