"""The only writer. A run takes effect whole or not at all."""

import os
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache

from transform.core.diagnostics import Diagnostic, TransformError, user_error
from transform.core.files import O_BINARY, TEMPORARY, File, read_file
from transform.core.paths import ancestors, basename, parent
from transform.core.progress import track
from transform.formats.text import decode
from transform.sync.plan import Action, Role, Write
from transform.sync.target import TargetFolders
from transform.sync.writing.journal import PENDING, Journal, JournalStep, Run, fingerprint
from transform.sync.writing.recovery import rollback, temporaries

_PATIENCE = 120  # seconds
_PAUSES = 0.05, 0.25, 1.0  # seconds, after each try to replace a file that is in use
_USUAL_MODES = 0o644, 0o755


@contextmanager
def exclusive(folders: TargetFolders) -> Iterator[None]:
    """Hold the target's lock, after taking back whatever an interrupted run left half done."""
    from filelock import FileLock, Timeout

    try:
        os.makedirs(folders.local, mode=0o700, exist_ok=True)
        with FileLock(f"{folders.local}/lock", timeout=_PATIENCE):
            _recover(folders)
            yield
    except Timeout:
        raise user_error("another run holds this target's lock", "wait for it to end") from None
    except OSError as error:
        cause = f"cannot be written: {error.strerror}"
        fix = "nothing was changed; fix that and run again"
        raise user_error(cause, fix, str(error.filename or folders.root)) from None


def commit(
    folders: TargetFolders, writes: Sequence[Write], command: str, undoing: Run | None = None
) -> None:
    """Carry out a plan's writes. The caller holds the lock."""
    journal = Journal(folders)
    steps = _steps(folders, writes)
    run = _run(journal.position().last + 1, command, writes, undoing)
    # An undo removes only the folders that its run created.
    limits = {step.path: step.entry for step in journal.steps(run.undoes)} if undoing else {}
    try:
        journal.begin(run, steps, _records(writes))
        staged = _stage(folders, writes, steps)
        _verify(folders, writes, steps)
        journal.set_staging(False)
        _delete(folders, [write.path for write in writes if write.after is None], limits)
        for entry, temporary in staged.items():
            _replace(temporary, folders.locate(entry), entry)
    except BaseException:
        _recover(folders)
        raise
    journal.finish(run)


def _run(number: int, command: str, writes: Sequence[Write], undoing: Run | None) -> Run:
    actions = [write.action for write in writes if write.role is Role.CONTENT]
    return Run(
        number,
        command,
        time=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        created=actions.count(Action.CREATE),
        changed=actions.count(Action.UPDATE),
        deleted=actions.count(Action.DELETE),
        undoes=undoing.number if undoing else 0,
    )


def _records(writes: Sequence[Write]) -> dict[str, str]:
    return {
        write.path: decode(write.after.data)
        for write in writes
        if write.role is Role.STATE and write.after
    }


def _recover(folders: TargetFolders) -> None:
    """The journal's entry goes last, once all that it holds is back in the tree."""
    journal = Journal(folders)
    if journal.position().pending:
        steps = journal.steps(PENDING)
        writes = rollback(folders)
        limits = {step.path: step.entry for step in steps}
        _delete(folders, [write.path for write in writes if write.after is None], limits)
        for write in writes:
            if write.after:
                _restore(folders, write)
        journal.set_staging(True)
        for temporary in temporaries(folders, steps).values():
            _discard(temporary)
        for step in steps:
            _remove_empty_folders(folders, step.path, step.entry)
    journal.abandon()


def _restore(folders: TargetFolders, write: Write) -> None:
    location = folders.locate(write.path)
    temporary = f"{parent(location)}/{TEMPORARY}restored"
    os.makedirs(parent(location), exist_ok=True)
    _discard(temporary)
    _create(temporary, write, location)
    _replace(temporary, location, write.path)


def _discard(temporary: str) -> None:
    if os.path.isdir(temporary):
        shutil.rmtree(temporary)
    elif os.path.lexists(temporary):
        os.unlink(temporary)


