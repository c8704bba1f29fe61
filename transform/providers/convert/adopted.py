"""The files that agents had before the job did. Each goes on serving whoever loads it."""

from collections import defaultdict
from collections.abc import Mapping

from transform.core.paths import join
from transform.providers.discover import match_document
from transform.providers.model import Document
from transform.providers.profile.path_template import PathTemplate, path_template
from transform.providers.profile.schema import Profile
from transform.sync.units import Place, UnitKind


class AdoptedFiles:
    def __init__(self, adopted: Mapping[Place, tuple[str, ...]]) -> None:
        self._by_source: dict[str, list[str]] = defaultdict(list)
        for place, sources in adopted.items():
            if place.kind is UnitKind.FILE and sources:
                self._by_source[sources[0]].append(place.path)

    def own_file(self, document: Document, agent: Profile) -> str:
        """Return the agent's file for a document, under whichever name and folder, or ""."""
        for path in self._by_source.get(document.path, ()):
            found = match_document(agent, path)
            if found and (found.kind, found.project) == (document.kind, document.project):
                return path
        return ""

    def serves(self, document: Document, agent: Profile) -> bool:
        """Whether the agent has no file for a document, and loads another agent's."""
        paths = self._by_source.get(document.path)
        if not paths or self.own_file(document, agent):
            return False
        formats = filter(None, (agent.documents(document.kind), agent.skills))
        templates = [path_template(text) for fmt in formats for text in fmt.loads]
        return any(_fits(path, each, document.project) for path in paths for each in templates)


def _fits(path: str, template: PathTemplate, project: str) -> bool:
    folder = join(project, template.folder) + "/"
    return path.startswith(folder) and template.name(path.removeprefix(folder)) is not None
