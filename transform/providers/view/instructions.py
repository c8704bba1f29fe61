"""Which instruction files an agent loads, and what they import."""

import posixpath
from collections.abc import Iterable, Iterator

from transform.core.paths import join, parent
from transform.formats import markdown
from transform.providers.documents.instruction_text import link_target, text_of
from transform.providers.profile.schema import InstructionFormat, SettingsKey
from transform.providers.read.context import Reading
from transform.providers.read.instructions import names_in_settings
from transform.providers.view.model import AgentView, LoadedText, is_within

_DEEPEST_IMPORT = 5


def load_instructions(reading: Reading, view: AgentView, folders: Iterable[str]) -> None:
    """Add the instructions of these folders to the view. Outer folders have to come first."""
    fmt = reading.profile.instructions
    if fmt is not None:
        _Loader(reading, view, fmt).load(folders)


def bytes_down_to(view: AgentView, folder: str) -> int:
    """Return the size of the instructions that an agent has when it is started in this folder."""
    return sum(len(text.text.encode()) for text in view.texts if is_within(folder, text.folder))


class _Loader:
    def __init__(self, reading: Reading, view: AgentView, fmt: InstructionFormat) -> None:
        self._reading = reading
        self._tree = reading.tree
        self._view = view
        self._format = fmt
        self._named = names_in_settings(reading, fmt)
        if fmt.confined_by is not None:
            with reading.collecting(fmt.confined_by.file):
                view.confined_by = next(iter(reading.values(fmt.confined_by)), "")
        self._locations: set[str] = set()
        self._imported: set[str] = set()

    def load(self, folders: Iterable[str]) -> None:
        fmt, view = self._format, self._view
        own_files = {
            folder: self._own_files(folder) for folder in folders if self._reads_in(folder)
        }
        at_start = [folder for folder in own_files if is_within(view.start, folder)]
        found_at_start = [path for folder in at_start for path in own_files[folder]]
        for folder, paths in own_files.items():
            rivals = paths + found_at_start if fmt.fallback_everywhere else paths
            applies_in = "" if folder in at_start or fmt.nested == "always" else folder
            needs_start = bool(applies_in) and fmt.nested == "start"
            for path in paths + self._fallback(folder, rivals):
                text = text_of(self._tree, path)
                self._add(LoadedText(path, text, applies_in, needs_start=needs_start), depth=0)
        for loaded in view.texts:
            view.skipped.pop(loaded.path, None)

    def _reads_in(self, folder: str) -> bool:
        fmt, start = self._format, self._view.start
        looks_above = fmt.from_subfolder and not self._view.confined_by
        if not looks_above and not is_within(folder, start):
            return False
        if fmt.nested:
            return True
        return folder == ("" if fmt.from_subfolder else start)

    def _own_files(self, folder: str) -> list[str]:
        """Return the files that it reads in a folder, in the order in which it looks for them."""
        fmt = self._format
        names = [*fmt.also, *fmt.loads, fmt.path] if fmt.first_only else list(fmt.loaded_paths)
        names = [name for name in names if name not in fmt.fallback] + self._named
        # An agent that stays in its start folder takes the paths in its settings from there.
        listed_as = join(folder, fmt.path) if fmt.from_subfolder else fmt.path
        if fmt.listed_in and not self._is_listed(fmt.listed_in, listed_as):
            names.remove(fmt.path)
        if self._reading.with_personal_files:
            names += fmt.personal
        paths = self._existing(folder, names)
        if not fmt.first_only:
            return paths
        for hidden in paths[1:]:
            self._view.skipped[hidden] = f"{paths[0]} is read instead"
        return paths[:1]

    def _is_listed(self, setting: SettingsKey, path: str) -> bool:
        with self._reading.collecting(setting.file):
            if path in map(posixpath.normpath, self._reading.names(setting) or ()):
                return True
        if self._tree.has(path):
            self._view.skipped[path] = f"{setting.file} does not name it"
        return False

    def _fallback(self, folder: str, rivals: list[str]) -> list[str]:
        paths = self._existing(folder, self._format.fallback)
        if not rivals:
            return paths
        for path in paths:
            self._view.skipped[path] = f"{rivals[0]} is read instead"
        return []

    def _existing(self, folder: str, names: Iterable[str]) -> list[str]:
        found = (self._tree.find(join(folder, name)) for name in names if name)
        return [path for path in found if path is not None]

    def _add(self, text: LoadedText, depth: int) -> None:
        view = self._view
        if self._is_dropped_as_a_copy(text):
            return
        self._locations.add(self._tree.locate(text.path))
        view.texts.append(text)
        if depth == _DEEPEST_IMPORT or not self._expands_imports(text):
            return
        for path in self._imports(text):
            if self._format.imports_below_start and not is_within(parent(path), view.start):
                view.skipped[path] = f"{text.path} imports it from outside {view.start}/"
            else:
                imported = text._replace(path=path, text=text_of(self._tree, path))
                self._add(imported._replace(imported_by=text.path), depth + 1)

    def _is_dropped_as_a_copy(self, text: LoadedText) -> bool:
        if not self._format.drops_copies:
            return self._tree.locate(text.path) in self._locations
        # Such an agent compares only the files that it finds at the start, and not their imports.
        if text.folder or text.imported_by:
            return False
        return any(text.text == other.text for other in self._view.texts if not other.imported_by)

    def _expands_imports(self, text: LoadedText) -> bool:
        return bool(self._format.imports) and not text.path.endswith(self._format.no_imports_in)

    def _imports(self, text: LoadedText) -> Iterator[str]:
        """Yield the files that a text imports. None is imported twice, so circles end."""
        for link in markdown.links(text.text):
            goal = link_target(link, text.path)
            if not link.is_import or not self._tree.has(goal, folders=False):
                continue
            path = self._tree.find(goal)
            if path is not None and path != text.path and path not in self._imported:
                self._imported.add(path)
                yield path
