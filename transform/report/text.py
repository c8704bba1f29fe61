"""The plan for a terminal. The summary comes last, where the eye lands."""

from collections.abc import Iterable, Iterator
from shlex import quote

from transform.core.diagnostics import Severity
from transform.report import attention, outline, summary
from transform.report.attention import Topic, TopicItem
from transform.report.file_diff import diff_file
from transform.report.migrated import already_migrated
from transform.report.outline import ChangeGroup, OutlineRow
from transform.report.style import Style
from transform.report.terminal import (
    escape_log_commands,
    escape_unsafe,
    one_line,
    padded,
    paint,
    width,
)
from transform.report.wording import clipped, join_nonempty
from transform.sync.plan import Action, Plan, Write

_SIGN_COLORS = {"+": "green", "-": "red", "@": "cyan", "\\": "dim"}
_ACTION_COLORS = {Action.CREATE: "green", Action.DELETE: "red", Action.OVERWRITE: "red"}
_SEVERITY_COLORS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "bold"}

_MAX_ITEMS = 50
_MAX_STANDING_ITEMS = 20
_MAX_SUBJECT_LENGTH = 1000
_MAX_COLUMN_WIDTH = 60
_LINES_AROUND_A_DIFF = 2
"""Each diff has a title above it and a blank line below."""


def render(plan: Plan, style: Style) -> bytes:
    sections = _TextReport(plan, style).sections()
    return escape_log_commands("\n".join(sections)).encode()


def painted_diff(diff: str, *, color: bool) -> str:
    if not color:  # a pipe may get a very long diff, so take it in one piece
        return escape_unsafe(diff)
    lines = diff.split("\n")[:-1]
    return "".join(paint(line, _sign_color(line), enabled=True) + "\n" for line in lines)


