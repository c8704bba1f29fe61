"""Produce the texts of a delivery: read or generate them, run the steps, rewrite references."""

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
            return {GENERATED: self._edit(delivery, GENERATED, text, delivery.values)}

        pages = {}
        errors = Findings()
        for path, values in delivery.sources.items():
            with errors.collecting():
                pages[path] = self._edit(delivery, path, self._documents.read(path), values)
        errors.raise_errors()
        return pages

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
        text, unresolved = self._rewriter.rewrite(text, path, delivery.to)
        if unresolved and report:
            self._report_unresolved(unresolved, path, delivery.to)
        return text

    def _edit(self, delivery: Delivery, path: str, text: str, values: Values) -> Page:
        rule = delivery.rule
        context = self._step_context(delivery, path, values)
        page = page_of(context.format_path, text)
        if page.is_unreadable and markdown.is_markdown(context.format_path):
            self._report_unreadable_front_matter(page, context.shown)

        references_pending = path != GENERATED
        for index, step in enumerate(rule.value.steps):
            if references_pending and step.name in AFTER_REFERENCES:
                text = self.rewrite_references(delivery, path, page.text)
                page = page_of(context.format_path, text)
                references_pending = False
            page = run_step(rule.part(step, "steps", index), page, context)
        if references_pending:
            text = self.rewrite_references(delivery, path, page.text)
            page = page_of(context.format_path, text)
        return page

    def _step_context(self, delivery: Delivery, path: str, values: Values) -> StepContext:
        values = values | {"to": delivery.to}
        if path == GENERATED:
            shown = delivery.rule.file
        else:
            shown = self._documents.shown(path)
            values["file"] = self._source_file(delivery, path)

        has_known_format = markdown.is_markdown(path) or structured.is_structured(path)
        move = ModuleMove(
            path=path,
            to=delivery.to,
            moved=self._rewriter.moved,
            rewrite_references=partial(self.rewrite_references, delivery, path, report=False),
            roots=self._rewriter.roots,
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

    def _report_unresolved(self, unresolved: set[str], path: str, to: str) -> None:
        # Steps may have moved lines, so the line numbers are taken from the original text.
        original = self._documents.read(path)
        shown = self._documents.shown(path)
        line = 1
        counted_to = 0
        for mention in self._rewriter.mentions(original, path, to):
            line += original.count("\n", counted_to, mention.start)
            counted_to = mention.start
            reference = original[mention.start : mention.end]
            if mention.new is None and reference in unresolved:
                cause = f'"{reference}" has no counterpart in the target'
                self._findings.warn("unresolved", cause, file=shown, line=line, subject=reference)
