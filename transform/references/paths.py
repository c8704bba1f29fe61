"""Paths that stand in prose, settings, scripts and programs, with no syntax to mark them.

A word is rewritten if it leads to a file and is surely meant to. If it only looks like something
that moves, it is listed.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from transform.core.paths import basename, parent, suffix, without_suffix
from transform.formats import markdown
from transform.references.bases import settings_bases
from transform.references.index import endings
from transform.references.kinds import TextKind
from transform.references.mentions import Mention
from transform.references.moves import MovedFiles
from transform.references.names import item_name
from transform.references.routes import Route, Router, located_at
from transform.references.words import Start, Word, path_words

_NEEDS_NO_QUOTES = re.compile(r"[\w./@+-]+")
_NEEDS_NO_ESCAPES = re.compile(r"[\w ./@+-]+")
_IN_A_TAG = re.compile(r"\{%-?\s*\w+\s+[\"']?\Z")
_BRANCHES_OF_A_TREE = ("─ ", "|-- ", "`-- ")
_ROUNDABOUT = re.compile(r"//|[^./]/\.\.?(?:/|\Z)")
_OWN_LOCATION = re.compile(r"__file__|__dir|__DIR__|import\.meta|include\b|url\(")
_LOOK_BACK = 80


def paths_with_spaces(moves: MovedFiles) -> dict[str, list[str]]:
    """Return the endings of moved paths that hold a space, longest first, by their last words."""
    by_last_word: dict[str, list[str]] = {}
    for path in moves.files:
        if " " in path:
            spaced = [ending for ending in endings(path) if " " in ending]
            by_last_word.setdefault(path.rpartition(" ")[2], []).append(spaced[-1])
    return {word: sorted(set(paths), key=len, reverse=True) for word, paths in by_last_word.items()}


class PathFinder:
    """Follows the paths in one text."""

    def __init__(self, text: str, router: Router, with_spaces: dict[str, list[str]]) -> None:
        self._text = text
        self._router = router
        self._moves = router.moves
        self._kind = TextKind.of(router.path)
        self.words = list(path_words(text, with_spaces))

    def mentions(self, covered: markdown.Spans) -> Iterator[Mention]:
        """Yield the mentions outside what other finders have `covered`."""
        names = self._moves.names
        for word in self.words:
            segments = without_suffix(word.written).split("/")
            is_concerned = self._router.changes_folder or not names.isdisjoint(segments)
            if not is_concerned or word.start in covered:
                continue
            route = self._route(word)
            if route and self._is_about_the_target(word, route):
                continue
            if route:
                yield Mention(word.start, word.end, self._followed(word, route))
            elif self._looks_moved(word):
                yield Mention(word.start, word.end, None)

    def _route(self, word: Word) -> Route | None:
        router = self._router
        written = word.written
        if word.origin is Start.UNKNOWN or self._is_code(word):
            return None
        if self._moves.are_copies and self._text.endswith("](", 0, word.start):
            return None  # a link that the parser did not find is an example
        if written.startswith("/"):
            return router.find(written, router.site_roots, relative=False)
        if written.startswith(("./", "../")):
            beside = [router.folder]
            route = router.find(written, beside) or router.find_abridged(written, beside)
            return route or router.find(written, self._bases if written[1] == "/" else ())
        return router.find(written, self._bases) or self._route_into_a_moved_folder(written)

    def _is_about_the_target(self, word: Word, route: Route) -> bool:
        """Tell whether a word in a copy only happens to lead to something in the source.

        The project has folders such as `rules/` too, and a program may join a name to any folder.
        """
        if not self._moves.are_copies or word.written.startswith("../"):
            return False
        if route.goal not in self._moves.files:
            return True
        is_whole = "/" in word.written and (route.base == "" or word.written.startswith("./"))
        return self._kind is TextKind.PROGRAM and not is_whole

    def _route_into_a_moved_folder(self, written: str) -> Route | None:
        """Find the folder of a pattern such as `docs/build/`, which need match nothing today."""
        if self._kind is not TextKind.PATTERNS:
            return None
        goal = located_at(self._router.folder, written)
        return (
            Route(self._router.folder, goal, True)
            if self._moves.destination(goal) != goal
            else None
        )

    @cached_property
    def _bases(self) -> list[str]:
        if self._kind is not TextKind.SETTINGS:
            return self._router.enclosing
        return settings_bases(self._text, (word.written for word in self.words), self._router)

    def _is_code(self, word: Word) -> bool:
        """Tell whether a word such as `response.json` is an expression."""
        if "/" in word.written:
            return False
        is_called = self._text.startswith("(", word.end)
        return is_called or (self._kind is TextKind.PROGRAM and not word.is_quoted(self._text))

    def _followed(self, word: Word, route: Route) -> str | None:
        written = word.written
        has_moved = self._moves.destination(route.goal) != route.goal
        if route.base == "" and route.is_relative and not self._moves_with_the_text(word):
            if not has_moved and not self._kind.is_prose and self._router.changes_folder:
                return None  # only the program that reads it knows where it starts
            route = route._replace(is_relative=False)

        new = self._router.respelled(written, route)
        if new == written or self._is_still_right(word, route):
            return written
        if not self._is_surely_a_path(word, route):
            return None if has_moved else written
        return new if new is not None and self._can_hold(new, word) else None

    def _moves_with_the_text(self, word: Word) -> bool:
        """Tell whether a path in a file at the root starts at that file, and not at the root."""
        is_for_a_parser = self._kind in (TextKind.PROGRAM, TextKind.SETTINGS)
        return is_for_a_parser and word.written.startswith(".") and "/" in word.written

    def _is_still_right(self, word: Word, route: Route) -> bool:
        written = word.written
        if self._kind is TextKind.PATTERNS and "/" not in written.rstrip("/"):
            return basename(self._moves.destination(route.goal) or "") == written.rstrip("/")
        is_for_a_reader = self._kind.is_prose and not written.startswith(("/", "."))
        return is_for_a_reader and self._router.is_still_right(written, route)

    def _is_surely_a_path(self, word: Word, route: Route) -> bool:
        written = word.written
        kind = self._kind
        if kind is TextKind.HISTORY or self._text.endswith(_BRANCHES_OF_A_TREE, 0, word.start):
            return False
        if _ROUNDABOUT.search(written):
            return False  # it may be a pattern, and a new path would be in its plainest form
        if kind is TextKind.PROSE and written.find("/") == len(written) - 1:
            return self._moves.before.folder_names[written[:-1]] == 1
        if written.startswith("/") and not suffix(written) and kind is not TextKind.PATTERNS:
            return word.is_a_path_setting(self._text)  # or it is a route, or a command
        if "/" in written or word.origin is Start.VARIABLE or self._is_in_a_tag(word):
            return True
        if kind is TextKind.PROSE:
            # A command is called by its name. Its "plan.md" is more likely a file that it writes.
            is_a_plain_file = not self._moves.are_copies and not item_name(route.goal)
            return is_a_plain_file and self._is_unique(written)
        if kind is TextKind.PROGRAM and not _OWN_LOCATION.search(self._line_before(word)):
            return False
        return route.base == self._router.folder or kind is TextKind.SETTINGS

    def _is_in_a_tag(self, word: Word) -> bool:
        """Tell whether a word is the argument of a tag such as {% include a.md %}."""
        start = max(word.start - _LOOK_BACK, 0)
        return _IN_A_TAG.search(self._text, start, word.start) is not None

    def _is_unique(self, name: str) -> bool:
        return len(self._moves.before.ending_in(name)) == 1

    def _can_hold(self, new: str, word: Word) -> bool:
        """Tell whether the new path means the same as it stands, without quotes or escapes."""
        if _NEEDS_NO_QUOTES.fullmatch(new) or self._kind.is_prose:
            return True
        is_a_page = self._kind is TextKind.SETTINGS and markdown.is_markdown(new)
        return (is_a_page or " " in word.written) and bool(_NEEDS_NO_ESCAPES.fullmatch(new))

    def _looks_moved(self, word: Word) -> bool:
        """Tell whether a word that leads to no file may still mean something that moves."""
        written = word.written
        if self._is_code(word) or self._router.leads_somewhere(written):
            return False
        if self._text.startswith("..", word.start) and self._router.changes_folder:
            return not self._moves.are_copies and written.startswith("../")
        tail = written.strip("/").removeprefix("./")
        if word.origin is not Start.UNKNOWN and self._is_below_a_moved_folder(tail):
            return True
        if "/" not in tail and self._text.endswith(_BRANCHES_OF_A_TREE, 0, word.start):
            return not self._moves.are_copies and bool(self._moves.ending_in(tail))
        if "/" not in tail:
            return self._is_a_moved_name(word, tail)
        for old in self._moves.ending_in(tail):
            if f"/{tail}" not in f"/{self._moves.destination(old)}":
                return True
        if self._moves.are_copies:
            return False  # the original is still there
        # As in a URL, or a path on someone's machine.
        longer = [ending for ending in endings(tail)[1:] if ending in self._moves.files]
        return any("/" in old or self._is_unique(old) for old in longer)

    def _is_below_a_moved_folder(self, tail: str) -> bool:
        folder = parent(tail)
        while folder and folder not in self._moves.before.folders:
            folder = parent(folder)
        return folder in self._moves.folders and not self._moves.are_copies

    def _is_a_moved_name(self, word: Word, name: str) -> bool:
        moves = self._moves
        for old in moves.moved.ending_in(name):
            keeps_its_name = basename(moves.files[old]) == name
            is_only_a_name = self._kind.is_prose and word.origin is Start.NOTHING
            if keeps_its_name and (is_only_a_name or moves.folders.get(parent(old))):
                continue
            if moves.are_copies and self._kind is not TextKind.SETTINGS:
                continue  # a source's README.md is not the only one in the world
            folder = basename(parent(old))  # as in join("docs", "index.md")
            if self._is_unique(name) or (folder and folder in self._line_before(word)):
                return True
        return False

    def _line_before(self, word: Word) -> str:
        return self._text[max(word.start - _LOOK_BACK, 0) : word.start].rpartition("\n")[2]
