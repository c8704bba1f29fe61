"""The files of a project, as git sees them."""

import os
from bisect import bisect_left
from functools import cached_property

from transform.core.checkout import Checkout
from transform.core.git import LINK_MODE, SUBMODULE_MODE, git_paths
from transform.core.paths import ancestors, basename, inside, join, parent, slashed
from transform.core.tree import Tree


class ProjectFiles:
    """Lists what git tracks or would track. Git does that far faster than a walk of the disk."""

    def __init__(self, checkout: Checkout, state: str) -> None:
        """`state` is the folder of our own records, which is left out."""
        self._checkout = checkout
        self.files: set[str] = set()
        self.links: set[str] = set()
        self.repositories: set[str] = set()
        if checkout.gitignore.has_repository:
            self._ask_git()
        else:
            self._walk()
        self.files = {path for path in self.files if not path.startswith(f"{state}/")}

    def exists(self, path: str) -> bool:
        """Ask the disk, which also has what git ignores and what lies behind links."""
        return "\0" not in path and os.path.lexists(self._checkout.locate(path))

    def below(self, folder: str) -> list[str]:
        # "0" is the character after the slash.
        first, last = (bisect_left(self._sorted, folder + sign) for sign in "/0")
        return self._sorted[first:last]

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.files)

    def real_path(self, path: str) -> str:
        """Return a new path with the links among its folders followed, if they stay inside."""
        if self.links.isdisjoint(ancestors(parent(path))):
            return path
        folder = self.link_goal(parent(path))
        return path if folder is None else join(folder, basename(path))

    def link_goal(self, link: str) -> str | None:
        root = self._checkout.root
        return inside(root, slashed(self._checkout.sparse.realpath(f"{root}/{link}")))

    def _ask_git(self) -> None:
        root = self._checkout.root
        by_mode = {LINK_MODE: self.links, SUBMODULE_MODE: self.repositories}
        for row in git_paths(root, "ls-files", "-z", "--stage"):
            by_mode.get(row[:6], self.files).add(row.partition("\t")[2])
        changed = git_paths(root, "ls-files", "-z", "--deleted", "--others", "--exclude-standard")
        for path in changed:
            self.files.discard(path)
            self.links.discard(path)
            self._add_from_disk(path.rstrip("/"))

    def _walk(self) -> None:
        tree = Tree(self._checkout.root, checkout=self._checkout)
        listed = set(tree.walk())
        self.links = tree.links
        self.repositories = {path for path in tree.obstacles if path not in self.links}
        real = {path for path in listed if tree.real_path(path) == path}
        self.files = real - tree.ignored(real)

    def _add_from_disk(self, path: str) -> None:
        location = self._checkout.locate(path)
        if os.path.islink(location):
            self.links.add(path)
        elif os.path.isfile(location):
            self.files.add(path)
        elif os.path.isdir(f"{location}/.git") or os.path.isfile(f"{location}/.git"):
            self.repositories.add(path)
