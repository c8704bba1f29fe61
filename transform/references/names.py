"""Slash commands, the names of skills and subagents, and other words that are no paths."""

import re
from collections.abc import Iterator, Mapping, Set
from functools import cached_property

from transform.core.paths import SKILL_FILE, basename, parent, without_suffix
from transform.formats import markdown
from transform.formats.lines import batches
from transform.references.kinds import TextKind
from transform.references.mentions import Mention
from transform.references.routes import Navigator
from transform.references.words import Word

# The slash comes before the look-behind, so that the regex engine can skip ahead to each slash.
_SLASH_COMMAND = re.compile(
    r"/(?<![A-Za-z0-9./\\:<~}\])>$-]/)(?P<name>[A-Za-z0-9](?:[\w:-]|\.(?=\w))*(?<![:_-]))"
    r"(?![A-Za-z0-9/\\]|_+[A-Za-z0-9]|\.\w)",
    re.ASCII,
)
_EMPHASIS_OPENS = re.compile(r"(?<![\w/*.])[*_]{1,3}\Z", re.ASCII)
_NAME = re.compile(r"(?<![\w./\\-])[\w-]++(?![/\\(]|\.\w)")
_ITEM_FILE = re.compile(
    r"(?:^|/)(?P<kind>commands?|agents?|skills|workflows|prompts)/(?P<name>.+?)"
    r"(?:\.(?:prompt|agent))?\.(?:md|toml)"
)
_KIND_OF_ITEM = re.compile(r" (?:skill|command|(?:sub)?agent)\b", re.IGNORECASE)
_MARKS = "`*\"'"
_VALUE_OPENS = re.compile(r"(?:^|\n)[ \t]*+(?:-|[\w-]++:)?[ \t]*+\Z")
_VALUE_ENDS = re.compile(r"[ \t]*+(?:\n|\Z)")
_LOOK_BACK = 60


def item_name(path: str) -> str:
    """Return the name by which people call a skill, command or subagent, or "" for other files."""
    if basename(path) == SKILL_FILE:
        return basename(parent(path))
    item = _ITEM_FILE.search(path)
    if item is None or item.end() != len(path):
        return ""
    if item["kind"].startswith("command"):
        return item["name"].replace("/", ":")
    return "" if "/" in item["name"] else item["name"]


class NameFinder:
    """Follows the names that change with a move, and those that a mapping declares."""

    def __init__(
        self,
        moved: Mapping[str, str],
        commands: Mapping[str, str | None],
        declared: Mapping[str, str],
    ) -> None:
        self._moved = moved
        self._declared = declared
        self._commands = {old.lstrip("/"): new for old, new in commands.items()}
        self._new_commands = {new.lstrip("/") for new in commands.values() if new}

    @cached_property
    def old_names(self) -> set[str]:
        return {*self._declared, *self._commands, *self._items}

    @cached_property
    def _items(self) -> dict[str, str | None]:
        """The new name of each item that is renamed. It is None if namesakes differ."""
        items: dict[str, str | None] = {}
        for path, to in self._moved.items():
            old = item_name(path)
            new = item_name(to)
            if old and new:
                items[old] = new if items.get(old, new) == new else None
        return {old: new for old, new in items.items() if new != old}

    @cached_property
    def _called(self) -> set[str]:
        """The names of the moved commands, which unlike skills are always called with a slash."""
        return {item_name(path) for path in self._moved if basename(path) != SKILL_FILE}

    def commands(self, text: str, navigator: Navigator) -> Iterator[Mention]:
        if not self._commands and not self._items:
            return
        for match in _SLASH_COMMAND.finditer(text):
            name = match["name"]
            start, end = match.span()
            before = text[start - 1 : start]
            if before in ("*", "_") and not _EMPHASIS_OPENS.search(text, max(start - 4, 0), start):
                continue  # it is part of a glob or a path
            if before == "*" and not text.startswith("*", text.find("*", end)):
                continue
            if name in self._commands:
                new = self._commands[name]
                yield Mention(start, end, new and "/" + new.lstrip("/"))
            elif name in self._items:
                # "/pricing" is as likely a server's route as a skill.
                is_distinctive = not name.isalnum()
                is_sure = navigator.kind is TextKind.PROSE and (
                    is_distinctive or name in self._called
                )
                new = self._items[name]
                if is_distinctive or navigator.kind.is_prose:
                    yield Mention(start, end, f"/{new}" if new and is_sure else None)
            elif (
                before == "`"
                and self._commands
                and "." not in name
                and name not in self._new_commands
            ):
                # Outside a code span, an unknown /word is too often something else.
                yield Mention(start, end, None)

    def words(self, text: str, navigator: Navigator) -> Iterator[Mention]:
        """Yield the lone words that name a renamed item, or a file or folder that moves."""
        paths = set() if navigator.moves.are_copies else navigator.moves.names
        if not paths and not self.old_names:
            return
        finder = _WordFinder(text, navigator)
        for word in _occurrences(text, paths, self.old_names):
            declared = self._declared.get(word.written)
            if declared is not None and declared != word.written:
                yield Mention(word.start, word.end, declared)
            elif word.written in self._items:
                # A name that is declared as itself is right wherever it is not plainly the item.
                mentions = finder.item(word, self._items[word.written])
                yield from (each for each in mentions if each.new or declared is None)
            elif word.written in paths:
                yield from finder.path(word)


