"""Which folders of a repository hold its own configuration, and not samples of someone's."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from transform.core.lazy_regex import lazy_regex
from transform.core.paths import parent
from transform.core.patterns import pattern
from transform.sync.units import Place, UnitKind

# A folder of such a name holds what a project ships, tests with or has copied in.
_SAMPLES = lazy_regex(
    r"(?:^|[/_.-])(?:templates?|fixtures?|examples?|samples?|demos?|starters?|boilerplates?|presets?"
    r"|scaffolds?|skeletons?|stubs?|snapshots?|test-?data|vendor(?:ed)?|third[_-]?party|externals?"
    r"|archived?|backups?|site-packages)_*(?:/|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Scope:
    """The patterns of a job. One that matches a folder stands for all below it."""

    exclude: tuple[str, ...] = ()
    """What is not read."""
    include: tuple[str, ...] = ()
    """Subfolders that are read although they look like samples."""
    keep: tuple[str, ...] = ()
    """What is an agent's own, by its `address`. It is neither written nor gathered."""
    apart: tuple[str, ...] = ()
    """The instruction files whose agents do without the text of the shared one."""
    only: frozenset[str] | None = None
    """If given, all is excluded but these files and folders."""

    def narrowed_to(self, paths: Iterable[str]) -> "Scope":
        """A skill counts whole, with any file that the user has added to it."""
        return replace(self, only=frozenset(path.removesuffix("/SKILL.md") for path in paths))

    def excludes(self, path: str) -> bool:
        if self.only is not None and not _is_at_or_below(self.only, path):
            return True
        return _covers(self.exclude, path)

    def includes(self, folder: str) -> bool:
        return _covers(self.include, f"{folder}/.")

    def keeps(self, place: Place) -> bool:
        if not self.keep:
            return False
        return _is_at_or_below(self._kept, place.path) or address(place) in self._kept

    @cached_property
    def _kept(self) -> frozenset[str]:
        return frozenset(self.keep)

    def leaves_alone(self, place: Place) -> bool:
        return self.excludes(place.path) or self.keeps(place)

    def takes_project(self, folder: str) -> bool:
        if self.excludes(f"{folder}/."):
            return False
        return not is_sample(folder) or self.includes(folder)


DEFAULT_SCOPE = Scope()


def address(place: Place) -> str:
    """Return what `keep` calls a file, a key or a list item."""
    if place.kind is UnitKind.ITEM:
        return f"{place.path}#{place.label.removesuffix('[]')}[{place.item}]"
    return f"{place.path}#{place.label}" if place.kind is UnitKind.KEY else place.path


def is_sample(folder: str) -> bool:
    return _SAMPLES.search(folder) is not None


def _is_at_or_below(paths: frozenset[str], path: str) -> bool:
    while path and path not in paths:
        path = parent(path)
    return bool(path)


def _covers(patterns: tuple[str, ...], path: str) -> bool:
    while patterns and path:
        if any(path == text or pattern(text).match(path) is not None for text in patterns):
            return True
        path = parent(path)
    return False
