"""Plan the way back from the last run."""

from typing import NoReturn

from transform.core.diagnostics import Findings, user_error
from transform.core.files import File
from transform.sync.plan import Change, Plan, Role, Write
from transform.sync.target import TargetFolders
from transform.sync.units import Place
from transform.sync.writing.journal import Journal, JournalStep, Run
from transform.sync.writing.live import is_live, rebased
from transform.sync.writing.recovery import reversal, rollback


def plan_undo(folders: TargetFolders) -> tuple[Run, Plan]:
    """Return the last run that is in effect, and the plan that undoes it.

    This is refused unless every file that the run wrote is still as the run left it.
    """
    journal = Journal(folders)
    runs = journal.in_effect()
    if not runs:
        raise user_error("there is no run to undo here", "runs are recorded per checkout; try git")
    run = runs[0]
    writes = _reversals(folders, run, journal.steps(run.number))

    content = [write for write in writes if write.role is Role.CONTENT]
    changes = tuple(Change("", Place(write.path), write.action) for write in content)
    ignored = folders.checkout.gitignore.ignored([write.path for write in content])
    for index, write in enumerate(writes):
        if write.path in ignored:
            writes[index] = write._replace(private=True)
    return run, Plan(
        folders.root, changes=changes, writes=tuple(writes), is_home=folders.checkout.is_home
    )


def _reversals(folders: TargetFolders, run: Run, steps: list[JournalStep]) -> list[Write]:
    """Return the write that reverses each step, or report all that cannot be reversed."""
    # A later run that was interrupted is taken back first.
    recovered = {write.path: write.after for write in rollback(folders)}
    restored_paths = {step.path for step in steps if step.before}
    findings = Findings()
    writes = []
    for step in steps:
        with findings.collecting(step.path):
            current = recovered[step.path] if step.path in recovered else step.current(folders)
            write = reversal(step, current, folders)
            if not step.wrote(current):
                write = _around_later_changes(step, write, folders) or _refuse(step, current, run)
            if step.outlived_its_source(folders) and step.copied_from not in restored_paths:
                cause = f"is the last copy of {step.copied_from}, and undoing would delete it"
                raise user_error(cause, "put that file back, or delete the run's files yourself")
            writes.append(write)
    findings.raise_errors()
    return writes


def _around_later_changes(step: JournalStep, write: Write, folders: TargetFolders) -> Write | None:
    """Take back just our keys, in a file that its program has saved since."""
    if step.written is None or write.before == step.before or not is_live(write, folders):
        return None
    return rebased(write._replace(before=File(step.written)), write.before)


def _refuse(step: JournalStep, current: File | None, run: Run) -> NoReturn:
    if current is None or current == step.before:
        cause = f'is no longer as "{run.command}" left it'
        fix = "go back to the branch or stash of that run, or use transform remove"
    else:
        cause = f'was edited after "{run.command}", and undoing would discard that'
        fix = "revert the edit, or for a job use transform remove"
    raise user_error(cause, fix)
