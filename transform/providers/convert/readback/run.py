"""Hold each agent's view of the result against the source. What differs is a loss."""

from collections import defaultdict
from dataclasses import dataclass, field

from transform.core.diagnostics import Diagnostic, Severity
from transform.providers.convert.context import Conversion
from transform.providers.convert.readback.comparison import Comparison, repeats
from transform.providers.convert.readback.never_wider import Widening
from transform.providers.convert.readback.origins import Origins
from transform.providers.convert.readback.result import tree_with
from transform.providers.convert.readback.strays import Stray, find_strays
from transform.providers.convert.routes import Routes
from transform.providers.losses import short_list
from transform.providers.profile.tiers import Tier
from transform.providers.view.model import AgentView, is_within
from transform.providers.view.run import Viewer
from transform.sync.units import Place, Unit


@dataclass
class ReadBack:
    widenings: list[Widening] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    strays: dict[Place, Stray] = field(default_factory=dict)


def read_back(conversion: Conversion, routes: Routes, units: list[Unit]) -> ReadBack:
    """Add the differences to the conversion's losses, and return what is wider or foreign."""
    if not conversion.agents:
        return ReadBack()
    result = tree_with(conversion.inputs.target, units)
    origins = Origins(conversion, routes, result)
    config = conversion.config
    projects = {text.project for text in config.instructions}
    projects.update(document.project for document in config.documents)
    bodies = (document.body for document in config.documents)
    viewer = Viewer(result, conversion.profiles, projects, known_bodies=bodies)

    found = ReadBack()
    views = [viewer.view(agent) for agent in conversion.agents]
    for view in views:
        comparison = Comparison(conversion, routes, origins, view)
        found.widenings += comparison.run()
    if not conversion.in_place or conversion.profiles.tier is Tier.PERSONAL:
        return found
    if conversion.source.role == "agent":
        views.append(viewer.view(conversion.source))
        found.warnings += _second_copies(views[-1], origins)
    found.strays = find_strays(conversion, views, origins, result)
    return found


def _second_copies(view: AgentView, origins: Origins) -> list[Diagnostic]:
    """Warn if the source's own agent now also loads the copies that were made for others."""
    sources_by_place = defaultdict(list)
    for item, places in repeats(origins.arrivals(view)).items():
        copies = [place for place in places if not is_within(item.path, place)]
        if copies:
            sources_by_place[copies[0]].append(item.path)
    warnings = []
    for place, sources in sources_by_place.items():
        cause = f"{view.agent.name} now loads {short_list(sources)} a second time from here"
        fix = '"transform init" keeps one copy for all agents'
        warnings.append(Diagnostic(cause, fix, place, severity=Severity.WARNING, code="twice"))
    return warnings
