"""Port Python to TypeScript."""

import os
from collections.abc import Iterable
from typing import Unpack

from transform.api.running import run_request
from transform.api.sync import Options, make_request
from transform.api.target import StrPath, locate
from transform.core.diagnostics import user_error
from transform.core.names import kebab
from transform.core.paths import inside, relative
from transform.jobs.config import Job, read_jobs
from transform.jobs.sources import recorded_source
from transform.sync.plan import Plan
from transform.sync.target import CONFIG, TargetFolders
from transform.sync.workspace import Workspace

_LONGEST_JOB_NAME = 64


def port_python(
    paths: StrPath | Iterable[StrPath],
    to: StrPath,
    *,
    dry_run: bool = False,
    **options: Unpack[Options],
) -> Plan:
    """Port files and folders of Python into the folder `to`, beside those ported there before.

    Both start at the working directory, unless `source` or `target` says where they start.
    """
    folders = locate(options.get("target"), user=options.get("user", False))
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    given = [os.fspath(path) for path in several]
    if not given:
        raise user_error("there is nothing to port", "name a file or a folder")
    folder = _folder(to, folders.root if options.get("target") else os.getcwd(), folders)
    source = os.fspath(options.get("source") or _source_of(given, folders.root))
    if not options.get("source"):
        given = [relative(os.path.realpath(path), source) for path in given]
    name = options.get("job") or kebab(f"port {folder}")[:_LONGEST_JOB_NAME].rstrip("-")
    earlier = read_jobs(Workspace(folders)).get(name)
    if earlier is not None:
        if not options.get("job") and earlier.to != (folder,):
            cause = f'the job "{name}" writes elsewhere'
            raise user_error(cause, "name this one with --job", CONFIG)
        given = list(dict.fromkeys([*_still_there(earlier, source, folders), *given]))
    request = make_request(name, {"port": given, "to": folder}, options | {"source": source})
    return run_request(folders, request, f"port {name}", dry_run=dry_run)


def _folder(to: StrPath, start: str, folders: TargetFolders) -> str:
    folder = inside(folders.root, os.path.realpath(os.path.join(start, to)))
    if folder is None:
        fix = "choose a folder inside it, or pass --target"
        raise user_error("is outside the target", fix, os.fspath(to))
    return folder or "."


def _source_of(paths: list[str], root: str) -> str:
    locations = [os.path.realpath(path) for path in paths]
    if all(inside(root, location) is not None for location in locations):
        return root
    return os.path.commonpath([os.path.dirname(location) for location in locations])


def _still_there(earlier: Job, source: str, folders: TargetFolders) -> list[str]:
    if recorded_source(source, folders) != earlier.source:
        return []
    is_remote = not os.path.isdir(source)
    return [path for path in earlier.port if is_remote or os.path.exists(f"{source}/{path}")]
