"""Turn a delivery into units: read, run the steps, rewrite references."""

from collections.abc import Iterator, Mapping
from functools import partial

from transform.core.diagnostics import Findings, located, user_error
from transform.core.paths import safe_path
from transform.core.regexes import Regexes
from transform.core.templates import Templates
from transform.formats import markdown, structured
from transform.formats.blocks import BlockSyntax
from transform.formats.front_matter import Page
from transform.formats.text import as_text, decode, trimmed
from transform.mapping.documents import Documents, SourceFile, Values, page_of
from transform.mapping.keys import key_path, key_units
from transform.mapping.match import Delivery
from transform.mapping.python_edits import ModuleMove
from transform.mapping.references import Rewriter
from transform.mapping.renames import Renames
from transform.mapping.steps import AFTER_REFERENCES, STEPS, StepContext
from transform.sync.units import Inputs, Origin, Placement, Unit, UnitKind


class Renderer:
    def __init__(
        self,
        inputs: Inputs,
        templates: Templates,
        documents: Documents,
        rewriter: Rewriter,
        renames: Renames,
        moved: Mapping[str, str],
    ) -> None:
        self._documents, self._read, self._renames = documents, documents.read, renames
        self._inputs, self._templates = inputs, templates
        self._rewriter, self._moved = rewriter, moved
        self._source, self._findings = inputs.source, inputs.findings
        self._sought: dict[tuple[str, int, str], bool] = {}
        self._existing: dict[str, str] = {}
        self._regexes = Regexes()

    def units(self, delivery: Delivery) -> Iterator[Unit]:
        declared, rule = delivery.rule, delivery.rule.value
        origin = Origin(declared.file, declared.line(), tuple(delivery.sources))
        if rule.write == "keys":
            yield from self._keys(delivery, origin)
        elif rule.write == "block":
            body = _joined([page.body for page in self._pages(delivery).values()], delivery.to)
            if body.strip():
                mode, placement = self._mode(delivery), self._placement(delivery)
                unit = Unit(
                    delivery.to, body.encode(), origin, UnitKind.BLOCK, delivery.block, mode
                )
                yield unit._replace(placement=placement)
        else:
            otherwise = rule.otherwise and safe_path(self._inline(delivery, "otherwise"))
            unit = Unit(delivery.to, self._file(delivery), origin, mode=self._mode(delivery))
            yield unit._replace(once=rule.write == "once", otherwise=otherwise)

    def report_unfound(self) -> None:
        """A selector that matches nothing usually means that the source was reworded."""
        for (file, line, what), found in self._sought.items():
            if not found:
                cause = f"{what} is in none of the rule's files"
                self._findings.error(cause, "correct it, or set optional: true", file, line)

    def _file(self, delivery: Delivery) -> bytes:
        rule, saved = delivery.rule.value, None
        if len(delivery.sources) == 1 and rule.generate is None:
            (path,) = delivery.sources
            data = self._source.read(path).data
            if not rule.steps and (saved := as_text(data)) is None:
                if markdown.is_markdown(path):
                    cause = "is not UTF-8 text, so it is copied as it is, references included"
                    self._findings.warn(
                        "encoding", cause, "save it as UTF-8", self._source.shown(path)
                    )
                return data
            if saved is not None:
                text = self._rewritten(delivery, path, saved.content)
                if text == saved.content:
                    return data
                # Agents do not load Markdown behind a BOM, while some scripts need theirs.
                return text.encode() if markdown.is_markdown(delivery.to) else saved.encode(text)
        first, *rest = self._pages(delivery).values()
        if not rest:
            return first.text.encode()
        body = _joined([page.body for page in (first, *rest)], delivery.to)
        if structured.is_structured(delivery.to) and not structured.parses(delivery.to, body):
            raise user_error(f"joined, the sources make no valid {delivery.to}", "use write: keys")
        return (f"{first.head}\n{body}" if first.head else body).encode()

    def _keys(self, delivery: Delivery, origin: Origin) -> Iterator[Unit]:
        rule = delivery.rule.value
        for path, page in self._pages(delivery).items():
            values = delivery.sources.get(path, delivery.values)
            at = [self._templates.inline(key, values) for key in key_path(rule.at)]
            with located(*((self._source.shown(path), 0) if path else origin[:2])):
                value = structured.parse(path or "generated.yaml", page.text)
            own = origin._replace(sources=(path,)) if path else origin
            yield from key_units(rule, delivery.to, at, value, own)

    def _pages(self, delivery: Delivery) -> dict[str, Page]:
        """The edited text of each source, or under "" the generated one."""
        declared = delivery.rule
        if declared.value.generate is not None:
            with located(declared.file, declared.line("generate")):
                text = self._templates.document(declared.value.generate, self._about(delivery))
            return {"": self._edited(delivery, "", text, delivery.values)}
        pages, findings = {}, Findings()
        for path, values in delivery.sources.items():
            with findings.collecting():
                pages[path] = self._edited(delivery, path, self._read(path), values)
        findings.raise_errors()
        return pages

    def _edited(self, delivery: Delivery, path: str, text: str, values: Values) -> Page:
        declared, shown = delivery.rule, self._source.shown(path) if path else delivery.rule.file
        syntax = (
            path if markdown.is_markdown(path) or structured.is_structured(path) else delivery.to
        )
        page, rewritten = page_of(syntax, text), not path
        if page.is_unreadable and markdown.is_markdown(syntax):
            with located(shown):
                page.meta()
            cause = "starts with ---, but what follows is not keys, so it is kept as text"
            self._findings.warn("front-matter", cause, "write key: value lines", shown, 1)
        values = values | {"to": delivery.to}
        if path:
            values["file"] = self._source_file(delivery, path)
        follow = partial(self._rewritten, delivery, path, report=False)
        move = ModuleMove(path, delivery.to, self._moved, follow, self._rewriter.roots)
        for index, step in enumerate(declared.value.steps):
            if step.name in AFTER_REFERENCES and not rewritten:
                page, rewritten = page_of(syntax, self._rewritten(delivery, path, page.text)), True
            line = declared.line("steps", index)
            existing = partial(self._outside_blocks, delivery.to)
            sought = partial(self.note_sought, declared.file, line)
            renamed = partial(self._renames.made, path)
            scope = StepContext(
                syntax,
                shown,
                values,
                self._templates,
                self._regexes,
                self._findings,
                existing,
                sought,
                renamed,
                move,
            )
            with located(declared.file, line):
                page = STEPS[step.name](page, getattr(step, step.name), scope)
        return page if rewritten else page_of(syntax, self._rewritten(delivery, path, page.text))

    def note_sought(self, file: str, line: int, what: str, found: bool) -> None:
        self._sought[file, line, what] = found or self._sought.get((file, line, what), False)

    def _rewritten(self, delivery: Delivery, path: str, text: str, *, report: bool = True) -> str:
        if not delivery.rule.value.references:
            return text
        text, unresolved = self._rewriter.rewrite(text, path, delivery.to)
        if unresolved and report:
            # Steps have moved lines about, so the places are looked up in the original.
            original, line, done = self._read(path), 1, 0
            for start, end, new in self._rewriter.mentions(original, path, delivery.to):
                line, done = line + original.count("\n", done, start), start
                if new is None and original[start:end] in unresolved:
                    reference, shown = original[start:end], self._source.shown(path)
                    cause = f'"{reference}" has no new place'
                    self._findings.warn("unresolved", cause, "", shown, line, subject=reference)
        return text

    def _outside_blocks(self, to: str) -> str:
        if to not in self._existing:
            path = self._inputs.target.find(to)
            with located(to):
                text = decode(self._inputs.target.read(path).data) if path else ""
                self._existing[to] = Page.split(BlockSyntax(to).outside(text)).body
        return self._existing[to]

    def _source_file(self, delivery: Delivery, path: str) -> SourceFile:
        def read() -> str:
            return self._rewritten(delivery, path, self._read(path), report=False)

        return self._documents.file(delivery.sources[path], read, self._moved.get(path))

    def _about(self, delivery: Delivery) -> Values:
        files = [self._source_file(delivery, path) for path in delivery.sources]
        first = {"file": files[0]} if files else {}
        return delivery.values | first | {"to": delivery.to, "files": files}

    def _inline(self, delivery: Delivery, key: str) -> str:
        if not (template := getattr(delivery.rule.value, key)):
            return ""
        with located(delivery.rule.file, delivery.rule.line(key)):
            return self._templates.inline(template, delivery.values)

    def _placement(self, delivery: Delivery) -> Placement:
        declared, header = delivery.rule, ""
        if declared.value.header:
            with located(declared.file, declared.line("header")):
                values = self._about(delivery)
                if "file" in values:
                    values["meta"] = values["file"].meta
                header = self._templates.document(declared.value.header, values)
        return Placement(self._inline(delivery, "before"), self._inline(delivery, "after"), header)

    def _mode(self, delivery: Delivery) -> int:
        rule = delivery.rule.value
        if rule.mode is not None:
            return int(rule.mode, 8)
        copied = rule.generate is None and rule.write != "block"
        return (
            0o755
            if copied and self._source.read(next(iter(delivery.sources))).executable
            else 0o644
        )


def _joined(bodies: list[str], to: str) -> str:
    if len(bodies) > 1 and markdown.is_markdown(to):
        bodies = list(map(markdown.close_fence, bodies))
    return "\n".join(filter(None, map(trimmed, bodies)))
