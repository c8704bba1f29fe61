"""Turn a delivery into units: a whole file, a block, or keys."""

from collections.abc import Iterator

from transform.core.diagnostics import located, user_error
from transform.core.paths import safe_path
from transform.core.templates import Templates
from transform.formats import markdown, structured
from transform.formats.front_matter import Page
from transform.formats.text import Text, as_text, trimmed
from transform.mapping.deliveries import Delivery
from transform.mapping.editor import GENERATED, PageEditor
from transform.mapping.keys import key_path, key_units
from transform.sync.units import Inputs, Origin, Placement, Unit, UnitKind

_PLAIN_MODE = 0o644
_EXECUTABLE_MODE = 0o755


class Renderer:
    def __init__(self, inputs: Inputs, templates: Templates, editor: PageEditor) -> None:
        self._source = inputs.source
        self._target = inputs.target
        self._findings = inputs.findings
        self._templates = templates
        self._editor = editor

    def units(self, delivery: Delivery) -> Iterator[Unit]:
        rule = delivery.rule
        origin = delivery.origin
        if rule.value.write == "keys":
            yield from self._key_units(delivery, origin)
        elif rule.value.write == "block":
            if unit := self._block_unit(delivery, origin):
                yield unit
        elif rule.value.write == "edit":
            yield from self._edit_units(delivery, origin)
        else:
            yield self._file_unit(delivery, origin)

    def _edit_units(self, delivery: Delivery, origin: Origin) -> Iterator[Unit]:
        """Yield the target's own file with the steps' edits, unless they have been made."""
        path = self._target.find(delivery.to)
        if path is None or self._target.ignored([path]):
            if not delivery.rule.value.optional:
                cause = f"the target has no {delivery.to} that git would track"
                raise user_error(cause, "fix the path or set optional: true")
            return
        file = self._target.read(path)
        with located(path):
            original = Text.decode(file.data)
        text = self._editor.edit_target(delivery, original.content)
        if self._editor.edit_target(delivery, text) != text:
            cause = f"the steps would edit {path} again on each run"
            raise user_error(cause, "have them leave an edited text as it is")
        if text != original.content:
            yield Unit(path, original.encode(text), origin, mode=file.mode, replaces=path)

    def _file_unit(self, delivery: Delivery, origin: Origin) -> Unit:
        rule = delivery.rule.value
        otherwise = safe_path(self._render_key(delivery, "otherwise")) if rule.otherwise else ""
        is_copy = len(delivery.sources) == 1 and rule.generate is None and not rule.steps
        content = self._copied_content(delivery) if is_copy else self._edited_content(delivery)
        return Unit(
            path=delivery.to,
            content=content,
            origin=origin,
            mode=self._mode(delivery),
            once=rule.write == "once",
            otherwise=otherwise,
        )

    def _copied_content(self, delivery: Delivery) -> bytes:
        """Return the bytes of the only source file, with nothing changed but its references."""
        (path,) = delivery.sources
        data = self._source.read(path).data
        original = as_text(data)
        if original is None:
            if markdown.is_markdown(path):
                cause = "is not UTF-8 text, so it is copied as it is, references included"
                self._findings.warn("encoding", cause, "save it as UTF-8", self._source.shown(path))
            return data

        text = self._editor.rewrite_references(delivery, path, original.content)
        if text == original.content:
            return data
        # Agents do not load Markdown that starts with a BOM, while some scripts need theirs.
        if markdown.is_markdown(delivery.to):
            return text.encode()
        return original.encode(text)

    def _edited_content(self, delivery: Delivery) -> bytes:
        """Return the edited texts as one file, which has the front matter of the first."""
        pages = list(self._editor.pages(delivery).values())
        if len(pages) == 1:
            return pages[0].text.encode()

        text = _join_bodies(pages, delivery.to)
        if structured.is_structured(delivery.to) and not structured.parses(delivery.to, text):
            cause = f"joining the sources as text makes an invalid {delivery.to}"
            raise user_error(cause, "use write: keys")
        if pages[0].head:
            text = f"{pages[0].head}\n{text}"
        return text.encode()

    def _block_unit(self, delivery: Delivery, origin: Origin) -> Unit | None:
        """Return the delivery's block, or None if it would be empty."""
        pages = list(self._editor.pages(delivery).values())
        body = _join_bodies(pages, delivery.to)
        if not body.strip():
            return None
        return Unit(
            path=delivery.to,
            content=body.encode(),
            origin=origin,
            kind=UnitKind.BLOCK,
            part=delivery.block,
            mode=self._mode(delivery),
            once=delivery.rule.value.seed,
            placement=self._placement(delivery),
        )

    def _placement(self, delivery: Delivery) -> Placement:
        return Placement(
            header=self._header(delivery),
            before=self._render_key(delivery, "before"),
            after=self._render_key(delivery, "after"),
        )

    def _header(self, delivery: Delivery) -> str:
        rule = delivery.rule
        if not rule.value.header:
            return ""
        with rule.located("header"):
            values = self._editor.values_with_files(delivery)
            if "file" in values:
                values["meta"] = values["file"].meta
            return self._templates.document(rule.value.header, values)

    def _key_units(self, delivery: Delivery, origin: Origin) -> Iterator[Unit]:
        rule = delivery.rule
        for path, page in self._editor.pages(delivery).items():
            values = delivery.sources.get(path, delivery.values)
            at = [self._templates.inline(key, values) for key in key_path(rule.value.at)]
            if path == GENERATED:
                with rule.located():
                    value = structured.parse("generated.yaml", page.text)
                page_origin = origin
            else:
                with located(self._source.shown(path)):
                    value = structured.parse(path, page.text)
                page_origin = origin._replace(sources=(path,))
            yield from key_units(rule.value, delivery.to, at, value, page_origin)

    def _render_key(self, delivery: Delivery, key: str) -> str:
        """Render the template that the rule has under `key`."""
        template = getattr(delivery.rule.value, key)
        if not template:
            return ""
        with delivery.rule.located(key):
            return self._templates.inline(template, delivery.values)

    def _mode(self, delivery: Delivery) -> int:
        rule = delivery.rule.value
        if rule.mode is not None:
            return int(rule.mode, base=8)
        if rule.generate is not None or rule.write == "block":
            return _PLAIN_MODE
        first_path = next(iter(delivery.sources))
        return _EXECUTABLE_MODE if self._source.read(first_path).executable else _PLAIN_MODE


def _join_bodies(pages: list[Page], to: str) -> str:
    """Join the bodies that are not empty, with a blank line between them."""
    bodies = [page.body for page in pages]
    if len(bodies) > 1 and markdown.is_markdown(to):
        # A fence that one body leaves open would swallow the next.
        bodies = [markdown.close_fence(body) for body in bodies]
    bodies = [trimmed(body) for body in bodies]
    return "\n".join(body for body in bodies if body)
