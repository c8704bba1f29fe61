"""The live functions of templates. Each reads one tree, and nothing outside it."""

import re
from collections.abc import Collection, Sequence

from transform.core.diagnostics import TransformError, located, suggest, user_error
from transform.core.paths import parent, safe_path, suffix
from transform.core.patterns import Pattern, pattern
from transform.core.secrets import PRIVATE_FILE, secret_lines
from transform.core.tree import Tree
from transform.formats import markdown
from transform.formats.structured import holds_settings
from transform.formats.text import decode
from transform.mapping.globs import matches_any
from transform.mapping.live import excerpts
from transform.mapping.live.imports import ImportGraph, import_graph
from transform.mapping.live.outline import FolderOutline
from transform.mapping.live.tasks import Tasks, read_tasks
from transform.mapping.live.visible import VisibleFiles

Globs = str | Sequence[str]


class LiveContext:
    """Each public method is a function that templates call, with the same parameters."""

    def __init__(self, tree: Tree, generated: Collection[str], *, allow_secrets: bool) -> None:
        self._tree = tree
        self._visible = VisibleFiles(tree, generated)
        self._allow_secrets = allow_secrets

    def tree(
        self,
        folder: str = ".",
        depth: int = 3,
        exclude: Globs = (),
        hidden: bool = False,
        limit: int = 50,
    ) -> str:
        """Return an indented outline, with at most `limit` entries of each folder."""
        outline = FolderOutline(
            self._visible,
            depth=depth,
            excluded=_exclusions(exclude),
            show_hidden=hidden,
            limit=limit,
        )
        return "\n".join(outline.lines(self._find_folder(folder)))

    def paths(self, glob: str = "**", exclude: Globs = ()) -> list[str]:
        """Return the files that match a glob, sorted."""
        included = pattern(glob)
        excluded = _exclusions(exclude)

        # Only the folder before the first wildcard has to be walked.
        literal_prefix = re.split(r"[*?{]", included.text)[0]
        folder = parent(literal_prefix)
        top = self._visible.folder(folder) if folder else ""
        if top is None:
            return []
        matches = [path for path in self._visible.walk(top) if included.match(path) is not None]
        return sorted(path for path in matches if not matches_any(excluded, path))

    def exists(self, path: str) -> bool:
        """Tell whether there is such a file, and a template may read it."""
        found = self._tree.find(path)
        return found is not None and not self._reason_to_refuse(found)

    def include(self, path: str, section: str = "", symbol: str = "") -> str:
        """Return a file's body, one of its sections, or one of its Python definitions."""
        path, text = self._read(path)
        if section and symbol:
            raise user_error("include takes one part of a file", "give section or symbol, not both")
        if section:
            excerpt = excerpts.section(text, section, path)
        elif symbol:
            excerpt = excerpts.symbol(text, symbol, self._tree.shown(path))
        else:
            excerpt = excerpts.body(text, path)
        self._refuse_secrets(path, excerpt.text, excerpt.line)
        return excerpt.text

    def tasks(self, path: str, done: bool | None = None, section: str = "") -> Tasks:
        """Return the task list items of a file. `done` chooses the finished or the open ones."""
        path, text = self._read(path)
        first_line = 1
        if section:
            text, first_line = excerpts.section(text, section, path)

        tasks = Tasks()
        for task in read_tasks(text, first_line):
            if done is None or task.done == done:
                self._refuse_secrets(path, task.text, task.line)
                tasks.append(task)
        return tasks

    def imports(self, folder: str = ".", exclude: Globs = ()) -> ImportGraph:
        """Return which modules below a folder import which others."""
        excluded = _exclusions(exclude)
        paths = []
        for path in self._visible.walk(self._find_folder(folder)):
            if not matches_any(excluded, path) and not self._reason_to_refuse(path):
                paths.append(path)
        return import_graph(paths, self._visible.disk)

    def mentioned(self, text: str) -> list[str]:
        """Return the files that a Markdown text names in code spans or links, if includable."""
        names = re.findall(r"`([\w./ @+-]+)`", text)
        names += [link.path for link in markdown.links(text)]
        distinct_paths = dict.fromkeys(name.removeprefix("./") for name in names)
        return [path for path in distinct_paths if self._has_text_to_include(path)]

    def _has_text_to_include(self, path: str) -> bool:
        try:
            return self._tree.has(path, folders=False) and self.include(path) != ""
        except TransformError:
            return False

    def _find_folder(self, folder: str) -> str:
        if folder in ("", ".", "./"):
            return ""
        found = self._visible.folder(safe_path(folder))
        if found is None:
            raise user_error(f'there is no folder "{folder}", or git ignores it', "fix the path")
        return found

    def _read(self, path: str) -> tuple[str, str]:
        """Return a file's path as the tree spells it, and its text."""
        found = self._tree.find(path)
        if found is None:
            raise user_error(f'there is no file "{path}"', self._suggest_file(path))
        if reason := self._reason_to_refuse(found):
            cause = f'a template may not read "{found}": {reason}'
            raise user_error(cause, "use a file that is committed")
        with located(self._tree.shown(found)):
            return found, decode(self._tree.read(found).data)

    def _suggest_file(self, missing_path: str) -> str:
        folder = parent(safe_path(missing_path))
        is_visible = not folder or self._visible.folder(folder) is not None
        siblings = self._visible.entries(folder).files if is_visible else []
        return suggest(missing_path, siblings) if siblings else "fix the path"

    def _reason_to_refuse(self, path: str) -> str:
        """Return why a template may not read a file, or "". The file behind a link counts too."""
        if PRIVATE_FILE.search(path) or PRIVATE_FILE.search(self._tree.locate(path)):
            return "it holds private settings"
        if self._tree.ignored([path]):
            return "git ignores it"
        return ""

    def _refuse_secrets(self, path: str, text: str, first_line: int) -> None:
        if self._allow_secrets:
            return
        is_settings = holds_settings(path) or not suffix(path)
        if lines := secret_lines(text, settings=is_settings):
            cause = "holds a literal credential, which a template would spread"
            fix = "refer to it as ${NAME}, or pass --allow-secrets"
            raise user_error(cause, fix, self._tree.shown(path), first_line + lines[0] - 1)


def _exclusions(globs: Globs) -> list[Pattern]:
    """Compile `exclude` as .gitignore is read: a bare name at any depth, a folder as a whole."""
    if isinstance(globs, str):
        globs = [globs]
    patterns = []
    for glob in globs:
        name = glob.rstrip("/")
        anchored = name.lstrip("/") if "/" in name else f"**/{name}"
        patterns += [pattern(anchored), pattern(f"{anchored}/**")]
    return patterns
