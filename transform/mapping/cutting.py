"""The steps that take text out. Each line that goes is listed with its reason."""

from collections.abc import Iterator, Sequence
from typing import Literal

from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.markdown import Section
from transform.formats.text import line_end, line_start, spliced, trimmed
from transform.mapping.declared import Declared
from transform.mapping.duplicates import find_duplicates
from transform.mapping.left_out import Cut
from transform.mapping.near_copies import NearSection, find_near_copies
from transform.mapping.replacing import find_within
from transform.mapping.step_context import StepContext
from transform.mapping.step_schema import DropLines, Sections

_NO_REASON_GIVEN = "left out by the mapping"


def keep_or_drop_sections(page: Page, step: Declared[Sections], context: StepContext) -> Page:
    sections = markdown.sections(page.body)

    def select(titles: Sequence[str]) -> list[Section]:
        selected = []
        for title in titles:
            matches = markdown.titled(sections, context.templates.inline(title, context.values))
            context.record_search(step, f'the heading "{title}"', found=bool(matches))
            selected += matches
        return sorted(selected, key=lambda section: section.start)

    spans = [(section.start, section.end) for section in select(step.value.drop)]
    if step.value.keep:
        spans += _spans_outside(select(step.value.keep), len(page.body))

    why = step.value.why or _NO_REASON_GIVEN
    left_out = [section for section in sections if _is_within(section.start, spans)]
    if left_out:
        context.findings.note("excluded", f"{why}: {_quoted_titles(left_out)}", file=context.shown)
    return _cut(page, [Cut(start, end, why) for start, end in spans if start < end], context)


def _spans_outside(sections: list[Section], length: int) -> list[tuple[int, int]]:
    """Return the spans of a text that none of the sorted sections covers."""
    spans = []
    covered_to = 0
    for section in sections:
        if covered_to < section.start:
            spans.append((covered_to, section.start))
        covered_to = max(covered_to, section.end)
    spans.append((covered_to, length))
    return spans


def _is_within(offset: int, spans: list[tuple[int, int]]) -> bool:
    return any(start <= offset < end for start, end in spans)


def drop_lines(page: Page, step: Declared[DropLines], context: StepContext) -> Page:
    options = step.value
    body = page.body
    matches = find_within(options.pattern, options.within, body, context.regexes)
    context.record_search(step, f'"{options.pattern}"', found=bool(matches))
    cuts: list[Cut] = []
    for match in matches:
        start = line_start(body, match.start())
        end = line_end(body, max(match.end() - 1, start))
        if cuts and start <= cuts[-1].end:
            start = cuts.pop().start
        if body.endswith("\n\n", 0, start) and body.startswith("\n", end):
            end += 1  # it was a paragraph, and one blank line will do
        if start < end:
            cuts.append(Cut(start, end, options.why))
    return _cut(page, cuts, context)


def drop_existing(page: Page, step: Declared[Literal[True, "near"]], context: StepContext) -> Page:
    duplicates = find_duplicates(page.body, context.user_text())
    to = context.values["to"]
    if duplicates.exact:
        cause = f"not repeated, as the target has them: {_quoted_titles(duplicates.exact)}"
        context.findings.note("duplicate", cause, file=context.shown)
    cuts = [Cut(each.start, each.end, f"{to} has the same section") for each in duplicates.exact]
    page = _cut(page, cuts, context)
    if step.value == "near":
        return _cut(page, list(_near_copies(page.body, context)), context)
    if duplicates.near:
        cause = f"kept, though the target has nearly the same: {_quoted_titles(duplicates.near)}"
        context.findings.note("near-duplicate", cause, "compare them", context.shown)
    return page


def _near_copies(body: str, context: StepContext) -> Iterator[Cut]:
    to = context.values["to"]
    copies = {copy.start: copy for copy in find_near_copies(body, context.user_text())}
    if not copies:
        return
    # From the end, so that it is known of each section whether any below it stays.
    sections = markdown.sections(body)
    next_start = len(body)
    first_that_stays = len(body)
    for section in reversed(sections):
        copy = copies.get(section.start)
        is_a_heading_for_others = first_that_stays < section.end
        if copy:
            _report_contradiction(copy, context)
            start = section.body if is_a_heading_for_others else section.start
            yield Cut(start, copy.end, _why_near(copy, to))
        has_subsections = next_start < section.end
        is_empty = not body[section.body : next_start].strip("-\n ")
        if is_a_heading_for_others or not (copy or (has_subsections and is_empty)):
            first_that_stays = section.start
        elif not copy:
            yield Cut(section.start, next_start, f"{to} has all the sections below this heading")
        next_start = section.start


def _why_near(copy: NearSection, to: str) -> str:
    relation = "contradicts" if copy.commands else "is a near copy of"
    why = f'it {relation} "{copy.counterpart}" in {to}'
    if not copy.difference:
        return f"{why}, and differs only in wording"
    return f"{why}, which lacks: {' / '.join(copy.difference)}"


def _report_contradiction(copy: NearSection, context: StepContext) -> None:
    if copy.commands:
        ours, theirs = (side[0].split()[0] for side in copy.commands)
        cause = f"has a section that runs {theirs}, which the source contradicts with {ours}"
        fix = "yours stays; decide which holds"
        to = context.values["to"]
        context.findings.warn("contradiction", cause, fix, to, subject=copy.counterpart)


def _cut(page: Page, cuts: list[Cut], context: StepContext) -> Page:
    """Remove spans from the body, and the blank lines that this leaves at its ends."""
    if not cuts:
        return page
    shift = len(page.head)
    context.lines.cut(page.text, [Cut(start + shift, end + shift, why) for start, end, why in cuts])
    body = trimmed(spliced(page.body, [(cut.start, cut.end, "") for cut in cuts]))
    if page.head and body:
        body = "\n" + body
    return Page(page.head, body)


def _quoted_titles(sections: list[Section]) -> str:
    return ", ".join(f'"{section.title}"' for section in sections)
