"""What `convert`, `init`, `adopt` and `doctor` ask of a kind of setting."""

from abc import ABC, abstractmethod
from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, Protocol, TypeVar

from transform.core.codes import LossCode
from transform.core.diagnostics import Diagnostic
from transform.core.models import Strings
from transform.core.nodes import Value
from transform.providers.losses import ReportLoss, Translation, ignore_loss
from transform.providers.model import Entry
from transform.providers.profile.schema import Profile, StoredContent
from transform.providers.values import nested_under
from transform.sync.units import Origin, Place, Unit, UnitKind


class SettingFormat(StoredContent):
    """The keys of a profile that say how one agent stores one kind of setting."""

    key: Strings = ()
    """The path of keys under which the entries stand."""

    @property
    def is_plain_text(self) -> bool:
        """Whether the file holds lines, and not JSON, TOML or YAML."""
        return False

    @property
    def other_file_names(self) -> tuple[str, ...]:
        """Files to write to in place of `path`, if the project has one of them and not `path`."""
        return ()


class SettingsFile(NamedTuple):
    """One file to read entries from."""

    path: str
    content: Value
    """The parsed file, or its text if the format is plain text."""
    profile: Profile
    providers: Container[str]
    """The names of all providers."""
    report_loss: ReportLoss = ignore_loss


FormatT = TypeVar("FormatT", bound=SettingFormat)
EntryT = TypeVar("EntryT", bound=Entry)


class Gathering(Protocol[EntryT]):
    """One run of `init`, as one kind of setting sees it."""

    @property
    def neutral(self) -> Profile: ...

    @property
    def allow_secrets(self) -> bool: ...

    def existing(self) -> list[EntryT]:
        """Return the entries that the neutral layout has already."""

    def candidates(self) -> list[tuple[Profile, list[EntryT]]]:
        """Return each provider with those of its entries that may move."""

    def move_in(self, profile: Profile, entry: EntryT) -> None:
        """Add an entry to the neutral layout."""

    def append(self, path: str, text: str, sources: tuple[str, ...]) -> None:
        """Add lines to a plain text file of the neutral layout."""

    def take(self, profile: Profile, place: Place, homes: Iterable[str]) -> None:
        """Give up a provider's own entry, which the files in `homes` now stand for."""

    def leave(self, path: str, cause: str, fix: str = ...) -> None:
        """Tell the user why an entry stays where it is."""


class SettingKind(ABC, Generic[FormatT, EntryT]):
    """A kind has to give `key`, `plural`, `format`, `read` and `write`. The rest has defaults."""

    key: str
    """The key under which a profile describes this kind."""
    plural: str
    """What a message calls several entries."""
    format: type[FormatT]
    adds_up = False
    """Whether an agent that finds one entry in two files acts on it twice."""
    note: Diagnostic | None = None
    """What to tell the user whenever an entry goes from one agent to another."""

    @abstractmethod
    def read(self, file: SettingsFile, fmt: FormatT) -> Iterable[EntryT]:
        """Yield the entries of one file, in neutral terms."""

    @abstractmethod
    def write(
        self, entry: EntryT, fmt: FormatT, translation: Translation, origin: Origin
    ) -> list[Unit]:
        """Return the units that give the target this entry, the entry's own unit last.

        Whatever the target cannot express is reported as a loss.
        """

    def formats(self, profile: Profile) -> tuple[FormatT, ...]:
        """Return a profile's sections for this kind. An agent may have several files."""
        formats: tuple[FormatT, ...] = getattr(profile, self.key)
        return formats

    def read_unit(
        self, place: Place, value: Value, fmt: FormatT, profile: Profile, providers: Container[str]
    ) -> list[EntryT]:
        """Return the entries in a single key or list item."""
        if place.kind is UnitKind.ITEM:
            value = [value]
        file = SettingsFile(place.path, nested_under(place.keys, value), profile, providers)
        return list(self.read(file, fmt))

    # For convert

    def combine(self, entries: list[EntryT]) -> list[EntryT]:
        """Return the entries to write, where several of the source's become one."""
        return entries

    def report_no_file(self, report_loss: ReportLoss) -> None:
        report_loss("left-out", f"there is no file for {self.plural}", "it is left out")

    def can_inherit(self, entry: EntryT, fmt: FormatT) -> bool:
        """Whether an agent understands the entry when it loads it from another agent's file."""
        return True

    def check_inherited(self, entry: EntryT, agent: Profile, report_loss: ReportLoss) -> None:
        """Report what is lost when an agent gets the entry from another agent's file."""
        if not entry.audience.includes(agent):
            cause = "it cannot be hidden, as the agent loads another's file"
            report_loss("audience", cause, "it gets it too")

    # For init

    def gather(self, run: Gathering[EntryT]) -> None:
        """Move each agent's entries into the neutral layout, once each."""
        known = {entry.identity: entry for entry in run.existing()}
        for profile, entries in run.candidates():
            for place, neighbours in _by_place(entries).items():
                obstacle = self._obstacle(neighbours, known, profile, run.neutral)
                if obstacle:
                    run.leave(place.path, obstacle)
                    continue
                for entry in [entry for entry in neighbours if entry.identity not in known]:
                    run.move_in(profile, entry)
                    known[entry.identity] = entry
                homes = [known[entry.identity].origin.path for entry in neighbours]
                run.take(profile, place, homes)

    def adds_to(self, entry: EntryT, twin: EntryT) -> bool:
        """Whether an entry says anything that another version of it does not."""
        return replace(entry, origin=twin.origin) != twin

    def lost_on_return(self, entry: EntryT, fmt: FormatT, way_back: Translation) -> list[str]:
        """Return what the entry's own agent would lose if the entry were generated for it."""
        causes = []

        def collect(code: LossCode, cause: str, fix: str) -> None:
            causes.append(cause)

        self.write(entry, fmt, way_back._replace(report_loss=collect), Origin())
        return causes

    def _obstacle(
        self,
        entries: Sequence[EntryT],
        known: dict[Hashable, EntryT],
        profile: Profile,
        neutral: Profile,
    ) -> str:
        """Return why the entries of one place cannot move, or "" if they can."""
        subject = entries[0].subject
        if entries[0].origin.kind is UnitKind.FILE:
            return f"{subject} has no neutral form: its file holds more than is read"
        if not profile.is_layout:  # nothing is generated for a layout
            way_back = Translation(neutral, profile, ignore_loss)
            for entry in entries:
                lost = self.lost_on_return(entry, self.formats(profile)[0], way_back)
                if lost:
                    return f"{subject} has no neutral form: {lost[0]}"
        for entry in entries:
            twin = known.get(entry.identity)
            if twin is not None and self.adds_to(entry, twin):
                return f"{subject} differs from the one in {twin.origin.path}"
        return ""

    # For adopt

    def with_edit(self, original: EntryT, before: EntryT, after: EntryT) -> EntryT:
        """Return the source's entry with the edit that turned a generated `before` into `after`."""
        return replace(after, origin=original.origin, audience=original.audience)


def _by_place(entries: Iterable[EntryT]) -> dict[Place, list[EntryT]]:
    """Group the entries that share a list item, and so can only move together."""
    groups: dict[Place, list[EntryT]] = {}
    for entry in entries:
        groups.setdefault(entry.origin, []).append(entry)
    return groups
