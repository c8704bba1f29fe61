"""Route each item of the source, and make the units for those routes."""

from collections.abc import Collection, Iterator

from transform.core.diagnostics import Findings, TransformError
from transform.core.progress import track
from transform.providers.convert.context import Conversion
from transform.providers.convert.document_units import DocumentUnits
from transform.providers.convert.instruction_units import instruction_units
from transform.providers.convert.relink import Linker
from transform.providers.convert.routes import Routes
from transform.providers.convert.routing import Router
from transform.providers.convert.setting_units import renamed_files, setting_units
from transform.providers.losses import short_list
from transform.sync.units import Place, Unit, UnitKind, key_unit


def routed_units(conversion: Conversion) -> tuple[Routes, list[Unit]]:
    inputs = conversion.inputs
    routes = _route(conversion)
    linker = Linker(conversion, routes)
    units = instruction_units(conversion, routes, linker)
    document_units = DocumentUnits(conversion, routes, linker)
    for route in track(routes.files, "Converting"):
        try:
            units += list(document_units.of(route))
        except TransformError as error:
            inputs.findings.record(error, inputs.source.shown(route.document.path))
    for hidden in routes.hidden_skills:
        units += document_units.hiding(hidden)
    if conversion.is_from_an_agent:
        _note_shared_sources(routes, inputs.findings)
    entries = setting_units(conversion, routes)
    units += [*_required_settings(conversion, routes), *entries]

    renamed = renamed_files(conversion)
    if renamed:
        units = [unit._replace(path=renamed.get(unit.path, unit.path)) for unit in units]
    if conversion.scope.keep:
        units = [unit for unit in units if not _is_kept(conversion, unit)]
    return routes, units


def copies_of(conversion: Conversion, sources: Collection[str]) -> tuple[Routes, list[Unit]]:
    """Return the files made from these documents, or none if a text goes anywhere else too."""
    routes = _route(conversion)
    files = [route for route in routes.files if route.document.path in sources]
    is_in_a_block = any(block.text.path in sources for block in routes.blocks)
    if is_in_a_block or {route.document.path for route in files} != set(sources):
        return Routes(), []
    document_units = DocumentUnits(conversion, routes, Linker(conversion, routes))
    units = [unit for route in files for unit in document_units.of(route)]
    return Routes(files), [unit for unit in units if not _is_kept(conversion, unit)]


def _is_kept(conversion: Conversion, unit: Unit) -> bool:
    """A block replaces nothing of an agent's own, so it is always written."""
    place = Place(unit.path, unit.kind, unit.part)
    return unit.kind is not UnitKind.BLOCK and conversion.scope.keeps(place)


def _route(conversion: Conversion) -> Routes:
    inputs = conversion.inputs
    router = Router(conversion)
    for text in conversion.config.instructions:
        router.route_instructions(text)
    for document in conversion.config.documents:
        try:
            router.route_document(document)
        except TransformError as error:
            inputs.findings.record(error, inputs.source.shown(document.path))
    return router.routes


def _required_settings(conversion: Conversion, routes: Routes) -> Iterator[Unit]:
    for target in conversion.targets:
        for setting in target.settings:
            if setting.when and not _will_hold_anything(conversion, routes, setting.when):
                continue
            unit = key_unit(setting.file, setting.key, setting.value, conversion.origin(target))
            yield unit._replace(once=setting.seed)


def _will_hold_anything(conversion: Conversion, routes: Routes, folder_or_file: str) -> bool:
    paths = [*routes.copied_files, *(route.path for route in routes.files)]
    paths += [route.place.path for route in routes.entries]
    if conversion.in_place:
        paths += [document.path for document in conversion.config.documents]
    return any(f"{path}/".startswith(f"{folder_or_file}/") for path in paths)


def _note_shared_sources(routes: Routes, findings: Findings) -> None:
    """Say which source files other agents rely on, since the user might later delete them."""
    loaded: dict[str, list[str]] = {}
    for block in routes.blocks:
        if not block.block_name:
            for agent in block.recipients:
                loaded.setdefault(agent.name, []).append(block.path)
    for file in routes.files:
        if not file.path:
            for recipient in file.recipients:
                loaded.setdefault(recipient.profile.name, []).append(file.document.path)
    for name, paths in loaded.items():
        cause = f"{name} already loads {short_list(paths)}, so it gets no copy"
        findings.note("shared", cause, "keep those files", subject=name)
