"""Tell which of a kit's changes are other people's doing, and not what the user has asked for."""

from collections.abc import Iterable

from transform.core.paths import inside
from transform.jobs.config import Job
from transform.jobs.tasks import ReadyJob
from transform.sync.plan import Action, Change
from transform.sync.target import TargetFolders
from transform.sync.units import Output

_REPLACING = Action.UPDATE, Action.MERGE, Action.MOVE, Action.OVERWRITE


def unreviewed(
    changes: Iterable[Change],
    task: ReadyJob,
    recorded: Job | None,
    output: Output,
    folders: TargetFolders,
) -> tuple[Change, ...]:
    """Go by the changes, and not by the command. Each way to a new text then meets the check."""
    job, source = task.job, task.source
    is_own = inside(folders.git_root or folders.root, source.folder) is not None
    if (is_own and not source.exported) or (recorded is None and job.kit):
        return ()
    newly_named = set(job.kit) - set(recorded.kit if recorded else ())
    asked_for = {place for item in newly_named for place in output.items.get(item, ())}
    is_narrowed = recorded is not None and (
        bool(set(recorded.kit) - set(job.kit) or set(job.without) - set(recorded.without))
    )

    def is_theirs(change: Change) -> bool:
        if change.action is Action.CREATE:
            return not source.is_as_pinned and change.place not in asked_for
        if change.action is Action.DELETE:
            return not source.is_as_pinned and not is_narrowed
        return change.marked or change.action in _REPLACING

    return tuple(filter(is_theirs, changes))
