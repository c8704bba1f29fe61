"""Examine a project: its jobs, its agents' files and its Epics."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from transform.api.target import StrPath, locate, refuse_home
from transform.core.diagnostics import Diagnostic, Findings, Severity
from transform.core.paths import parent
from transform.core.tree import Tree
from transform.jobs.config import Job, read_jobs
from transform.jobs.drift import drift
from transform.jobs.overlay import team_tree
from transform.jobs.request import Request
from transform.jobs.run import plan_jobs
from transform.legacy.epics import check_epics
from transform.providers.detect import detect
from transform.providers.doctor.run import examine
from transform.providers.losses import short_list
from transform.providers.profiles import NEUTRAL, OWN_PROFILES, Profiles
from transform.providers.scope import Scope
from transform.sync.plan import Plan
from transform.sync.target import CONFIG
from transform.sync.units import UnitKind
from transform.sync.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Checkup:
    providers: tuple[str, ...]
    """The providers whose files were examined."""
    diagnostics: tuple[Diagnostic, ...]

    @property
    def faults(self) -> list[Diagnostic]:
        return [found for found in self.diagnostics if found.severity is Severity.ERROR]


def doctor(*, target: StrPath | None = None, user: bool = False) -> Checkup:
    """Find the faults of a project, each with its fix. Nothing is written."""
    folders = locate(target, user=user)
    tree = Tree(folders.root, checkout=folders.checkout)
    if not tree.has(CONFIG):
        refuse_home(folders, "doctor")
    profiles = Profiles.of(folders.checkout)
    findings = Findings()

    # Each part goes on even if the one before it fails.
    conversions: dict[str, Job] = {}
    converted: set[str] = set()
    with findings.collecting():
        tree = team_tree(Workspace(folders))
        jobs = read_jobs(Workspace(folders))
        conversions = {name: job for name, job in jobs.items() if job.provider}
        if jobs:
            plan = plan_jobs(folders, Request())
            findings.add(*drift(plan))
            converted = _files_written(plan, conversions)
    names: list[str] = []
    with findings.collecting():
        scope = Scope(
            exclude=tuple(text for job in conversions.values() for text in job.exclude),
            apart=tuple(path for job in conversions.values() for path in job.apart),
            include=tuple(text for job in conversions.values() for text in job.include),
        )
        found = detect(tree, profiles, scope)
        names = sorted({*found, *_implied_providers(tree, profiles, conversions.values())})
        findings.add(*examine(tree, profiles, names, converted, scope))
        if NEUTRAL in found and not conversions:
            cause = f"no job brings {short_list(found[NEUTRAL])} to an agent"
            findings.add(Diagnostic(cause, 'run "transform init"', CONFIG, code="unloaded"))
    if not user:
        with findings.collecting():
            check_epics(tree, findings)

    in_order = sorted(findings, key=lambda diagnostic: (diagnostic.file, diagnostic.line))
    return Checkup(tuple(names), tuple(in_order))


def _files_written(plan: Plan, jobs: Container[str]) -> set[str]:
    places = [change.place for change in plan.changes if change.job in jobs]
    return {place.path for place in places if place.kind is UnitKind.FILE}


def _implied_providers(tree: Tree, profiles: Profiles, conversions: Iterable[Job]) -> set[str]:
    """Return the providers that are in use although no file of their own may show it."""
    names = {name for job in conversions for name in job.to if name in profiles}
    if tree.has(profiles.shared_file) or tree.has(parent(OWN_PROFILES)):
        names.add(NEUTRAL)
    return names
