"""Draw a folder as an indented outline, for the `tree` function of templates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from transform.core.paths import basename
from transform.core.patterns import Pattern
from transform.mapping.filters import defuse_commands
from transform.mapping.globs import matches_any
from transform.mapping.live.visible import VisibleFiles


@dataclass(frozen=True, slots=True)
class FolderOutline:
    visible: VisibleFiles
    depth: int
    excluded: Sequence[Pattern]
    show_hidden: bool
    limit: int
    """The most entries that are shown of each folder."""

    def lines(self, folder: str, level: int = 0) -> Iterator[str]:
        """Yield a line for each entry, folders first. Folders that show no file are left out."""
        indent = "  " * level
        entries = self.visible.entries(folder)
        paths = [f"{path}/" for path in entries.folders if self._shows_folder(path)]
        paths += [path for path in entries.files if self._shows(path)]

        for path in paths[: self.limit]:
            name = path[len(folder) :].lstrip("/")
            yield indent + _printable(name)
            if path.endswith("/") and level + 1 < self.depth:
                yield from self.lines(path.removesuffix("/"), level + 1)
        if len(paths) > self.limit:
            yield f"{indent}… and {len(paths) - self.limit} more"

    def _shows(self, path: str) -> bool:
        if not self.show_hidden and basename(path).startswith("."):
            return False
        return not matches_any(self.excluded, path)

    def _shows_folder(self, folder: str) -> bool:
        if not self._shows(folder):
            return False
        entries = self.visible.entries(folder)
        return any(map(self._shows, entries.files)) or any(map(self._shows_folder, entries.folders))


def _printable(name: str) -> str:
    """Return a file name so that it stays on one line, and no agent takes it for a command."""
    if not name.isprintable():
        name = ascii(name)
    return defuse_commands(name)
