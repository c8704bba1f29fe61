"""A commit that takes a source along must take what was generated from it too."""

import os
from collections.abc import Iterable
from posixpath import normpath

from transform.core.diagnostics import Findings
from transform.sync.records.record_files import record_file
from transform.sync.state.ledger import Ledger
from transform.sync.target import TargetFolders


def report_untracked(
    ledger: Ledger, source: str, folders: TargetFolders, findings: Findings
) -> None:
    """`source` is the job's source folder, as a path from the target."""
    tracked = folders.checkout.gitignore.tracked
    for place, record in ledger.records.items():
        if record.local or record.is_seed or place in ledger.excluded:
            continue
        if any(_is_untracked(folders, f"{source}/{path}") for path in record.sources):
            continue  # work in progress, which the commit leaves out as a whole
        stored = f"{ledger.folder()}/units/{record_file(place, record)}"
        for path in _existing(folders, (place.path, stored)):
            if path not in tracked:
                cause = "is generated, but git does not track it, so a commit would lack it"
                findings.warn("untracked", cause, 'run "git add" on it', path)


def _is_untracked(folders: TargetFolders, path: str) -> bool:
    path = normpath(path)
    is_a_file_here = not path.startswith("..") and os.path.isfile(folders.locate(path))
    return is_a_file_here and path not in folders.checkout.gitignore.tracked


def _existing(folders: TargetFolders, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if os.path.lexists(folders.locate(path))]
