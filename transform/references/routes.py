"""Work out what a written path leads to, and how it must read to lead there afterwards."""

from collections.abc import Iterable
from functools import cached_property
from posixpath import normpath
from typing import NamedTuple

from transform.core.paths import (
    ancestors,
    basename,
    join,
    parent,
    path_from,
    suffix,
    without_suffix,
)
from transform.formats import markdown
from transform.references.kinds import TextKind
from transform.references.moves import MovedFiles

_SERVED_FOLDERS = ("static", "public")
"""Site generators serve these folders as the root of the site."""
_BUILT_FROM = {
    ".html": (".md", ".mdx", ".markdown", ".rst"),
    ".js": (".ts", ".tsx"),
    ".mjs": (".mts",),
    ".cjs": (".cts",),
}
_JAVASCRIPT = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".astro", ".json")
_INDEX = "index"


class Route(NamedTuple):
    """A route is one way to read a written path: from the folder `base`, it leads to `goal`."""

    base: str
    goal: str
    is_relative: bool = False
    """Whether the base is the folder of the text, and so moves with it."""
    is_abridged: bool = False
    """Whether the text gives another extension than the file has, or none."""
    is_from_the_page: bool = False
    """Whether the base is the text's own address on a site, which serves it as a folder."""


class Navigator:
    """Reads and spells the paths in the text of the file `path`, which goes to `to`."""

    def __init__(self, moves: MovedFiles, path: str, to: str) -> None:
        self.moves = moves
        self.path = path
        self.to = to
        self.kind = TextKind.of(path)
        self.folder = parent(path)
        self.changes_folder = self.folder != parent(to) or moves.are_copies

    @cached_property
    def enclosing(self) -> list[str]:
        """The text's folder and those above it, nearest first."""
        return ancestors(self.folder)

    @cached_property
    def site_roots(self) -> list[str]:
        """The folders that a path with a leading slash may start at."""
        roots = self.enclosing[::-1]
        return roots + [join(root, name) for root in roots for name in _SERVED_FOLDERS]

    def find(self, written: str, bases: Iterable[str], *, relative: bool = True) -> Route | None:
        """Return the route from the first base that has such a file or folder."""
        for base in bases:
            goal = located_at(base, written)
            if self.moves.had(goal):
                return Route(base, goal, is_relative=relative and base == self.folder)
        return None

    def find_page_or_module(
        self, written: str, bases: Iterable[str], *, relative: bool = True
    ) -> Route | None:
        """Also find the file that "./util" or "page.html" stands for."""
        for base in bases:
            goal = located_at(base, written)
            route = Route(base, goal, is_relative=relative and base == self.folder)
            # A program that imports "./a" gets a.ts, even beside a folder of that name.
            is_a_module = self.kind is TextKind.PROGRAM and not written.endswith("/")
            is_exact = goal in self.moves.before.files if is_a_module else self.moves.had(goal)
            if not is_exact and (file := self._abridged_as(goal)):
                return route._replace(goal=file, is_abridged=True)
            if self.moves.had(goal):
                return route
        return None

    def _abridged_as(self, path: str) -> str | None:
        if suffix(path) in _BUILT_FROM:
            return self._first_with_stem(without_suffix(path), _BUILT_FROM[suffix(path)])
        return self._first_with_stem(path, self._implied_suffixes)

    @cached_property
    def _implied_suffixes(self) -> tuple[str, ...]:
        if self.kind.is_prose:
            return (*_BUILT_FROM[".html"], ".html")
        if self.kind is TextKind.PROGRAM and suffix(self.path) not in _JAVASCRIPT:
            return (suffix(self.path),)
        return _JAVASCRIPT

    def _first_with_stem(self, stem: str, suffixes: Iterable[str]) -> str | None:
        paths = (stem + each for each in suffixes)
        return next((path for path in paths if path in self.moves.before.files), None)

    def would_lead_elsewhere(self, written: str) -> bool:
        """Tell whether a relative path to nothing that we know ends somewhere else afterwards."""
        goal = self.moves.destination(located_at(self.folder, written))
        return goal != located_at(parent(self.to), written)

    def leads_somewhere(self, written: str) -> bool:
        """Tell whether a path will lead to anything, as one that was written for the new place."""
        return self._goal_afterwards(written) is not None

    def is_still_right(self, written: str, route: Route) -> bool:
        """Tell whether a reader who looks beside the text, and then above it, finds the same."""
        goal = self.moves.destination(route.goal)
        found = self._goal_afterwards(written)
        return goal is not None and found == goal

    def _goal_afterwards(self, written: str) -> str | None:
        bases = [parent(self.to)] if written.startswith("../") else ancestors(parent(self.to))
        return next(
            filter(self.moves.will_have, (located_at(base, written) for base in bases)), None
        )

    def respelled(self, written: str, route: Route) -> str | None:
        """Return a path in the style of `written` that leads to the same, if there is one."""
        goal = self._new_goal(written, route)
        base = self._new_base(route)
        if goal is None or base is None:
            return None
        if located_at(base, written) == goal:
            return written

        new = path_from(base, goal)
        leaves_the_base = f"{new}/".startswith("../")
        if leaves_the_base and not route.is_relative:
            return None
        if written.startswith("/"):
            new = "/" if new == "." else f"/{new}"
        elif not leaves_the_base and new != "." and self._needs_a_dot(written):
            new = f"./{new}"
        return f"{new}/" if written.endswith("/") and new != "/" else new

    def _needs_a_dot(self, written: str) -> bool:
        # In a program, a path without a dot would name a package or a command.
        is_prose = markdown.is_markdown(self.path)
        return written.startswith("./") or (written.startswith("../") and not is_prose)

    def _new_goal(self, written: str, route: Route) -> str | None:
        goal = self.moves.destination(self._page_of(route.goal) or route.goal)
        if goal is None:
            return None
        if route.is_abridged:
            extension = suffix(written) if suffix(written) in _BUILT_FROM else ""
            return without_suffix(goal) + extension
        if self._page_of(route.goal):
            return page_address(goal)
        return goal

    def _page_of(self, folder: str) -> str | None:
        """Return the index file that a folder stands for, if that file moves on its own."""
        if self.kind is not TextKind.PROGRAM or self.moves.folders.get(folder) is not None:
            return None
        index = self._first_with_stem(join(folder, _INDEX), self._implied_suffixes)
        return index if index in self.moves.files else None

    def _new_base(self, route: Route) -> str | None:
        if route.is_from_the_page:
            return page_address(self.to)
        if route.is_relative:
            return parent(self.to)
        base = self.moves.destination(route.base)
        return route.base if base is None and self.moves.will_have(route.base) else base


def page_address(path: str) -> str:
    """Return the folder that stands for a file: "a/b" for both a/b.md and a/b/index.md."""
    stem = without_suffix(path)
    return parent(path) if basename(stem) == _INDEX else stem


def located_at(base: str, written: str) -> str:
    """Return the path from the root that a written path has, if it starts at `base`."""
    path = normpath(join(base, written.lstrip("/")))
    return "" if path == "." else path
