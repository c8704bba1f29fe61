"""What every report says about a plan as a whole."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from posixpath import normpath
from typing import Literal

from transform.core.files import File
from transform.report.file_diff import file_data
from transform.report.style import Style
from transform.report.wording import plural
from transform.sync.plan import Action, FailOn, JobSummary, Plan, Role, Write
from transform.sync.units import UnitKind

Status = Literal["clean", "changes", "conflict", "failed"]

_MAX_NAMED_FILES = 2
_RISKY_ACTIONS = (Action.OVERWRITE, Action.MERGE, Action.DELETE, Action.MOVE, Action.CONFLICT)
_FAILURE_NOUNS = {
    FailOn.UNMAPPED: "unmapped source file",
    FailOn.UNRESOLVED: "unresolved reference",
    FailOn.LOSS: "loss",
}


def content_writes(plan: Plan) -> list[Write]:
    """Return the writes to the user's files, without those to our own records."""
    return with_renames([write for write in plan.writes if write.role is Role.CONTENT])


def with_renames(writes: list[Write]) -> list[Write]:
    """Join the two writes of each moved file into one, whose `before` is the old file."""
    deleted = {write.path: write.before for write in writes if write.after is None}
    joined = []
    for write in writes:
        if write.moved_from in deleted:
            write = write._replace(before=deleted[write.moved_from])
        elif write.moved_from:
            write = write._replace(moved_from="")  # another file has taken the old path
        joined.append(write)
    old_paths = {write.moved_from for write in joined}
    return [write for write in joined if write.path not in old_paths]


def writes_to_diff(plan: Plan, style: Style) -> list[Write]:
    """Return the writes whose diffs the style asks for."""
    if style.show:
        patterns = [normpath(pattern.replace("\\", "/")) for pattern in style.show]
        return [write for write in content_writes(plan) if _matches_any(write.path, patterns)]
    if style.diffs:
        return content_writes(plan)
    return []


def riskiest_first(plan: Plan, writes: list[Write]) -> list[Write]:
    """Put what touches the user's text first, then other edits, then new files."""
    risky_paths = {change.place.path for change in plan.having(*_RISKY_ACTIONS)}

    def priority(write: Write) -> tuple[bool, bool, int]:
        is_harmless = write.path not in risky_paths
        is_new = write.before is None
        size_change = abs(len(file_data(write.after)) - len(file_data(write.before)))
        return is_harmless, is_new, size_change

    return sorted(writes, key=priority)


def _matches_any(path: str, patterns: list[str]) -> bool:
    for pattern in patterns:
        is_at_or_below = pattern in (".", path) or path.startswith(f"{pattern}/")
        if is_at_or_below or fnmatchcase(path, pattern):
            return True
    return False


def status(plan: Plan, *, strict: bool = False) -> Status:
    if plan.failures:
        return "failed"
    if plan.conflicts:
        return "conflict"
    if plan.is_clean(strict=strict):
        return "clean"
    return "changes"


def verdict(plan: Plan, *, strict: bool = False) -> str:
    """Return the one sentence that sums a plan up, without its full stop."""
    conflicts = plural(len(plan.conflicts), "conflict")
    if failures := plan.failures:
        found = ", ".join(plural(count, _FAILURE_NOUNS[kind]) for kind, count in failures.items())
        failed = f"Failed on {found} (--fail-on), so nothing is written"
        return f"{failed}; {conflicts} too" if plan.conflicts else failed
    if plan.blocked:
        return f"{conflicts}, so nothing is written"
    outcome = _outcome(plan, strict=strict)
    invalid = {loss.file for loss in plan.losses if loss.loss == "invalid"}
    if invalid:
        outcome += f"; {plural(len(invalid), 'source file')} with an error"
    over_budget = {each.subject for each in plan.diagnostics if each.code == "budget"}
    if over_budget:
        outcome += f"; {plural(len(over_budget), 'agent')} over budget"
    return f"{outcome}; {conflicts} left" if plan.conflicts else outcome