class _TextReport:
    def __init__(self, plan: Plan, style: Style) -> None:
        self._plan = plan
        self._style = style

    def sections(self) -> Iterator[str]:
        writes = summary.writes_to_diff(self._plan, self._style)
        groups = outline.group_changes(self._plan)
        show = self._style.show
        if not show and (migrated := already_migrated(self._plan)):
            yield "".join(map(self._line, migrated))
            yield self._line(f"{summary.verdict(self._plan)}.", "bold")
            return

        diffs = self._diffs(writes)
        if diffs is not None:
            yield from diffs
        if not show:
            for group in groups:
                yield self._group(group)
            yield from self._notes()
        yield from self._topics()

        if diffs is None:
            yield self._line(
                f"The diffs are long. To see one, add --show {quote(writes[0].path)}"
                "; to see all, --show ."
            )
        elif show and not writes:
            yield self._line(f"Nothing changes in {', '.join(show)}.")
        yield self._totals(groups)

    def _diffs(self, writes: list[Write]) -> list[str] | None:
        """Return a section for each diff, or None if together they are too long."""
        limit = None if self._style.show else self._style.diff_lines
        sections = []
        line_count = 0
        for write in writes:
            diff = diff_file(write)
            line_count += diff.text.count("\n") + _LINES_AROUND_A_DIFF
            if limit is not None and line_count > limit:
                return None
            title = f"{write.action} {write.path}"
            if diff.remark:
                title += f" ({diff.remark})"
            lines = painted_diff(diff.text, color=self._style.color)
            sections.append(self._line(title, "bold") + lines)
        return sections

    def _group(self, group: ChangeGroup) -> str:
        rows, unlisted_files = group.rows()
        names = _align(_row_name(row) for row in rows)
        lines = [self._line(group.title, _ACTION_COLORS.get(group.action, "cyan"))]
        for name, row in zip(names, rows, strict=True):
            lines.append(self._two_columns(name, row.detail, "dim"))
            for value in row.values:
                lines.append(self._line(f"    {value}", _sign_color(value)))
        if unlisted_files:
            lines.append(self._and_more(unlisted_files))
        return "".join(lines)

    def _notes(self) -> Iterator[str]:
        if self._style.diffs:
            notes = attention.notes(self._plan)
            if notes.items:
                yield self._topic(notes)

    def _topics(self) -> Iterator[str]:
        """Yield the topics with the most pressing last, next to the verdict."""
        in_full = self._lists_standing_topics()
        abridged = []
        for topic in reversed(attention.topics(self._plan)):
            if in_full or not topic.standing:
                yield self._topic(topic)
            else:
                abridged.append(topic.title)
        if abridged:
            yield self._line(f'Listed by "transform plan": {"; ".join(abridged)}.', "dim")

    def _lists_standing_topics(self) -> bool:
        """Tell whether to list what every run repeats. A run with nothing to do only counts it."""
        if self._style.show:
            return False
        has_work = bool(self._plan.writes) or not self._plan.is_clean()
        return has_work or self._style.diffs or self._style.strict

    def _topic(self, topic: Topic) -> str:
        limit = _MAX_STANDING_ITEMS if topic.standing else _MAX_ITEMS
        items = topic.items if topic.fails else topic.items[:limit]
        subjects = _align(clipped(item.subject, _MAX_SUBJECT_LENGTH) for item in items)

        lines = [self._line(topic.title, _SEVERITY_COLORS[topic.severity])]
        for subject, item in zip(subjects, items, strict=True):
            if item.subject:
                lines.append(self._item_with_subject(subject, item))
            else:
                lines.append(self._item_without_subject(item))
            if item.id:
                lines.append(self._line(f"    id: {item.id}", "dim"))
        if len(topic.items) > len(items):
            lines.append(self._and_more(len(topic.items) - len(items)))
        for advice in topic.advice:
            lines.append(self._line(f"  {advice}", "dim"))
        return "".join(lines)

    def _item_with_subject(self, aligned_subject: str, item: TopicItem) -> str:
        if item.remark:
            text = self._two_columns(aligned_subject, item.remark)
        else:
            text = self._two_columns(aligned_subject, item.where(), "dim")
        if item.excerpt:
            for line in item.excerpt.split("\n"):
                text += self._line(f"    {line}")
        return text

    def _item_without_subject(self, item: TopicItem) -> str:
        if len(item.locations) > 1:
            return self._line(f"  {item.remark}") + self._line(f"    in {item.where()}", "dim")
        return self._line("  " + join_nonempty(": ", item.where(), item.remark))

    def _totals(self, groups: list[ChangeGroup]) -> str:
        lines = [self._line(summary.coverage(job)) for job in self._plan.jobs]
        counts = outline.counts(self._plan, groups)
        if counts:
            lines.append(self._line("; ".join(counts)))
        verdict = summary.verdict(self._plan, strict=self._style.strict)
        lines.append(self._line(f"{verdict}.", "bold"))
        return "".join(lines)

    def _and_more(self, count: int) -> str:
        return self._line(f"  and {count:,} more; --format json lists all", "dim")

    def _two_columns(self, aligned: str, text: str, color: str = "") -> str:
        if not text:
            return f"  {aligned.rstrip()}\n"
        return f"  {aligned}  {self._line(text, color)}"

    def _line(self, text: str, color: str = "") -> str:
        return paint(one_line(text), color, enabled=self._style.color) + "\n"


def _row_name(row: OutlineRow) -> str:
    return f"{row.path} ({row.parts})" if row.parts else row.path


def _sign_color(line: str) -> str:
    return _SIGN_COLORS.get(line[0], "")


def _align(texts: Iterable[str]) -> list[str]:
    """Escape texts and pad them to one width. A very long one sticks out, and widens nothing."""
    cells = [one_line(text) for text in texts]
    widths = [width(cell) for cell in cells]
    columns = max((size for size in widths if size <= _MAX_COLUMN_WIDTH), default=0)
    return [padded(cell, columns) for cell in cells]
