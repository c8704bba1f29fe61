"""Examine a project: its jobs, its agents' files and its Epics."""

from collections.abc import Iterator
from dataclasses import dataclass

from transform.api.running import StrPath, locate
from transform.core.diagnostics import Diagnostic, Findings, Severity
from transform.core.paths import parent
from transform.core.tree import Tree
from transform.jobs.config import Job, read_jobs
from transform.jobs.request import Request
from transform.jobs.run import plan_jobs
from transform.legacy.epics import check_epics
from transform.providers.detect import detect
from transform.providers.doctor import examine
from transform.providers.losses import short_list
from transform.providers.profiles import NEUTRAL, OWN_PROFILES, Profiles
from transform.sync.plan import Action, Change, Plan
from transform.sync.target import CONFIG
from transform.sync.units import UnitKind
from transform.sync.workspace import Workspace

_APPLY = 'run "transform apply"'


@dataclass(frozen=True, slots=True)
class Checkup:
    providers: tuple[str, ...]
    """Those whose files were examined."""
    diagnostics: tuple[Diagnostic, ...]

    @property
    def faults(self) -> list[Diagnostic]:
        return [d for d in self.diagnostics if d.severity is Severity.ERROR]


def doctor(*, target: StrPath | None = None) -> Checkup:
    """Each fault comes with its fix. Nothing is written."""
    folders, findings = locate(target), Findings()
    tree, profiles = Tree(folders.root, checkout=folders.checkout), Profiles(folders.root)
    jobs: dict[str, Job] = {}
    generated: set[str] = set()
    with findings.collecting():
        if jobs := read_jobs(Workspace(folders)):
            plan = plan_jobs(folders, Request())
            findings.add(*_drift(plan))
            converted = (change for change in plan.changes if jobs[change.job].provider)
            generated = {c.place.path for c in converted if c.place.kind is UnitKind.FILE}
    names: list[str] = []
    with findings.collecting():
        found = detect(tree, profiles)
        recorded = [name for job in jobs.values() if job.provider for name in job.to]
        shared = [NEUTRAL] * bool(tree.has(profiles.shared) or tree.has(parent(OWN_PROFILES)))
        names = sorted({*found, *shared, *(name for name in recorded if name in profiles)})
        findings.add(*examine(tree, profiles, names, generated))
        if NEUTRAL in found and not any(job.provider for job in jobs.values()):
            cause = f"no job brings {short_list(found[NEUTRAL])} to an agent"
            findings.add(Diagnostic(cause, 'run "transform init"', CONFIG, code="unloaded"))
    with findings.collecting():
        check_epics(tree, findings)
    return Checkup(tuple(names), tuple(sorted(findings, key=lambda d: (d.file, d.line))))


def _drift(plan: Plan) -> Iterator[Diagnostic]:
    drifted = [found for change in plan.changes if (found := _diagnosis(change))]
    yield from drifted
    if not plan.is_clean() and not any(d.severity is Severity.ERROR for d in drifted):
        yield Diagnostic("transform's records are out of date", _APPLY, CONFIG, code="drift")
    if plan.losses:
        cause = f"losses of meaning in conversion: {len(plan.losses):,}"
        yield Diagnostic(cause, '"transform plan" lists them', CONFIG, 0, Severity.NOTE, "loss")


def _diagnosis(change: Change) -> Diagnostic | None:
    path, action = change.place.path, change.action
    what = f"{change.place.label} " if change.place.part else ""
    if action in (Action.UNCHANGED, Action.ADOPT):
        return None
    if action in (Action.KEEP_EDIT, Action.KEEP_DELETED):
        fix = f"that is kept; apply --reset {path} restores it"
        return Diagnostic(f"{what}was {change.reason}", fix, path, 0, Severity.NOTE, "edited")
    if action is Action.CONFLICT:
        fix = f'run "transform adopt {path}" to keep the edit, or apply with --reset {path}'
        return Diagnostic(what + change.reason, fix, path, code="drift")
    if action is Action.CREATE:
        severity = Severity.NOTE if change.ignored else Severity.ERROR
        return Diagnostic(f"{what}is missing", _APPLY, path, 0, severity, "missing")
    return Diagnostic(f"{what}no longer matches its source", _APPLY, path, code="drift")
