"""The source and target folders between which the HTML report draws each file."""

from collections import Counter
from collections.abc import Iterable

from transform.core.paths import parent
from transform.report.folders import fold_paths
from transform.sync.plan import Change

_MAX_LABELS = 14
"""Each side of the picture has room for this many folders."""
_DEEPEST_LONE_FOLDER = 2


class FolderLabels:
    def __init__(self, changes: list[Change], *, name_jobs: bool) -> None:
        self._name_jobs = name_jobs
        sources = {source for change in changes for source in self._sources(change)}
        self._source_labels = _label_folders(sources)
        self._target_labels = _label_folders({change.place.path for change in changes})

    def sources_of(self, changes: list[Change]) -> list[str]:
        """Return the labels of the folders that some changes come from."""
        labels: set[str] = set()
        for change in changes:
            if sources := self._sources(change):
                labels.update(self._source_labels[_folder(source)] for source in sources)
            elif change.origin.rule:
                labels.add("(generated)")
            else:
                labels.add("(no longer wanted)")
        return sorted(labels)

    def target_of(self, path: str) -> str:
        return self._target_labels[_folder(path)]

    def _sources(self, change: Change) -> list[str]:
        prefix = f"{change.job}/" if self._name_jobs else ""
        return [prefix + source for source in change.origin.sources]


def _folder(path: str) -> str:
    return f"{parent(path) or '.'}/"


def _label_folders(paths: Iterable[str]) -> dict[str, str]:
    """Return a label for each path's folder. If there are too many, the smallest share one."""
    own_counts = Counter(_folder(path) for path in paths)
    homes = {folder: _home(folder, count) for folder, count in own_counts.items()}
    file_counts = Counter(homes[folder] for folder in own_counts.elements())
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
    return {folder: labels[home] for folder, home in homes.items()}


def _home(folder: str, file_count: int) -> str:
    """A deep folder with one file, as a skill has, counts for the folder above it."""
    if file_count == 1 and folder.count("/") > _DEEPEST_LONE_FOLDER:
        return _folder(folder.removesuffix("/"))
    return folder
