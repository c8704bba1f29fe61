"""The files that rules, skills, commands and subagents become."""

from collections.abc import Iterator, Sequence

from transform.core.paths import parent
from transform.formats import markdown
from transform.formats.text import as_text
from transform.providers.convert.context import Conversion
from transform.providers.convert.relink import Linker
from transform.providers.convert.routing import FileRoute
from transform.providers.documents.placeholders import translated
from transform.providers.documents.render import DocumentRenderer
from transform.providers.documents.skills import (
    SkillLoader,
    check_skill,
    is_manual,
    says_manual,
    skill_fields,
    skill_head,
)
from transform.providers.losses import ReportLoss
from transform.providers.model import Document
from transform.providers.profile.schema import DocumentKind, Placeholders, Profile
from transform.sync.units import Unit, item_unit


class Copier:
    def __init__(self, conversion: Conversion, linker: Linker) -> None:
        self._conversion, self._linker = conversion, linker
        self._composers: dict[tuple[str, DocumentKind], DocumentRenderer] = {}

    def units(self, copy: FileRoute) -> Iterator[Unit]:
        return self._skill(copy) if copy.as_skill else self._file(copy)

    def _file(self, copy: FileRoute) -> Iterator[Unit]:
        conversion, document = self._conversion, copy.document
        target, fmt = copy.readers[0]
        if (composer := self._composers.get((target.name, document.kind))) is None:
            composer = DocumentRenderer(conversion.source, target, fmt)
            self._composers[target.name, document.kind] = composer
        report_loss = conversion.losses.of(document.path, target)
        text = composer.compose(document, self._body(copy, report_loss), report_loss)
        if conversion.is_occupied(fmt.path):
            text = conversion.existing.document(copy.path, text, document.kind, target, fmt)
        origin = conversion.origin(target, document.path)
        yield Unit(copy.path, text.encode(), origin, prose=True)
        if fmt.listed_in:
            yield item_unit(fmt.listed_in.file, fmt.listed_in.key, copy.path, origin)

    def _body(self, copy: FileRoute, report_loss: ReportLoss) -> str:
        document, (target, fmt) = copy.document, copy.readers[0]
        if document.kind is DocumentKind.RULE:
            readers = [profile for profile, _ in copy.readers]
            return self._linker.moved(document.body, document.path, copy.path, readers)
        body = self._linker.relinked(document.body, document.path, copy.path, target)
        if document.kind is not DocumentKind.COMMAND:
            return body
        exists = self._conversion.inputs.source.has
        return translated(body, self._syntax(document), fmt.placeholders, exists, report_loss)

    def _syntax(self, command: Document) -> Placeholders:
        conversion = self._conversion
        was_skill = command.place in conversion.skill_places
        # A skill without placeholders of its own kept those of the command that it was made from.
        fmt = conversion.profiles.neutral.commands if was_skill else conversion.source.commands
        return fmt.placeholders if fmt else Placeholders()

    def _skill(self, copy: FileRoute) -> Iterator[Unit]:
        conversion, (document, path, readers, _) = self._conversion, copy
        fields, target = skill_fields(document), readers[0][0]
        check_skill(document, fields, conversion.source, readers, conversion.losses)
        origin = conversion.origin(target, document.path)
        if is_manual(fields):
            yield from self._manual_files(document, path or document.path, readers)
        if not path:
            return
        if document.kind is DocumentKind.SKILL and not document.description:
            cause, shown = (
                "the skill has no description",
                conversion.inputs.source.shown(document.path),
            )
            conversion.inputs.findings.warn(
                "skill", cause, "add one; its first line stands in", shown
            )
        if document.is_always_on:
            cause = "always-on text becomes a skill"
            conversion.losses.add(
                document.path, target, "activation", cause, "it loads only when it seems to fit"
            )
        body = self._body(copy, conversion.losses.of(document.path, target))
        text = skill_head(document, fields, readers) + body
        if conversion.is_occupied(readers[0][1].path):
            text = conversion.existing.document(path, text, DocumentKind.SKILL, *readers[0])
        yield Unit(path, text.encode(), origin)
        yield from self._other_files(document, path, target)

    def _other_files(self, document: Document, path: str, target: Profile) -> Iterator[Unit]:
        conversion = self._conversion
        for name, (data, mode) in document.files:
            old, new = f"{parent(document.path)}/{name}", f"{parent(path)}/{name}"
            if b"../" in data and markdown.is_markdown(name) and (text := as_text(data)):
                data = text.encode(self._linker.relinked(text.content, old, new, target))
            yield Unit(
                new, data, conversion.origin(target, old), mode=0o755 if mode & 0o100 else 0o644
            )

    def _manual_files(
        self, document: Document, path: str, readers: Sequence[SkillLoader]
    ) -> Iterator[Unit]:
        for target, fmt in readers:
            if not (manual := fmt.manual_file) or target.is_layout:
                continue
            if manual.path not in dict(document.files):
                origin = self._conversion.origin(target, document.path)
                yield Unit(f"{parent(path)}/{manual.path}", manual.written, origin)
            elif not says_manual(manual, dict(document.files)[manual.path]):
                cause = f"its own {manual.path} lets the agent start it"
                self._conversion.losses.add(
                    document.path, target, "activation", cause, "forbid that there"
                )
