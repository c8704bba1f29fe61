"""Connect a plan's changes with the source files on this machine that they are made from."""

import os

from transform.core.diagnostics import TransformError
from transform.core.files import read_file
from transform.core.paths import inside
from transform.formats.lines import split_lines
from transform.report.file_diff import file_text
from transform.sync.plan import Change, Plan


def changes_made_from(location: str, plan: Plan) -> list[Change]:
    """Return the changes that have the file at `location` among their sources."""
    path_by_job = {job: inside(folder, location) for job, folder in _source_folders(plan).items()}
    return [
        change for change in plan.changes if path_by_job.get(change.job) in change.origin.sources
    ]


def find_source_line(text: str, change: Change, plan: Plan) -> str:
    """Return the `path:number` of the only source line that reads as `text` does, or else ""."""
    wanted = text.strip()
    if not wanted:
        return ""
    folder = _source_folders(plan)[change.job]
    matches = []
    for path in change.origin.sources:
        for number, line in enumerate(_read_lines(folder, path), start=1):
            if line.strip() == wanted:
                matches.append(f"{path}:{number}")
    return matches[0] if len(matches) == 1 else ""


def _source_folders(plan: Plan) -> dict[str, str]:
    return {job.name: os.path.realpath(os.path.join(plan.target, job.source)) for job in plan.jobs}


def _read_lines(folder: str, path: str) -> list[str]:
    try:
        file = read_file(f"{folder}/{path}", path)
        return split_lines(file_text(file) or "")
    except TransformError:
        return []
