"""Let each kind of setting gather its entries."""

from collections.abc import Iterable

from transform.providers.init.state import STAYS, InitState
from transform.providers.model import Entry
from transform.providers.profile.schema import Profile
from transform.providers.settings import KINDS
from transform.sync.units import Place


def gather_settings(state: InitState) -> None:
    for kind in KINDS:
        kind.gather(_KindGathering(state, kind.name))


class _KindGathering:
    """The `Gathering` that one kind of setting works with."""

    def __init__(self, state: InitState, kind_name: str) -> None:
        self._state = state
        self._kind_name = kind_name
        self.neutral = state.neutral
        self.allow_secrets = state.inputs.allow_secrets

    def existing(self) -> list[Entry]:
        return self._state.existing.settings.get(self._kind_name, [])

    def candidates(self) -> list[tuple[Profile, list[Entry]]]:
        found = []
        for config in self._state.found:
            entries = config.settings.get(self._kind_name, [])
            movable = [entry for entry in entries if self._state.can_move(entry.place.path)]
            found.append((config.profile, movable))
        return found

    def move_in(self, profile: Profile, entry: Entry) -> None:
        self._state.incoming[profile.name].settings.setdefault(self._kind_name, []).append(entry)

    def append(self, path: str, text: str, sources: tuple[str, ...]) -> None:
        self._state.append(path, text, sources)

    def take(self, profile: Profile, place: Place, homes: Iterable[str]) -> None:
        self._state.take(profile, place, homes)

    def leave(self, path: str, cause: str, fix: str = STAYS) -> None:
        self._state.leave(path, cause, fix)
