"""Show a conflict's two sides, and the ways out of it."""

import os
import shlex
from collections.abc import Iterator

from transform.core.diagnostics import Severity
from transform.core.paths import relative, slashed, suffix
from transform.core.secrets import mask
from transform.report.topic import Topic, TopicItem
from transform.report.values import masked_conflict_hunks
from transform.report.wording import plural
from transform.sync.editors.merge import with_conflict_markers
from transform.sync.plan import Change, ConflictHunk, Plan
from transform.sync.reasons import Reason
from transform.sync.units import Place, UnitKind

_APPLY = "transform", "apply"
_COMMANDS_WITH_RESET = "apply", "convert"


def topic(plan: Plan) -> Topic:
    conflicts = plan.conflicts
    has_several_files = len({change.place.path for change in conflicts}) > 1
    items = []
    for change in conflicts:
        purpose, words = _way_out(plan, change, has_several_files=has_several_files)
        items.append(
            TopicItem(
                subject=str(change.place),
                remark=f"{change.reason}; {purpose}",
                conflict=change,
                command=mask(shlex.join(words)),
            )
        )
    advice = list(_other_ways_out(plan))
    return Topic(plural(len(items), "conflict"), items, advice, Severity.ERROR, standing=False)


def excerpt(change: Change, *, hunks: int = 5, lines: int = 20, width: int = 400) -> str:
    """Return both sides between git's markers. Each side gets at most `lines` lines of a hunk."""
    found = masked_conflict_hunks(change)
    if len(found) > hunks:
        found.sort(key=lambda hunk: not hunk.yours)  # the user looks for their own lines
    text = "".join(with_conflict_markers(_shortened(hunk, lines, width)) for hunk in found[:hunks])
    if len(found) > hunks:
        text += f"and {plural(len(found) - hunks, 'more place')}\n"
    return text.removesuffix("\n")


def _shortened(hunk: ConflictHunk, lines: int, width: int) -> ConflictHunk:
    """Start both sides shortly before their first difference, which is what the reader seeks."""
    from rapidfuzz.distance import Prefix  # it is slow to import

    alike = Prefix.similarity(hunk.yours, hunk.source)
    line_start = hunk.yours.rfind("\n", 0, alike) + 1
    start = line_start if hunk.yours.count("\n", 0, alike) >= lines else 0
    opening = "..." if start else ""
    if alike - line_start > width // 2:
        start = alike - width // 4
        opening = "..."
    return hunk._replace(
        yours=_first_lines(opening + hunk.yours[start:], lines, width),
        source=_first_lines(opening + hunk.source[start:], lines, width),
    )


def _first_lines(text: str, count: int, width: int) -> str:
    lines = text.removesuffix("\n").split("\n") if text else []
    kept = [line if len(line) <= width else f"{line[: width - 3]}..." for line in lines[:count]]
    if len(lines) > count:
        kept.append(f"... and {plural(len(lines) - count, 'more line')}")
    return "".join(f"{line}\n" for line in kept)


def _way_out(plan: Plan, change: Change, *, has_several_files: bool) -> tuple[str, list[str]]:
    """Return a command that settles this conflict, with what it is for."""
    path = change.place.path
    again = plan.command_line or _APPLY
    if change.why is Reason.GENERATED_AND_EDITED and not change.source_changed:
        where = [word for word in again if word == "--user" or word.startswith("--target=")]
        if plan.command_line and where in ([], ["--user"]):  # the path starts where it is typed
            path = relative(os.path.join(plan.target, path), slashed(os.getcwd()))
        return "this keeps the edit", ["transform", "adopt", path, *where]
    if _has_markers(change):
        return "take the markers out, and then run this", list(again)
    cannot_be_reset = change.why in (Reason.IN_THE_WAY, Reason.RENAMED_AND_BOTH_CHANGED)
    if cannot_be_reset or again[1] not in _COMMANDS_WITH_RESET:
        return "this overwrites all that conflicts", [*again, "--on-conflict=overwrite"]
    past_the_others = ["--on-conflict=skip"] if has_several_files else []
    return "this takes the source, and drops your side", [
        *again,
        f"--reset={path}",
        *past_the_others,
    ]


def _other_ways_out(plan: Plan) -> Iterator[str]:
    conflicts = plan.conflicts
    with_markers = [change for change in conflicts if _has_markers(change)]
    if with_markers:
        yield "Keep what you want of each side, take the markers out, and apply again."
    in_the_way = [change for change in conflicts if change.why is Reason.IN_THE_WAY]
    if in_the_way:
        yield "Choose another path, or first move the file that is in the way."
    if len(with_markers) + len(in_the_way) < len(conflicts):
        yield "Or edit the file until it agrees with the source, or change the source."
    for item in _clashing_items(plan):
        yield f"To keep yours, add its kit with --rename {item}=NAME, or with --without {item}."
    if not with_markers and any(_can_take_markers(change) for change in conflicts):
        yield "Apply with --on-conflict markers to have both sides in the file."
    if plan.blocked:
        yield "Apply with --on-conflict skip to write all the rest."
    yield "Apply with --on-conflict overwrite to take the source; undo brings yours back."


def _clashing_items(plan: Plan) -> Iterator[str]:
    """Yield the items of kits whose copy for an agent would replace a file or key of the user's."""
    clashes = [change for change in plan.conflicts if change.why is Reason.YOURS_DIFFERS]
    for job in plan.jobs:
        for item, places in job.items.items():
            if places and any(_is_a_copy(change, places[0]) for change in clashes):
                yield item


def _is_a_copy(change: Change, original: Place) -> bool:
    if original.path not in change.origin.sources:
        return False
    are_keys = change.place.kind is original.kind is UnitKind.KEY
    return not original.part or (are_keys and change.place.keys[-1] == original.keys[-1])


def _has_markers(change: Change) -> bool:
    return change.marked or change.why is Reason.UNRESOLVED_MARKERS


def _can_take_markers(change: Change) -> bool:
    # A conflict in a setting's value has no line.
    is_about_lines = any(hunk.line for hunk in change.conflict_hunks)
    return is_about_lines and suffix(change.place.path) != ".json"
