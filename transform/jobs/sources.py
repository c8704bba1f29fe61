"""Find a job's source, and keep the record that lets another machine find it too."""

import os
import re
from typing import NamedTuple

from transform.core.diagnostics import TransformError, user_error
from transform.core.git import git, git_root
from transform.core.lazy_regex import lazy_regex
from transform.core.paths import inside, join, relative, slashed
from transform.jobs.config import Job
from transform.jobs.git_source import COMMIT, GitSource, export, subjects_between, tag_in_range
from transform.sync.plan import SHORT_HASH_LENGTH, Revision
from transform.sync.target import TargetFolders
from transform.sync.units import digest
from transform.sync.workspace import Workspace

_SHORT_SSH = lazy_regex(r"(?:[\w.-]+@)?(?P<host>[\w.-]{2,}):(?!//)(?P<path>.*)")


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
    is_as_pinned: bool = False
    """It is the commit that the job has run with before."""
    revision: Revision | None = None
    """This is set if the commit is another than the pinned one."""


def recorded_source(given: str, folders: TargetFolders) -> str:
    """Return a source from the command line in the form that transform.yaml keeps."""
    if git_source := GitSource.parse(given, os.getcwd()):
        return git_source.recorded(folders.root)
    return relative(os.path.realpath(given), folders.root)


def address(source: str) -> str:
    """Return a recorded source without its ref, and in one spelling."""
    url, _, folder = source.partition("#")
    if short := _SHORT_SSH.fullmatch(url):
        url = f"ssh://{short['host']}/{short['path']}"
    host, path = "", url
    if "://" in url:
        authority, _, path = url.partition("://")[2].partition("/")
        host = authority.rpartition("@")[2].lower() + "/"
    path = path.partition("@")[0].rstrip("/").removesuffix(".git")
    return f"{host}{path}#{folder}"


def pin_path(name: str, folders: TargetFolders) -> str:
    return f"{folders.state}/{name}/pin"


def open_source(
    name: str,
    job: Job,
    workspace: Workspace,
    *,
    update: bool = False,
    given: str = "",
    commit: str = "",
) -> Source:
    """Find the source of a job, and fetch it if it is in git.

    `update` takes the newest commit instead of the pinned one. `given` is the source as it was
    typed in this run, which may hold credentials that the job does not record. A job without a
    pin starts at `commit`.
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

    old_commit, is_pinned = pinned_commit(name, workspace, spec, may_be_broken=update)
    if is_pinned:
        commit = old_commit
    commit = "" if update else commit
    tag = "" if commit else tag_in_range(git_source)
    files, commit = export(
        git_source._replace(ref=f"refs/tags/{tag}") if tag else git_source, commit
    )
    folder = os.path.realpath(join(files, git_source.folder))
    if not os.path.isdir(folder) or inside(os.path.realpath(files), folder) is None:
        cause = f'{spec} has no folder "{git_source.folder}" at {commit[:SHORT_HASH_LENGTH]}'
        raise user_error(cause, "correct the #part")
    revision = None
    if old_commit not in ("", commit):
        revision = Revision(
            old_commit, commit, tag, *subjects_between(git_source, old_commit, commit)
        )
    pin = _pin(spec, commit)
    return Source(
        folder,
        job.source,
        job.remote,
        pin,
        exported=True,
        is_as_pinned=commit == old_commit,
        revision=revision,
    )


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
    return f"commit {commit} of {digest(spec.encode())[:SHORT_HASH_LENGTH]}\n".encode()


def pinned_commit(
    name: str, workspace: Workspace, spec: str = "", *, may_be_broken: bool = False
) -> tuple[str, bool]:
    """Return the commit that a job has pinned, if any, and whether the pin is for this source."""
    path = pin_path(name, workspace.folders)
    file = workspace.read(workspace.resolve(path))
    found = re.fullmatch(rf"commit ({COMMIT}) of \w+\s*".encode(), file.data) if file else None
    if file and not found and not may_be_broken:
        raise user_error("does not hold exactly one commit", "run with --update", path, line=1)
    if found is None:
        return "", False
    commit = found[1].decode()
    return commit, found[0].split() == _pin(spec, commit).split()
