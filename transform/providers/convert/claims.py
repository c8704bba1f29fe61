"""Give each file and block of the target to one document, so that a clash stops no other."""

from collections.abc import Sequence

from transform.core.diagnostics import user_error
from transform.core.paths import basename
from transform.providers.convert.context import Conversion
from transform.providers.convert.routes import BlockRoute, FileRoute, Routes
from transform.providers.model import Document
from transform.providers.profile.schema import Profile
from transform.sync.file_names import folded, why_unportable
from transform.sync.units import Place


class Claims:
    """Adds routes. The first document that wants a place gets it, and any other is a loss."""

    def __init__(self, conversion: Conversion, routes: Routes) -> None:
        self.routes = routes
        self._conversion = conversion
        self._files: dict[str, FileRoute] = {}
        self._blocks: dict[tuple[str, str], Document] = {}

    def add_file(self, route: FileRoute, template: str = "") -> None:
        if not route.path:
            self.routes.files.append(route)
            return
        if not route.as_skill and (cause := why_unportable(basename(route.path))):
            raise user_error(cause, "rename it")
        tree = self._conversion.inputs.target
        if template and self._conversion.has_files(template):  # one may differ only in letter case
            route = route._replace(path=tree.spelling(route.path))
        if self._conversion.scope.keeps(Place(route.path)):
            return
        first = self._files.setdefault(folded(tree.locate(route.path)), route)
        if first is route:
            self.routes.files.append(route)
        elif first.document.item == route.document.item:  # two agents' folders are one
            first.recipients.extend(route.recipients)
        else:
            profiles = [recipient.profile for recipient in route.recipients]
            self._report_clash(route.document, first.document, profiles)

    def add_block(self, route: BlockRoute) -> None:
        first = self._blocks.setdefault((route.path, folded(route.block_name)), route.text)
        if first.item == route.text.item:
            self.routes.blocks.append(route)
        else:
            self._report_clash(route.text, first, route.recipients)

    def _report_clash(
        self, document: Document, rival: Document, targets: Sequence[Profile]
    ) -> None:
        if _content(rival) == _content(document):
            return
        cause = f"{rival.path} has the same name there"
        fix = f"the whole {document.kind.noun} is left out until you rename one"
        for target in targets:
            self._conversion.reporter(document, target)("left-out", cause, fix)


def _content(document: Document) -> Document:
    return document._replace(path="", found_at="", head="", body=document.body.strip())
