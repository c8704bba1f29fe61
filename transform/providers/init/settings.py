"""Gather servers, hooks and the other kinds of setting. Each entry stays as it is spelled."""

from dataclasses import replace
from typing import Any

from transform.providers.init.state import PREFER, InitState
from transform.providers.losses import Translation, ignore_loss
from transform.providers.model import Entry, Fields
from transform.providers.settings import KINDS
from transform.providers.settings.base import EntryVersion, KeyedEntry, SettingKind
from transform.sync.guards.credentials import holds_credential
from transform.sync.units import Origin, UnitKind

_Version = EntryVersion[Entry]


def gather_settings(state: InitState) -> None:
    for kind in KINDS:
        kind.gather(_KindGathering(state, kind))


class _KindGathering:
    """The `Gathering` that one kind of setting works with."""

    def __init__(self, state: InitState, kind: SettingKind[Any, Any]) -> None:
        self._state = state
        self._kind = kind
        self.neutral = state.neutral
        self.append = state.append

    def versions(self) -> list[_Version]:
        state, name = self._state, self._kind.name
        found = [
            EntryVersion(self.neutral, entry) for entry in state.existing.settings.get(name, ())
        ]
        for config in state.found:
            for entry in config.settings.get(name, ()):
                is_its_own = state.real_path(entry.place.path) not in state.neutral_files
                if is_its_own and state.is_free(entry.place):
                    found.append(EntryVersion(config.profile, entry))
        return found

    def is_asked_for(self, version: _Version) -> bool:
        path = version.entry.place.path
        is_wanted = version.owner.is_layout or self._state.choices.shares(path)
        return is_wanted and path not in self._state.private

    def leave(self, version: _Version, what: str) -> None:
        state, path = self._state, version.entry.place.path
        has_others = len(state.choices.targets - {version.owner.name}) > 0
        if has_others and path not in state.private and not state.choices.only_shared:
            fix = '"--share FILE" gives them to all'
            state.inputs.findings.note("own", f"{what} stay with their agent", fix, path)

    def settle(self, versions: list[_Version]) -> None:
        state = self._state
        source = self._choose_source(versions)
        served = self._gather(source, versions) if source else []
        for owner, entry in versions:
            if entry in served:
                continue
            state.entries_left.add(entry.place.path)
            if not owner.is_layout and not self._kind.may_be_own:
                state.record_as_own(entry.place)

    def _gather(self, source: _Version, versions: list[_Version]) -> list[Entry]:
        """Give the neutral layout the source, and return the versions that it stands for."""
        state = self._state
        served = []
        is_preferred = source is state.preferred([source])
        is_new = source.owner is not self.neutral
        if is_new and versions[0].owner is self.neutral:
            is_new = self._replaces(source, versions[0])
            source = source if is_new else versions[0]

        merged = source.entry
        for version in versions:
            owner, entry = version
            if owner is self.neutral or state.stays(entry.place):
                continue
            if not _differs(entry, merged):
                with_its_keys = _with_own_keys_of(merged, entry)
                may_add_keys = is_new and entry.place.path not in state.private
                if with_its_keys != merged and not may_add_keys:
                    continue
                merged = with_its_keys
            elif is_preferred and self._gives_way(version, source):
                state.give_up(entry.place, source.entry.place.path, entry.subject)
            else:
                self._leave_rival(version, source)
                continue
            served.append(entry)
            if entry.place.kind is UnitKind.FILE:
                continue  # it stays in the agent's file as well
            if not owner.is_layout:
                state.entries[self._kind.name].append(entry.place)
            if entry.place in state.lessons.unneeded:
                state.output.taken.append(entry.place)
            else:
                state.hand_over(owner, entry.place, self._kind.formats(self.neutral)[0].path)
        if is_new:
            state.incoming[source.owner.name].settings.setdefault(self._kind.name, []).append(
                merged
            )
        return served

    def _leave_rival(self, version: _Version, source: _Version) -> None:
        if not self._kind.adds_up:
            cause = f"{version.entry.subject} differs from that in {source.entry.place.path}"
            self._state.leave(version.entry.place.path, cause, PREFER)

    def _choose_source(self, versions: list[_Version]) -> _Version | None:
        """Return the version for the neutral layout, or None if all are to stay as they are."""
        state = self._state
        public = [each for each in versions if each.entry.place.path not in state.private]
        source = state.preferred([each for each in public if not state.stays(each.entry.place)])
        if source is None and versions[0].owner is self.neutral:
            return versions[0]
        if source is None and (
            not public or any(state.stays(each.entry.place) for each in versions)
        ):
            return None

        entry = (source or public[0]).entry
        path = entry.place.path
        # Where entries add up, one that differs is only left beside the others.
        is_contested = source is None and not self._kind.adds_up
        if is_contested and any(_differs(each.entry, entry) for each in public):
            paths = ", ".join(each.entry.place.path for each in public)
            state.leave(path, f"{entry.subject} differs in {paths}", PREFER)
        elif entry.place.kind is UnitKind.FILE and not self._kind.may_be_own:
            state.leave(path, f"{entry.subject} is a whole file, which cannot be kept in sync")
        elif self._holds_credential(source or public[0]):
            cause = f"{entry.subject} holds a literal credential, so it stays where it is"
            state.leave(path, cause, 'refer to it as a variable, and "--share" that file')
        else:
            return source or public[0]
        return None

    def _replaces(self, source: _Version, neutral: _Version) -> bool:
        """Take the neutral layout's version out, if it differs and gives way."""
        if not _differs(source.entry, neutral.entry) or not self._gives_way(neutral, source):
            return False
        self._state.give_up(neutral.entry.place, source.entry.place.path, neutral.entry.subject)
        self._state.output.taken.append(neutral.entry.place)
        return True

    def _gives_way(self, version: _Version, source: _Version) -> bool:
        """Whether a version that differs is given up. Another tool's is, unless it adds to it."""
        if source.owner.name == self._state.choices.prefer:
            return True
        entry, source_entry = version.entry, source.entry
        if self._kind.adds_up:
            return False  # such twins do the same, and each is spelled for its agent
        if isinstance(entry, KeyedEntry) and isinstance(source_entry, KeyedEntry):
            return not source_entry.fields.items() < entry.fields.items()
        return True

    def _holds_credential(self, version: _Version) -> bool:
        """Whether the engine would refuse to write an entry into the neutral layout."""
        if self._state.inputs.allow_secrets:
            return False
        translation = Translation(version.owner, self.neutral, ignore_loss)
        for fmt in self._kind.formats(self.neutral):
            units = self._kind.write(version.entry, fmt, translation, Origin())
            if any(map(holds_credential, units)):
                return True
        return False


def _differs(entry: Entry, other: Entry) -> bool:
    return replace(entry, place=other.place, audience=other.audience) != other


def _with_own_keys_of(entry: Entry, other: Entry) -> Entry:
    own_keys: dict[str, Fields] = {**other.audience.own_keys, **entry.audience.own_keys}
    return replace(entry, audience=entry.audience._replace(own_keys=own_keys))
