"""An item of a kit never takes the place of one that the project or another kit has."""

import json
from collections.abc import Sequence

from transform.core.paths import SKILL_FILE
from transform.core.tree import Tree
from transform.formats import structured
from transform.formats.text import canonical, decode
from transform.kits.items import ItemId, ItemKind
from transform.sync.units import Inputs, Place, Unit, UnitKind


def report_clash(item: ItemId, name: str, units: Sequence[Unit], inputs: Inputs) -> None:
    """Report an error if an item is new to the job, and the target has another in its place."""
    if not units or units[0].kind is UnitKind.ITEM or item.kind is ItemKind.HOOK:
        return  # list items stand side by side
    main = units[0]
    place = Place(main.path, main.kind, main.part)
    owner = inputs.owner(place)
    if owner == main.origin.file:
        return
    fix = f"add its source with --rename {item}=NAME, or with --without {item}"
    if owner:
        cause = f'the job {owner} has a {item.kind} "{name}" already'
        inputs.findings.error(cause, fix, main.path)
        return
    places = [place]
    if item.kind is ItemKind.SKILL:
        places += [Place(f"{each}/{SKILL_FILE}") for each in skills_named(inputs.target, name)]
    for each in places:
        is_the_users = not inputs.owner(each) and not inputs.overwrites
        if is_the_users and _differs(each, main.content, inputs.target):
            cause = f'the project has another {item.kind} "{name}"'
            inputs.findings.error(cause, f"{fix}; --on-conflict overwrite replaces it", each.path)
            return


def skills_named(target: Tree, name: str) -> list[str]:
    """Return the folders in which any agent has such a skill. It spares loading every profile."""
    hidden = [folder for folder in target.entries("")[1] if folder.startswith(".")]
    return list(filter(None, (target.folder(f"{folder}/skills/{name}") for folder in hidden)))


def _differs(place: Place, content: bytes, target: Tree) -> bool:
    if not target.has(place.path, folders=False):
        return False
    path = target.spelling(place.path)
    data = target.read(path).data
    if place.kind is UnitKind.FILE:
        return canonical(data) != canonical(content)
    value = structured.parse(path, decode(data))
    for key in place.keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value is not None and bool(value != json.loads(content))
