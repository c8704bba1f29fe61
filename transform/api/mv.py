"""Move files, and make every reference to them follow."""

import os
from collections.abc import Callable, Iterable
from functools import cache, partial

from transform.api.arguments import Names, as_fail_on, as_paths
from transform.api.running import run_request
from transform.api.target import StrPath, locate, path_in_target
from transform.core.diagnostics import user_error
from transform.core.paths import join, safe_path, slashed
from transform.jobs.request import OneOff, Request
from transform.references.mv import MoveCommand
from transform.sync.plan import OnConflict, Plan
from transform.sync.planning.job_state import Policy
from transform.sync.target import TargetFolders
from transform.sync.writing.journal import Journal


def mv(
    sources: StrPath | Iterable[StrPath],
    destination: StrPath,
    *,
    target: StrPath | None = None,
    on_conflict: OnConflict | str = OnConflict.STOP,
    fail_on: Names = (),
    dry_run: bool = False,
) -> Plan:
    """Rename a file or folder, or move several into a folder.

    Relative paths start at `target` if that is given, and else at the working directory.
    """
    folders = locate(target)
    real_folder = cache(partial(path_in_target, folders=folders, from_target=target is not None))
    paths = [_in_target(source, folders, real_folder) for source in as_paths(sources)]
    if not paths or not all(paths):
        raise user_error("the whole target cannot move", "name files or folders in it")
    new_path = _in_target(destination, folders, real_folder)
    is_a_folder = not new_path or slashed(os.fspath(destination)).endswith("/")
    what = paths[0] if len(paths) == 1 else f"{paths[0]} and {len(paths) - 1:,} more"
    command = f"mv {what} {new_path or '.'}"

    has_run_before = cache(partial(Journal(folders).has_run, command))
    move = MoveCommand(list(dict.fromkeys(paths)), new_path, is_a_folder, has_run_before)
    request = Request(
        one_off=OneOff("mv", move.generate),
        policy=Policy(OnConflict(on_conflict)),
        fail_on=as_fail_on(fail_on),
    )
    return run_request(folders, request, command, dry_run=dry_run)


def _in_target(given: StrPath, folders: TargetFolders, real_folder: Callable[[str], str]) -> str:
    """Links on the way are followed, but not one that is itself named."""
    folder, name = os.path.split(os.path.normpath(given))
    if name in (os.curdir, os.pardir):
        folder, name = os.fspath(given), ""
    path = join(real_folder(folder), name)
    if os.path.normpath(path) == os.path.normpath(folders.root):
        return ""
    if os.path.isabs(path):
        raise user_error("is outside the target", "name a folder above both with --target", path)
    return safe_path(path) if path else ""
