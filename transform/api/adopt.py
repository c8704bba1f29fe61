"""Carry hand edits of generated files back to their sources."""

import os

from transform.api.running import StrPath, locate, run_request
from transform.core.paths import inside, slashed
from transform.jobs.adopt import adoption_request
from transform.sync.plan import Plan


def adopt(path: StrPath, *, target: StrPath | None = None, dry_run: bool = False) -> Plan:
    """Carry the hand edits of a generated file back to its source, and generate from that.

    A relative path starts at the working directory, or at the target if one is given.
    """
    folders = locate(target)
    start = folders.root if target else os.getcwd()
    location = slashed(os.path.realpath(os.path.join(start, path)))
    file = inside(folders.root, location) or location
    request = adoption_request(folders, file)
    if request is None:
        return Plan(folders.root, applied=not dry_run)
    return run_request(folders, request, f"adopt {file}", dry_run=dry_run)
