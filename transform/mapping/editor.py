"""Produce the texts of a delivery: read or generate them, run the steps, rewrite references."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from transform.core.diagnostics import Findings, located
from transform.core.regexes import Regexes
from transform.core.templates import Templates
from transform.formats import markdown, structured
from transform.formats.blocks import BlockSyntax
from transform.formats.front_matter import Page
from transform.formats.text import decode
from transform.mapping.declared import Declared
from transform.mapping.deliveries import Delivery
from transform.mapping.documents import Documents, SourceFile, Values, page_of
from transform.mapping.left_out import Cut, LineTracker
from transform.mapping.python_edits import ModuleMove
from transform.mapping.references import Rewriter
from transform.mapping.renames import Renames
from transform.mapping.schema import Rule
from transform.mapping.searches import Searches
from transform.mapping.step_context import StepContext
from transform.mapping.step_schema import Step
from transform.mapping.steps import AFTER_REFERENCES, run_step
from transform.references.mentions import report_unresolved
from transform.references.migration import CANNOT_FOLLOW
from transform.sync.guards.words import refuse_lost_lines
from transform.sync.units import Inputs, LeftOut

GENERATED = ""
"""The path that stands for the text of a rule's `generate`, which is no source file."""
_NO_PLACE_FOR_FRONT_MATTER = "front matter, which has no place in the middle of a file"


