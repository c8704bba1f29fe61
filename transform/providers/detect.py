"""Which providers a project uses."""

from collections.abc import Iterable

from transform.core.paths import join
from transform.core.patterns import pattern
from transform.core.tree import Tree
from transform.providers.discover import project_folders
from transform.providers.profiles import Profiles


def detect(tree: Tree, profiles: Profiles) -> dict[str, list[str]]:
    """Each provider whose own files are in one of the projects, with those files."""
    found, projects = {}, project_folders(tree, profiles.all())
    for profile in profiles.all():
        nested = (join(project, sign) for project in projects[1:] for sign in profile.signs)
        if paths := present(tree, profile.signs) + _at(tree, nested):
            found[profile.name] = paths
    return found


def _at(tree: Tree, places: Iterable[str]) -> list[str]:
    """The files, and the folders that hold any, at these plain paths."""
    found = []
    for place in places:
        if (folder := tree.folder(place)) and any(tree.walk(folder)):
            found.append(folder)
        elif file := tree.find(place):
            found.append(file)
    return found


def present(tree: Tree, places: tuple[str, ...]) -> list[str]:
    """The same, for patterns as well."""
    matched = (path for place in places for path, _ in tree.glob(pattern(place)))
    return list(dict.fromkeys([*matched, *_at(tree, places)]))
