"""Tell the changes of sources from those that need no run, such as our own writes."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from transform.core.diagnostics import TransformError
from transform.core.files import TEMPORARY_PREFIX, File, read_file
from transform.core.paths import ancestors, inside, parent, slashed
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.text import decode
from transform.jobs.config import Job
from transform.sync.plan import Plan
from transform.sync.target import OVERLAY, TargetFolders


def folders_to_watch(folders: TargetFolders, jobs: Mapping[str, Job]) -> list[str]:
    """Return the folders that hold the sources. Of a home, that is never the whole."""
    wanted = {parent(folders.locate(folders.state))}
    if folders.checkout.is_home:
        wanted |= _linked_folders(parent(folders.locate(folders.state))) - {folders.root}
    for job in jobs.values():
        if job.source != ".":
            wanted.add(os.path.join(folders.root, job.source))
        if os.path.isfile(mapping := os.path.join(folders.root, job.mapping)):
            wanted.add(os.path.dirname(mapping))
    real = {slashed(os.path.realpath(folder)) for folder in wanted if os.path.isdir(folder)}
    return sorted(folder for folder in real if real.isdisjoint(ancestors(folder)[1:]))


def _linked_folders(source: str) -> set[str]:
    """Return the folders that links below this one lead to, or into."""
    paths = [
        os.path.join(top, name) for top, inner, files in os.walk(source) for name in inner + files
    ]
    goals = [slashed(os.path.realpath(path)) for path in paths if os.path.islink(path)]
    return {goal if os.path.isdir(goal) else parent(goal) for goal in goals}


class LastRun:
    """What the runs so far have read and written, by location."""

    def __init__(self, folders: TargetFolders) -> None:
        self._folders = folders
        self._heads: dict[str, str | None] = {}
        """Each source, with its front matter if it is Markdown."""
        self._outputs: set[str] = set()
        self._written: dict[str, File | None] = {}
        self.has_failed = True

    def note(self, plan: Plan, changed: Iterable[str]) -> None:
        folders = self._folders
        self.has_failed = not replace(plan, writes=()).is_clean()
        self._outputs = {folders.locate(change.place.path) for change in plan.changes}
        self._written |= {folders.locate(write.path): write.after for write in plan.writes}
        unchanged = self._heads.keys() - set(changed)
        heads = {}
        for job in plan.jobs:
            for path in job.coverage.mapped:
                location = (
                    folders.locate(path) if job.source == "." else self._elsewhere(job.source, path)
                )
                heads[location] = (
                    self._heads[location] if location in unchanged else _head(location)
                )
        self._heads = heads

    def _elsewhere(self, source: str, path: str) -> str:
        return slashed(os.path.realpath(os.path.join(self._folders.root, source, path)))

    def that_matter(self, locations: Iterable[str]) -> set[str]:
        """Return those of the changed files and folders that a job may read."""
        found = {location for location in map(slashed, locations) if not self._is_ours(location)}
        known = {each for each in found if each in self._heads or f"/{OVERLAY}" in each}
        if not self.has_failed:  # or the edit of a copy may be what ends a conflict
            found -= self._outputs - known
        return found - self._folders.checkout.ignored(found - known)

    def _is_ours(self, location: str) -> bool:
        state = self._folders.locate(self._folders.state)
        if f"/{TEMPORARY_PREFIX}" in location or inside(state, location) is not None:
            return True
        if location in self._written:
            if _read(location) == self._written[location]:
                return True
            del self._written[location]  # if that text comes back, somebody has put it back
            return False
        if os.path.isfile(location):
            return False
        # A folder comes and goes with the files that we write and delete.
        below = [file for path, file in self._written.items() if path.startswith(f"{location}/")]
        return bool(below) and any(below) == os.path.isdir(location)

    def emptied(self, locations: Iterable[str]) -> set[str]:
        """Return the sources that are empty. An editor empties a file just before it writes it."""
        files = {location: _read(location) for location in locations if location in self._heads}
        return {location for location, file in files.items() if file and not file.data}

    def is_any_gone(self, locations: Iterable[str]) -> bool:
        """Other editors move a file away before they write it."""
        return any(each in self._heads and not os.path.lexists(each) for each in locations)

    def reworded(self, locations: Iterable[str]) -> frozenset[str]:
        """Return the paths of these sources, if in each only the text below its keys is new."""
        paths = set()
        for location in locations:
            if location not in self._heads and not os.path.lexists(location):
                continue  # an editor's temporary file
            head = self._heads.get(location)
            path = self._folders.checkout.path_of(location)
            if self.has_failed or path is None or head is None or head != _head(location):
                return frozenset()
            paths.add(path)
        return frozenset(paths)


def _read(location: str) -> File | None:
    with suppress(TransformError):
        return read_file(location, location)
    return None


def _head(location: str) -> str | None:
    file = _read(location) if markdown.is_markdown(location) else None
    with suppress(TransformError):
        return Page.split(decode(file.data)).head if file else None
    return None
