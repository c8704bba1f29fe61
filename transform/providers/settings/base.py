"""What `convert`, `init`, `adopt` and `doctor` ask of a kind of setting."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from transform.core.diagnostics import Diagnostic
from transform.core.models import Model, Strings
from transform.core.nodes import Value
from transform.providers.fields import audience_with_changes, with_changes
from transform.providers.losses import ReportLoss, Translation, ignore_loss
from transform.providers.model import Entry, Fields
from transform.providers.profile.schema import Profile, SettingsKey, StoredContent
from transform.providers.values import nested_under, quoted
from transform.sync.units import Origin, Place, Unit, UnitKind


class NeededKey(Model):
    """A key that is written along with the entries."""

    key: Strings
    """The path of keys that leads to the value."""
    value: Any
    """The value."""
    seed: bool = False
    """Write the value once, and leave it to the user from then on."""


class SettingFormat(StoredContent):
    """The keys of a profile that say how one agent stores one kind of setting."""

    key: Strings = ()
    """The path of keys under which the entries stand."""
    inherits: bool = True
    """Whether an entry in one of `loads` serves the agent. If not, it gets its own, which wins."""
    gives_way: bool = False
    """Whether the agent skips its own file once one of `loads` is there."""
    with_state: bool = False
    """Whether the rest of the file is the program's own state, and so no loss."""
    cli_only: bool = False
    """Whether only the vendor's CLI obeys these entries, and its editor does not."""
    needs: tuple[NeededKey, ...] = ()
    """The keys that the file must have for its entries to work."""
    unless: Strings = ()
    """Keys of the file with which the agent would disregard our entries. None is then written."""

    @property
    def is_plain_text(self) -> bool:
        """Whether the file holds lines, and not JSON, TOML or YAML."""
        return False

    @property
    def slot(self) -> Hashable:
        """Equal for two agents that find the same entries, if they read the same file."""
        return self.key

    @property
    def helper_files(self) -> dict[str, bytes]:
        """The files that we write beside the settings, so that the agent acts on those."""
        return {}

    @property
    def other_file_names(self) -> tuple[str, ...]:
        """Files to write to in place of `path`, if the project has one of them and not `path`."""
        return ()


@dataclass(frozen=True, kw_only=True)
class KeyedEntry(Entry):
    """An entry with neutral keys, which an edit changes one by one."""

    fields: Fields

    def with_changed_keys(self, before: Self, after: Self) -> Self:
        return replace(
            self,
            fields=with_changes(self.fields, before.fields, after.fields),
            audience=audience_with_changes(self.audience, before.audience, after.audience),
        )


def _ignore(argument: object) -> None:
    """Stand in for what only a whole project offers, where a single value is read."""


class SettingsFile(NamedTuple):
    """One file to read entries from."""

    path: str
    content: Value
    """The parsed file, or its text if the format is plain text."""
    profile: Profile
    providers: Container[str]
    """The names of all providers."""
    report_loss: ReportLoss = ignore_loss
    consume: Callable[[tuple[str, ...]], None] = _ignore
    """Notes a path of keys that was understood, although it holds no entry."""
    names: Callable[[SettingsKey], tuple[str, ...] | None] = _ignore
    """Returns the names that another of the agent's settings lists, or None if it is not set."""
    collecting: Callable[[], AbstractContextManager[None]] = nullcontext
    """Records an error in one entry, so that the others can be read."""


FormatT = TypeVar("FormatT", bound=SettingFormat)
EntryT = TypeVar("EntryT", bound=Entry)


class EntryVersion(NamedTuple, Generic[EntryT]):
    """An entry as one provider has it."""

    owner: Profile
    entry: EntryT


