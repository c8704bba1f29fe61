"""The source and target folders between which the HTML report draws each change."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from transform.core.paths import parent
from transform.report.folders import fold_paths
from transform.sync.plan import Change

_MAX_LABELS = 14
"""Each side of the picture has room for this many folders."""


class FolderPair(NamedTuple):
    source: str
    target: str


def folder_pairs(changes: list[Change], *, name_jobs: bool) -> list[FolderPair]:
    """Return, for each change, the labels of the folders that it comes from and goes to."""
    sources = [_first_source(change, name_job=name_jobs) for change in changes]
    source_labels = _label_folders(source for source in sources if source)
    target_labels = _label_folders(change.place.path for change in changes)

    pairs = []
    for change, source in zip(changes, sources, strict=True):
        if source:
            source_label = source_labels[_folder(source)]
        elif change.origin.rule:
            source_label = "(generated)"
        else:
            source_label = "(no longer wanted)"
        pairs.append(FolderPair(source_label, target_labels[_folder(change.place.path)]))
    return pairs


def _first_source(change: Change, *, name_job: bool) -> str:
    if not change.origin.sources:
        return ""
    source = change.origin.sources[0]
    return f"{change.job}/{source}" if name_job else source


def _folder(path: str) -> str:
    return f"{parent(path) or '.'}/"


def _label_folders(paths: Iterable[str]) -> dict[str, str]:
    """Return a label for each path's folder. If there are too many, the smallest share one."""
    file_counts = Counter(_folder(path) for path in paths)
    rows = fold_paths(file_counts, _MAX_LABELS)

    def files_in_row(name: str) -> int:
        return sum(file_counts[folder] for folder in rows[name])

    named = list(rows)
    if len(named) > _MAX_LABELS:
        named.sort(key=files_in_row, reverse=True)
        named = named[: _MAX_LABELS - 1]

    labels = {}
    for name, folders in rows.items():
        for folder in folders:
            labels[folder] = name if name in named else "(other folders)"
    return labels
