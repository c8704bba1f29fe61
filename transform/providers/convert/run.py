"""Convert one provider's files for others."""

from collections.abc import Iterator, Sequence

from transform.core.diagnostics import Findings, TransformError, user_error
from transform.core.progress import track
from transform.core.sparse import WIDEN
from transform.providers.convert.context import Conversion
from transform.providers.convert.document_units import Copier
from transform.providers.convert.instruction_units import instruction_units
from transform.providers.convert.relink import Linker
from transform.providers.convert.routing import Router, Routes
from transform.providers.discover import project_folders
from transform.providers.losses import Losses, short_list
from transform.providers.model import AgentConfig
from transform.providers.profile.schema import Profile
from transform.providers.profiles import OWN_PROFILES, Profiles
from transform.providers.read import ConfigReader
from transform.sync.units import EditPolicy, Inputs, Output, Unit, key_unit


def convert(provider: str, targets: Sequence[str], inputs: Inputs) -> Output:
    tree, findings, losses = inputs.source, inputs.findings, Losses()
    profiles = Profiles(inputs.target.root)
    if inputs.target.checkout.sparse.names(f"{inputs.target.root}/{OWN_PROFILES}"):
        raise user_error("is outside the sparse checkout", WIDEN, OWN_PROFILES)
    source, wanted = profiles[provider], chosen(profiles, targets)
    if tree.root == inputs.target.root:
        wanted = [target for target in wanted if target is not source]
    reader = ConfigReader(source, profiles, tree, findings, losses, private=inputs.allow_secrets)
    config = reader.read(project_folders(tree, [source], apart=inputs.target.root))
    if not (config.coverage.mapped or inputs.withheld):
        raise _nothing_found(config, tree.label)
    _report_strays(config, losses)
    units = conversion_units(Conversion(config, wanted, profiles, inputs, losses))
    losses.report(findings, tree)
    return Output(units, EditPolicy.GUARD, config.coverage)


def chosen(profiles: Profiles, names: Sequence[str]) -> list[Profile]:
    """In a fixed order, so that the order in which they were named changes no output."""
    findings, found = Findings(), []
    for name in sorted(set(names)):
        with findings.collecting():
            if not profiles[name].is_writable:
                raise user_error(f'"{name}" can only be converted from', "name an agent instead")
            found.append(profiles[name])
    findings.raise_errors()
    return found


def conversion_units(conversion: Conversion) -> list[Unit]:
    config, inputs = conversion.config, conversion.inputs
    router = Router(conversion)
    for text in config.texts:
        router.text(text)
    for document in config.documents:
        try:
            router.document(document)
        except TransformError as error:
            inputs.findings.record(error, inputs.source.shown(document.path))
    linker = Linker(conversion, router.routes)
    copier = Copier(conversion, linker)
    units = instruction_units(conversion, router.routes, linker)
    for copy in track(router.routes.copies, "Converting"):
        try:
            units += copier.units(copy)
        except TransformError as error:
            inputs.findings.record(error, inputs.source.shown(copy.document.path))
    _report_doubles(router.routes, inputs.findings)
    _report_shared(conversion, router.routes)
    units += _setting_units(conversion, router.routes)
    if twins := _twin_files(conversion):
        units = [unit._replace(path=twins.get(unit.path, unit.path)) for unit in units]
    return units


def _twin_files(conversion: Conversion) -> dict[str, str]:
    """Settings files that the project has under the agent's other name for them."""
    has = conversion.inputs.target.has
    formats = (fmt for target in conversion.targets for fmt in target.mcp)
    pairs = ((fmt.path, twin) for fmt in formats for twin in fmt.also if "*" not in twin)
    return {path: twin for path, twin in pairs if has(twin) and not has(path)}


def _report_shared(conversion: Conversion, routes: Routes) -> None:
    """Say why nothing is written, where the source's files could later be deleted."""
    if conversion.source.is_layout:
        return
    loaded: dict[str, list[str]] = {}
    for passage in routes.passages:
        for reader in passage.readers if not passage.name else ():
            loaded.setdefault(reader.name, []).append(passage.path)
    for copy in routes.copies:
        for reader, _ in copy.readers if not copy.path else ():
            loaded.setdefault(reader.name, []).append(copy.document.path)
    for name, paths in loaded.items():
        cause = f"{name} already loads {short_list(paths)}, so it gets no copy"
        conversion.inputs.findings.note("shared", cause, "keep those files")


def _setting_units(conversion: Conversion, routes: Routes) -> Iterator[Unit]:
    config = conversion.config
    for target in conversion.targets:
        for setting in target.settings:
            if not setting.when or _holds_rules(conversion, routes, setting.when):
                unit = key_unit(setting.file, setting.key, setting.value, conversion.origin(target))
                yield unit._replace(once=setting.seed)
    if config.servers or config.hooks or config.ignored:
        from transform.providers.convert import setting_units

        yield from setting_units.server_units(conversion)
        yield from setting_units.hook_units(conversion) if config.hooks else ()
        yield from setting_units.ignored_units(conversion) if config.ignored else ()


def _holds_rules(conversion: Conversion, routes: Routes, folder: str) -> bool:
    sources = conversion.config.documents if conversion.in_place else ()
    return any(file.path.startswith(f"{folder}/") for file in (*routes.copies, *sources))


def _report_doubles(routes: Routes, findings: Findings) -> None:
    for (agent, shared), paths in routes.twice.items():
        cause = f"{agent} now loads {short_list(dict.fromkeys(paths))} a second time from here"
        findings.warn("twice", cause, '"transform init" keeps one copy for all agents', shared)


def _report_strays(config: AgentConfig, losses: Losses) -> None:
    """Each is listed as unmapped. The one warning makes --strict fail."""
    if strays := config.coverage.unmapped:
        cause = (
            f"these files have no neutral form, or a name that no agent loads: {short_list(strays)}"
        )
        fix = 'they stay behind; see "transform doctor"'
        losses.add("", None, "unread", cause, fix, subject="unmapped files")


def _nothing_found(config: AgentConfig, label: str) -> TransformError:
    profile = config.profile
    formats = profile.instructions, profile.rules, profile.skills, *profile.mcp
    places = [fmt.own_places[0].replace("**", "") for fmt in formats if fmt and fmt.own_places]
    cause = f"holds nothing of {profile.name}'s, such as {short_list(places)}"
    return user_error(cause, "check --from and --source", label or ".")
