"""The plan for a terminal. The summary comes last, where the eye lands."""

from collections.abc import Iterable, Iterator
from shlex import quote

from transform.core.diagnostics import Severity
from transform.report import Style, attention, outline, summary
from transform.report.attention import Topic, TopicItem
from transform.report.hunks import shown
from transform.report.summary import clipped
from transform.report.terminal import (
    escape_log_commands,
    escape_unsafe,
    one_line,
    padded,
    paint,
    width,
)
from transform.sync.plan import Action, Plan, Write

_SIGNS = {"+": "green", "-": "red", "@": "cyan", "\\": "dim"}
_ACTIONS = {Action.CREATE: "green", Action.DELETE: "red", Action.OVERWRITE: "red"}
_SEVERITIES = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "bold"}
_ITEMS, _STANDING_ITEMS = 50, 20
_WIDEST_COLUMN = 60


def render(plan: Plan, style: Style) -> bytes:
    return escape_log_commands("\n".join(filter(None, _Printer(plan, style).sections()))).encode()


class _Printer:
    def __init__(self, plan: Plan, style: Style) -> None:
        self._plan, self._style = plan, style

    def sections(self) -> Iterator[str]:
        plan, style = self._plan, self._style
        writes, groups = summary.shown_writes(plan, style), outline.groups(plan)
        diffs = self._diffs(writes)
        yield from diffs or ()
        if not style.show:
            yield from map(self._group, groups)
            if style.diffs and (notes := attention.notes(plan)).items:
                yield self._topic(notes)
        yield from self._attention()
        if diffs is None:
            yield self._line(
                f"The diffs are long. To see one, add --show {quote(writes[0].path)}"
                "; to see all, --show ."
            )
        elif style.show and not writes:
            yield self._line(f"Nothing changes in {', '.join(style.show)}.")
        yield "".join(self._totals(groups))

    def _line(self, text: str, color: str = "") -> str:
        return paint(one_line(text), color, self._style.color) + "\n"

    def _diffs(self, writes: list[Write]) -> list[str] | None:
        """None if they are too long."""
        style, sections, lines = self._style, [], 0
        for write in writes:
            diff = shown(write)
            lines += diff.text.count("\n") + 2
            if style.diff_lines is not None and lines > style.diff_lines and not style.show:
                return None
            title = f"{write.action} {write.path}" + (diff.remark and f" ({diff.remark})")
            sections.append(self._line(title, "bold") + self._colored(diff.text))
        return sections

    def _colored(self, diff: str) -> str:
        if not self._style.color:
            return escape_unsafe(diff)
        return "".join(self._line(line, _SIGNS.get(line[0], "")) for line in diff.split("\n")[:-1])

    def _group(self, group: outline.ChangeGroup) -> str:
        rows, rest = group.rows()
        lines = [self._line(group.title, _ACTIONS.get(group.action, "cyan"))]
        names = _aligned(row.path + (row.parts and f" ({row.parts})") for row in rows)
        for name, row in zip(names, rows, strict=True):
            lines.append(self._pair(name, row.detail, "dim"))
            lines += (self._line(f"    {value}", _SIGNS.get(value[0], "")) for value in row.values)
        return "".join(lines) + self._more(rest)

    def _attention(self) -> Iterator[str]:
        """On a run that has nothing to do, what it says every time shrinks to one line."""
        plan, style = self._plan, self._style
        topics = attention.topics(plan)[::-1]
        in_full = (
            style.diffs or style.strict or bool(plan.writes) or not plan.is_clean()
        ) and not style.show
        yield from (self._topic(topic) for topic in topics if in_full or not topic.standing)
        if not in_full and (titles := [topic.title for topic in topics if topic.standing]):
            yield self._line(f'Listed by "transform plan": {"; ".join(titles)}.', "dim")

    def _topic(self, topic: Topic) -> str:
        items = topic.items[: _STANDING_ITEMS if topic.standing else _ITEMS]
        lines = [self._line(topic.title, _SEVERITIES[topic.severity])]
        subjects = _aligned(clipped(item.subject, 1000) for item in items)
        lines += map(self._item, subjects, items)
        lines.append(self._more(len(topic.items) - len(items)))
        return "".join(lines + [self._line(f"  {advice}", "dim") for advice in topic.advice])

    def _item(self, subject: str, item: TopicItem) -> str:
        if not item.subject and len(item.places) > 1:
            return self._line(f"  {item.remark}") + self._line(f"    in {item.where()}", "dim")
        if not item.subject:
            return self._line(f"  {': '.join(filter(None, (item.where(), item.remark)))}")
        excerpt = item.excerpt.split("\n") if item.excerpt else []
        head = self._pair(subject, item.remark or item.where(), "" if item.remark else "dim")
        return head + "".join(self._line(f"    {line}") for line in excerpt)

    def _pair(self, left: str, right: str, color: str) -> str:
        return f"  {left}  {self._line(right, color)}" if right else f"  {left.rstrip()}\n"

    def _more(self, count: int) -> str:
        return self._line(f"  and {count:,} more; --format json lists all", "dim") * bool(count)

    def _totals(self, groups: list[outline.ChangeGroup]) -> Iterator[str]:
        plan = self._plan
        for job in plan.jobs:
            yield self._line(summary.coverage(job))
        if counts := outline.counts(plan, groups):
            yield self._line("; ".join(counts))
        yield self._line(summary.verdict(plan, strict=self._style.strict) + ".", "bold")


def _aligned(texts: Iterable[str]) -> list[str]:
    cells = [one_line(text) for text in texts]
    columns = max((size for size in map(width, cells) if size <= _WIDEST_COLUMN), default=0)
    return [padded(cell, columns) for cell in cells]