def _steps(folders: TargetFolders, writes: Sequence[Write]) -> list[JournalStep]:
    @cache
    def listing(folder: str) -> set[str]:
        return set(os.listdir(folders.locate(folder)))

    def exists(folder: str) -> bool:
        """Whether a folder is there in this very letter case, whatever the file system."""
        is_folder = os.path.isdir(folders.locate(folder))
        return is_folder and (folder[0] == "/" or basename(folder) in listing(parent(folder)))

    @cache
    def topmost_missing(folder: str) -> str:
        if not folder:
            return ""
        return topmost_missing(parent(folder)) or ("" if exists(folder) else folder)

    steps = []
    for write in writes:
        entry = topmost_missing(parent(write.path)) or write.path
        step = JournalStep(
            write.path, write.before, fingerprint(write.after), entry, private=write.private
        )
        if write.displaces:
            step = step._replace(displaces=True, written=write.after.data if write.after else b"")
        if write.copied_from and write.before is None:
            step = step._replace(copied_from=write.copied_from)
        steps.append(step)
    return steps


def _stage(
    folders: TargetFolders, writes: Sequence[Write], steps: list[JournalStep]
) -> dict[str, str]:
    """Build each new file under a temporary name. Returns that name for each entry."""
    temporary = temporaries(folders, steps)
    staged, parents = {}, set()
    for write, step in zip(track(writes, "Writing"), steps, strict=True):
        if write.after is None:
            continue
        staged[step.entry] = temporary[step.entry]
        location = staged[step.entry] + write.path[len(step.entry) :]
        try:
            if step.entry != write.path and parent(location) not in parents:
                os.makedirs(parent(location), exist_ok=True)
                parents.add(parent(location))
            _create(location, write, folders.locate(write.path))
        except OSError as error:
            raise OSError(error.errno, error.strerror, write.path) from None
    return staged


def _create(location: str, write: Write, successor_of: str) -> None:
    data, mode = write.after or File(b"")
    # The umask decides for a new file of a usual mode. Any other mode is kept exactly.
    exact = write.before is not None or write.holds_user_text or mode not in _USUAL_MODES
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | O_BINARY
    descriptor = os.open(location, flags, mode if exact else mode | 0o022)
    try:
        while data:
            data = data[os.write(descriptor, data) :]
        if write.holds_user_text:
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
    if write.before is not None and hasattr(os, "chown"):
        with suppress(OSError):  # only root may give a file away, as it must in a container
            owner = os.stat(successor_of)
            os.chown(location, owner.st_uid, owner.st_gid)
    if exact:
        os.chmod(location, mode)


def _replace(temporary: str, location: str, shown: str) -> None:
    """Windows refuses while another program has the file open, mostly for a moment only."""
    for pause in (*_PAUSES, None):
        try:
            os.replace(temporary, location)
        except OSError as error:
            if pause is None or not isinstance(error, PermissionError):
                raise OSError(error.errno, error.strerror, shown) from None
            time.sleep(pause)
        else:
            return


def _verify(folders: TargetFolders, writes: Sequence[Write], steps: list[JournalStep]) -> None:
    """Refuse if any file is no longer what the plan saw."""
    expected = dict.fromkeys((step.entry, step.before) for step in steps)
    parents = {parent(folders.locate(entry)) for entry, _ in expected}
    relinked = {it for it in parents if os.path.realpath(it) != os.path.normpath(it)}
    # A file may take the place of a folder that goes, or of a name in another letter case.
    deleted = (write.path for write in writes if write.after is None)
    vacated = {above.lower() for path in deleted for above in ancestors(path)}
    stale = []
    for entry, before in expected:
        location = folders.locate(entry)
        if before is None:
            has_changed = os.path.lexists(location) and entry.lower() not in vacated
        else:
            has_changed = read_file(location, entry) != before
        if has_changed or parent(location) in relinked:
            stale.append(Diagnostic("changed after the plan was made", "plan again", entry))
    if stale:
        raise TransformError(stale)


def _delete(folders: TargetFolders, paths: list[str], limits: Mapping[str, str]) -> None:
    """Delete files, and the folders that this empties up to each path's limit."""
    for path in paths:
        os.unlink(folders.locate(path))
    for path in paths:
        _remove_empty_folders(folders, path, limits.get(path, ""))


def _remove_empty_folders(folders: TargetFolders, path: str, topmost: str) -> None:
    folder = parent(path)
    with suppress(OSError):
        while folder and len(folder) >= len(topmost):
            with suppress(FileNotFoundError):
                os.rmdir(folders.locate(folder))
            folder = parent(folder)
