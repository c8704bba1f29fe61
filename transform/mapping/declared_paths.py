"""The references that only a mapping can explain, by its `roots`, `paths` and `names`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from transform.core.paths import join, parent
from transform.core.tree import Tree
from transform.mapping.schema import References
from transform.references.index import FileIndex
from transform.references.mentions import Mention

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
_FILE_IN_CODE_SPAN = re.compile(r"`(?P<name>[^`\s]+\.\w+)`")


class DeclaredPaths:
    def __init__(
        self,
        settings: References,
        roots: Sequence[str],
        moved: Mapping[str, str],
        source: Tree,
        *,
        is_source_apart: bool,
    ) -> None:
        """`roots` are the names by which the texts call the source, unless `settings` has some."""
        self._moved = moved
        self._moved_by_lower_case = {old.lower(): new for old, new in moved.items()}
        self._declared = {old.removeprefix("./"): new for old, new in settings.paths.items()}
        self._paths_with_spaces = [path for path in moved if " " in path]
        self._rewrites_names = settings.names
        self._source = source
        self._is_source_apart = is_source_apart

        declared_roots = [root.strip("/") for root in settings.roots]
        self.roots = declared_roots or list(roots)
        # An implied root such as "docs" also starts paths that have nothing to do with the source.
        hidden_roots = [root for root in self.roots if root.startswith(".")]
        self._unmistakable_roots = set(declared_roots or hidden_roots)
        top_folders = {_top_folder(path) for path in self._declared if "/" in path}
        self.top_folders = {*self.roots, *top_folders}
        self._path_regex = _path_regex(self.top_folders)

    def mentions(self, text: str, *, is_markdown: bool) -> Iterator[Mention]:
        position = 0
        while match := self._path_regex.search(text, position):
            position = match.end("top")  # another path may start within the rest of the match
            if mention := self._path_mention(text, match):
                yield mention
        if is_markdown and self._rewrites_names:
            yield from self._file_names(text)

    def destination(self, path: str) -> str | None:
        """Look up a path of the source, which may start with a root. Letter case is ignored."""
        if new := self._moved_by_lower_case.get(path.lower()) or self._declared_at(path):
            return new
        for root in self.roots:
            if path.startswith(f"{root}/"):
                return self._moved_by_lower_case.get(_below(root, path).lower())
        return None

    def _declared_at(self, path: str) -> str | None:
        """Look up a path in `references.paths`: as itself, or else by its nearest folder."""
        path = path.rstrip("/") or "."
        for key in (path, f"{path}/"):
            if key in self._declared:
                return self._declared[key].rstrip("/")

        folder = parent(path)
        while folder and f"{folder}/" not in self._declared:
            folder = parent(folder)
        # A file that no rule takes does not go where the rest of its folder goes.
        if not folder or self._is_left_behind(path):
            return None
        new_folder = self._declared[f"{folder}/"].rstrip("/")
        return join(new_folder, path.removeprefix(f"{folder}/"))

    def _is_left_behind(self, path: str) -> bool:
        return path not in self._moved and self._source.has(path, folders=False)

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
        path_start = start + len(f"{top}/")
        for path in self._paths_with_spaces:
            if text.startswith(path, path_start):
                ends.add(path_start + len(path))
        return sorted(ends, reverse=True)

    def _resolve_path(self, text: str, start: int, ends: list[int], top: str) -> Mention | None:
        """Resolve the longest reading that is a moved file, or else the shortest if declared."""
        for end in ends:
            written = _with_slashes(text[start:end])
            path = _below(top, written) if top in self.roots else written
            if new := self._moved_by_lower_case.get(path.lower()):
                return Mention(start, end, new)

        shortest_end = ends[-1]
        new = self._declared_path(top, _with_slashes(text[start:shortest_end]))
        if new is None:
            return None
        return Mention(start, shortest_end, new)

    def _declared_path(self, top: str, written: str) -> str | None:
        if top in self.roots:
            new = self._declared_at(_below(top, written))
        elif top.startswith("/") or ("/" in written and not self._unmistakable_roots):
            new = self._declared_at(written)
        else:
            return None
        if new is not None and written.endswith("/") and not new.endswith("/"):
            return f"{new}/"
        return new

    def _needs_counterpart(self, top: str, written: str) -> bool:
        """Tell whether a path surely refers to the source, so that leaving it needs a warning."""
        if top in self._unmistakable_roots:
            return True
        if not self._is_source_apart or top not in self.roots:
            return False
        return self._is_left_behind(_below(top, written))

    def _file_names(self, text: str) -> Iterator[Mention]:
        """Yield the code spans that hold only the name of a file that was renamed."""
        for match in _FILE_IN_CODE_SPAN.finditer(text):
            namesakes = self._moved_index.ending_in(match["name"])
            if len(namesakes) != 1:
                continue
            new = self._moved[namesakes[0]]
            if not f"/{new}".endswith(f"/{match['name']}"):
                yield Mention(match.start("name"), match.end("name"), new)

    @cached_property
    def _moved_index(self) -> FileIndex:
        return FileIndex(self._moved)


def _top_folder(path: str) -> str:
    """Return the first name in a path, with the slash before it if there is one."""
    return path[0] + path[1:].partition("/")[0]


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
