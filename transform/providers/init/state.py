"""What `init` has gathered so far, and which files it may touch."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from transform.core.diagnostics import user_error
from transform.core.paths import inside, join
from transform.formats.text import Text, with_final_newline
from transform.providers.documents.instruction_text import without_passage
from transform.providers.losses import short_list
from transform.providers.model import AgentConfig
from transform.providers.profile.schema import Profile
from transform.sync.units import Inputs, Origin, Output, Place, Unit

STAYS = "it stays where it is"


class InitState:
    def __init__(
        self,
        existing: AgentConfig,
        found: Sequence[AgentConfig],
        targets: Collection[str],
        inputs: Inputs,
    ) -> None:
        """`targets` names the providers whose files are generated afterwards, and so can go."""
        self.existing = existing
        """What the neutral layout holds already."""
        self.found = found
        """What each of the other providers holds."""
        self.incoming = {config.profile.name: AgentConfig(config.profile) for config in found}
        """What is to be added to the neutral layout, by the provider that it comes from."""
        self.git_ignored: set[str] = set()
        self.neutral = existing.profile
        self.inputs = inputs
        self.output = Output()
        self._targets = targets
        self._tree = inputs.target
        self._immovable: set[str] = set()
        self._taken: set[Place] = set()

    def set_aside(self, owned_by_jobs: Collection[str]) -> None:
        """Find the files that must not move, and say in the report why they are skipped."""
        tree = self._tree
        coverage = self.output.coverage
        paths: set[str] = set()
        for config in self.found:
            paths |= config.coverage.mapped
            coverage.unmapped += config.coverage.unmapped
            coverage.skipped |= config.coverage.skipped
        neutral_locations = {tree.locate(path) for path in self.existing.coverage.mapped}
        ignored = tree.ignored(sorted(paths))
        for path in sorted(paths):
            if tree.locate(path) in neutral_locations:
                self._immovable.add(path)
            elif path in owned_by_jobs:
                self._skip(path, "another job writes it")
            elif path in self.inputs.staying:
                self._skip(path, "some of it would be lost")
            elif path in ignored:
                self._skip(path, "git ignores it")
                self.git_ignored.add(path)

    def _skip(self, path: str, why: str) -> None:
        self._immovable.add(path)
        self.output.coverage.skipped[path] = why

    def can_move(self, path: str) -> bool:
        return path not in self._immovable

    def take(self, profile: Profile, place: Place, homes: Iterable[str]) -> None:
        """Count a provider's file or entry as gathered, and remove it if it will be generated.

        The Kept guard then looks for its content in the new files, and in `homes`: the files that
        say the same already, or that are gathered in its stead.
        """
        self.output.coverage.mapped.add(place.path)
        self.output.coverage.skipped.pop(place.path, None)
        is_behind_a_link = self._tree.locate(place.path) != join(self._tree.root, place.path)
        if profile.name not in self._targets or is_behind_a_link:
            return
        if place not in self._taken:
            self._taken.add(place)
            self.output.taken.append(place)
        self.output.moved[place] = (*self.output.moved.get(place, ()), *homes)

    def leave(self, path: str, cause: str, fix: str = STAYS) -> None:
        self.inputs.findings.warn("not-adopted", cause, fix, path)

    def append(
        self,
        path: str,
        addition: str,
        sources: tuple[str, ...],
        *,
        separator: str = "",
        removing: Collection[str] = (),
    ) -> None:
        """Add text to the end of a file, and take the passages in `removing` out of it."""
        # The file is rewritten whole, so it has to be read with the blocks that jobs have in it.
        disk = self.inputs.whole_target or self._tree
        saved = Text()
        mode = 0o644
        found = disk.find(path)
        if found is not None:
            path = inside(disk.root, disk.locate(found)) or found
            file = disk.read(found)
            saved = Text.decode(file.data)
            mode = file.mode
            self.output.taken.append(Place(path))
            # The Kept guard checks that the old text survives, unless some is meant to go.
            if not removing:
                self.output.moved[Place(path)] = ()

        text = saved.content
        for passage in removing:
            text = without_passage(text, passage)
        text = with_final_newline(text)
        if text and addition:
            text += separator
        origin = Origin(self.neutral.file, 0, sources)
        self.output.units.append(Unit(path, saved.encode(text + addition), origin, mode=mode))

    def refuse_ignored_homes(self, homes: Mapping[str, Iterable[str]]) -> None:
        """Keep tracked text out of files that git ignores. Each home lists what moves there."""
        ignored_homes = sorted(self._tree.ignored(homes))
        if not ignored_homes:
            return
        tracked = {place.path for place in self._taken} - self.git_ignored
        names = short_list(ignored_homes)
        cause = f"git ignores {names}, which the agents' files are to be made from"
        fix = "take that out of .gitignore"
        if any(tracked.intersection(homes[path]) for path in ignored_homes):
            raise user_error(cause, f"{fix}, and run init again", ignored_homes[0])
        self.inputs.findings.warn("ignored", cause, f"{fix}, or no clone has it", ignored_homes[0])
