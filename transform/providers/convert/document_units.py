"""The files that rules, skills, commands and subagents become."""

from collections.abc import Iterable, Iterator
from functools import partial

from transform.core.codes import LossCode
from transform.core.paths import parent
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.text import as_text, with_final_newline
from transform.providers.convert.context import Conversion
from transform.providers.convert.mentions import Mentions
from transform.providers.convert.noting import Noting
from transform.providers.convert.relink import Linker
from transform.providers.convert.routes import FileRoute, HiddenSkill, Routes
from transform.providers.documents.render import DocumentRenderer
from transform.providers.documents.respell import Respeller
from transform.providers.documents.skills import (
    Recipient,
    check_skill,
    folder_name,
    is_manual,
    skill_fields,
    skill_head,
)
from transform.providers.model import Document, Item
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import MANUAL, DocumentKind
from transform.sync.file_names import folded, why_unportable
from transform.sync.units import Origin, Place, Unit, item_unit, key_unit


class DocumentUnits:
    def __init__(self, conversion: Conversion, routes: Routes, linker: Linker) -> None:
        self._mentions = Mentions(conversion.source, routes)
        self._conversion = conversion
        self._linker = linker
        self._noting = Noting(conversion)
        self._renderers: dict[tuple[str, DocumentKind], DocumentRenderer] = {}

    def of(self, route: FileRoute) -> Iterator[Unit]:
        if route.as_skill:
            return self._skill(route)
        if not route.path:
            return iter(())
        return self._single_file(route)

    def _single_file(self, route: FileRoute) -> Iterator[Unit]:
        conversion = self._conversion
        document = route.document
        recipient = route.recipients[0]
        report_loss = conversion.reporter(document, recipient.profile)
        body = self._body(route)
        document = self._with_guarding_keys(document, recipient)
        text = self._renderer(recipient, document.kind).render(document, body, report_loss)
        origin = conversion.origin(recipient.profile, document.path)
        yield self._unit(route, text, document.kind, origin)
        listing = recipient.format.listed_in
        if listing is not None:
            yield item_unit(listing.file, listing.key, route.path, origin)

    def _with_guarding_keys(self, document: Document, recipient: Recipient) -> Document:
        """Add the keys that keep a file from the model, or from other agents that would load it."""
        conversion = self._conversion
        profile, fmt = recipient
        if document.kind is DocumentKind.COMMAND:
            needs_the_key = fmt.offered and fmt.takes(MANUAL) and conversion.is_agent(profile)
            if needs_the_key and conversion.is_user_only(document):
                return document._replace(fields=document.fields | {MANUAL: True})
            return document
        keys = conversion.hiding_keys(fmt, document.kind)
        if not keys:
            return document
        own_keys = {**document.audience.own_keys}
        own_keys[profile.name] = own_keys.get(profile.name, {}) | keys
        return document._replace(audience=document.audience._replace(own_keys=own_keys))

    def hiding(self, hidden: HiddenSkill) -> Iterator[Unit]:
        """Yield the setting that keeps a skill from an agent's model."""
        setting = hidden.recipient.format.disabled_in
        if setting is None:
            return
        name = folder_name(hidden.document)
        origin = self._conversion.origin(hidden.recipient.profile, hidden.document.path)
        if setting.value is None:
            yield item_unit(setting.file, setting.key, name, origin)
        else:
            yield key_unit(setting.file, [*setting.key, name], setting.value, origin)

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
        if document.kind is DocumentKind.SKILL and not document.description:
            shown = conversion.inputs.source.shown(document.path)
            fix = "add one; its first line stands in"
            conversion.inputs.findings.warn("skill", "the skill has no description", fix, shown)
        needs_the_key = is_manual(fields) and self._is_found_by_one_who_takes(MANUAL, route)
        also_kept = [MANUAL] if needs_the_key else []
        text = skill_head(document, fields, route.recipients, also_kept) + self._body(route)
        yield self._unit(route, text, DocumentKind.SKILL, conversion.origin(target, document.path))
        yield from self._other_files(route)

    def _is_found_by_one_who_takes(self, key: str, route: FileRoute) -> bool:
        """Whether any agent that knows this key loads the skill, although it is for others."""
        for agent in (*self._conversion.agents, self._conversion.source):
            fmt = agent.skills
            if fmt is None or key not in fmt.native_names:
                continue
            folders = [path_template(template).folder for template in fmt.loaded_paths]
            if parent(parent(route.path)).endswith(tuple(folders)):
                return True
        return False

    def _renderer(self, recipient: Recipient, kind: DocumentKind) -> DocumentRenderer:
        key = recipient.profile.name, kind
        if key not in self._renderers:
            source = self._conversion.source
            self._renderers[key] = DocumentRenderer(source, recipient.profile, recipient.format)
        return self._renderers[key]

    def _unit(self, route: FileRoute, text: str, kind: DocumentKind, origin: Origin) -> Unit:
        is_prose = kind is not DocumentKind.SKILL
        ours = self._noting.noted(route, text)
        theirs = self._as_it_stands(route, ours, kind)
        if theirs == ours:
            return Unit(route.path, ours.encode(), origin, prose=is_prose)
        return Unit(route.path, theirs.encode(), origin, prose=is_prose, our_spelling=ours.encode())

    def _as_it_stands(self, route: FileRoute, text: str, kind: DocumentKind) -> str:
        """Prefer the text of a file that is there already, if it means the same."""
        recipient = route.recipients[0]
        conversion = self._conversion
        is_adopted = Place(route.path) in conversion.inputs.adopted
        if not is_adopted and not conversion.has_files(recipient.format.path):
            return text
        existing = conversion.existing.document_text(route.path, text, kind, recipient)
        hiding_keys = conversion.hiding_keys(recipient.format, kind)
        if existing == text or not hiding_keys:
            return existing
        page = Page.split(existing)
        if hiding_keys.items() <= page.meta().items():
            return existing
        return self._noting.noted(route, page.edited(hiding_keys).text)

    def _body(self, route: FileRoute) -> str:
        document = route.document
        profiles = [recipient.profile for recipient in route.recipients]
        body = self._mentions.renamed(document.body, profiles[0])
        if document.kind is DocumentKind.RULE:
            own_format = None if route.as_skill else route.recipients[0].format
            body = self._linker.move_instructions(
                body, document.path, route.path, profiles, own_format
            )
        else:
            body = self._linker.move_prompt(body, document.path, route.path, profiles[0])
        is_plain = document.kind is DocumentKind.RULE and not route.as_skill
        if not is_plain or document.found_at in self._conversion.source_skill_paths:
            body = self._respeller(route).translated(body)
        if document.files and not route.as_skill:
            folder = self._linker.new_path(parent(document.path), profiles[0])
            body = f"The files that this text names are in `{folder}/`.\n\n{body.lstrip()}"
        return body if document.kind is DocumentKind.SKILL else with_final_newline(body)

    def _respeller(self, route: FileRoute) -> Respeller:
        """Choose the grammar of the recipient that fills in the most. The others get it as text."""
        conversion = self._conversion
        document = route.document
        recipient = max(route.recipients, key=lambda each: len(each.format.placeholders.signs))

        def report_loss(code: LossCode, cause: str, fix: str, names: Iterable[str] = ()) -> None:
            for each in route.recipients:
                conversion.reporter(document, each.profile)(code, cause, fix, names)

        return Respeller(
            conversion.placeholders_of(document),
            recipient.format.placeholders,
            conversion.inputs.source.has,
            report_loss,
            folder=partial(self._linker.new_path, parent(document.path), recipient.profile),
        )

    def _other_files(self, route: FileRoute) -> Iterator[Unit]:
        target = route.recipients[0].profile
        names: dict[str, str] = {}
        for name, file in route.document.files:
            old_path = f"{parent(route.document.path)}/{name}"
            if obstacle := _why_unportable(name, names.setdefault(folded(name), name)):
                report_loss = self._conversion.losses.reporter(Item(old_path), None)
                report_loss("left-out", obstacle, "only this file is left out until you rename it")
                continue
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
        conversion = self._conversion
        file = f"{parent(path)}/{manual.path}"
        is_a_source = conversion.in_place and file in conversion.config.coverage.mapped
        if manual.path not in dict(document.files) and not is_a_source:
            yield Unit(file, manual.data, conversion.origin(agent.profile, document.path))


def _why_unportable(name: str, first_spelling: str) -> str:
    """Return why some systems could not check a file of a skill out, or "" if all can."""
    if name != first_spelling:
        return f"its name differs from {first_spelling} only in letter case or accents"
    return next(filter(None, map(why_unportable, name.split("/"))), "")
