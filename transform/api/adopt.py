"""Carry hand edits of generated files back to their sources."""

from collections.abc import Iterable
from dataclasses import replace

from transform.api.arguments import as_paths
from transform.api.running import run_request
from transform.api.setup import sharing_request
from transform.api.target import StrPath, locate, path_in_target
from transform.core.diagnostics import Diagnostic, Severity
from transform.jobs.adopt import adoption_request
from transform.sync.plan import Plan
from transform.sync.reasons import Reason


def adopt(
    path: StrPath | Iterable[StrPath] = (),
    *,
    target: StrPath | None = None,
    user: bool = False,
    dry_run: bool = False,
) -> Plan:
    """Carry hand edits of generated files back to their sources, and generate from those.

    `path` is one or more files or folders. With none, all edits of converted files are carried.
    A relative path starts at the working directory, or at the target if one is given.
    """
    folders = locate(target, user=user)
    from_target = target is not None
    paths = [path_in_target(each, folders, from_target=from_target) for each in as_paths(path)]
    request = adoption_request(folders, paths) or sharing_request(folders, paths)
    if request is None:
        return Plan(folders.root, applied=not dry_run)
    plan = run_request(folders, request, " ".join(["adopt", *paths]), dry_run=dry_run)
    return _with_other_edits_as_warnings(plan)


def _with_other_edits_as_warnings(plan: Plan) -> Plan:
    """An edit that was not asked about is left as it is, and is no failure of this run."""
    others = {change for change in plan.conflicts if change.why is Reason.GENERATED_AND_EDITED}
    fix = '"transform adopt" carries all edits'
    warnings = [
        Diagnostic("is edited too", fix, path, severity=Severity.WARNING, code="edited")
        for path in sorted({change.place.path for change in others})
    ]
    changes = tuple(change for change in plan.changes if change not in others)
    return replace(plan, changes=changes, diagnostics=(*plan.diagnostics, *warnings))
