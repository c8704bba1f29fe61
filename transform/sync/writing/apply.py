"""The only writer. A run takes effect whole or not at all."""

import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from transform.core.diagnostics import Diagnostic, TransformError, user_error
from transform.core.files import O_BINARY, TEMPORARY_PREFIX, File, read_file
from transform.core.paths import ancestors, parent
from transform.core.progress import track
from transform.sync.plan import Write
from transform.sync.target import EXCLUDE, TargetFolders
from transform.sync.writing.describe import describe_run, describe_steps, written_records
from transform.sync.writing.journal import PENDING, Journal, JournalStep, Run
from transform.sync.writing.live import brought_up_to_date, programs_held_off
from transform.sync.writing.recovery import rollback, temporary_locations

_LOCK_TIMEOUT_SECONDS = 120
_RETRY_PAUSES_SECONDS = (0.05, 0.25, 1.0)
_USUAL_MODES = (0o644, 0o755)
_WRITABLE_BY_GROUP_AND_OTHERS = 0o022

Vet = Callable[[Sequence[Write]], None]
_vet: ContextVar[Vet] = ContextVar("vet")


@contextmanager
def exclusive(folders: TargetFolders) -> Iterator[None]:
    """Hold the target's lock, after taking back whatever an interrupted run left half done."""
    from filelock import FileLock, Timeout  # slow to import, and only a run that writes needs it

    try:
        os.makedirs(folders.local, mode=0o700, exist_ok=True)
        with FileLock(f"{folders.local}/lock", timeout=_LOCK_TIMEOUT_SECONDS):
            _recover(folders)
            yield
    except Timeout:
        raise user_error("another run holds this target's lock", "wait for it to end") from None
    except OSError as error:
        cause = f"cannot be written: {error.strerror}"
        fix = "nothing was changed; fix that and run again"
        raise user_error(cause, fix, str(error.filename or folders.root)) from None


@contextmanager
def vetted_by(vet: Vet) -> Iterator[None]:
    """Show the writes of each run to a function first, which can raise to refuse them."""
    token = _vet.set(vet)
    try:
        yield
    finally:
        _vet.reset(token)


def commit(
    folders: TargetFolders, writes: Sequence[Write], command: str, undoing: Run | None = None
) -> None:
    """Carry out a plan's writes. The caller holds the lock."""
    if vet := _vet.get(None):
        vet(writes)
    with programs_held_off(folders, writes):
        _commit(folders, brought_up_to_date(folders, writes), command, undoing)


def _commit(
    folders: TargetFolders, writes: Sequence[Write], command: str, undoing: Run | None
) -> None:
    journal = Journal(folders)
    steps = describe_steps(folders, writes)
    run = describe_run(journal.position().last + 1, command, writes, undoing)
    # An undo removes only the folders that its run created.
    undone_steps = journal.steps(undoing.number) if undoing else []
    try:
        journal.begin(run, steps, written_records(writes))
        staged = _stage(folders, writes, steps)
        _refuse_stale_plan(folders, writes, steps)
        journal.end_staging()

        # Only from here on do the user's files change.
        _delete(folders, writes, _new_roots(undone_steps))
        for new_root, temporary in staged.items():
            _replace(temporary, folders.locate(new_root), shown=new_root)
    except BaseException:
        _recover(folders)
        raise
    journal.finish(run)


def _stage(
    folders: TargetFolders, writes: Sequence[Write], steps: list[JournalStep]
) -> dict[str, str]:
    """Build each file, or each whole new folder, under a temporary name.

    Return the temporary locations, by the paths that they are to be renamed to.
    """
    temporaries = temporary_locations(folders, steps)
    staged = {}
    made_folders = set()
    for write, step in zip(track(writes, "Writing"), steps, strict=True):
        if write.after is None:
            continue
        temporary = temporaries[step.new_root]
        staged[step.new_root] = temporary
        location = temporary + write.path.removeprefix(step.new_root)
        is_in_new_folder = step.new_root != write.path
        try:
            if (is_in_new_folder or write.path == EXCLUDE) and parent(location) not in made_folders:
                os.makedirs(parent(location), exist_ok=True)
                made_folders.add(parent(location))
            _create(location, write.after, write, folders)
        except OSError as error:
            raise _naming(write.path, error) from None
    return staged


def _refuse_stale_plan(
    folders: TargetFolders, writes: Sequence[Write], steps: list[JournalStep]
) -> None:
    """Refuse to go on if any file is no longer what the plan saw."""
    # Many files may share one new folder, which is looked at only once.
    expected = dict.fromkeys((step.new_root, step.before) for step in steps)
    parents = {parent(folders.locate(path)) for path, _ in expected}
    relinked = {folder for folder in parents if _leads_through_a_link(folder)}
    vacated = _vacated_paths(writes)

    stale = []
    for path, before in expected:
        location = folders.locate(path)
        if before is None:
            has_changed = os.path.lexists(location) and path.lower() not in vacated
        else:
            has_changed = read_file(location, path) != before
        if has_changed or parent(location) in relinked:
            stale.append(Diagnostic("changed after the plan was made", "plan again", path))
    if stale:
        raise TransformError(stale)