class PageEditor:
    def __init__(
        self,
        *,
        inputs: Inputs,
        templates: Templates,
        documents: Documents,
        rewriter: Rewriter,
        renames: Renames,
        searches: Searches,
        left_out: list[LeftOut],
    ) -> None:
        """`left_out` is added to."""
        self._target = inputs.target
        self._findings = inputs.findings
        self._templates = templates
        self._documents = documents
        self._rewriter = rewriter
        self._are_copies = rewriter.follower.moves.are_copies
        self._renames = renames
        self._searches = searches
        self._regexes = Regexes()
        self._user_pages: dict[str, Page] = {}
        self._left_out = left_out

    def pages(self, delivery: Delivery) -> dict[str, Page]:
        """Return the edited text of each source file by its path, or the `GENERATED` text."""
        rule = delivery.rule
        if rule.value.generate is not None:
            with rule.located("generate"):
                values = self.values_with_files(delivery)
                text = self._templates.document(rule.value.generate, values)
            return {GENERATED: self._edit(GENERATED, text, [delivery])}

        pages = {}
        errors = Findings()
        for path in delivery.sources:
            with errors.collecting():
                pages[path] = self._edit(path, self._documents.read(path), [delivery])
        errors.raise_errors()
        return pages

    def edit_in_place(self, path: str, to: str, deliveries: list[Delivery]) -> Page:
        """Run the steps of several rules on a file that goes to `to`, and leaves no original."""
        deliveries = [replace(delivery, to=to) for delivery in deliveries]
        return self._edit(path, self._documents.read(path), deliveries)

    def edit_target(self, delivery: Delivery, text: str) -> str:
        """Run the steps on a text of the target, which loses nothing that they do not name."""
        return self._edit(GENERATED, text, [delivery]).text

    def values_with_files(self, delivery: Delivery) -> Values:
        """Return the variables of a template that sees all source files of the delivery."""
        files = [self._source_file(delivery, path) for path in delivery.sources]
        values = dict(delivery.values)
        if files:
            values["file"] = files[0]
        return values | {"to": delivery.to, "files": files}

    def rewrite_references(
        self, delivery: Delivery, path: str, text: str, *, report: bool = True
    ) -> str:
        """Rewrite the references in a text of source file `path`, unless the rule forbids it."""
        if not delivery.rule.value.references:
            return text
        followed = self._rewriter.follow(text, path, delivery.to)
        if followed.unresolved and report:
            left = {text[start:end] for start, end, _ in followed.unresolved}
            self._report_unresolved(left, path, delivery.to, lambda line: False)
        return followed.text

    def _edit(self, path: str, text: str, deliveries: list[Delivery]) -> Page:
        lines = LineTracker(path, text)
        contexts = [self._step_context(delivery, path, lines) for delivery in deliveries]
        format_path = contexts[0].format_path
        page = page_of(format_path, text)
        if page.is_unreadable and markdown.is_markdown(format_path):
            self._report_unreadable_front_matter(page, contexts[0].shown)
        lines.follow(page.text, "")
        unresolved: set[str] = set()

        def with_references(page: Page) -> Page:
            followed = self._rewriter.follow(page.text, path, deliveries[0].to)
            unresolved.update(page.text[start:end] for start, end, _ in followed.unresolved)
            lines.follow(followed.text, "")
            return page_of(format_path, followed.text)

        references_pending = path != GENERATED
        references_pending &= all(delivery.rule.value.references for delivery in deliveries)
        for delivery, context in zip(deliveries, contexts, strict=True):
            rule = delivery.rule
            for index, step in enumerate(rule.value.steps):
                if references_pending and step.name in AFTER_REFERENCES:
                    page = with_references(page)
                    references_pending = False
                page = self._run_step(rule.part(step, "steps", index), page, context, rule.value)
        if references_pending:
            page = with_references(page)

        if path != GENERATED:
            if page.head and not _takes_the_front_matter(deliveries[0], path):
                lines.cut(page.text, [Cut(0, len(page.head), _NO_PLACE_FOR_FRONT_MATTER)])
            self._left_out += lines.left_out()
        if unresolved:
            self._report_unresolved(unresolved, path, deliveries[0].to, lines.is_left_out)
        return page

    def _run_step(self, step: Declared[Step], page: Page, context: StepContext, rule: Rule) -> Page:
        leaves_an_original = self._are_copies and rule.write != "edit"
        edited = run_step(step, page, context)
        if step.value.name == "template" and not leaves_an_original:
            with located(context.shown):  # no original is left to make up for a slip
                refuse_lost_lines(page, edited)
        why = f"taken out by the {step.value.name} step at {step.file}:{step.line()}"
        context.lines.follow(edited.text, why)
        return edited

    def _step_context(self, delivery: Delivery, path: str, lines: LineTracker) -> StepContext:
        values = delivery.sources.get(path, delivery.values) | {"to": delivery.to}
        values["target_meta"] = lambda: self._user_page(delivery.to).meta()
        values["target_body"] = lambda: self._user_page(delivery.to).body
        if path == GENERATED:
            shown = delivery.rule.file
        else:
            shown = self._documents.shown(path)
            values["file"] = self._source_file(delivery, path)

        has_known_format = markdown.is_markdown(path) or structured.is_structured(path)
        move = ModuleMove(
            path=path,
            to=delivery.to,
            moved=self._rewriter.moved if self._are_copies else {},
            rewrite_references=partial(self.rewrite_references, delivery, path, report=False),
            roots=self._rewriter.declared.roots,
        )
        return StepContext(
            path=path,
            format_path=path if has_known_format else delivery.to,
            shown=shown,
            values=values,
            move=move,
            user_text=lambda: self._user_page(delivery.to).body,
            lines=lines,
            templates=self._templates,
            regexes=self._regexes,
            renames=self._renames,
            searches=self._searches,
            findings=self._findings,
        )

    def _source_file(self, delivery: Delivery, path: str) -> SourceFile:
        def read() -> str:
            text = self._documents.read(path)
            return self.rewrite_references(delivery, path, text, report=False)

        return self._documents.file(delivery.sources[path], read, self._rewriter.moved.get(path))

    def _user_page(self, to: str) -> Page:
        """Return a target file without its managed blocks. It is empty if the file is missing."""
        if to not in self._user_pages:
            path = self._target.find(to)
            with located(to):
                text = decode(self._target.read(path).data) if path else ""
                self._user_pages[to] = Page.split(BlockSyntax(to).outside(text))
        return self._user_pages[to]

    def _report_unreadable_front_matter(self, page: Page, shown: str) -> None:
        with located(shown):
            page.meta()  # raises if the front matter never closes
        cause = "starts with ---, but what follows is not keys, so it is kept as text"
        self._findings.warn("front-matter", cause, "write key: value lines", shown, line=1)

    def _report_unresolved(
        self, left: set[str], path: str, to: str, is_left_out: Callable[[int], bool]
    ) -> None:
        # Steps may have moved lines, so the line numbers are taken from the original text.
        original = self._documents.read(path)
        unresolved = [
            mention
            for mention in self._rewriter.follow(original, path, to).unresolved
            if original[mention.start : mention.end] in left
        ]
        shown = self._documents.shown(path)
        cause = "has no counterpart in the target" if self._are_copies else CANNOT_FOLLOW
        found = Findings()
        report_unresolved(original, unresolved, shown, cause, found)
        self._findings.add(*(each for each in found if not is_left_out(each.line)))


def _takes_the_front_matter(delivery: Delivery, path: str) -> bool:
    return delivery.rule.value.write != "block" and path == next(iter(delivery.sources))
