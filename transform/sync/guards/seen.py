"""Seen: a source counts as gone only if it was seen to be absent.

What a sparse checkout hides is read from git, so it is seen. A submodule, an LFS pointer, a broken
link and a folder that cannot be read are unknown. What came from them stays as it is.
"""

from collections.abc import Callable, Iterable, Mapping

from transform.core.diagnostics import Findings
from transform.core.paths import parent
from transform.core.tree import Obstacle, Tree
from transform.sync.records.record import Record
from transform.sync.units import Place, Unit, UnitKind

_REPAIR = "repair it, remove it or skip it"
_LFS_PULL = 'run "git lfs pull"'
# A run can go on without these. Any other obstacle is a fault that the user can simply repair.
_WAYS_AROUND = {
    Obstacle.SECOND_LINK: "replace the link with what it points to",
    Obstacle.REPOSITORY: "copy its files in, or make it the --source of a job",
    Obstacle.LFS_POINTER: f"{_LFS_PULL} in a checkout, and use that as the source",
}
_FOLDERS = Obstacle.REPOSITORY, Obstacle.UNREADABLE, Obstacle.TOO_DEEP, Obstacle.SECOND_LINK


class Unseen:
    """The parts of one job's source that could not be seen."""

    def __init__(self, source: Tree, skips: Callable[[str], bool]) -> None:
        self._source = source
        self._obstacles = {path: why for path, why in source.obstacles.items() if not skips(path)}
        self._in_the_way: set[str] = set()

    def held(self, records: Mapping[Place, Record], units: Mapping[Place, Unit]) -> set[Place]:
        """The places that must be neither written nor removed."""
        if not self._obstacles:
            return set()
        held = {place for place, unit in units.items() if self._hides(unit.origin.sources)}
        is_blind = any(map(self._is_wanted, self._obstacles))
        for place, record in records.items():
            sources = [*record.sources, *(entry.source for entry in record.entries)]
            may_be_hidden = is_blind and not sources and place not in units
            if place.kind is not UnitKind.SCAFFOLD and (self._hides(sources) or may_be_hidden):
                held.add(place)
        return held

    def report(self, findings: Findings, *, must_repair: bool) -> None:
        for path, obstacle in sorted(self._obstacles.items()):
            shown = self._source.shown(path) or "."
            if path not in self._in_the_way and not self._is_wanted(path):
                if self._source.was_walked(parent(path)) and obstacle is not Obstacle.REPOSITORY:
                    findings.warn("link", obstacle, "it was left out", shown)
            elif obstacle in _WAYS_AROUND or not must_repair:
                cause = f"{obstacle}, so what comes from it is neither written nor removed"
                findings.warn("unknown", cause, _WAYS_AROUND.get(obstacle, _REPAIR), shown)
            else:
                findings.error(obstacle, _REPAIR, shown)

    def _hides(self, sources: Iterable[str]) -> bool:
        """Whether an obstacle stands at or above one of these. It is then named in the report."""
        for source in sources:
            path = source.rstrip("/")
            while path and path not in self._obstacles:
                path = parent(path)
            if path in self._obstacles and self._obstacles[path] is not Obstacle.CIRCULAR_LINK:
                self._in_the_way.add(path)
                return True
        return False

    def _is_wanted(self, path: str) -> bool:
        obstacle = self._obstacles[path]
        if obstacle is Obstacle.CIRCULAR_LINK:
            return False  # all that it leads to is seen by another way
        is_folder = obstacle in _FOLDERS
        return any(wanted.may_reach(path, is_folder=is_folder) for wanted in self._source.watched)


def report_lfs_pointer(path: str, findings: Findings) -> None:
    cause = f"{Obstacle.LFS_POINTER}, so it is neither compared nor written"
    findings.warn("unknown", cause, _LFS_PULL, path)
