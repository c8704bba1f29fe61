"""Tell which providers a project uses."""

from collections.abc import Iterable

from transform.core.paths import join
from transform.core.tree import Tree
from transform.providers.discover import matching, project_folders
from transform.providers.profiles import Profiles
from transform.providers.values import without_repeats


def detect(tree: Tree, profiles: Profiles) -> dict[str, list[str]]:
    """Return each provider that has files of its own in the tree, with those files."""
    nested_projects = project_folders(tree, profiles.all())[1:]
    found = {}
    for profile in profiles.all():
        paths = present(tree, profile.signs)
        for project in nested_projects:
            paths += _existing(tree, [join(project, sign) for sign in profile.signs])
        if paths:
            found[profile.name] = paths
    return found


def present(tree: Tree, patterns: tuple[str, ...]) -> list[str]:
    """Return the files that match these patterns, and the named folders that hold any file."""
    return list(without_repeats([*matching(tree, patterns), *_existing(tree, patterns)]))


def _existing(tree: Tree, paths: Iterable[str]) -> list[str]:
    found = []
    for path in paths:
        folder = tree.folder(path)
        if folder and any(tree.walk(folder)):
            found.append(folder)
        elif file := tree.find(path):
            found.append(file)
    return found