def _outcome(plan: Plan, *, strict: bool) -> str:
    untracked = [diagnostic for diagnostic in plan.diagnostics if diagnostic.code == "untracked"]
    if untracked and not plan.writes:
        return f"Git does not track {plural(len(untracked), 'generated file')}"

    file_count = len(content_writes(plan))
    has_work = any(not (write.ignored or write.optional) for write in plan.writes)
    if plan.writes and (plan.applied or has_work):
        subject = plural(file_count, "file") if file_count else "Only transform's records"
        verb = "changed" if plan.applied else "would change"
        return f"{subject} {verb}"

    if not plan.is_clean():
        return "Nothing to write"
    if strict and not plan.is_clean(strict=True):
        return "Nothing to write, but --strict allows no hand edit, loss, stray or unseen source"
    if file_count:
        return f"In sync, apart from {plural(file_count, 'git-ignored file')}"
    if plan.writes:
        return "In sync; apply would only tidy transform's records"
    return "In sync: nothing to change"


def own_text(plan: Plan) -> str:
    """Return a sentence on what becomes of the text that the user wrote, or "" if none is due."""
    writes = content_writes(plan)
    is_an_undo = not any(change.job for change in plan.changes)
    if is_an_undo or plan.blocked or plan.failures or not writes:
        return ""
    to_replace = {change.place.path for change in plan.having(Action.OVERWRITE)}
    to_replace |= {each.file for each in plan.diagnostics if each.code == "replaced"}
    replaced = {write.path for write in writes if write.path in to_replace}
    edited = _edited_in_place(plan, writes) - replaced
    facts = []
    if replaced:
        facts.append(f"replaced in {_listed(replaced)}")
    if edited:
        facts.append(f"edited in {_listed(edited)}")
    if not facts:
        return "None of your text is removed."
    return f'Your text is {", and ".join(facts)}. "transform undo" brings it back.'


def _edited_in_place(plan: Plan, writes: list[Write]) -> set[str]:
    """Return the user's files that lose a line, unless that line only moves to another file."""
    # The Kept guard has found all of a file that is removed in favour of another.
    changes = [change for change in plan.having(Action.UPDATE, Action.MOVE) if not change.moved_to]
    whole_files = {change.place.path for change in changes if change.place.kind is UnitKind.FILE}
    lost_lines = {}
    for write in writes:
        if write.path in whole_files and write.holds_user_text:
            lost_lines[write.path] = _lines(write.before) - _lines(write.after)
    gone = set().union(*lost_lines.values())
    for write in writes:
        if gone:
            gone -= _lines(write.after) - _lines(write.before)
    return {path for path, lines in lost_lines.items() if not gone.isdisjoint(lines)}


def _lines(file: File | None) -> set[bytes]:
    return set(filter(None, map(bytes.strip, file_data(file).splitlines())))


def _listed(paths: set[str]) -> str:
    if len(paths) > _MAX_NAMED_FILES:
        return plural(len(paths), "file")
    return " and ".join(sorted(paths))


def coverage(job: JobSummary, quote: Callable[[str], str] = str) -> str:
    """Return a line that says what became of a job's source files."""
    counts = {
        "mapped": len(job.coverage.mapped),
        "skipped": len(job.coverage.skipped),
        "unmapped": len(job.coverage.unmapped),
    }
    total = sum(counts.values())
    if not total:
        return f"{quote(job.name)}: reads no source file"

    files = plural(total, "source file")
    if job.source != ".":
        files += f" in {quote(job.source)}"
    breakdown = ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items() if count)
    if lines := sum(each.end_line - each.start_line + 1 for each in job.coverage.left_out):
        breakdown += f"; {plural(lines, 'line')} left out"
    return f"{quote(job.name)}: {files}; {breakdown}"
