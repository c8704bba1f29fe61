"""The plan for a terminal: the verdict, the agents, what needs a person, and the changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from transform.core.diagnostics import Severity
from transform.report import agents, attention, conflicts, outline, summary
from transform.report.agents import AgentRow
from transform.report.file_diff import diff_file
from transform.report.migrated import already_migrated
from transform.report.outline import ChangeGroup, OutlineRow
from transform.report.screen import Claim, Lines, Listing, fill
from transform.report.style import Style
from transform.report.terminal import (
    escape_log_commands,
    escape_unsafe,
    paint,
)
from transform.report.topic import Topic, TopicItem
from transform.report.typesetter import UNLIMITED, Typesetter
from transform.report.wording import join_nonempty, plural
from transform.sync.plan import Action, Plan, Write

_SIGN_COLORS = {"+": "green", "-": "red", "@": "cyan", "\\": "dim"}
_ACTION_COLORS = {Action.CREATE: "green", Action.DELETE: "red", Action.OVERWRITE: "red"}
_SEVERITY_COLORS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "bold"}


# These hold where the report has to fit a screen.
_LINES_OF_A_SIDE = 2
_ROWS_OF_A_GROUP = 8
_WIDEST_SIDE = 400
_NAMED_JOBS = 3
_CLOSING_LINES = 4
"""They are kept for the listings that got no room, and for how to see all."""


def render(plan: Plan, style: Style) -> bytes:
    paragraphs = [
        "\n".join(lines) + "\n" for lines in _TextReport(plan, style).paragraphs() if lines
    ]
    return escape_log_commands("\n".join(paragraphs)).encode()


def painted_diff(diff: str, *, color: bool) -> str:
    if not color:  # a pipe may get a very long diff, so take it in one piece
        return escape_unsafe(diff)
    lines = diff.split("\n")[:-1]
    return "".join(paint(line, _sign_color(line), enabled=True) + "\n" for line in lines)


class _TextReport:
    def __init__(self, plan: Plan, style: Style) -> None:
        self._plan = plan
        self._style = style
        self._height = None if style.show else style.lines
        self._typeset = Typesetter(columns=style.width, height=self._height, color=style.color)

    def paragraphs(self) -> Iterator[Lines]:
        plan, style = self._plan, self._style
        verdict = self._typeset.prose(f"{summary.verdict(plan, strict=style.strict)}.", "bold")
        if not style.show and (migrated := already_migrated(plan)):
            yield verdict
            yield [line for text in migrated for line in self._typeset.prose(text)]
            return

        opening = verdict + self._typeset.prose(summary.own_text(plan))
        topics, standing = self._topics()
        groups = outline.group_changes(plan)
        totals = self._totals(groups, standing)
        listings = [*self._agents(), *topics, *self._changes(groups), *self._diffs()]
        room = None
        if self._height is not None:
            room = self._height - len(opening) - len(totals) - len(verdict) - _CLOSING_LINES - 1
        fill(listings, room)

        body = [self._listing(listing) for listing in listings if listing.shown]
        totals += self._what_is_left_out(listings)
        if not body:
            yield opening + totals
            return
        yield opening
        yield from body
        yield totals + verdict  # once more, since the start may have scrolled away

    def _listing(self, listing: Listing) -> Lines:
        lines = [*listing.heading]
        for entry in listing.shown:
            lines += entry
        if listing.omitted:
            rest = f"{listing.omitted:,} more"
            if listing.noun:
                rest = plural(listing.omitted, f"more {listing.noun}")
            lines += self._typeset.prose(f"  and {rest}", "dim")
        return [*lines, *listing.footer]

    def _what_is_left_out(self, listings: list[Listing]) -> Lines:
        lines = []
        if titles := [listing.title for listing in listings if listing.title and not listing.shown]:
            lines = self._typeset.prose(
                f"Not shown: {'; '.join(titles)}.", limit=_CLOSING_LINES - 2
            )
        if self._typeset.has_cut or any(listing.omitted for listing in listings):
            how = "--show PATH shows one file's diff, and --show . shows all."
            lines += self._typeset.prose(how, "dim", limit=2)
        if self._style.show and not summary.writes_to_diff(self._plan, self._style):
            lines += self._typeset.prose(f"Nothing changes in {', '.join(self._style.show)}.")
        return lines

    def _totals(self, groups: list[ChangeGroup], standing: list[str]) -> Lines:
        jobs = self._plan.jobs
        if self._height is not None and len(jobs) > _NAMED_JOBS:
            texts = [f"{len(jobs):,} jobs: {', '.join(job.name for job in jobs)}"]
        else:
            texts = [
                summary.coverage(job)
                for job in jobs
                if job.coverage.mapped or job.coverage.unmapped
            ]
        texts.append("; ".join(outline.counts(self._plan, groups)))
        lines = [line for text in texts for line in self._typeset.prose(text, limit=2)]
        if standing:
            lines += self._typeset.prose(
                f'Listed by "transform plan": {"; ".join(standing)}.', "dim"
            )
        return lines

    # Agents

    def _agents(self) -> Iterator[Listing]:
        rows = agents.rows(self._plan)
        if not rows:
            return
        rows.insert(0, AgentRow(*agents.HEADINGS[:-1], limits=""))
        names = self._typeset.aligned(row.agent for row in rows)
        sizes = self._typeset.aligned(row.always_on for row in rows)
        entries: list[Lines] = []
        for name, size, row in zip(names, sizes, rows, strict=True):
            lines = self._typeset.columns(
                f"{name}  {size}", row.changes, "" if entries else "dim", ""
            )
            if row.limits:
                lines += self._typeset.prose(f"  {row.limits}", "red")
            entries.append(lines)
        count = len(rows) - 1
        yield Listing(plural(count, "agent"), entries[0], iter(entries[1:]), count, Claim.AGENTS)

    # Topics

    def _topics(self) -> tuple[list[Listing], list[str]]:
        """Return the topics to list, and the titles of those that are only counted."""
        in_full = self._lists_standing_topics()
        topics = attention.topics(self._plan)
        listed = [self._topic(topic) for topic in topics if in_full or not topic.standing]
        counted = [topic.title for topic in topics if topic.standing and not in_full]
        return listed, counted

    def _lists_standing_topics(self) -> bool:
        """Tell whether to list what every run repeats. A run with nothing to do only counts it."""
        if self._style.show:
            return self._shows_all()
        has_work = bool(self._plan.writes) or not self._plan.is_clean()
        return has_work or self._style.diffs or self._style.strict

    def _shows_all(self) -> bool:
        return not self._style.show or "." in self._style.show

    def _topic(self, topic: Topic) -> Listing:
        items = topic.items[: self._height]
        subjects = self._typeset.aligned(item.subject for item in items)
        is_grave = not topic.standing and topic.severity is not Severity.NOTE
        return Listing(
            topic.title,
            heading=self._typeset.prose(topic.title, _SEVERITY_COLORS[topic.severity]),
            entries=map(self._item, subjects, items),
            count=len(topic.items),
            footer=self._advice(topic.advice),
            claim=Claim.GRAVE if is_grave else Claim.OTHER_TOPICS,
        )

    def _advice(self, advice: Sequence[str]) -> Lines:
        if self._height is not None:
            advice = advice[: self._height // 10]
        return [line for text in advice for line in self._typeset.prose(f"  {text}", "dim")]

    def _item(self, aligned_subject: str, item: TopicItem) -> Lines:
        if self._style.show:
            item = item._replace(in_full=True)
        if item.subject:
            color = "" if item.remark else "dim"
            lines = self._typeset.columns(aligned_subject, item.remark or item.where(), color)
        elif len(item.locations) > 1:
            lines = self._typeset.prose(f"  {item.remark}") + self._typeset.prose(
                f"    in {item.where()}", "dim"
            )
        else:
            lines = self._typeset.prose("  " + join_nonempty(": ", item.where(), item.remark))
        if item.listed and self._style.show:
            lines += self._typeset.prose(f"    all: {', '.join(item.listed)}", "dim")
        if item.id:
            lines += self._typeset.whole(f"    id: {item.id}", "dim")
        if item.command:
            lines += self._typeset.command(item.command)
        return lines + self._conflict(item)

    def _conflict(self, item: TopicItem) -> Lines:
        if item.conflict is None:
            return []
        if self._height is None:
            excerpt = conflicts.excerpt(
                item.conflict, hunks=UNLIMITED, lines=UNLIMITED, width=UNLIMITED
            )
        else:
            columns = min(self._typeset.width - len("    "), _WIDEST_SIDE)
            excerpt = conflicts.excerpt(
                item.conflict, hunks=1, lines=_LINES_OF_A_SIDE, width=columns
            )
        lines = excerpt.split("\n") if excerpt else []
        return [part for line in lines for part in self._typeset.code(f"    {line}")]

    # Changes

    def _changes(self, groups: list[ChangeGroup]) -> Iterator[Listing]:
        if not self._shows_all():
            return
        for group in reversed(groups):  # the riskiest first
            rows = group.rows(UNLIMITED if self._height is None else _ROWS_OF_A_GROUP)
            names = self._typeset.aligned(_row_name(row) for row in rows)
            heading = self._typeset.prose(group.title, _ACTION_COLORS.get(group.action, "cyan"))
            entries = map(self._row, names, rows)
            # It needs no title, since the totals count each group.
            yield Listing("", heading, entries, len(rows), noun="path")
        notes = attention.notes(self._plan)
        if notes.items and (self._style.diffs or self._style.show):
            yield replace(self._topic(notes), claim=Claim.CHANGES)

    def _row(self, aligned_name: str, row: OutlineRow) -> Lines:
        lines = self._typeset.columns(aligned_name, row.detail, "dim")
        for value in row.values:
            lines += self._typeset.prose(f"    {value}", _sign_color(value))
        return lines

    def _diffs(self) -> Iterator[Listing]:
        writes = summary.riskiest_first(self._plan, summary.writes_to_diff(self._plan, self._style))
        if writes:
            yield Listing(
                plural(len(writes), "diff"),
                [],
                map(self._diff, writes),
                len(writes),
                noun="diff",
            )

    def _diff(self, write: Write) -> Lines:
        diff = diff_file(write)
        title = f"{write.action} {write.path}"
        if diff.remark:
            title += f" ({diff.remark})"
        lines = self._typeset.prose(title, "bold")
        if self._height is None:
            text = painted_diff(diff.text, color=self._style.color)
            return [*lines, text.removesuffix("\n")] if text else lines
        # One line more than the screen holds is enough to tell that the diff does not fit.
        for line in diff.text.split("\n", self._height + 1)[:-1]:
            lines += self._typeset.code(line, _sign_color(line))
        return lines


def _row_name(row: OutlineRow) -> str:
    return f"{row.path} ({row.parts})" if row.parts else row.path


def _sign_color(line: str) -> str:
    return _SIGN_COLORS.get(line[:1], "")
