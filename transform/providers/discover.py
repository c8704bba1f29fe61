"""Find the nested projects of a tree, and the documents on a shelf."""

from collections.abc import Iterable
from typing import NamedTuple

from transform.core.paths import join, parent
from transform.core.tree import Tree
from transform.providers.profile.path_template import PathTemplate
from transform.providers.profile.schema import DocumentKind, Profile
from transform.sync.target import CONFIG


def project_folders(tree: Tree, profiles: Iterable[Profile], apart: str = "") -> list[str]:
    """The root, and each folder below it that holds files of these providers.

    Hidden and git-ignored folders do not count, nor does a project with jobs of its own, nor the
    one at the location `apart`.
    """
    names = {name for profile in profiles for name in _first_names(profile)}
    found, pending = [], [""] if names else []
    while pending:
        folder = pending.pop()
        files, folders = tree.entries(folder)
        if folder:
            location = tree.locate(folder)
            is_foreign = CONFIG in files or "pyvenv.cfg" in files or "SKILL.md" in files
            if is_foreign or location == apart or location != join(tree.root, folder):
                continue
            if not names.isdisjoint(map(str.lower, files + folders)):
                found.append(folder)
        pending += (join(folder, name) for name in folders if not name.startswith("."))
    return ["", *sorted(set(found) - tree.ignored(found))]


def _first_names(profile: Profile) -> set[str]:
    """A plain word such as `skills` marks no project."""
    formats = (profile.instructions, *map(profile.documents, DocumentKind))
    places = (place for fmt in formats if fmt for place in fmt.own_places)
    return {name for place in places if "." in (name := place.partition("/")[0].lower())}


class Found(NamedTuple):
    path: str
    name: str
    others: list[str]
    """The other files of a skill's folder."""


def on_shelf(paths: list[str], folder: str, shelf: PathTemplate) -> list[Found]:
    """The documents among the files below a shelf's folder."""
    start = len(folder) + 1
    names = {path: name for path in paths if (name := shelf.name(path[start:]))}
    if not shelf.holds_folders:
        return [Found(path, name, []) for path, name in names.items()]
    skills: dict[str, Found] = {}
    for path in sorted(paths, key=lambda path: (path.count("/"), path not in names)):
        holder = parent(path)
        while len(holder) >= start and holder not in skills:
            holder = parent(holder)
        if holder in skills:
            skills[holder].others.append(path)
        elif path in names:
            skills[parent(path)] = Found(path, names[path], [])
    return sorted(skills.values())
