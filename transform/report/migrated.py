"""Notice a target that someone has migrated already, where each single conflict says little."""

from transform.report.folders import fold_paths
from transform.report.wording import plural
from transform.sync.plan import Action, Plan
from transform.sync.reasons import Reason

_LEAST_FILES = 10
_LEAST_SHARE = 0.25
_MAX_ROWS = 12


def already_migrated(plan: Plan) -> list[str]:
    """Return the lines that say so, or none if the plan's conflicts are ordinary ones."""
    if not plan.blocked or plan.failures or not all(job.is_first_run for job in plan.jobs):
        return []
    there = {change.place.path for change in plan.conflicts if change.why is Reason.YOURS_DIFFERS}
    equal = {change.place.path for change in plan.having(Action.ADOPT)}
    new = {write.path for write in plan.writes if write.before is None}
    if len(there) < max(_LEAST_FILES, _LEAST_SHARE * len(new | there | equal)):
        return []

    lines = [
        f"The target seems to be migrated already: it has {plural(len(there), 'file')} in other"
        f" words than this run would write, and {len(equal):,} in the same."
    ]
    rows = fold_paths(there, _MAX_ROWS)
    for name, paths in list(rows.items())[:_MAX_ROWS]:
        lines.append(f"  {name} ({plural(len(paths), 'file')})" if len(paths) > 1 else f"  {name}")
    if len(rows) > _MAX_ROWS:
        lines.append("  and more; --format json lists all")
    lines += [
        "To compare one file, add --on-conflict overwrite --show PATH to a plan.",
        "To take only a part, add --only GROUP. With --on-conflict skip, texts that were merged by"
        " hand may arrive a second time.",
    ]
    return lines
