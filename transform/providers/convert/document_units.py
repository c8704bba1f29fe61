"""The files that rules, skills, commands and subagents become."""

from collections.abc import Iterator

from transform.core.paths import parent
from transform.formats import markdown
from transform.formats.text import as_text
from transform.providers.convert.context import Conversion
from transform.providers.convert.relink import Linker
from transform.providers.convert.routes import FileRoute
from transform.providers.documents.placeholders import translated
from transform.providers.documents.render import DocumentRenderer
from transform.providers.documents.skills import (
    Recipient,
    check_skill,
    is_manual,
    says_manual,
    skill_fields,
    skill_head,
)
from transform.providers.losses import ReportLoss
from transform.providers.model import Document
from transform.providers.profile.schema import DocumentKind, Placeholders
from transform.sync.units import Unit, item_unit


class DocumentUnits:
    def __init__(self, conversion: Conversion, linker: Linker) -> None:
        self._conversion = conversion
        self._linker = linker
        self._renderers: dict[tuple[str, DocumentKind], DocumentRenderer] = {}

    def of(self, route: FileRoute) -> Iterator[Unit]:
        if route.as_skill:
            return self._skill(route)
        return self._single_file(route)

    def _single_file(self, route: FileRoute) -> Iterator[Unit]:
        conversion = self._conversion
        document = route.document
        recipient = route.recipients[0]
        report_loss = conversion.losses.reporter(document.path, recipient.profile)
        body = self._body(route, report_loss)
        text = self._renderer(recipient, document.kind).render(document, body, report_loss)
        text = self._as_it_stands(route, text, document.kind)
        origin = conversion.origin(recipient.profile, document.path)
        yield Unit(route.path, text.encode(), origin, prose=True)
        listing = recipient.format.listed_in
        if listing is not None:
            yield item_unit(listing.file, listing.key, route.path, origin)

    def _skill(self, route: FileRoute) -> Iterator[Unit]:
        conversion = self._conversion
        document = route.document
        fields = skill_fields(document)
        agents = [each for each in route.recipients if conversion.is_agent(each.profile)]
        check_skill(document, fields, conversion.source, agents, conversion.losses)
        if is_manual(fields):
            for agent in agents:
                yield from self._manual_file(document, route.path or document.path, agent)
        if not route.path:
            return

        target = route.recipients[0].profile
        report_loss = conversion.losses.reporter(document.path, target)
        if document.kind is DocumentKind.SKILL and not document.description:
            shown = conversion.inputs.source.shown(document.path)
            fix = "add one; its first line stands in"
            conversion.inputs.findings.warn("skill", "the skill has no description", fix, shown)
        if document.is_always_on:
            fix = "it loads only when it seems to fit"
            report_loss("activation", "always-on text becomes a skill", fix)
        body = self._body(route, report_loss)
        text = skill_head(document, fields, route.recipients) + body
        text = self._as_it_stands(route, text, DocumentKind.SKILL)
        yield Unit(route.path, text.encode(), conversion.origin(target, document.path))
        yield from self._other_files(route)

    def _renderer(self, recipient: Recipient, kind: DocumentKind) -> DocumentRenderer:
        key = recipient.profile.name, kind
        if key not in self._renderers:
            source = self._conversion.source
            self._renderers[key] = DocumentRenderer(source, recipient.profile, recipient.format)
        return self._renderers[key]

    def _as_it_stands(self, route: FileRoute, text: str, kind: DocumentKind) -> str:
        """Prefer the text of a file that is there already, if it means the same."""
        recipient = route.recipients[0]
        if not self._conversion.has_files(recipient.format.path):
            return text
        return self._conversion.existing.document_text(route.path, text, kind, recipient)

    def _body(self, route: FileRoute, report_loss: ReportLoss) -> str:
        document = route.document
        if document.kind is DocumentKind.RULE:
            profiles = [recipient.profile for recipient in route.recipients]
            return self._linker.move_instructions(
                document.body, document.path, route.path, profiles
            )
        target, fmt = route.recipients[0]
        body = self._linker.move_prompt(document.body, document.path, route.path, target)
        if document.kind is not DocumentKind.COMMAND:
            return body
        exists = self._conversion.inputs.source.has
        return translated(body, self._placeholders(document), fmt.placeholders, exists, report_loss)

    def _placeholders(self, command: Document) -> Placeholders:
        """Return the syntax of the placeholders in a command of the source."""
        conversion = self._conversion
        fmt = conversion.source.commands
        if command.found_at in conversion.source_skill_paths:
            # When the command became a skill, it kept the neutral placeholders.
            fmt = conversion.profiles.neutral.commands
        return fmt.placeholders if fmt else Placeholders()

    def _other_files(self, route: FileRoute) -> Iterator[Unit]:
        target = route.recipients[0].profile
        for name, file in route.document.files:
            old_path = f"{parent(route.document.path)}/{name}"
            new_path = f"{parent(route.path)}/{name}"
            data = file.data
            may_link_outside = b"../" in data and markdown.is_markdown(name)
            text = as_text(data) if may_link_outside else None
            if text is not None:
                moved = self._linker.move_prompt(text.content, old_path, new_path, target)
                data = text.encode(moved)
            mode = 0o755 if file.executable else 0o644
            yield Unit(new_path, data, self._conversion.origin(target, old_path), mode=mode)

    def _manual_file(self, document: Document, path: str, agent: Recipient) -> Iterator[Unit]:
        """Yield the file that keeps this agent from starting the skill, if it needs one."""
        manual = agent.format.manual_file
        if manual is None:
            return
        own_file = dict(document.files).get(manual.path)
        if own_file is None:
            origin = self._conversion.origin(agent.profile, document.path)
            yield Unit(f"{parent(path)}/{manual.path}", manual.data, origin)
        elif not says_manual(manual, own_file):
            report_loss = self._conversion.losses.reporter(document.path, agent.profile)
            cause = f"its own {manual.path} lets the agent start it"
            report_loss("activation", cause, "forbid that there")
