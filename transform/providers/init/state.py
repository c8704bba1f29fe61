"""What one attempt of `init` has gathered so far, and which files it may touch."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from transform.core.diagnostics import Diagnostic, Severity, located
from transform.formats.text import Text, with_final_newline
from transform.providers.init.choices import Choices, Lessons
from transform.providers.init.passages import Outline
from transform.providers.model import AgentConfig
from transform.providers.profile.schema import Profile
from transform.providers.scope import address
from transform.sync.units import Handover, Inputs, Origin, Output, Place, Unit

STAYS = "it stays as it is"
PREFER = 'each keeps its own; "--prefer AGENT" makes one version serve all'


class Owned(Protocol):
    @property
    def owner(self) -> Profile: ...


VersionT = TypeVar("VersionT", bound=Owned)


def left_alone(path: str, cause: str, fix: str = STAYS, line: int = 0) -> Diagnostic:
    return Diagnostic(cause, fix, path, line, Severity.WARNING, "not-adopted")


class InitState:
    def __init__(
        self,
        existing: AgentConfig,
        found: Sequence[AgentConfig],
        choices: Choices,
        lessons: Lessons,
        inputs: Inputs,
    ) -> None:
        self.existing = existing
        """What the neutral layout holds already."""
        self.found = found
        """What each of the other providers holds."""
        self.incoming = {config.profile.name: AgentConfig(config.profile) for config in found}
        """What is to be added to the neutral layout, by the provider that it comes from."""
        self.neutral = existing.profile
        self.shared_file = self.neutral.instructions.path if self.neutral.instructions else ""
        self.layouts = [config.profile for config in found if config.profile.is_layout]
        """The other tools whose sources are gathered."""
        self.choices = choices
        self.lessons = lessons
        self.inputs = inputs
        self.tree = inputs.target
        self.disk = inputs.whole_target or inputs.target
        """The target with the jobs' blocks in it, which a file that is rewritten has to keep."""
        self.output = Output()
        self.originals: dict[str, list[Place]] = defaultdict(list)
        """For each document of the neutral layout, the agents' files that it stands for."""
        self.entries: dict[str, list[Place]] = defaultdict(list)
        """The agents' entries that are gathered, by the name of their kind."""
        self.entries_left: set[str] = set()
        """The files with an entry that is not gathered."""
        self.given_up: set[Place] = set()
        """What makes way for a preferred version, and so is not expected to live on."""
        self.lines_given_up: set[str] = set()
        self.moved_texts: dict[str, str] = {}
        """The agents' own always-on texts that are taken from, each with its shared file."""
        self.blocked: dict[Place, Diagnostic] = {}
        """The files that are removed, although a reference to them cannot follow."""
        self.keep: set[str] = set()
        self.apart: set[str] = set()
        """These two are added to the job's lists of the same names."""
        self.texts: dict[str, str] = {}
        """The new text of each file of the user's that is edited or begun."""
        self._cut: set[str] = set()
        self._sources: dict[str, tuple[str, ...]] = {}

        coverage = existing.coverage
        self.neutral_files = set(map(self.real_path, [*coverage.mapped, *coverage.skipped]))
        """The files of the neutral layout, which an agent may have too, or reach by a link."""
        paths = sorted({path for config in found for path in config.coverage.mapped})
        self.private = self.tree.ignored(paths)
        """Git ignores these files, so nothing of them may be gathered."""

    # What may be touched

    def real_path(self, path: str) -> str:
        return self.tree.real_path(path)

    def is_behind_a_link(self, path: str) -> bool:
        return self.tree.real_path(path) != path

    def is_from_elsewhere(self, path: str) -> bool:
        """Whether a link leads to a file that is not merely kept with the user's dotfiles."""
        is_mirrored = self.tree.is_home and self.real_path(path).endswith(f"/{path}")
        return self.is_behind_a_link(path) and not is_mirrored

    def is_linked_to(self, path: str) -> bool:
        return self.tree.locate(path) in self.tree.link_goals

    def is_free(self, place: Place) -> bool:
        """Whether this is the user's own, and is to be looked at."""
        is_a_jobs = place.path in self.choices.foreign or place in self.inputs.adopted
        is_asked_for = not self.choices.only_shared or self.choices.shares(place.path)
        return is_asked_for and not is_a_jobs and not self.choices.scope.keeps(place)

    def stays(self, place: Place) -> bool:
        staying = self.lessons.staying
        return place in staying or Place(place.path) in staying or place.path in self.inputs.staying

    def preferred(self, versions: Sequence[VersionT]) -> VersionT | None:
        """Return the version that wins over those that differ from it, if one does."""
        for version in versions:
            if version.owner.name == self.choices.prefer:
                return version
        # What another tool generated gives way to what its users wrote.
        layouts = [each for each in versions if each.owner.is_layout]
        return next((each for each in layouts if each.owner is not self.neutral), None)

    # What becomes of it

    def leave(self, path: str, cause: str, fix: str = STAYS) -> None:
        self.inputs.findings.add(left_alone(path, cause, fix))

    def record_as_own(self, place: Place) -> None:
        """Record that this stays with its agent. It is then no stray, nor judged again."""
        if place.path not in self.private and not self.choices.only_shared:
            self.keep.add(address(place))
            self.output.coverage.skipped[place.path] = "it stays with its agent"

    def give_up(self, place: Place, winner: str, subject: str = "it") -> None:
        self.given_up.add(place)
        cause = f"{subject} differs from the version in {winner}, which takes its place"
        self.inputs.findings.warn("replaced", cause, "see what the diff removes", place.path)

    def give_up_lines(self, old: Outline, new: Outline) -> None:
        old_lines, new_lines = (
            {line.strip() for line in each.text.split("\n")} for each in (old, new)
        )
        if lines := old_lines - new_lines - {""}:
            self.lines_given_up |= lines
            self._cut.add(self.real_path(old.path))

    def hand_over(self, owner: Profile, place: Place, home: str) -> None:
        """Have the job keep an agent's own file or entry in sync with `home` from now on."""
        self.output.coverage.mapped.add(place.path)
        if owner.name not in self.choices.targets or self.is_behind_a_link(place.path):
            return
        earlier = self.output.handed_over.get(place, Handover((), home))
        self.output.handed_over[place] = earlier._replace(agents=(*earlier.agents, owner.name))

    def remove(self, path: str, home: str) -> None:
        """Remove a file whose content lives on in `home`."""
        self.output.taken.append(Place(path))
        self.output.renamed[path] = home

    def check_kept(self, path: str, homes: Iterable[str]) -> None:
        """Have the Kept guard look for a file's content there, if the run changes that file."""
        if Place(path) not in self.given_up and path not in self._cut:
            self.output.moved[Place(path)] = tuple(homes)

    # The user's own text files

    def text(self, path: str) -> str:
        if path in self.texts:
            return self.texts[path]
        return self._saved(path).content

    def rewrite(self, path: str, text: str, sources: tuple[str, ...] = ()) -> None:
        self.texts[path] = text
        self._sources[path] = self._sources.get(path, ()) + sources

    def append(self, path: str, text: str, sources: tuple[str, ...]) -> None:
        path = self.real_path(self.disk.spelling(path))
        self.rewrite(path, with_final_newline(self.text(path)) + text, sources)

    def write_texts(self) -> None:
        for path, text in self.texts.items():
            mode = 0o644
            if self.disk.has(path, folders=False):
                mode = self.disk.read(path).mode
                self.output.taken.append(Place(path))
            origin = Origin(self.neutral.file, 0, self._sources[path])
            self.output.units.append(Unit(path, self._saved(path).encode(text), origin, mode=mode))

    def _saved(self, path: str) -> Text:
        if not self.disk.has(path, folders=False):
            return Text()
        with located(path):
            return Text.decode(self.disk.read(path).data)
