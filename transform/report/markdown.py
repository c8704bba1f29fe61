"""The plan as a pull request comment: the verdict, what needs a person, changes and diffs.

A comment's length is limited. Room is given out in that order, and the end says what got none.
"""

from collections.abc import Iterable, Sequence

from transform.core.diagnostics import Diagnostic, Severity
from transform.report import agents, attention, conflicts, outline, summary
from transform.report.agents import AgentRow
from transform.report.file_diff import diff_file
from transform.report.markup import code, details, fenced, html_code, prose
from transform.report.outline import ChangeGroup, OutlineRow
from transform.report.style import Style
from transform.report.topic import Topic, TopicItem
from transform.report.wording import clipped, join_nonempty, plural
from transform.sync.plan import Plan, Write

_RESERVED_CHARACTERS = 6_000
"""These are kept for headings, advice and the closing line, of which there are only so many."""
_MAX_MISSES = 20
"""A list is given up after this many of its pieces did not fit."""
_MAX_UNFOLDED_ITEMS = 8
_MAX_ROWS = 40
_MAX_TEXT_LENGTH = 1_000

# A list may take this share of the room that is left, so that none crowds out all that follow.
_JOBS_SHARE = 0.1
_TOPIC_SHARE = 0.5
_GROUP_SHARE = 0.25
_NOTES_SHARE = 0.05


class _Room:
    """This counts the characters that are left, and remembers what did not fit."""

    def __init__(self, characters: int) -> None:
        self._left = characters - _RESERVED_CHARACTERS
        self.left_out: list[str] = []

    def take(self, pieces: Iterable[str], *, share: float) -> list[str]:
        """Return the pieces that fit in a share of the room that is left."""
        kept_for_others = self._left * (1 - share)
        taken = []
        misses = 0
        for piece in pieces:
            if self._left - len(piece) >= kept_for_others:
                self._left -= len(piece)
                taken.append(piece)
                continue
            misses += 1
            if misses == _MAX_MISSES:
                break
        return taken

    def take_counted(
        self, pieces: Iterable[str], *, total: int, label: str, share: float = 1
    ) -> list[str]:
        """Return the pieces that fit, and remember how many of the `total` did not."""
        taken = self.take(pieces, share=share)
        if len(taken) < total:
            self.left_out.append(f"{total - len(taken):,} of {label}")
        return taken


def render(plan: Plan, style: Style) -> bytes:
    groups = outline.group_changes(plan)
    counts = outline.counts(plan, groups)
    own_text = clipped(summary.own_text(plan), _MAX_TEXT_LENGTH)

    # The order of these calls decides who gets room first.
    room = _Room(style.characters)
    table = _agents(plan, room)
    jobs = _jobs(plan, room)
    topics = [_topic(topic, room, share=_TOPIC_SHARE) for topic in attention.topics(plan)]
    changes = _groups(groups, room)
    notes = _topic(attention.notes(plan), room, share=_NOTES_SHARE)
    diffs = _diffs(plan, style, room)

    sections = [
        f"## transform: {summary.verdict(plan, strict=style.strict)}\n",
        f"{prose(own_text)}\n" if own_text else "",
        table,
        _section("Needs a person", *topics),
        _section("Changes", " · ".join(counts) + "\n" if counts else "", jobs, *changes),
        _section("Diffs", diffs),
        _section("Notes", notes),
    ]
    return _document(sections, room)


def render_errors(errors: Sequence[Diagnostic], target: str) -> bytes:
    topic = attention.refusal(errors)
    room = _Room(Style().characters)
    items = room.take_counted(
        map(_item, topic.items), total=len(errors), label=plural(len(errors), "error")
    )
    return _document([f"## transform: {topic.title}\n", "".join(items)], room)


def _document(sections: list[str], room: _Room) -> bytes:
    closing = ""
    if room.left_out:
        left_out = "; ".join(room.left_out)
        closing = f"> **Left out to fit:** {left_out}. `--format html` has it all.\n"
    return join_nonempty("\n", *sections, closing).encode()


def _section(heading: str, *parts: str) -> str:
    if not any(parts):
        return ""
    return join_nonempty("\n", f"### {heading}\n", *parts)


