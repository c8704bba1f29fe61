"""Convert one provider's files for others: read them, route each item, and make the units."""

from collections.abc import Sequence
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic, Findings, TransformError, user_error
from transform.core.loss_ids import Accepted
from transform.core.paths import parent
from transform.core.sparse import SPARSE_FIX
from transform.providers.convert.context import Conversion, Withheld
from transform.providers.convert.readback.never_wider import Widening, report_widenings
from transform.providers.convert.readback.run import ReadBack, read_back
from transform.providers.convert.units import copies_of, routed_units
from transform.providers.discover import project_folders
from transform.providers.losses import Losses, short_list
from transform.providers.model import AgentConfig
from transform.providers.profile.schema import Profile, StoredContent
from transform.providers.profile.tiers import Tier
from transform.providers.profiles import OWN_PROFILES, Profiles
from transform.providers.read.accounted import report_unread
from transform.providers.read.context import Reading
from transform.providers.read.run import read_config
from transform.providers.scope import DEFAULT_SCOPE, Scope
from transform.providers.settings import KINDS
from transform.sync.target import CONFIG, OVERLAY
from transform.sync.units import EditPolicy, Inputs, Output, Unit


class ConversionJob(NamedTuple):
    provider: str
    targets: Sequence[str]
    accept: Sequence[str] = ()
    scope: Scope = DEFAULT_SCOPE
    tier: Tier | None = None
    """By default, that of the target."""
    kits_only: bool = False


class _Result(NamedTuple):
    conversion: Conversion
    units: list[Unit]
    found: ReadBack


def convert(job: ConversionJob, inputs: Inputs) -> Output:
    """Generate the units of a job that converts from one provider to others."""
    root = inputs.target.root
    if inputs.target.checkout.sparse.names(f"{root}/{OWN_PROFILES}"):
        raise user_error("is outside the sparse checkout", SPARSE_FIX, OWN_PROFILES)
    profiles = Profiles.of(inputs.target.checkout, job.tier)
    is_personal = profiles.tier is Tier.PERSONAL
    source = profiles[job.provider]
    if job.kits_only:
        job = job._replace(scope=job.scope.narrowed_to(_files_in_play(inputs)))
    targets = _writable_targets(profiles, job.targets)
    if inputs.source.root == root:
        targets = [target for target in targets if target is not source]

    reading = Reading(
        source,
        profiles,
        inputs.source,
        with_personal_files=inputs.allow_secrets or is_personal,
        scope=job.scope,
    )
    projects = [""]
    if not is_personal:
        projects = project_folders(inputs.source, [source], excluded=root, scope=job.scope)
    config = read_config(reading, projects)
    accepted = Accepted(job.accept)
    result = _never_wider(config, targets, profiles, inputs, accepted, job.scope)
    if inputs.only_sources:
        return Output(result.units, EditPolicy.GUARD, config.coverage)
    report_unread(reading, config, projects, inputs.target)

    findings = Findings()
    findings.add(*reading.findings, *result.conversion.inputs.findings, *result.found.warnings)
    may_be_empty = inputs.may_be_empty or inputs.withheld or is_personal or job.kits_only
    if not config.coverage.mapped and not may_be_empty:
        findings.raise_errors()
        raise _nothing_found(config, inputs.source.label)
    invalid = _errors_as_losses(findings, result, reading)
    inputs.findings.add(*(finding for finding in findings if finding not in invalid))
    names = [target.name for target in targets]
    for losses in (reading.losses, result.conversion.losses):
        losses.report(inputs.findings, inputs.source, names, accepted)

    strays = {
        place: stray.warning()
        for place, stray in result.found.strays.items()
        if not job.scope.leaves_alone(place) and not accepted.covers(stray.id)
    }
    for text in accepted.unused:
        if not is_personal and OVERLAY not in text:
            inputs.findings.note("unused", f'no loss has the id "{text}"', "remove it", CONFIG)
    return Output(
        result.units,
        EditPolicy.GUARD,
        config.coverage,
        invalid=frozenset(invalid[error] for error in invalid.keys() - reading.minor_errors),
        strays=strays,
        recipients=frozenset(names),
    )


def _files_in_play(inputs: Inputs) -> list[str]:
    """Return those in the neutral layout, by their paths there, which may lead through a link."""
    tree, in_play = inputs.source, inputs.in_play()
    paths = tree.walk(parent(OWN_PROFILES))
    return [path for path in paths if path in in_play or tree.real_path(path) in in_play]


def _never_wider(
    config: AgentConfig,
    targets: list[Profile],
    profiles: Profiles,
    inputs: Inputs,
    accepted: Accepted,
    scope: Scope,
) -> _Result:
    """Convert and read back. Leave out each copy that is wider than its source, and try again."""
    withheld: dict[Withheld, Widening] = {}
    while True:
        fresh_inputs = inputs._replace(findings=Findings())
        conversion = Conversion(config, targets, profiles, fresh_inputs, Losses(), withheld, scope)
        if inputs.only_sources:
            routes, units = copies_of(conversion, inputs.only_sources)
        else:
            routes, units = routed_units(conversion)
        found = read_back(conversion, routes, units)
        refused = {
            Withheld(widening.item, widening.agent.name, widening.path): widening
            for widening in found.widenings
            if widening.is_own_copy and not accepted.covers(widening.id)
        }
        if withheld.keys() >= refused.keys():
            report_widenings(conversion.losses, found.widenings, left_out=withheld.values())
            return _Result(conversion, units, found)
        withheld |= refused


def _errors_as_losses(
    findings: Findings, result: _Result, reading: Reading
) -> dict[Diagnostic, str]:
    """Turn each error in a source file into a loss, so that the other files are still converted.

    Return those errors, each with its file. If nothing at all is left to convert, they stay errors.
    """
    config, source = result.conversion.config, reading.tree
    has_other_files = config.instructions or config.documents or config.settings
    if not findings.errors or not has_other_files:
        return {}
    paths = {source.shown(path): path for path in (*source.opened.values(), *reading.encountered)}
    invalid = {error: paths[error.file] for error in findings.errors if error.file in paths}
    for error, path in invalid.items():
        reading.losses.add_error(path, error)
    return invalid


def _writable_targets(profiles: Profiles, names: Sequence[str]) -> list[Profile]:
    findings = Findings()
    targets = []
    for name in sorted(set(names)):  # so that the order in which they were named changes nothing
        with findings.collecting():
            if not profiles[name].is_writable and profiles.tier is Tier.PROJECT:
                raise user_error(f'"{name}" can only be converted from', "name an agent instead")
            targets.append(profiles[name])
    findings.raise_errors()
    return targets


def _nothing_found(config: AgentConfig, label: str) -> TransformError:
    profile = config.profile
    if config.coverage.unmapped:
        cause = f"holds only {short_list(config.coverage.unmapped)}, which has no neutral form"
        return user_error(cause, 'see "transform doctor"', label or ".")
    sections: list[StoredContent | None] = [profile.instructions, profile.rules, profile.skills]
    for kind in KINDS:
        sections += kind.formats(profile)
    examples = [section.own_paths[0] for section in sections if section and section.own_paths]
    cause = f"holds nothing of {profile.name}'s, such as {short_list(examples).replace('**', '')}"
    return user_error(cause, "check --from and --source", label or ".")
