"""Give one job's units their places, and add the units that follow from those places."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from transform.core.diagnostics import TransformError
from transform.core.tree import Tree
from transform.formats.text import canonical
from transform.sync.planning.ownership import Ownership
from transform.sync.planning.prettier import ignore_list
from transform.sync.planning.reconcile import was_seeded
from transform.sync.state.ledger import Ledger
from transform.sync.units import Place, Unit
from transform.sync.workspace import Workspace


class Placer(NamedTuple):
    workspace: Workspace
    ledger: Ledger
    ownership: Ownership
    uses_prettier: bool

    def place_units(
        self, wanted: list[Unit], source: Tree, taken: list[Place]
    ) -> dict[Place, Unit]:
        """Claim a place for each unit. A source may be replaced only if it is among `taken`."""
        job = self.ledger.job
        taken_locations = {self.workspace.folders.locate(place.path) for place in taken}
        sources = source.opened.keys() - taken_locations
        units = self.ownership.assign_places(job, wanted, sources)
        diverted = []
        for place, unit in units.items():
            if unit.otherwise and self._was_the_users_first(place, unit):
                diverted.append(unit._replace(path=unit.otherwise, once=False, otherwise=""))
        return units | self.ownership.assign_places(job, diverted, sources)

    def prettier_list(
        self, units: Mapping[Place, Unit], staying: Container[Place], ignored: Container[str]
    ) -> dict[Place, Unit]:
        """Return the block that keeps Prettier off `units`, and off the records in `staying`.

        It skips the files that git has `ignored` anyway, and may format what the user spelled.
        """
        sources = {}
        for place, record in self.ledger.records.items():
            if place in staying and not record.is_seed:
                sources[place] = record.sources
        for place, unit in units.items():
            is_ours = not unit.once and not unit.our_spelling
            if is_ours and not unit.private and place.path not in ignored:
                sources[place] = unit.origin.sources
        return self.ownership.assign_places(self.ledger.job, ignore_list(sources), set())

    def _was_the_users_first(self, place: Place, seed: Unit) -> bool:
        try:
            file = self.workspace.read(place.path)
        except TransformError:
            return False  # reported when the seed itself is planned
        actual = canonical(file.data) if file else None
        return not was_seeded(self.ledger.records.get(place), actual, canonical(seed.content))
