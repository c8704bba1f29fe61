"""Find what someone added for one agent only, and not to the source that all are made from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic, Severity
from transform.core.loss_ids import LossId
from transform.core.tree import Tree
from transform.providers.convert.context import Conversion
from transform.providers.convert.readback.origins import Origins
from transform.providers.model import Item
from transform.providers.read.documents import came_with_the_program
from transform.providers.settings import KINDS
from transform.providers.view.model import AgentView
from transform.sync.units import Place


class Stray(NamedTuple):
    item: Item
    what: str
    agents: tuple[str, ...] = ()

    @property
    def id(self) -> LossId:
        return self.item.loss_id("stray", self.agents)

    def warning(self) -> Diagnostic:
        return Diagnostic(
            f"{self.what} is for {', '.join(self.agents)} only, since the source lacks it",
            '"transform init" shares it with all if it can, or you can accept its id',
            self.item.path,
            severity=Severity.WARNING,
            code="stray",
            subject=self.item.subject,
            agents=self.agents,
            id=str(self.id),
        )


def find_strays(
    conversion: Conversion, views: Sequence[AgentView], origins: Origins, result: Tree
) -> dict[Place, Stray]:
    """Return the strays by their places. Another job may turn out to own some of those."""
    coverage = conversion.config.coverage
    known = {
        conversion.inputs.source.locate(path) for path in (*coverage.mapped, *coverage.skipped)
    }
    strays: dict[Place, Stray] = {}
    for view in views:
        for place, found in dict(_foreign(view, origins, result)).items():
            if result.locate(place.path) not in known:
                stray = strays.get(place, found)
                strays[place] = stray._replace(agents=(*stray.agents, view.agent.name))
    if conversion.is_from_an_agent:
        strays = {place: each for place, each in strays.items() if len(each.agents) < len(views)}
    if not strays:
        return {}
    personal = result.ignored({place.path for place in strays})
    return {place: stray for place, stray in strays.items() if place.path not in personal}


def _foreign(view: AgentView, origins: Origins, result: Tree) -> Iterator[tuple[Place, Stray]]:
    """Yield all that an agent loads, and that no item of the source stands for."""
    for document in view.documents:
        if not origins.knows(document.path) and not came_with_the_program(result, document.name):
            item = document.item
            what = item.subject or f"this {document.kind.noun}"
            yield Place(item.path, part=item.part), Stray(item, what)
    for kind in KINDS:
        if kind.may_be_own:
            continue
        for entry in view.settings[kind.name]:
            if entry.subject and origins.entry_like(entry) is None:
                yield entry.place, Stray(entry.item, entry.subject)
