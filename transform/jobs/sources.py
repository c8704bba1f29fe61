"""Find a job's source, and keep the record that lets another machine find it too."""

import os
import re
from typing import NamedTuple

from transform.core.diagnostics import TransformError, user_error
from transform.core.git import git, git_root
from transform.core.paths import inside, join, relative, slashed
from transform.jobs.config import Job
from transform.jobs.git_source import COMMIT, GitSource, export
from transform.sync.target import TargetFolders
from transform.sync.units import digest
from transform.sync.workspace import Workspace

_SHORT_HASH_LENGTH = 12


class Source(NamedTuple):
    """A source is the folder that a job reads, with what it takes to find that folder again."""

    folder: str
    label: str
    remote: str = ""
    """This git address stands in for a local folder on a machine that lacks the folder."""
    pin: bytes | None = None
    """This is the content of the job's pin file, which names a commit."""
    local_only: str = ""
    """This says why a fresh clone of the target could not find the source, if it could not."""
    exported: bool = False
    """The folder holds the files of a commit, in our cache."""


def recorded_source(given: str, folders: TargetFolders) -> str:
    """Return a source from the command line in the form that transform.yaml keeps."""
    if git_source := GitSource.parse(given, os.getcwd()):
        return git_source.recorded(folders.root)
    return relative(os.path.realpath(given), folders.root)


def pin_path(name: str, folders: TargetFolders) -> str:
    return f"{folders.state}/{name}/pin"


def open_source(
    name: str, job: Job, workspace: Workspace, *, update: bool = False, given: str = ""
) -> Source:
    """Find the source of a job, and fetch it if it is in git.

    `update` takes the newest commit instead of the pinned one. `given` is the source as it was
    typed in this run, which may hold credentials that the job does not record.
    """
    folders = workspace.folders
    local_folder = slashed(os.path.realpath(os.path.join(folders.root, job.source)))
    needs_remote = bool(job.remote) and not os.path.isdir(local_folder)
    spec = job.remote if needs_remote else job.source

    git_source = GitSource.parse(spec, folders.root)
    if git_source is None and spec == job.remote:
        # Without a "#", the path of a repository with a work tree is taken for a plain folder.
        git_source = GitSource.parse(f"{spec}#", folders.root)
    if git_source is None:
        return _local_source(local_folder, job, folders)
    if given:
        git_source = GitSource.parse(given, os.getcwd()) or git_source

    pinned_commit = "" if update else _pinned_commit(name, spec, workspace)
    files, commit = export(git_source, pinned_commit)
    folder = os.path.realpath(join(files, git_source.folder))
    if not os.path.isdir(folder) or inside(os.path.realpath(files), folder) is None:
        cause = f'{spec} has no folder "{git_source.folder}" at {commit[:_SHORT_HASH_LENGTH]}'
        raise user_error(cause, "correct the #part")
    return Source(folder, job.source, remote=job.remote, pin=_pin(spec, commit), exported=True)


def _local_source(folder: str, job: Job, folders: TargetFolders) -> Source:
    """Describe a folder on this machine. One in another checkout gets its remote and commit."""
    source = Source(folder, label="" if job.source == "." else job.source)
    if inside(folders.git_root or folders.root, folder) is not None:
        return source

    unreachable = source._replace(local_only="is outside the target")
    checkout = git_root(folder)
    if checkout is None:
        return unreachable
    path = inside(checkout, folder) or ""
    try:
        # Asking for the folder's tree as well fails if the commit does not have the folder.
        commit, _tree = git(checkout, "rev-parse", "HEAD", f"HEAD:{path}").split()
        url = _remote_url(checkout)
        if _has_unpushed_changes(checkout, folder):
            return source._replace(local_only="has changes that are not pushed")
    except TransformError:
        return unreachable  # it is untracked, or has no remote

    origin = GitSource.parse(f"{url}#{path}", checkout)
    if origin is None:
        return unreachable
    remote = origin.recorded(folders.root)
    return source._replace(remote=remote, pin=_pin(remote, commit))


def _remote_url(checkout: str) -> str:
    """Return the address of the remote `origin`, or else of the first remote."""
    remotes = git(checkout, "remote").split()
    name = "origin"
    if remotes and name not in remotes:
        name = remotes[0]
    return git(checkout, "config", "--get", f"remote.{name}.url").strip()


def _has_unpushed_changes(checkout: str, folder: str) -> bool:
    uncommitted = git(folder, "status", "--porcelain", "--untracked-files=normal", "--", ".")
    if uncommitted:
        return True
    unpushed = git(checkout, "rev-list", "-1", "HEAD", "--not", "--remotes", "--tags")
    return bool(unpushed)


def _pin(spec: str, commit: str) -> bytes:
    """Return the content of a pin file. Its digest shows which source the commit belongs to."""
    return f"commit {commit} of {digest(spec.encode())[:_SHORT_HASH_LENGTH]}\n".encode()


def _pinned_commit(name: str, spec: str, workspace: Workspace) -> str:
    """Return the commit that a job has pinned, or "" if it has none for this source."""
    path = pin_path(name, workspace.folders)
    file = workspace.read(workspace.resolve(path))
    if file is None:
        return ""
    found = re.fullmatch(rf"commit ({COMMIT}) of \w+\s*".encode(), file.data)
    if not found:
        raise user_error("does not hold exactly one commit", "run with --update", path, line=1)
    commit = found[1].decode()
    is_for_this_source = file.data.split() == _pin(spec, commit).split()
    return commit if is_for_this_source else ""