class Gathering(Protocol[EntryT]):
    """One run of `init`, as one kind of setting sees it."""

    @property
    def neutral(self) -> Profile: ...

    def versions(self) -> list[EntryVersion[EntryT]]:
        """Return all entries, with those of the neutral layout first."""

    def is_asked_for(self, version: EntryVersion[EntryT]) -> bool:
        """Whether the user wants this for all agents, whatever that changes for them."""

    def settle(self, versions: list[EntryVersion[EntryT]]) -> None:
        """Make one entry of the neutral layout stand for these versions, as far as they agree."""

    def leave(self, version: EntryVersion[EntryT], what: str) -> None:
        """Say that entries like this one stay with their agent, unless the user asks."""

    def append(self, path: str, text: str, sources: tuple[str, ...]) -> None:
        """Add lines to a plain text file of the neutral layout."""


class SettingKind(ABC, Generic[FormatT, EntryT]):
    """A kind has to give `name`, `plural`, `format`, `read` and `write`. The rest has defaults."""

    name: str
    """What a profile calls its section for this kind."""
    plural: str
    """What a message calls several entries."""
    format: type[FormatT]
    adds_up = False
    """Whether an agent that finds one entry in two files acts on it twice."""
    is_a_safeguard = False
    """Whether people rely on such an entry to stop an agent, so that its place must be sure."""
    may_be_own = False
    """Whether it is usual for an agent to have entries that the source lacks."""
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
        formats: tuple[FormatT, ...] = getattr(profile, self.name)
        return formats

    def read_unit(
        self, place: Place, value: Value, fmt: FormatT, profile: Profile, providers: Container[str]
    ) -> list[EntryT]:
        """Return the entries in a single key or list item."""
        if place.kind is UnitKind.ITEM:
            value = [value]
        file = SettingsFile(place.path, nested_under(place.keys, value), profile, providers)
        return list(self.read(file, fmt))

    def caveat(self, entry: EntryT, fmt: FormatT) -> str:
        """Return how an agent falls short of what an entry says, if it does."""
        return ""

    def fault(self, entry: EntryT, fmt: FormatT) -> str:
        """Return why an entry has no effect at all, for `doctor`."""
        return ""

    # For convert

    def combine(
        self, entries: list[EntryT], settings: Mapping[str, Sequence[Entry]]
    ) -> list[EntryT]:
        """Return the entries to write, where they depend on each other or on other kinds."""
        return entries

    def places_for(self, entry: EntryT, formats: Sequence[FormatT]) -> Sequence[FormatT]:
        """Return those of an agent's places that are to get an entry."""
        return formats

    def report_no_file(self, entry: EntryT, report_loss: ReportLoss) -> None:
        report_loss("left-out", f"there is no file for {self.plural}", "it is left out as a whole")

    def split_inherited(self, entry: EntryT, fmt: FormatT) -> tuple[EntryT | None, EntryT | None]:
        """Return what an agent understands of an entry in another agent's file, and the rest."""
        return entry, None

    def hide(self, entry: EntryT, fmt: FormatT, origin: Origin) -> list[Unit]:
        """Return the units that keep an agent from using an entry in another agent's file."""
        return []

    def check_inherited(
        self, entry: EntryT, fmt: FormatT, agent: Profile, report_loss: ReportLoss
    ) -> None:
        """Report what is lost when an agent gets the entry from another agent's file."""
        own_keys = entry.audience.keys_for(agent)
        if own_keys:
            cause = f"{quoted(own_keys)} has no effect, as it loads another agent's file"
            report_loss("key", cause, "the rest arrives", own_keys)

    # For init

    def gather(self, run: Gathering[EntryT]) -> None:
        by_identity: dict[Hashable, list[EntryVersion[EntryT]]] = {}
        for version in run.versions():
            by_identity.setdefault(version.entry.identity, []).append(version)
        for versions in by_identity.values():
            run.settle(versions)

    # For adopt

    def with_edit(self, original: EntryT, before: EntryT, after: EntryT) -> EntryT:
        """Return the source's entry with the edit that turned a generated `before` into `after`."""
        return replace(after, place=original.place, audience=original.audience)
