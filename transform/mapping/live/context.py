"""The live functions of templates. Each reads one tree, and nothing outside it."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from transform.core.diagnostics import TransformError, located, suggest, user_error
from transform.core.paths import basename, parent, safe_path, suffix
from transform.core.patterns import Pattern, pattern
from transform.core.secrets import PRIVATE_FILE, secret_lines
from transform.core.tree import Tree
from transform.formats import markdown
from transform.formats.structured import holds_settings
from transform.formats.text import decode
from transform.mapping.documents import page_of
from transform.mapping.live import excerpts
from transform.mapping.live.tasks import Tasks, read_tasks
from transform.mapping.live.visible import Visible

if TYPE_CHECKING:
    from transform.mapping.live.imports import Graph

Globs = str | Sequence[str]


class LiveContext:
    def __init__(self, tree: Tree, generated: Collection[str], *, allow_secrets: bool) -> None:
        self._tree, self._visible = tree, Visible(tree, generated)
        self._allow_secrets = allow_secrets

    def tree(
        self,
        folder: str = ".",
        depth: int = 3,
        exclude: Globs = (),
        hidden: bool = False,
        limit: int = 50,
    ) -> str:
        """An indented outline, with at most `limit` entries of each folder."""
        excluded = _patterns(exclude)

        def is_shown(path: str) -> bool:
            return (hidden or not basename(path).startswith(".")) and not _any(excluded, path)

        def holds_any(folder: str) -> bool:
            folders, files = self._visible.entries(folder)
            return any(map(is_shown, files)) or any(map(holds_any, filter(is_shown, folders)))

        def lines(folder: str, level: int) -> Iterator[str]:
            folders, files = self._visible.entries(folder)
            paths = [f"{path}/" for path in folders if is_shown(path) and holds_any(path)]
            paths += filter(is_shown, files)
            for path in paths[:limit]:
                yield f"{'  ' * level}{_printable(path[len(folder) :].lstrip('/'))}\n"
                if path.endswith("/") and level + 1 < depth:
                    yield from lines(path[:-1], level + 1)
            if len(paths) > limit:
                yield f"{'  ' * level}… and {len(paths) - limit} more\n"

        return "".join(lines(self._folder(folder), 0)).rstrip("\n")

    def paths(self, glob: str = "**", exclude: Globs = ()) -> list[str]:
        wanted, excluded = pattern(glob), _patterns(exclude)
        fixed = parent(re.split(r"[*?{]", wanted.text)[0])
        folder = fixed and self._visible.folder(fixed)
        found = () if folder is None else self._visible.below(folder)
        return sorted(p for p in found if wanted.match(p) is not None and not _any(excluded, p))

    def exists(self, path: str) -> bool:
        """Whether there is such a file, and it may be read."""
        found = self._tree.find(path)
        return found is not None and not self._refusal(found)

    def include(self, path: str, section: str = "", symbol: str = "") -> str:
        path, text = self._read(path)
        if section and symbol:
            raise user_error("include takes one part of a file", "give section or symbol, not both")
        if section:
            part = excerpts.section(text, section, path)
        elif symbol:
            part = excerpts.symbol(text, symbol, self._tree.shown(path))
        else:
            part = excerpts.whole(text, len(page_of(path, text).head))
        self._refuse_secrets(path, part.text, part.line)
        return part.text

    def tasks(self, path: str, done: bool | None = None, section: str = "") -> Tasks:
        path, text = self._read(path)
        part = excerpts.section(text, section, path) if section else excerpts.Excerpt(text, 1)
        found = Tasks(task for task in read_tasks(*part) if done in (None, task.done))
        for task in found:
            self._refuse_secrets(path, task.text, task.line)
        return found

    def imports(self, folder: str = ".", exclude: Globs = ()) -> "Graph":
        from transform.mapping.live.imports import module_graph

        excluded, below = _patterns(exclude), self._visible.below(self._folder(folder))
        paths = [path for path in below if not _any(excluded, path) and not self._refusal(path)]
        return module_graph(paths, self._visible.disk)

    def mentioned(self, text: str) -> list[str]:
        """The files that a Markdown text names in code spans or links, if they can be included."""
        spans = re.findall(r"`([\w./ @+-]+)`", text)
        named = [*spans, *(link.path for link in markdown.links(text))]
        found = []
        for path in dict.fromkeys(name.removeprefix("./") for name in named):
            with suppress(TransformError):
                if self._tree.has(path, folders=False) and self.include(path):
                    found.append(path)
        return found

    def _folder(self, folder: str) -> str:
        if folder in ("", ".", "./"):
            return ""
        if (found := self._visible.folder(safe_path(folder))) is None:
            raise user_error(f'there is no folder "{folder}", or git ignores it', "fix the path")
        return found

    def _read(self, path: str) -> tuple[str, str]:
        if (found := self._tree.find(path)) is None:
            folder = parent(safe_path(path))
            is_listed = not folder or self._visible.folder(folder)
            neighbours = self._visible.entries(folder).files if is_listed else []
            fix = suggest(path, neighbours) if neighbours else "fix the path"
            raise user_error(f'there is no file "{path}"', fix)
        if why := self._refusal(found):
            raise user_error(f'"{found}" is not for sharing: {why}', "use a file that is committed")
        with located(self._tree.shown(found)):
            return found, decode(self._tree.read(found).data)

    def _refusal(self, path: str) -> str:
        """Why a file may not be shared, or "". The file behind a link counts too."""
        if PRIVATE_FILE.search(path) or PRIVATE_FILE.search(self._tree.locate(path)):
            return "it holds private settings"
        return "git ignores it" if self._tree.ignored([path]) else ""

    def _refuse_secrets(self, path: str, text: str, line: int) -> None:
        settings = holds_settings(path) or not suffix(path)
        if not self._allow_secrets and (lines := secret_lines(text, settings=settings)):
            cause = "holds a literal credential, which a template would spread"
            fix = "refer to it as ${NAME}, or pass --allow-secrets"
            raise user_error(cause, fix, self._tree.shown(path), line + lines[0] - 1)


def _patterns(globs: Globs) -> tuple[Pattern, ...]:
    """As in .gitignore, a bare name counts at any depth, and a folder with all that is in it."""
    texts = [text.rstrip("/") for text in ([globs] if isinstance(globs, str) else globs)]
    anchored = [text.lstrip("/") if "/" in text else f"**/{text}" for text in texts]
    return tuple(pattern(text + below) for text in anchored for below in ("", "/**"))


def _any(patterns: Sequence[Pattern], path: str) -> bool:
    return any(wanted.match(path) is not None for wanted in patterns)


def _printable(name: str) -> str:
    """A name stays one line, and no agent takes it for a command to run."""
    return (name if name.isprintable() else ascii(name)).replace("!`", "! `")