def _occurrences(text: str, *wanted: Set[str]) -> Iterator[Word]:
    """Yield in order the lone words that are among the wanted names."""
    offset = 0
    for batch in batches(text):
        present = set(_NAME.findall(" ".join(set(batch.split()))))  # most words recur
        found = []
        for name in set().union(*(present & names for names in wanted)):
            start = batch.find(name)
            while start >= 0:
                lone = _NAME.match(batch, start)
                if lone and lone[0] == name:
                    found.append(Word(offset + start, name))
                start = batch.find(name, start + len(name))
        yield from sorted(found)
        offset += len(batch) + len("\n")


class _WordFinder:
    """Judges the lone words of one text."""

    def __init__(self, text: str, navigator: Navigator) -> None:
        self._text = text
        self._navigator = navigator
        self._kind = navigator.kind

    def item(self, word: Word, new: str | None) -> Iterator[Mention]:
        """A name such as "review" is a plain word too, and "code-review" may be one."""
        is_distinctive = "-" in word.written or "_" in word.written
        is_its_own_name = item_name(self._navigator.path) == word.written and self._follows(
            word, "name: "
        )
        if is_its_own_name and not self._navigator.moves.are_copies:
            yield Mention(word.start, word.end, new)
        elif self._is_marked(word) or self._is_a_whole_value(word):
            is_sure = is_distinctive and self._kind in (TextKind.PROSE, TextKind.SETTINGS)
            if is_distinctive or self._follows(word, "`") or self._follows(word, "*"):
                yield Mention(word.start, word.end, new if is_sure else None)
        elif is_distinctive or _KIND_OF_ITEM.match(self._text, word.end):
            yield Mention(word.start, word.end, None)

    def path(self, word: Word) -> Iterator[Mention]:
        navigator = self._navigator
        route = navigator.find(word.written, [navigator.folder, ""])
        if route is None:
            if self._is_a_page(word) or self._is_a_name_that_goes(word.written):
                yield Mention(word.start, word.end, None)
            return
        new = navigator.respelled(word.written, route._replace(is_relative=bool(route.base)))
        if new == word.written or self._is_a_package_that_keeps_its_name(route.goal):
            return
        if word.is_a_path_setting(self._text) and self._kind is TextKind.SETTINGS:
            yield Mention(word.start, word.end, new if new and " " not in new else None)
        elif self._may_be_a_path(word):
            yield Mention(word.start, word.end, None)

    def _is_a_package_that_keeps_its_name(self, path: str) -> bool:
        moves = self._navigator.moves
        is_code_or_example = self._kind is TextKind.PROGRAM or self._kind.is_prose
        keeps_its_name = basename(moves.destination(path) or "") == basename(path)
        return is_code_or_example and keeps_its_name and f"{path}/__init__.py" in moves.files

    def _is_a_name_that_goes(self, name: str) -> bool:
        """Tell whether a script such as "start-server" is renamed, and has no namesake."""
        moves = self._navigator.moves
        return (
            not name.isalnum()
            and bool(moves.moved.ending_in(name))
            and not moves.after.ending_in(name)
        )

    def _may_be_a_path(self, word: Word) -> bool:
        if self._kind is TextKind.PROGRAM:
            return self._is_marked(word)
        if self._kind.is_prose:
            return self._follows(word, "cd ") or (
                self._follows(word, "`") and self._is_marked(word)
            )
        return "#" not in word.line_before(self._text)

    def _is_a_page(self, word: Word) -> bool:
        """Tell whether a word may be a page's id, as in a sidebar or a table of contents."""
        moves = self._navigator.moves
        if markdown.is_markdown(self._navigator.path):
            return self._follows(word, "_url ")
        if not self._is_marked(word) and not self._is_a_whole_value(word):
            return False
        for old in moves.ending_in(word.written):
            is_a_page = TextKind.of(old).is_prose and old in moves.files
            keeps_its_id = (
                moves.folders.get(parent(old))
                and basename(without_suffix(moves.files.get(old, ""))) == word.written
            )
            if is_a_page and not keeps_its_id and self._may_list_pages:
                return True
        return False

    @cached_property
    def _may_list_pages(self) -> bool:
        is_a_sidebar = "sidebar" in self._navigator.path.lower()
        return self._kind in (TextKind.PROSE, TextKind.SETTINGS) or is_a_sidebar

    def _follows(self, word: Word, text: str) -> bool:
        return self._text.endswith(text, 0, word.start)

    def _is_marked(self, word: Word) -> bool:
        """Tell whether a word stands alone in a code span, in emphasis or in quotes."""
        mark = self._text[word.end : word.end + 1]
        return bool(mark) and mark in _MARKS and self._follows(word, mark)

    def _is_a_whole_value(self, word: Word) -> bool:
        opens = _VALUE_OPENS.search(self._text, max(word.start - _LOOK_BACK, 0), word.start)
        return opens is not None and _VALUE_ENDS.match(self._text, word.end) is not None
