"""The home folder as a target. Its links may lead anywhere, and into any repository."""

import os
from collections import defaultdict
from collections.abc import Collection

from transform.core.checkout import Checkout
from transform.core.git import git_root
from transform.core.ignore import GitIgnore
from transform.core.paths import inside, join, parent, slashed

OUTSIDE = "(outside)"
"""A folder that stands for the top of the file system, so that each file has a relative path."""


def home_folder() -> str:
    return slashed(os.path.realpath(os.path.expanduser("~")))


class Home(Checkout):
    is_home = True

    def __init__(self, root: str) -> None:
        super().__init__(root)
        self._top = os.path.splitdrive(root)[0]
        self.gitignore = _IgnoredByAny(self)

    def locate(self, path: str) -> str:
        if path.partition("/")[0] == OUTSIDE:
            return self._top + path.removeprefix(OUTSIDE)
        return join(self.root, path)

    def path_of(self, location: str) -> str | None:
        path = inside(self.root, location)
        if path is None and (from_the_top := inside(self._top, location)) is not None:
            return join(OUTSIDE, from_the_top)
        return path

    def real_path(self, location: str) -> str | None:
        """Return the path of a location that may lead through links, or may not exist."""
        return self.path_of(slashed(os.path.realpath(location)))

    def mention(self, path: str) -> str:
        return self.locate(path) if path.startswith(OUTSIDE) else f"~/{path}"

    def ignored(self, locations: Collection[str]) -> set[str]:
        paths = [path for path in map(self.path_of, locations) if path]
        return set(map(self.locate, self.gitignore.ignored(paths)))

    def apart_from(self, state: str, paths: Collection[str]) -> set[str]:
        repository = git_root(self.locate(state))
        if repository is None:
            return set()
        in_it = {path for path in paths if git_root(parent(self.locate(path))) == repository}
        return set(paths) - (in_it - self.gitignore.ignored(in_it))

    def unversioned(self, paths: Collection[str]) -> set[str]:
        return {path for path in paths if git_root(parent(self.locate(path))) is None}


class _IgnoredByAny(GitIgnore):
    """Asks the repository that each path lies in, such as one of dotfiles."""

    def __init__(self, home: Home) -> None:
        super().__init__(home.root)
        self._home = home
        self._by_folder: dict[str, str | None] = {}
        self._by_repository: dict[str, GitIgnore] = {}

    def ignored(self, paths: Collection[str]) -> set[str]:
        asked: dict[str, dict[str, str]] = defaultdict(dict)
        for path in paths:
            location = self._home.locate(path)
            folder = parent(location)
            if folder not in self._by_folder:
                self._by_folder[folder] = git_root(folder)
            if top := self._by_folder[folder]:
                asked[top][location.removeprefix(f"{top}/")] = path
        found = set()
        for top, paths_in_it in asked.items():
            gitignore = self._by_repository.setdefault(top, GitIgnore(top))
            found |= {paths_in_it[path] for path in gitignore.ignored(paths_in_it)}
        return found

    def personal(self, paths: Collection[str]) -> set[str]:
        return set()  # a home has one person
