"""What every report says about a plan as a whole."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from posixpath import normpath

from transform.report import Style
from transform.sync.plan import JobSummary, Plan, Role, Write


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}... ({len(text) - length:,} more)"


def content_writes(plan: Plan) -> list[Write]:
    return [write for write in plan.writes if write.role is Role.CONTENT]


def shown_writes(plan: Plan, style: Style) -> list[Write]:
    """The writes whose diffs are asked for."""
    if not style.show:
        return content_writes(plan) if style.diffs else []
    wanted = [normpath(path.replace("\\", "/")) for path in style.show]
    return [w for w in content_writes(plan) if any(_covers(path, w.path) for path in wanted)]


def _covers(wanted: str, path: str) -> bool:
    return wanted == "." or f"{path}/".startswith(f"{wanted}/") or fnmatchcase(path, wanted)


def status(plan: Plan, *, strict: bool = False) -> str:
    return "conflict" if plan.conflicts else "clean" if plan.is_clean(strict=strict) else "changes"


def verdict(plan: Plan, *, strict: bool = False) -> str:
    conflicts = plural(len(plan.conflicts), "conflict")
    if plan.blocked:
        return f"{conflicts}, so nothing is written"
    files = len(content_writes(plan))
    untracked = sum(diagnostic.code == "untracked" for diagnostic in plan.diagnostics)
    if untracked and not plan.writes:
        done = f"Git does not track {plural(untracked, 'generated file')}"
    elif plan.writes and (plan.applied or not plan.is_clean()):
        subject = plural(files, "file") if files else "Only transform's records"
        done = f"{subject} {'changed' if plan.applied else 'would change'}"
    elif strict and not plan.is_clean(strict=True) and not plan.conflicts:
        return "Nothing to write, but --strict allows no hand edit, loss or unseen source"
    elif files:
        done = f"In sync, apart from {plural(files, 'git-ignored file')}"
    elif plan.writes:
        done = "In sync; apply would only tidy transform's records"
    else:
        done = "Nothing to write" if plan.conflicts else "In sync: nothing to change"
    return f"{done}; {conflicts} left" if plan.conflicts else done


def coverage(job: JobSummary, quoted: Callable[[str], str] = str) -> str:
    found = job.coverage
    counts = {"mapped": found.mapped, "skipped": found.skipped, "unmapped": found.unmapped}
    if not (total := sum(map(len, counts.values()))):
        return f"{quoted(job.name)}: no source files"
    shares = ", ".join(f"{len(paths):,} {word}" for word, paths in counts.items() if paths)
    where = "" if job.source == "." else f" in {quoted(job.source)}"
    return f"{quoted(job.name)}: {plural(total, 'source file')}{where}; {shares}"
