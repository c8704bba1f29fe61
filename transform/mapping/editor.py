"""Produce the texts of a delivery: read or generate them, run the steps, rewrite references."""

from dataclasses import replace
from functools import partial

from transform.core.diagnostics import Findings, located
from transform.core.regexes import Regexes
from transform.core.templates import Templates
from transform.formats import markdown, structured
from transform.formats.blocks import BlockSyntax
from transform.formats.front_matter import Page
from transform.formats.text import decode
from transform.mapping.deliveries import Delivery
from transform.mapping.documents import Documents, SourceFile, Values, page_of
from transform.mapping.python_edits import ModuleMove
from transform.mapping.references import Rewriter
from transform.mapping.renames import Renames
from transform.mapping.searches import Searches
from transform.mapping.steps import AFTER_REFERENCES, StepContext, run_step
from transform.references.mentions import report_unresolved
from transform.references.migration import CANNOT_FOLLOW
from transform.sync.guards.words import refuse_lost_lines
from transform.sync.units import Inputs

GENERATED = ""
"""The path that stands for the text of a rule's `generate`, which is no source file."""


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
    ) -> None:
        self._target = inputs.target
        self._findings = inputs.findings
        self._templates = templates
        self._documents = documents
        self._rewriter = rewriter
        self._are_copies = rewriter.follower.moves.are_copies
        self._renames = renames
        self._searches = searches
        self._regexes = Regexes()
        self._user_texts: dict[str, str] = {}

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
            self._report_unresolved(left, path, delivery.to)
        return followed.text

    def _edit(self, path: str, text: str, deliveries: list[Delivery]) -> Page:
        contexts = [self._step_context(delivery, path) for delivery in deliveries]
        format_path = contexts[0].format_path
        page = page_of(format_path, text)
        if page.is_unreadable and markdown.is_markdown(format_path):
            self._report_unreadable_front_matter(page, contexts[0].shown)

        def with_references(page: Page) -> Page:
            return page_of(format_path, self.rewrite_references(deliveries[0], path, page.text))

        references_pending = path != GENERATED
        references_pending &= all(delivery.rule.value.references for delivery in deliveries)
        for delivery, context in zip(deliveries, contexts, strict=True):
            rule = delivery.rule
            for index, step in enumerate(rule.value.steps):
                if references_pending and step.name in AFTER_REFERENCES:
                    page = with_references(page)
                    references_pending = False
                edited = run_step(rule.part(step, "steps", index), page, context)
                if step.name == "template" and not self._are_copies:
                    with located(context.shown):  # no original is left to make up for a slip
                        refuse_lost_lines(page, edited)
                page = edited
        return with_references(page) if references_pending else page

    def _step_context(self, delivery: Delivery, path: str) -> StepContext:
        values = delivery.sources.get(path, delivery.values) | {"to": delivery.to}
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
            user_text=partial(self._user_text, delivery.to),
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

    def _user_text(self, to: str) -> str:
        """Return the body of a target file without its managed blocks, or "" if it is missing."""
        if to not in self._user_texts:
            path = self._target.find(to)
            with located(to):
                text = decode(self._target.read(path).data) if path else ""
                self._user_texts[to] = Page.split(BlockSyntax(to).outside(text)).body
        return self._user_texts[to]

    def _report_unreadable_front_matter(self, page: Page, shown: str) -> None:
        with located(shown):
            page.meta()  # raises if the front matter never closes
        cause = "starts with ---, but what follows is not keys, so it is kept as text"
        self._findings.warn("front-matter", cause, "write key: value lines", shown, line=1)

    def _report_unresolved(self, left: set[str], path: str, to: str) -> None:
        # Steps may have moved lines, so the line numbers are taken from the original text.
        original = self._documents.read(path)
        unresolved = [
            mention
            for mention in self._rewriter.follow(original, path, to).unresolved
            if original[mention.start : mention.end] in left
        ]
        shown = self._documents.shown(path)
        cause = "has no counterpart in the target" if self._are_copies else CANNOT_FOLLOW
        report_unresolved(original, unresolved, shown, cause, self._findings)
