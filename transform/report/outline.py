"""A plan's changes, grouped by what they do to the target."""

from typing import NamedTuple

from transform.report.folders import fold_paths
from transform.report.values import key_changes
from transform.report.wording import clipped, join_nonempty, plural
from transform.sync.plan import Action, Change, Plan
from transform.sync.units import KEYED, UnitKind

_MAX_VALUES = 12
_MAX_VALUE_LENGTH = 160
_MAX_NAMED_BLOCKS = 2
_MAX_NAMED_SOURCES = 3

_NOUNS = {
    UnitKind.FILE: "file",
    UnitKind.BLOCK: "block",
    UnitKind.KEY: "setting",
    UnitKind.ITEM: "setting",
}
# Groups go from the least risk to the most.
_OUTCOMES = {
    Action.CREATE: "added",
    Action.ADOPT: "already right, and kept in sync from now on",
    Action.UPDATE: "updated",
    Action.MOVE: "moved",
    Action.RELEASE: "no longer kept in sync",
    Action.KEEP_EDIT: "edited by hand, and kept",
    Action.KEEP_DELETED: "deleted by hand, and left out",
    Action.MERGE: "merged with your edits",
    Action.DELETE: "removed",
    Action.OVERWRITE: "overwritten",
}


class OutlineRow(NamedTuple):
    """A row stands for one file, or for a folder of many."""

    path: str
    parts: str
    """This names a file's blocks, or counts a folder's files."""
    detail: str
    values: list[str]
    """Each of these lines shows a setting that changes."""


class ChangeGroup(NamedTuple):
    """A group holds the changes that do the same thing to files, to blocks or to settings."""

    action: Action
    noun: str
    changes_by_path: dict[str, list[Change]]

    @property
    def title(self) -> str:
        file_count = len(self.changes_by_path)
        outcome = _OUTCOMES[self.action]
        if self.noun == "file":
            if self.action is Action.CREATE:
                return plural(file_count, "new file")
            return f"{plural(file_count, 'file')} {outcome}"

        change_count = sum(len(changes) for changes in self.changes_by_path.values())
        title = f"{plural(change_count, self.noun)} {outcome}"
        if self.action is Action.CREATE:
            title += f" to {plural(file_count, 'existing file')}"
        return title

    def rows(self, limit: int) -> list[OutlineRow]:
        """Fold the files into about `limit` rows. The top folder alone may need more."""
        rows = []
        for name, paths in fold_paths(self.changes_by_path, limit).items():
            rows.append(self._file_row(name) if len(paths) == 1 else self._folder_row(name, paths))
        return rows

    def _file_row(self, path: str) -> OutlineRow:
        changes = self.changes_by_path[path]
        parts = "" if self.noun == "file" else _block_names(changes)
        return OutlineRow(path, parts=parts, detail=_detail(changes), values=_values(changes))

    def _folder_row(self, folder: str, paths: list[str]) -> OutlineRow:
        changes = []
        for path in paths:
            changes += self.changes_by_path[path]
        parts = plural(len(paths), "file")
        return OutlineRow(folder, parts=parts, detail=_sources(changes), values=[])


def group_changes(plan: Plan) -> list[ChangeGroup]:
    """Group all changes but conflicts. Whatever goes into a new file counts as that file."""
    groups = {}
    for action in _OUTCOMES:
        for noun in _NOUNS.values():
            groups[action, noun] = ChangeGroup(action, noun, {})

    new_paths = {write.path for write in plan.writes if write.before is None}
    for change in plan.changes:
        if change.action not in _OUTCOMES:
            continue
        path = change.place.path
        is_in_new_file = change.action is Action.CREATE and path in new_paths
        noun = "file" if is_in_new_file else _NOUNS[change.place.kind]
        groups[change.action, noun].changes_by_path.setdefault(path, []).append(change)
    return [group for group in groups.values() if group.changes_by_path]


def counts(plan: Plan, groups: list[ChangeGroup]) -> list[str]:
    """Return phrases that count the changes, such as "3 new files" and "1 conflict"."""
    phrases = [group.title for group in groups]
    conflicts = plan.conflicts
    if conflicts:
        phrases.append(plural(len(conflicts), "conflict"))
    unchanged = plan.having(Action.UNCHANGED)
    if unchanged:
        phrases.append(f"{len(unchanged):,} unchanged")
    return phrases


def part_name(change: Change) -> str:
    """Return a block's name without its job, or a key's path."""
    return change.place.label.removeprefix(f"{change.job}/")


def _block_names(changes: list[Change]) -> str:
    names = [part_name(change) for change in changes if change.place.kind is UnitKind.BLOCK]
    if len(names) > _MAX_NAMED_BLOCKS:
        return plural(len(names), "block")
    return ", ".join(names)


def _sources(changes: list[Change]) -> str:
    sources: set[str] = set()
    for change in changes:
        sources.update(change.origin.sources)
    if not sources:
        return ""
    names = fold_paths(sources, limit=2)
    if len(names) > _MAX_NAMED_SOURCES:
        return f"from {plural(len(sources), 'file')}"
    return f"from {', '.join(names)}"


def _detail(changes: list[Change]) -> str:
    """Say where a file's changes come from, and why they are made."""
    reasons = []
    for change in changes:
        is_said_by_title = change.action in (Action.KEEP_EDIT, Action.KEEP_DELETED)
        if not is_said_by_title and change.reason not in reasons:
            reasons.append(change.reason)
    if changes[0].ignored:
        reasons.append("git-ignored")
    return join_nonempty("; ", _sources(changes), *reasons)


def _values(changes: list[Change]) -> list[str]:
    settings = [change for change in changes if change.place.kind in KEYED]
    lines = []
    for change in settings[:_MAX_VALUES]:
        if change.values:
            lines += [str(key_change) for key_change in key_changes(change)]
        else:
            lines.append(change.place.label)

    listed = [clipped(line, _MAX_VALUE_LENGTH) for line in lines[:_MAX_VALUES]]
    unlisted = len(settings[_MAX_VALUES:]) + len(lines[_MAX_VALUES:])
    if unlisted:
        listed.append(f"and {unlisted:,} more")
    return listed
