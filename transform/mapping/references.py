"""Make the paths, links and slash commands in a text follow the files that moved."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from transform.core.paths import basename, inside, join, parent
from transform.core.tree import Tree
from transform.formats import markdown
from transform.formats.text import Splice, spliced
from transform.mapping.moves import MovedPaths
from transform.mapping.schema import References

# The characters that a path in prose may have after its first folder.
_PATH_TAIL = r"""[^\s`'"()<>|,;，。；：、！？（）“”‘’【】「」]*"""
# A path may end inside that run of characters: at punctuation, or where Chinese text runs on.
_PATH_END = re.compile(r"(?=[#:?!\]}]|[.*_]+$|\.[^\w*]|\\[nt]\b)|(?<=[ -~])(?<!/)(?=[^ -~])|$")
# After `./`, `$ROOT/` or `${root}/`, a path still starts at the project's root.
_ROOT_PREFIX = re.compile(r"(?:(?<![\w./\\~-])\.|\$\w+|[\]}>%)][\"']?)[/\\]\Z", re.ASCII)
_URL_PREFIX = re.compile(r"://\S*\Z")
_PREFIX_LENGTH = 80  # how many characters before a path are searched for those prefixes
_NAME_BEFORE = re.compile(r"[\w.-]", re.ASCII)
_NAME_AFTER = re.compile(r"[\w-]|\.\w", re.ASCII)
_BACKSLASHES = re.compile(r"\\+")
# The slash comes before the look-behind, so that the regex engine can skip ahead to each slash.
_SLASH_COMMAND = re.compile(
    r"/(?<![\w./\\:<*~}\])>$-]/)(?P<name>[A-Za-z0-9][\w:-]*(?<![:-]))(?![\w/\\]|\.\w)", re.ASCII
)
_FILE_IN_CODE_SPAN = re.compile(r"`(?P<name>[^`\s]+\.\w+)`")


class Mention(NamedTuple):
    """A mention is the span of a reference in a text, with what should replace it."""

    start: int
    end: int
    new: str | None
    """The replacement, or None if the reference has no counterpart in the target."""


class Rewriter:
    def __init__(
        self,
        settings: References,
        default_roots: Iterable[str],
        moved: Mapping[str, str],
        source: Tree,
        target: Tree,
    ) -> None:
        self.moved = moved
        """The target path of each source file that a rule moves."""
        self._moves = MovedPaths(moved, settings.paths, source)
        self._paths_with_spaces = [path for path in moved if " " in path]
        self._rewrites_names = settings.names
        self._commands = {old.lstrip("/"): new for old, new in settings.commands.items()}
        self._new_commands = {new.lstrip("/") for new in self._commands.values() if new}
        self._target = target
        self._source_in_target = inside(target.root, source.root)
        """The source folder's path in the target, or None if it lies elsewhere."""

        declared_roots = [root.strip("/") for root in settings.roots or default_roots]
        self.roots = declared_roots or self._implied_roots(source)
        """The names by which paths in the texts refer to the source folder."""
        # An implied root such as "docs" also starts paths that have nothing to do with the source.
        hidden_roots = [root for root in self.roots if root.startswith(".")]
        self._unmistakable_roots = set(declared_roots or hidden_roots)
        self._path_regex = _path_regex({*self.roots, *self._moves.top_folders()})

    def rewrite(self, text: str, path: str, to: str) -> tuple[str, set[str]]:
        """Return a text of source file `path` as it must read at `to`, and what is unresolved."""
        splices: list[Splice] = []
        unresolved = set()
        for start, end, new in self.mentions(text, path, to):
            if new is None:
                unresolved.add(text[start:end])
            else:
                splices.append((start, end, new))
        return spliced(text, splices), unresolved

    def mentions(self, text: str, path: str, to: str) -> list[Mention]:
        """Return the references in a text, in order. Of two that overlap, the first is kept."""
        is_markdown = markdown.is_markdown(path)
        found: list[Mention] = []
        if is_markdown:
            found += self._links(text, path, to)
        found += self._paths(text)
        if self._commands:
            found += self._slash_commands(text)
        if is_markdown and self._rewrites_names:
            found += self._file_names(text)

        mentions: list[Mention] = []
        for mention in sorted(found, key=lambda mention: mention.start):
            if not mentions or mention.start >= mentions[-1].end:
                mentions.append(mention)
        return mentions

    def _implied_roots(self, source: Tree) -> list[str]:
        if self._source_in_target is None:
            return [basename(source.root)]
        if self._source_in_target == "":
            return []  # the source is the project itself
        return [self._source_in_target]

    def _links(self, text: str, path: str, to: str) -> Iterator[Mention]:
        for link in markdown.links(text):
            linked_path = posixpath.normpath(join(parent(path), link.path))
            new = self._resolve_link(linked_path) or self._resolve_link_from_root(link.path)
            if new is not None:
                yield Mention(link.start, link.end, link.pointing_at(new, parent(to)))
            elif not link.is_import and self._changes_folder(path, to):
                yield Mention(link.start, link.end, None)

    def _changes_folder(self, path: str, to: str) -> bool:
        if self._source_in_target is None:
            return True
        return parent(to) != join(self._source_in_target, parent(path))

    def _resolve_link(self, path: str) -> str | None:
        """Return where the target has a path of the source, be it moved or left where it was."""
        new = self._moves.file(path) or self._moves.declared(path) or self._moves.folder(path)
        if new is not None or self._source_in_target is None:
            return new
        unmoved = posixpath.normpath(join(self._source_in_target, path))
        if not unmoved.startswith("..") and self._target.has(unmoved):
            return unmoved
        return None

    def _resolve_link_from_root(self, written: str) -> str | None:
        """Resolve a link that starts with the source folder's name, and not at its own file."""
        for root in self.roots:
            if written.startswith(f"{root}/"):
                return self._moves.file(_below(root, written))
        return None

    def _paths(self, text: str) -> Iterator[Mention]:
        """Yield the paths in prose or code that start with a root or with a top folder."""
        position = 0
        while match := self._path_regex.search(text, position):
            position = match.end("top")  # another path may start within the rest of the match
            if mention := self._path_mention(text, match):
                yield mention

    def _path_mention(self, text: str, match: re.Match[str]) -> Mention | None:
        start = match.start()
        top = match["top"]
        before = text[max(0, start - _PREFIX_LENGTH) : start]
        if _NAME_BEFORE.match(before[-1:]) or _NAME_AFTER.match(text, match.end("top")):
            return None  # the folder's name is only part of a longer one

        ends = self._possible_ends(text, match)
        starts_at_root = not before.endswith(("/", "\\")) or _ROOT_PREFIX.search(before)
        if starts_at_root:
            mention = self._resolve_path(text, start, ends, top)
            if mention is not None:
                return mention

        shortest_end = ends[-1]
        written = text[start:shortest_end]
        if self._needs_counterpart(top, written) and not _URL_PREFIX.search(before):
            return Mention(start, shortest_end, None)
        return None

    def _possible_ends(self, text: str, match: re.Match[str]) -> list[int]:
        """Return the offsets at which a matched path may end, the farthest first."""
        start = match.start()
        top = match["top"]
        ends = {start + end.start() for end in _PATH_END.finditer(match[0], len(top))}

        # The regex stops at a space, so the paths that have one are looked for as they are.
        path_start = start + len(f"{top}/") if top in self.roots else start
        for path in self._paths_with_spaces:
            if text.startswith(path, path_start):
                ends.add(path_start + len(path))
        return sorted(ends, reverse=True)

    def _resolve_path(self, text: str, start: int, ends: list[int], top: str) -> Mention | None:
        """Resolve the longest reading that is a moved file, or else the shortest if declared."""
        for end in ends:
            if new := self._moved_file(top, _with_slashes(text[start:end])):
                return Mention(start, end, new)

        shortest_end = ends[-1]
        new = self._declared_path(top, _with_slashes(text[start:shortest_end]))
        if new is None:
            return None
        return Mention(start, shortest_end, new)

    def _moved_file(self, top: str, written: str) -> str | None:
        if top in self.roots:
            new = self._moves.file(_below(top, written))
            if new:
                return new
        if "/" in written:
            return self.moved.get(written)
        return None

    def _declared_path(self, top: str, written: str) -> str | None:
        if top in self.roots:
            new = self._moves.declared(_below(top, written))
        elif "/" in written and not self._unmistakable_roots:
            new = self._moves.declared(written)
        else:
            return None
        if new is not None and written.endswith("/") and not new.endswith("/"):
            return f"{new}/"
        return new

    def _needs_counterpart(self, top: str, written: str) -> bool:
        """Tell whether a path surely refers to the source, so that leaving it needs a warning."""
        if top in self._unmistakable_roots:
            return True
        if self._source_in_target is not None or top not in self.roots:
            return False
        return self._moves.is_left_behind(_below(top, written))

    def _slash_commands(self, text: str) -> Iterator[Mention]:
        for match in _SLASH_COMMAND.finditer(text):
            name = match["name"]
            start, end = match.span()
            if name in self._commands:
                new = self._commands[name]
                if new:
                    new = "/" + new.lstrip("/")
                yield Mention(start, end, new)
            elif text.endswith("`", 0, start) and name not in self._new_commands:
                # Outside a code span, an unknown /word is too often something else.
                yield Mention(start, end, None)

    def _file_names(self, text: str) -> Iterator[Mention]:
        """Yield the code spans that hold only the name of a file that was renamed."""
        for match in _FILE_IN_CODE_SPAN.finditer(text):
            if new := self._moves.file_ending_in(match["name"]):
                yield Mention(match.start("name"), match.end("name"), new)


def _path_regex(top_folders: set[str]) -> re.Pattern[str]:
    """Return a regex for one of these folders, and any path below it."""
    # An empty name would match at every position, and the search would never advance.
    longest_first = sorted(top_folders - {""}, key=lambda folder: (-len(folder), folder))
    never_matches = "(?!)"
    alternatives = "|".join(re.escape(folder) for folder in longest_first) or never_matches
    return re.compile(rf"(?P<top>{alternatives})(?:[/\\]{_PATH_TAIL})?")


def _below(folder: str, path: str) -> str:
    """Return what follows the folder and its separator in a path that starts with it."""
    return path[len(folder) + 1 :]


def _with_slashes(path: str) -> str:
    return _BACKSLASHES.sub("/", path)