def _leads_through_a_link(location: str) -> bool:
    return os.path.realpath(location) != os.path.normpath(location)


def _vacated_paths(writes: Sequence[Write]) -> set[str]:
    """Return the deleted files and the folders above them, in lower case.

    A new file may take the name of a folder that goes, or of a file in another letter case.
    """
    vacated = set()
    for write in writes:
        if write.after is None:
            for path in ancestors(write.path):
                vacated.add(path.lower())
    return vacated


# Recovering


def _recover(folders: TargetFolders) -> None:
    """Take back the pending run, if there is one. This may itself be interrupted and repeated."""
    journal = Journal(folders)
    if journal.position().pending:
        steps = journal.steps(PENDING)
        writes = rollback(folders)
        _delete(folders, writes, _new_roots(steps))
        for write in writes:
            if write.after:
                _restore(folders, write.after, write)

        # The temporaries tell how far the run got, so they go only once that no longer matters.
        journal.start_staging()
        for temporary in temporary_locations(folders, steps).values():
            _discard(temporary)
        for step in steps:
            _remove_empty_folders(folders, step.path, step.new_root)
    journal.abandon()


def _restore(folders: TargetFolders, file: File, write: Write) -> None:
    location = folders.locate(write.path)
    temporary = f"{parent(location)}/{TEMPORARY_PREFIX}restored"
    os.makedirs(parent(location), exist_ok=True)
    _discard(temporary)
    _create(temporary, file, write, folders)
    _replace(temporary, location, shown=write.path)


# Changing the disk


def _create(temporary: str, file: File, write: Write, folders: TargetFolders) -> None:
    """Create the temporary file that will carry out a write."""
    # The umask decides for a new file of a usual mode. Any other mode is kept exactly.
    is_new = write.before is None
    umask_decides = is_new and not write.holds_user_text and file.mode in _USUAL_MODES
    mode = file.mode
    if umask_decides:
        mode |= _WRITABLE_BY_GROUP_AND_OTHERS

    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL | O_BINARY, mode)
    try:
        remaining = file.data
        while remaining:
            count = os.write(descriptor, remaining)
            remaining = remaining[count:]
        if write.holds_user_text:
            os.fsync(descriptor)  # flushing is slow, and any other text can be generated again
    finally:
        os.close(descriptor)

    if not is_new:
        _copy_owner(folders.locate(write.path), temporary)
    if not umask_decides:
        os.chmod(temporary, file.mode)


def _copy_owner(original: str, copy: str) -> None:
    """Give a copy the original's owner, which matters when root runs this in a container."""
    if not hasattr(os, "chown"):
        return
    with suppress(OSError):  # only root may give a file away
        status = os.stat(original)
        os.chown(copy, status.st_uid, status.st_gid)


def _replace(temporary: str, location: str, *, shown: str) -> None:
    """Rename a temporary into place. An error calls it `shown`."""
    pauses = list(_RETRY_PAUSES_SECONDS)
    while True:
        try:
            os.replace(temporary, location)
            return
        except OSError as error:
            # Windows refuses while another program has the file open, mostly for a moment only.
            if not pauses or not isinstance(error, PermissionError):
                raise _naming(shown, error) from None
            time.sleep(pauses.pop(0))


def _naming(path: str, error: OSError) -> OSError:
    """Return the same error about the user's path, where it named a temporary file."""
    return OSError(error.errno, error.strerror, path)


def _discard(temporary: str) -> None:
    if os.path.isdir(temporary):
        shutil.rmtree(temporary)
    elif os.path.lexists(temporary):
        os.unlink(temporary)


def _new_roots(steps: list[JournalStep]) -> dict[str, str]:
    return {step.path: step.new_root for step in steps}


def _delete(folders: TargetFolders, writes: Sequence[Write], limits: Mapping[str, str]) -> None:
    """Carry out the deletions among these writes, and remove the folders that they empty.

    For a path in `limits`, no folder above that limit is removed.
    """
    paths = [write.path for write in writes if write.after is None]
    for path in paths:
        os.unlink(folders.locate(path))
    for path in paths:
        _remove_empty_folders(folders, path, limits.get(path, ""))


def _remove_empty_folders(folders: TargetFolders, path: str, topmost: str) -> None:
    """Remove the empty folders above a path, up to and including `topmost`."""
    folder = parent(path)
    while folder and len(folder) >= len(topmost):
        try:
            os.rmdir(folders.locate(folder))
        except FileNotFoundError:
            pass
        except OSError:
            return  # it is not empty
        folder = parent(folder)