def _agents(plan: Plan, room: _Room) -> str:
    rows = agents.rows(plan)
    lines = room.take_counted(
        map(_agent, rows), total=len(rows), label=plural(len(rows), "agent"), share=_TOPIC_SHARE
    )
    if not lines:
        return ""
    return _table_row(agents.HEADINGS) + "|---|--:|---|---|\n" + "".join(lines)


def _agent(row: AgentRow) -> str:
    cells = _cell(row.agent), row.always_on, row.changes, _cell(row.limits)
    return _table_row(cells)


def _cell(text: str) -> str:
    return prose(clipped(text, _MAX_TEXT_LENGTH)).replace("|", "\\|")


def _table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def _jobs(plan: Plan, room: _Room) -> str:
    lines = (f"- {summary.coverage(job, _clipped_code)}\n" for job in plan.jobs)
    total = len(plan.jobs)
    taken = room.take_counted(lines, total=total, label=plural(total, "job"), share=_JOBS_SHARE)
    return "".join(taken)


def _topic(topic: Topic, room: _Room, *, share: float) -> str:
    items = room.take_counted(
        map(_item, topic.items), total=len(topic.items), label=topic.title, share=share
    )
    if not items:
        return ""
    advice = "".join(f"> {prose(line)}\n" for line in topic.advice)
    body = join_nonempty("\n", "".join(items), advice)

    is_long = len(items) > _MAX_UNFOLDED_ITEMS
    if topic.severity is Severity.NOTE or (topic.standing and is_long):
        return details(f"<b>{topic.title}</b>", body)
    return f"**{topic.title}**\n\n{body}"


def _item(item: TopicItem) -> str:
    where = item.where(_clipped_code)
    remark = prose(clipped(item.remark, _MAX_TEXT_LENGTH))
    if item.subject:
        line = join_nonempty(" ", _clipped_code(item.subject), remark)
        if where:
            line += f" in {where}"
    else:
        line = join_nonempty(": ", where, remark)
    if item.id:
        line += f" (id: {_clipped_code(item.id)})"
    sides = conflicts.excerpt(item.conflict) if item.conflict else ""
    excerpt = fenced(sides, indent="  ") if sides else ""
    command = fenced(item.command, "sh", indent="  ") if item.command else ""
    return f"- {line}\n{command}{excerpt}"


def _groups(groups: list[ChangeGroup], room: _Room) -> list[str]:
    return [_group(group, room) for group in reversed(groups)]  # the riskiest first


def _group(group: ChangeGroup, room: _Room) -> str:
    rows = group.rows(_MAX_ROWS)
    lines = room.take(map(_row, rows[:_MAX_ROWS]), share=_GROUP_SHARE)
    if len(lines) < len(rows):
        room.left_out.append(f"part of the list of {group.title}")
    return details(group.title, "".join(lines))


def _row(row: OutlineRow) -> str:
    parts = f"({prose(row.parts)})" if row.parts else ""
    line = join_nonempty(" ", _clipped_code(row.path), parts, prose(row.detail))
    values = "".join(f"  - {code(value)}\n" for value in row.values)
    return f"- {line}\n{values}"


def _diffs(plan: Plan, style: Style, room: _Room) -> str:
    writes = summary.riskiest_first(plan, summary.writes_to_diff(plan, style))
    # `map` is lazy, so no diff is computed once the room has run out.
    diffs = room.take_counted(
        map(_folded_diff, writes), total=len(writes), label=plural(len(writes), "diff")
    )
    return "".join(diffs)


def _folded_diff(write: Write) -> str:
    diff = diff_file(write)
    if diff.text:
        remarks = join_nonempty(", ", f"+{diff.added:,} −{diff.removed:,}", diff.remark)
        body = fenced(diff.text, "diff")
    else:
        remarks = diff.remark
        body = "No lines to show.\n"
    return details(join_nonempty(" ", write.action, html_code(write.path), remarks), body)


def _clipped_code(text: str) -> str:
    return code(clipped(text, _MAX_TEXT_LENGTH))
