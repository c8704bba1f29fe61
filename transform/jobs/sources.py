"""Find a job's source, and keep the record that lets another machine find it too."""

import os
import re
from typing import NamedTuple

from transform.core.diagnostics import TransformError, user_error
from transform.core.git import git, git_root
from transform.core.paths import inside, join, relative, slashed
from transform.jobs.config import Job
from transform.jobs.git_source import COMMIT, GitSource, export
from transform.sync.target import STATE, TargetFolders
from transform.sync.units import digest
from transform.sync.workspace import Workspace


class Source(NamedTuple):
    folder: str
    label: str
    remote: str = ""
    pin: bytes | None = None
    local_only: str = ""
    """Why a fresh clone of the target could not find it, if so."""
    exported: bool = False
    """Whether it is a commit's files in our cache."""


def recorded_source(given: str, folders: TargetFolders) -> str:
    """A source from the command line, as transform.yaml keeps it."""
    if source := GitSource.parse(given, os.getcwd()):
        return source.recorded(folders.root)
    return relative(os.path.realpath(given), folders.root)


def pin_path(name: str) -> str:
    return f"{STATE}/{name}/pin"


def open_source(
    name: str, job: Job, workspace: Workspace, *, update: bool = False, given: str = ""
) -> Source:
    """`given` is the source as typed in this run, which may hold credentials."""
    folders = workspace.folders
    folder = slashed(os.path.realpath(os.path.join(folders.root, job.source)))
    spec = job.source if os.path.isdir(folder) or not job.remote else job.remote
    source = GitSource.parse(spec, folders.root)
    if source is None and spec == job.remote:  # the path of a repository that has a work tree
        source = GitSource.parse(f"{spec}#", folders.root)
    if source is None:
        return _local(folder, job, folders)
    source = (given and GitSource.parse(given, os.getcwd())) or source
    files, commit = export(source, "" if update else _pinned(name, spec, workspace))
    folder = os.path.realpath(join(files, source.folder))
    if not os.path.isdir(folder) or inside(os.path.realpath(files), folder) is None:
        raise user_error(
            f'{spec} has no folder "{source.folder}" at {commit[:12]}', "correct the #part"
        )
    return Source(folder, job.source, job.remote, _pin(spec, commit), exported=True)


def _local(folder: str, job: Job, folders: TargetFolders) -> Source:
    label = "" if job.source == "." else job.source
    if inside(folders.git_root or folders.root, folder) is not None:
        return Source(folder, label)
    if (root := git_root(folder)) is not None:
        try:
            within = inside(root, folder) or ""
            commit, _ = git(root, "rev-parse", "HEAD", f"HEAD:{within}").split()
            remotes = git(root, "remote").split()
            name = "origin" if "origin" in remotes or not remotes else remotes[0]
            url = git(root, "config", "--get", f"remote.{name}.url").strip()
            edits = git(folder, "status", "--porcelain", "--untracked-files=normal", "--", ".")
            if edits or git(root, "rev-list", "-1", "HEAD", "--not", "--remotes", "--tags"):
                return Source(folder, label, local_only="has changes that are not pushed")
        except TransformError:
            pass  # it is untracked, or has no remote
        else:
            if origin := GitSource.parse(f"{url}#{within}", root):
                remote = origin.recorded(folders.root)
                return Source(folder, label, remote, _pin(remote, commit))
    return Source(folder, label, local_only="is outside the target")


def _pin(spec: str, commit: str) -> bytes:
    return f"commit {commit} of {digest(spec.encode())[:12]}\n".encode()


def _pinned(name: str, spec: str, workspace: Workspace) -> str:
    """The pinned commit, or "" if there is none for this source."""
    file = workspace.read(workspace.resolve(pin_path(name)))
    if file is None:
        return ""
    found = re.fullmatch(rf"commit ({COMMIT}) of \w+\s*".encode(), file.data)
    if not found:
        raise user_error("does not hold exactly one commit", "run with --update", pin_path(name), 1)
    commit = found[1].decode()
    return commit if file.data.split() == _pin(spec, commit).split() else ""
