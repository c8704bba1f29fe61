"""The plan as a pull request comment: verdict, what needs a person, changes, diffs.

Room is given out in that order, and the end says what got none.
"""

from collections.abc import Iterable, Iterator, Sequence

from transform.core.diagnostics import Diagnostic, Severity
from transform.report import Style, attention, outline, summary
from transform.report.attention import Topic, TopicItem
from transform.report.hunks import shown
from transform.report.markup import code, details, fenced, html_code, prose
from transform.report.summary import clipped, plural
from transform.sync.plan import Action, Plan, Write

_FRAME = 6_000
"""Kept back for headings, advice and the closing line, of which there are only so many."""
_MISSES = 20
_OPEN_ITEMS = 8
_TEXT = 1_000
_RISKY = Action.OVERWRITE, Action.MERGE, Action.DELETE, Action.MOVE, Action.CONFLICT


class _Room:
    def __init__(self, characters: int) -> None:
        self._left = characters - _FRAME
        self.dropped: list[str] = []

    def take(self, pieces: Iterable[str], share: float) -> list[str]:
        """The pieces that fit in a share of the room that is left."""
        taken, floor, misses = [], self._left * (1 - share), 0
        for piece in pieces:
            if self._left - len(piece) >= floor:
                self._left -= len(piece)
                taken.append(piece)
            elif (misses := misses + 1) == _MISSES:
                break
        return taken

    def fill(self, pieces: Iterable[str], count: int, what: str, share: float) -> list[str]:
        """Take, and remember how many of `count` pieces got no room."""
        taken = self.take(pieces, share)
        if len(taken) < count:
            self.dropped.append(f"{count - len(taken):,} of {what}")
        return taken


def render(plan: Plan, style: Style) -> bytes:
    room, groups = _Room(style.characters), outline.groups(plan)
    jobs = (f"- {summary.coverage(job, _code)}\n" for job in plan.jobs)
    counts = outline.counts(plan, groups)
    sections = [
        f"## transform: {summary.verdict(plan, strict=style.strict)}\n",
        " · ".join(counts) + "\n" if counts else "",
        "".join(room.fill(jobs, len(plan.jobs), plural(len(plan.jobs), "job"), 0.1)),
        *_headed("Needs a person", [_topic(topic, room) for topic in attention.topics(plan)]),
        *_headed("Changes", [_group(group, room) for group in reversed(groups)][::-1]),
    ]
    notes = _topic(attention.notes(plan), room, 0.05)
    sections += *_headed("Diffs", _diffs(plan, style, room)), *_headed("Notes", [notes])
    return _joined(sections, room)


def render_errors(errors: Sequence[Diagnostic], target: str) -> bytes:
    room, topic = _Room(Style().characters), attention.refusal(errors)
    items = room.fill(map(_item, topic.items), len(errors), plural(len(errors), "error"), 1)
    return _joined([f"## transform: {topic.title}\n", "".join(items)], room)


def _joined(sections: list[str], room: _Room) -> bytes:
    if room.dropped:
        left_out = "; ".join(room.dropped)
        sections.append(f"> **Left out to fit:** {left_out}. `--format html` has it all.\n")
    return "\n".join(filter(None, sections)).encode()


def _headed(heading: str, sections: list[str]) -> list[str]:
    return [f"### {heading}\n", *sections] if any(sections) else []


def _topic(topic: Topic, room: _Room, share: float = 0.5) -> str:
    """By default half of the room, so that no long list crowds out all that follows."""
    items = room.fill(map(_item, topic.items), len(topic.items), topic.title, share)
    if not items:
        return ""
    advice = "".join(f"> {prose(line)}\n" for line in topic.advice)
    body = "\n".join(filter(None, ("".join(items), advice)))
    folds = topic.severity is Severity.NOTE or (topic.standing and len(items) > _OPEN_ITEMS)
    return details(f"<b>{topic.title}</b>", body) if folds else f"**{topic.title}**\n\n{body}"


def _item(item: TopicItem) -> str:
    where, remark = item.where(_code), prose(clipped(item.remark, _TEXT))
    if item.subject:
        line = " ".join(filter(None, (_code(item.subject), remark, where and f"in {where}")))
    else:
        line = ": ".join(filter(None, (where, remark)))
    return f"- {line}\n" + (item.excerpt and fenced(item.excerpt, indent="  "))


def _group(group: outline.ChangeGroup, room: _Room) -> str:
    rows, rest = group.rows()
    lines = room.take(map(_row, rows), 0.25)
    if rest or len(lines) < len(rows):
        room.dropped.append(f"part of the list of {group.title}")
    return details(group.title, "".join(lines))


def _row(row: outline.OutlineRow) -> str:
    words = _code(row.path), row.parts and f"({prose(row.parts)})", prose(row.detail)
    values = "".join(f"  - {code(value)}\n" for value in row.values)
    return f"- {' '.join(filter(None, words))}\n{values}"


def _diffs(plan: Plan, style: Style, room: _Room) -> list[str]:
    """What touches the user's text comes first, then other edits, then new files."""
    risky = {change.place.path for change in plan.having(*_RISKY)}

    def rank(write: Write) -> tuple[bool, bool, int]:
        before, after = (len(file.data) if file else 0 for file in (write.before, write.after))
        return write.path not in risky, write.before is None, abs(after - before)

    writes = sorted(summary.shown_writes(plan, style), key=rank)
    return ["".join(room.fill(_folded(writes), len(writes), plural(len(writes), "diff"), 1))]


def _folded(writes: list[Write]) -> Iterator[str]:
    for write in writes:
        diff = shown(write)
        size = f"+{diff.added:,} −{diff.removed:,}" if diff.text else ""
        remarks = ", ".join(filter(None, (size, diff.remark)))
        title = f"{write.action} {html_code(write.path)} {remarks}".rstrip()
        yield details(title, fenced(diff.text, "diff") if diff.text else "No lines to show.\n")


def _code(text: str) -> str:
    return code(clipped(text, _TEXT))
