"""What `init` has gathered so far, and what it may touch."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce
from typing import TypeVar

from transform.core.diagnostics import user_error
from transform.core.paths import inside, join, parent
from transform.formats.text import Text
from transform.providers.documents import instruction_text
from transform.providers.losses import short_list
from transform.providers.model import AgentConfig, Document
from transform.providers.profile.schema import Profile
from transform.sync.units import Inputs, Origin, Output, Place, Unit

T = TypeVar("T")
Versions = list[tuple[Profile, T]]
"""One thing, as each provider has it. The neutral layout's comes first."""


class InitState:
    def __init__(
        self,
        existing: AgentConfig,
        found: Sequence[AgentConfig],
        targets: Collection[str],
        owned: Collection[str],
        inputs: Inputs,
    ) -> None:
        self.existing, self.found, self.neutral = existing, found, existing.profile
        self.inputs, self.output = inputs, Output()
        self.adopted = {config.profile.name: AgentConfig(config.profile) for config in found}
        """What is to be converted, by the provider that it comes from."""
        self.ignored: set[str] = set()
        self._targets, self._tree = targets, inputs.target
        self._disk = inputs.whole_target or inputs.target
        self._barred: set[str] = set()
        self._taken: set[Place] = set()
        self._set_aside(owned)

    def without_barred_files(self, skill: Document) -> Document:
        folder = parent(skill.path)
        files = [(name, file) for name, file in skill.files if self.is_free(join(folder, name))]
        return skill._replace(files=tuple(files))

    def is_free(self, path: str) -> bool:
        return path not in self._barred

    def take(self, profile: Profile, place: Place, homes: Iterable[str] = ()) -> None:
        """Count it as gathered. It goes if it is about to be generated instead.

        `homes` are the files that say the same already, or that are gathered in its stead.
        """
        self.output.coverage.mapped.add(place.path)
        self.output.coverage.skipped.pop(place.path, None)
        if profile.name not in self._targets or not self._is_plain(place.path):
            return
        if place not in self._taken:
            self._taken.add(place)
            self.output.taken.append(place)
        self.output.moved[place] = (*self.output.moved.get(place, ()), *homes)

    def leave(self, paths: list[str], cause: str, fix: str = "it stays where it is") -> None:
        self.inputs.findings.warn("not-adopted", cause, fix, paths[0])

    def append(
        self,
        path: str,
        addition: str,
        sources: tuple[str, ...],
        gap: str = "",
        without: Collection[str] = (),
    ) -> None:
        """To the file as it is on disk, with the blocks that jobs have in it."""
        disk, saved, mode = self._disk, Text(), 0o644
        if found := disk.find(path):
            path, file = inside(disk.root, disk.locate(found)) or found, disk.read(found)
            saved, mode = Text.decode(file.data), file.mode
            self.output.taken.append(Place(path))
            if not without:  # those passages are meant to apply less often from now on
                self.output.moved[Place(path)] = ()
        start = reduce(instruction_text.without_passage, without, saved.content)
        start = start and start.removesuffix("\n") + "\n" + gap * bool(addition)
        origin = Origin(self.neutral.file, 0, sources)
        self.output.units.append(Unit(path, saved.encode(start + addition), origin, mode=mode))

    def check_homes(self, homes: Mapping[str, Iterable[str]]) -> None:
        """What git tracks must not move where it ignores it. Each home has what moves there."""
        if not (hidden := sorted(self._tree.ignored(homes))):
            return
        tracked = {place.path for place in self._taken} - self.ignored
        cause = f"git ignores {short_list(hidden)}, which the agents' files are to be made from"
        fix = "take that out of .gitignore"
        if any(not tracked.isdisjoint(homes[path]) for path in hidden):
            raise user_error(cause, f"{fix}, and run init again", hidden[0])
        self.inputs.findings.warn("ignored", cause, f"{fix}, or no clone has it", hidden[0])

    def _is_plain(self, path: str) -> bool:
        return self._tree.locate(path) == join(self._tree.root, path)

    def _set_aside(self, owned: Collection[str]) -> None:
        """Bar another job's files, git-ignored ones, and those of the neutral layout itself."""
        tree, coverage = self._tree, self.output.coverage
        for config in self.found:
            coverage.unmapped += config.coverage.unmapped
            coverage.skipped |= config.coverage.skipped
        paths = sorted({path for config in self.found for path in config.coverage.mapped})
        neutral = {tree.locate(path) for path in self.existing.coverage.mapped}
        ignored = tree.ignored(paths)
        for path in paths:
            if tree.locate(path) in neutral:
                self._barred.add(path)
            elif path in owned:
                self._barred.add(path)
                coverage.skipped[path] = "another job writes it"
            elif path in self.inputs.staying:
                self._barred.add(path)
                coverage.skipped[path] = "some of it would be lost"
            elif path in ignored:
                self._barred.add(path)
                self.ignored.add(path)
                coverage.skipped[path] = "git ignores it"
