"""A commit that takes a source along must take what was generated from it too."""

import os
from posixpath import normpath

from transform.core.diagnostics import Findings
from transform.sync.records.record_files import record_file
from transform.sync.state.ledger import Ledger
from transform.sync.state.ledger_files import records_folder
from transform.sync.target import TargetFolders


def report_untracked(
    ledger: Ledger, source: str, folders: TargetFolders, findings: Findings
) -> None:
    """Warn of each output, and each file of records, that git does not track yet.

    `source` is the job's source folder, as a path from the target.
    """
    tracked = folders.checkout.gitignore.tracked
    for place, record in ledger.records.items():
        if record.local or record.is_seed or place in ledger.excluded:
            continue
        if any(_is_untracked_source(folders, f"{source}/{path}") for path in record.sources):
            continue  # this is work in progress, which the commit leaves out as a whole
        record_path = f"{records_folder(folders, ledger.job)}/{record_file(place, record)}"
        for path in (place.path, record_path):
            if path not in tracked and os.path.lexists(folders.locate(path)):
                cause = "is generated, but git does not track it, so a commit would lack it"
                findings.warn("untracked", cause, 'run "git add" on it', path)


def _is_untracked_source(folders: TargetFolders, path: str) -> bool:
    path = normpath(path)
    is_file_in_target = not path.startswith("..") and os.path.isfile(folders.locate(path))
    return is_file_in_target and path not in folders.checkout.gitignore.tracked
