"""What goes where: how many changes lead from each source folder to each target folder."""

from collections import Counter
from collections.abc import Iterable

from transform.core.paths import parent
from transform.report.folders import fold_paths
from transform.sync.plan import Change

_FOLDERS = 14
_OTHERS = "(other folders)"

Route = tuple[str, str]


def routes(changes: list[Change], *, name_jobs: bool) -> list[Route]:
    """For each change, the folders that stand for its source and for its target."""
    sources = [
        f"{change.job}/" * name_jobs + change.origin.sources[0] if change.origin.sources else ""
        for change in changes
    ]
    targets = [change.place.path for change in changes]
    left, right = _labels(filter(None, sources)), _labels(targets)
    return [
        (left[_folder(source)] if source else _no_source(change), right[_folder(change.place.path)])
        for source, change in zip(sources, changes, strict=True)
    ]


def _no_source(change: Change) -> str:
    return "(generated)" if change.origin.rule else "(no longer wanted)"


def _folder(path: str) -> str:
    return f"{parent(path) or '.'}/"


def _labels(paths: Iterable[str]) -> dict[str, str]:
    sizes = Counter(map(_folder, paths))
    rows = fold_paths(sizes, _FOLDERS)
    ranked = sorted(rows, key=lambda name: -sum(sizes[folder] for folder in rows[name]))
    named = set(ranked if len(ranked) <= _FOLDERS else ranked[: _FOLDERS - 1])
    return {folder: name if name in named else _OTHERS for name in rows for folder in rows[name]}
