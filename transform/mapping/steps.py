"""The edits that a rule can make to a text on its way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from transform.core.diagnostics import Findings, located
from transform.core.nodes import Value
from transform.core.regexes import Regexes
from transform.core.templates import Templates
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.text import spliced, trimmed
from transform.mapping import comments, python_edits
from transform.mapping.documents import page_of
from transform.mapping.duplicates import overlap
from transform.mapping.schema import (
    Fill,
    FrontMatter,
    Headings,
    LiftComments,
    Port,
    Python,
    Replace,
    Sections,
)

# These add or compare text as the target will read it, so references are rewritten first.
AFTER_REFERENCES = frozenset({"template", "fill", "drop_existing"})


@dataclass(frozen=True, slots=True)
class StepContext:
    """What a step knows about the text that it edits."""

    path: str
    shown: str
    values: dict[str, Any]
    templates: Templates
    regexes: Regexes
    findings: Findings
    existing: Callable[[], str]
    """The target's text outside managed blocks."""
    sought: Callable[[str, bool], None]
    """Reports that something the step must find in some file was, or was not, in this one."""
    renamed: Callable[[Sequence[str], str], str]
    """Makes the renames of some catalogs in a text."""
    move: python_edits.ModuleMove

    def about(self, page: Page) -> dict[str, Any]:
        with located(self.shown):
            return self.values | {"body": page.body, "meta": page.meta()}


def _sections(page: Page, step: Sections, scope: StepContext) -> Page:
    body, found = page.body, markdown.sections(page.body)

    def select(titles: tuple[str, ...]) -> list[markdown.Section]:
        selected = []
        for title in titles:
            selected += (
                hits := markdown.titled(found, scope.templates.inline(title, scope.values))
            )
            if not step.optional:
                scope.sought(f'the heading "{title}"', bool(hits))
        return sorted(selected, key=lambda section: section.start)

    cuts = [(section.start, section.end) for section in select(step.drop)]
    if step.keep:
        done = 0
        for section in select(step.keep):
            cuts += [(done, section.start)] * (done < section.start)
            done = max(done, section.end)
        cuts.append((done, len(body)))
    if left_out := [s.title for s in found if any(a <= s.start < b for a, b in cuts)]:
        scope.findings.note(
            "excluded", f"left out by the mapping: {_listed(left_out)}", "", scope.shown
        )
    return _without(page, cuts)


def _headings(page: Page, step: Headings, scope: StepContext) -> Page:
    return Page(page.head, markdown.shift_headings(page.body, step.shift))


def _front_matter(page: Page, step: FrontMatter, scope: StepContext) -> Page:
    values = scope.about(page)

    def rendered(value: Value) -> Value:
        if isinstance(value, dict):
            return {key: rendered(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [rendered(inner) for inner in value]
        return scope.templates.inline(value, values) if isinstance(value, str) else value

    dropped = set(values["meta"]) - set(step.rename) if "*" in step.drop else step.drop
    wanted = rendered(step.set)
    with located(scope.shown):
        return page.edited(wanted, step.rename, dropped)


def _replace(page: Page, step: Replace, scope: StepContext) -> Page:
    new = scope.templates.inline(step.new, scope.values)
    if step.old:
        text, found = page.text.replace(step.old, new), step.old in page.text
    else:
        # Variables are text, so a backslash in one is no group reference.
        literal = {
            k: v.replace("\\", "\\\\") for k, v in scope.values.items() if isinstance(v, str)
        }
        new = scope.templates.inline(step.new, scope.values | literal)
        text, count = scope.regexes.replace(step.pattern, new, page.text)
        found = count > 0
    if not step.optional:
        scope.sought(f'"{step.old or step.pattern}"', found)
    return page_of(scope.path, text)


def _template(page: Page, template: str, scope: StepContext) -> Page:
    made = Page.split(scope.templates.document(template, scope.about(page)))
    return made if made.head else Page(page.head, made.body)


def _lift_comments(page: Page, step: LiftComments, scope: StepContext) -> Page:
    with located(scope.shown):
        return comments.lifted(page, step.keep)


def _fill(page: Page, step: Fill, scope: StepContext) -> Page:
    regions = comments.regions(page.body, step.region, step.placeholders)
    if not step.optional:
        scope.sought(f'"<!-- {step.region} -->"', bool(regions))
    if not regions:
        return page
    content = scope.templates.document(step.template, scope.about(page))
    return Page(page.head, comments.filled(page.body, regions, step.region, content))


def _rename(page: Page, catalogs: Sequence[str], scope: StepContext) -> Page:
    return page_of(scope.path, scope.renamed(catalogs, page.text))


def _python(page: Page, step: Python, scope: StepContext) -> Page:
    if scope.move.to.endswith(".py"):
        python_edits.report_fixed_places(page.text, scope.shown, scope.move, scope.findings)
    return Page("", python_edits.edited(page.text, scope.shown, step, scope.move, scope.sought))


def _port(page: Page, step: Port, scope: StepContext) -> Page:
    """It needs all modules at once, so it runs when they have been rendered."""
    return page


def _drop_existing(page: Page, step: bool, scope: StepContext) -> Page:
    equal, near = overlap(page.body, scope.existing())
    if equal:
        cause = f"not repeated, as the target has them: {_listed([s.title for s in equal])}"
        scope.findings.note("duplicate", cause, "", scope.shown)
    if near:
        cause = f"kept, though the target has nearly the same: {_listed([s.title for s in near])}"
        scope.findings.note("near-duplicate", cause, "compare them", scope.shown)
    return _without(page, [(section.start, section.end) for section in equal])


def _without(page: Page, cuts: list[tuple[int, int]]) -> Page:
    if not cuts:
        return page
    body = trimmed(spliced(page.body, [(start, end, "") for start, end in cuts]))
    return Page(page.head, "\n" + body if page.head and body else body)


def _listed(titles: list[str]) -> str:
    return ", ".join(f'"{title}"' for title in titles)


STEPS: dict[str, Callable[[Page, Any, StepContext], Page]] = {
    "sections": _sections,
    "headings": _headings,
    "front_matter": _front_matter,
    "replace": _replace,
    "template": _template,
    "lift_comments": _lift_comments,
    "fill": _fill,
    "rename": _rename,
    "python": _python,
    "port": _port,
    "drop_existing": _drop_existing,
}
