"""Convert one provider's files for others: read them, route each item, and make the units."""

from collections.abc import Iterator, Sequence

from transform.core.diagnostics import Findings, TransformError, user_error
from transform.core.progress import track
from transform.core.sparse import SPARSE_FIX
from transform.providers.convert.context import Conversion
from transform.providers.convert.document_units import DocumentUnits
from transform.providers.convert.instruction_units import instruction_units
from transform.providers.convert.relink import Linker
from transform.providers.convert.routes import Routes
from transform.providers.convert.routing import Router
from transform.providers.convert.setting_units import renamed_files, setting_units
from transform.providers.discover import project_folders
from transform.providers.losses import Losses, short_list
from transform.providers.profile.schema import Profile, StoredContent
from transform.providers.profiles import OWN_PROFILES, Profiles
from transform.providers.read.context import Reading
from transform.providers.read.run import read_config
from transform.providers.settings import KINDS
from transform.providers.values import without_repeats
from transform.sync.units import EditPolicy, Inputs, Output, Unit, key_unit


def convert(provider: str, target_names: Sequence[str], inputs: Inputs) -> Output:
    """Generate the units of a job that converts from one provider to others."""
    root = inputs.target.root
    if inputs.target.checkout.sparse.names(f"{root}/{OWN_PROFILES}"):
        raise user_error("is outside the sparse checkout", SPARSE_FIX, OWN_PROFILES)
    profiles = Profiles(root)
    source = profiles[provider]
    targets = _writable_targets(profiles, target_names)
    if inputs.source.root == root:
        targets = [target for target in targets if target is not source]

    losses = Losses()
    reading = Reading(
        source,
        profiles,
        inputs.source,
        inputs.findings,
        losses,
        with_personal_files=inputs.allow_secrets,
    )
    config = read_config(reading, project_folders(inputs.source, [source], excluded=root))
    if not config.coverage.mapped and not inputs.withheld:
        raise _nothing_found(source, inputs.source.label)
    _report_unmapped(config.coverage.unmapped, losses)

    units = conversion_units(Conversion(config, targets, profiles, inputs, losses))
    losses.report(inputs.findings, inputs.source)
    return Output(units, EditPolicy.GUARD, config.coverage)


def conversion_units(conversion: Conversion) -> list[Unit]:
    inputs = conversion.inputs
    routes = _route(conversion)
    linker = Linker(conversion, routes)
    units = instruction_units(conversion, routes, linker)
    document_units = DocumentUnits(conversion, linker)
    for route in track(routes.files, "Converting"):
        try:
            units += document_units.of(route)
        except TransformError as error:
            inputs.findings.record(error, inputs.source.shown(route.document.path))
    _warn_of_second_copies(routes, inputs.findings)
    if conversion.is_from_an_agent:
        _note_shared_sources(routes, inputs.findings)
    units += _required_settings(conversion, routes)
    units += setting_units(conversion)

    renamed = renamed_files(conversion)
    if renamed:
        return [unit._replace(path=renamed.get(unit.path, unit.path)) for unit in units]
    return units


def _writable_targets(profiles: Profiles, names: Sequence[str]) -> list[Profile]:
    findings = Findings()
    targets = []
    for name in sorted(set(names)):  # so that the order in which they were named changes nothing
        with findings.collecting():
            if not profiles[name].is_writable:
                raise user_error(f'"{name}" can only be converted from', "name an agent instead")
            targets.append(profiles[name])
    findings.raise_errors()
    return targets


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
            if setting.when and not _will_hold_documents(conversion, routes, setting.when):
                continue
            unit = key_unit(setting.file, setting.key, setting.value, conversion.origin(target))
            yield unit._replace(once=setting.seed)


def _will_hold_documents(conversion: Conversion, routes: Routes, folder: str) -> bool:
    paths = [route.path for route in routes.files]
    if conversion.in_place:
        paths += [document.path for document in conversion.config.documents]
    return any(path.startswith(f"{folder}/") for path in paths)


def _warn_of_second_copies(routes: Routes, findings: Findings) -> None:
    for (agent, our_path), sources in routes.loaded_twice.items():
        cause = f"{agent} now loads {short_list(without_repeats(sources))} a second time from here"
        findings.warn("twice", cause, '"transform init" keeps one copy for all agents', our_path)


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


def _report_unmapped(paths: list[str], losses: Losses) -> None:
    """The report lists each of these anyway. This one loss makes --strict fail."""
    if paths:
        cause = "these files have no neutral form, or a name that no agent loads: "
        fix = 'they stay behind; see "transform doctor"'
        losses.add("", None, "unread", cause + short_list(paths), fix, subject="unmapped files")


def _nothing_found(profile: Profile, label: str) -> TransformError:
    sections: list[StoredContent | None] = [profile.instructions, profile.rules, profile.skills]
    for kind in KINDS:
        sections += kind.formats(profile)
    examples = [section.own_paths[0] for section in sections if section and section.own_paths]
    cause = f"holds nothing of {profile.name}'s, such as {short_list(examples).replace('**', '')}"
    return user_error(cause, "check --from and --source", label or ".")
