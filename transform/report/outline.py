"""A plan's changes, grouped by what they do to the target."""

from collections.abc import Iterator
from typing import NamedTuple

from transform.report.folders import fold_paths
from transform.report.summary import clipped, plural
from transform.report.values import key_changes
from transform.sync.plan import Action, Change, Plan
from transform.sync.units import UnitKind

_ROWS = 40
_VALUES = 12
_NOUNS = {
    UnitKind.FILE: "file",
    UnitKind.BLOCK: "block",
    UnitKind.KEY: "setting",
    UnitKind.ITEM: "setting",
}
# From the least risk to the most, which is the order of a report that is read from its end.
_OUTCOMES = {
    Action.CREATE: "added to {}",
    Action.ADOPT: "already as wanted, and adopted",
    Action.UPDATE: "updated",
    Action.MOVE: "moved",
    Action.RELEASE: "released to you",
    Action.KEEP_EDIT: "edited by hand, and kept",
    Action.KEEP_DELETED: "deleted by hand, and left out",
    Action.MERGE: "merged with your edits",
    Action.DELETE: "removed",
    Action.OVERWRITE: "overwritten",
}


class OutlineRow(NamedTuple):
    """One file, or a folder of many."""

    path: str
    parts: str
    """The names of its blocks, or the number of its files."""
    detail: str
    values: list[str]


class ChangeGroup(NamedTuple):
    action: Action
    noun: str
    files: dict[str, list[Change]]

    @property
    def title(self) -> str:
        if self.noun != "file":
            count = sum(map(len, self.files.values()))
        elif self.action is Action.CREATE:
            return plural(len(self.files), "new file")
        else:
            count = len(self.files)
        outcome = _OUTCOMES[self.action].format(plural(len(self.files), "existing file"))
        return f"{plural(count, self.noun)} {outcome}"

    def rows(self) -> tuple[list[OutlineRow], int]:
        """Also returns how many files did not fit."""
        entries = list(fold_paths(self.files, _ROWS).items())
        rows = [self._row(name, paths) for name, paths in entries[:_ROWS]]
        return rows, sum(len(paths) for _, paths in entries[_ROWS:])

    def _row(self, name: str, paths: list[str]) -> OutlineRow:
        changes = [change for path in paths for change in self.files[path]]
        if len(paths) > 1:
            return OutlineRow(name, plural(len(paths), "file"), _sources(changes), [])
        blocks = [part_name(c) for c in changes if c.place.kind is UnitKind.BLOCK]
        parts = plural(len(blocks), "block") if len(blocks) > 2 else ", ".join(blocks)
        return OutlineRow(name, parts * (self.noun != "file"), _detail(changes), _values(changes))


def groups(plan: Plan) -> list[ChangeGroup]:
    """All changes but conflicts. Whatever goes into a file that is new counts as that file."""
    new = {write.path for write in plan.writes if write.before is None}
    found: dict[tuple[Action, str], dict[str, list[Change]]] = {}
    for change in plan.changes:
        if change.action in _OUTCOMES:
            path, kind, _ = change.place
            noun = "file" if change.action is Action.CREATE and path in new else _NOUNS[kind]
            found.setdefault((change.action, noun), {}).setdefault(path, []).append(change)
    order = [(action, noun) for action in _OUTCOMES for noun in dict.fromkeys(_NOUNS.values())]
    return [ChangeGroup(*key, found[key]) for key in order if key in found]


def counts(plan: Plan, grouped: list[ChangeGroup]) -> list[str]:
    """Such as "3 new files" and "1 conflict"."""
    conflicts, unchanged = len(plan.conflicts), len(plan.having(Action.UNCHANGED))
    rest = [plural(conflicts, "conflict")] * bool(conflicts)
    return (
        [group.title for group in grouped] + rest + [f"{unchanged:,} unchanged"] * bool(unchanged)
    )


def part_name(change: Change) -> str:
    """A block's name without its job, or a key's path."""
    return change.place.label.removeprefix(f"{change.job}/")


def _sources(changes: list[Change]) -> str:
    sources = {path for change in changes for path in change.origin.sources}
    names = fold_paths(sources, 2)
    named = ", ".join(names) if len(names) <= 3 else plural(len(sources), "file")
    return named and f"from {named}"


def _detail(changes: list[Change]) -> str:
    said = Action.KEEP_EDIT, Action.KEEP_DELETED
    reasons = dict.fromkeys(change.reason for change in changes if change.action not in said)
    details = _sources(changes), *reasons, "git-ignored" * changes[0].ignored
    return "; ".join(filter(None, details))


def _values(changes: list[Change]) -> list[str]:
    keyed = [change for change in changes if _NOUNS[change.place.kind] == "setting"]
    lines = [clipped(line, 160) for change in keyed[:_VALUES] for line in _value_lines(change)]
    rest = len(keyed[_VALUES:]) + len(lines[_VALUES:])
    return lines[:_VALUES] + [f"and {rest:,} more"] * bool(rest)


def _value_lines(change: Change) -> Iterator[str]:
    return map(str, key_changes(change)) if change.values else iter([change.place.label])
