"""Paths that stand in prose, settings, scripts and programs, with no syntax to mark them.

A word is rewritten if it leads to a file and is surely meant to. Otherwise it may be listed.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from transform.core.paths import basename, without_suffix
from transform.formats import markdown
from transform.references.bases import settings_bases
from transform.references.doubts import is_in_doubt
from transform.references.index import endings
from transform.references.kinds import TextKind
from transform.references.lookalikes import looks_moved
from transform.references.mentions import Mention
from transform.references.moves import MovedFiles
from transform.references.routes import Navigator, Route, located_at
from transform.references.words import Start, Word, path_words

_NEEDS_NO_QUOTES = re.compile(r"[\w./@+-]+")
_NEEDS_NO_ESCAPES = re.compile(r"[\w ./@+-]+")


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

    def __init__(self, text: str, navigator: Navigator, with_spaces: dict[str, list[str]]) -> None:
        self._text = text
        self._navigator = navigator
        self._moves = navigator.moves
        self._kind = navigator.kind
        self.words = list(path_words(text, with_spaces))

    def mentions(self, covered: markdown.Spans) -> Iterator[Mention]:
        """Yield the mentions outside what other finders have `covered`."""
        names = self._moves.names
        for word in self.words:
            if word.start in covered:
                continue
            segments = without_suffix(word.written).split("/")
            is_concerned = self._navigator.changes_folder or not names.isdisjoint(segments)
            if not is_concerned or self._is_an_expression(word):
                continue
            if self._kind is TextKind.PATTERNS:
                word = self._up_to_a_moved_folder(word)
            route = self._route(word)
            if route is None:
                if looks_moved(word, self._text, self._navigator):
                    yield Mention(word.start, word.end, None)
            elif not self._is_about_the_target(word, route):
                yield Mention(word.start, word.end, self._followed(word, route))

    def _is_an_expression(self, word: Word) -> bool:
        """Tell whether a word such as `response.json` is code."""
        if "/" in word.written:
            return False
        is_called = self._text.startswith("(", word.end)
        return is_called or (self._kind is TextKind.PROGRAM and not word.is_quoted(self._text))

    def _up_to_a_moved_folder(self, word: Word) -> Word:
        """A pattern such as `docs/build/` follows its folder, whatever it matches today."""
        for slash in re.finditer("/(?=.)", word.written):
            folder = word.written[: slash.end()]
            if self._moves.folders.get(located_at(self._navigator.folder, folder)):
                return word._replace(written=folder)
        return word

    def _route(self, word: Word) -> Route | None:
        navigator = self._navigator
        written = word.written
        if word.origin is Start.UNKNOWN:
            return None
        if self._moves.are_copies and self._text.endswith("](", 0, word.start):
            return None  # a link that the parser did not find is an example
        if self._kind is TextKind.PATTERNS:
            return navigator.find(written, [navigator.folder])
        if written.startswith("/"):
            return navigator.find(written, navigator.site_roots, relative=False)
        if not written.startswith(("./", "../")):
            return navigator.find(written, self._bases)
        route = navigator.find_page_or_module(written, [navigator.folder])
        if route or written.startswith("../"):
            return route
        return navigator.find(written, self._bases)

    @cached_property
    def _bases(self) -> list[str]:
        if self._kind is not TextKind.SETTINGS:
            return self._navigator.enclosing
        return settings_bases(self._text, (word.written for word in self.words), self._navigator)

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

    def _followed(self, word: Word, route: Route) -> str | None:
        written = word.written
        has_moved = self._moves.destination(route.goal) != route.goal
        if route.base == "" and route.is_relative and not self._moves_with_the_text(word):
            if not has_moved and not self._kind.is_prose and self._navigator.changes_folder:
                return None  # only the program that reads it knows where it starts
            route = route._replace(is_relative=False)
        if self._loses_its_base(route):
            return None

        new = self._navigator.respelled(written, route)
        if new == written or self._is_still_right(word, route):
            return written
        if is_in_doubt(word, route, self._text, self._navigator):
            return None if has_moved else written
        return new if new is not None and self._can_hold(new, word) else None

    def _moves_with_the_text(self, word: Word) -> bool:
        """Tell whether a path in a file at the root starts at that file, and not at the root."""
        is_for_a_parser = self._kind in (TextKind.PROGRAM, TextKind.SETTINGS)
        return is_for_a_parser and word.written.startswith(".") and "/" in word.written

    def _loses_its_base(self, route: Route) -> bool:
        """Tell whether settings count on a folder by its usual name, and that folder moves."""
        if self._kind is not TextKind.SETTINGS or route.base in self._navigator.enclosing:
            return False
        if self._moves.are_copies or route.base not in self._moves.folders:
            return False
        name = re.escape(basename(route.base))
        return re.search(rf"(?<![\w-]){name}/?[\"']?[ \t]*$", self._text, re.MULTILINE) is None

    def _is_still_right(self, word: Word, route: Route) -> bool:
        written = word.written
        is_a_lone_name = "/" not in written.rstrip("/") and self._ends_its_line(word)
        if self._kind is TextKind.PATTERNS and is_a_lone_name:
            return basename(self._moves.destination(route.goal) or "") == written.rstrip("/")
        is_for_a_reader = self._kind.is_prose and not written.startswith(("/", "."))
        return is_for_a_reader and self._navigator.is_still_right(written, route)

    def _ends_its_line(self, word: Word) -> bool:
        return not self._text[word.end : word.end + 1].strip()

    def _can_hold(self, new: str, word: Word) -> bool:
        """Tell whether the new path means the same as it stands, without quotes or escapes."""
        if _NEEDS_NO_QUOTES.fullmatch(new) or self._kind.is_prose:
            return True
        is_a_page = self._kind is TextKind.SETTINGS and markdown.is_markdown(new)
        return (is_a_page or " " in word.written) and bool(_NEEDS_NO_ESCAPES.fullmatch(new))
