"""Make the units that put the chosen items of a kit into the neutral layout."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from transform.core.diagnostics import Findings, user_error
from transform.core.loss_ids import Accepted
from transform.core.paths import SKILL_FILE, basename, join, parent
from transform.formats.front_matter import Page
from transform.formats.text import Text
from transform.kits.catalog import KitCatalog
from transform.kits.clashes import report_clash
from transform.kits.items import ItemKind, KitSelection
from transform.kits.layout import KitLayout, Offer
from transform.kits.plugins import PLUGIN_ROOT
from transform.kits.scripts import Scripts
from transform.providers.convert.context import Conversion
from transform.providers.convert.units import routed_units
from transform.providers.losses import Losses
from transform.providers.model import AgentConfig, Document, Entry
from transform.providers.profile.path_template import PathTemplate, path_template
from transform.providers.profile.schema import DocumentKind
from transform.providers.profile.tiers import tier_of
from transform.providers.profiles import NEUTRAL, Profiles
from transform.providers.settings.mcp.model import Server
from transform.sync.target import KIT_FILES
from transform.sync.units import Inputs, Origin, Output, Place, Unit, UnitKind


def take_kit(name: str, selection: KitSelection, accept: Sequence[str], inputs: Inputs) -> Output:
    """Generate the units of the job `name`."""
    return _Kit(name, selection, accept, inputs).output()


class _Kit:
    def __init__(
        self, name: str, selection: KitSelection, accept: Sequence[str], inputs: Inputs
    ) -> None:
        self._name = name
        self._selection = selection
        self._accepted = Accepted(accept)
        self._inputs = inputs
        self._source = inputs.source
        # A source is always in the layout of a project, and never brings profiles of its own.
        self._source_profiles = Profiles(inputs.target.root)
        tier = tier_of(inputs.target.checkout)
        self._profiles = Profiles(inputs.target.root, tier) if tier else self._source_profiles

    def output(self) -> Output:
        findings = self._inputs.findings
        catalog = KitCatalog(self._source, self._source_profiles)
        offers = catalog.select(self._selection, findings)
        if not offers and not findings.errors and not self._inputs.may_be_empty:
            findings.add(*catalog.errors)
            cause = "has no skill, rule, command or subagent to take"
            raise user_error(cause, 'see what it has with "add --list"', self._source.label or ".")

        output = Output()
        taken_as: dict[tuple[ItemKind, str], Offer] = {}
        for offer in offers:
            name = self._selection.rename.get(str(offer.id), offer.id.name)
            first = taken_as.setdefault((offer.id.kind, name.casefold()), offer)
            if first is not offer:
                cause = f'{first.id} and {offer.id} would both be named "{name}"'
                findings.error(cause, f"add --rename {offer.id}=NAME", self._source.label)
                continue
            with findings.collecting(self._source.shown(offer.path)):
                units = list(self._units(offer, name))
                report_clash(offer.id, name, units, self._inputs)
                output.units += units
                output.items[str(offer.id)] = [
                    Place(each.path, each.kind, each.part) for each in units
                ]
        output.units = list({(unit.path, unit.part): unit for unit in output.units}.values())
        output.coverage.mapped = {path for unit in output.units for path in unit.origin.sources}
        output.invalid = self._report_invalid(catalog)
        self._warn_of_plugin_root(output.units)
        return output

    def _units(self, offer: Offer, name: str) -> Iterator[Unit]:
        layout, document = offer.layout, offer.document
        if layout is None:
            yield from self._skill(offer, name)
        elif document is None:
            yield from self._settings(offer, name, layout)
        else:
            yield from self._document(offer, document, name, layout)

    def _skill(self, offer: Offer, name: str) -> Iterator[Unit]:
        folder = parent(offer.path)
        new_folder = parent(self._template(DocumentKind.SKILL).path(name))
        main = self._copy(offer.path, f"{new_folder}/{SKILL_FILE}")
        is_renamed = name != (basename(folder) or offer.id.name)
        yield main._replace(content=_named(main.content, name)) if is_renamed else main
        for path in sorted(self._source.walk(folder)):
            if path != offer.path:
                yield self._copy(path, join(new_folder, path[len(folder) :].lstrip("/")))

    def _document(
        self, offer: Offer, document: Document, name: str, layout: KitLayout
    ) -> Iterator[Unit]:
        fields = document.fields
        if name != document.name and "name" in fields:
            fields = fields | {"name": name}
        elif layout.provider == NEUTRAL and document.has_own_file:
            yield self._copy(offer.path, self._template(document.kind).path(name))
            return
        renamed = document._replace(name=name, fields=fields)
        yield from self._converted(layout, AgentConfig(layout.config.profile, documents=[renamed]))

    def _settings(self, offer: Offer, name: str, layout: KitLayout) -> Iterator[Unit]:
        destination = join(f"{KIT_FILES}/{self._name}", layout.folder)
        in_home = self._inputs.target.is_home
        scripts = Scripts(self._source, layout.folder, destination, in_home=in_home)
        settings: dict[str, list[Entry]] = defaultdict(list)
        for kind, entries in layout.config.settings.items():
            for entry in filter(offer.entries.__contains__, entries):
                entry = replace(entry, name=name) if isinstance(entry, Server) else entry
                settings[kind].append(scripts.moved(entry))
        yield from self._converted(layout, AgentConfig(layout.config.profile, settings=settings))
        for path, new_path in scripts.copies.items():
            yield self._copy(path, new_path)

    def _converted(self, layout: KitLayout, config: AgentConfig) -> Iterator[Unit]:
        inputs = self._inputs._replace(source=layout.tree, adopted={})
        conversion = Conversion(config, [self._profiles.neutral], self._profiles, inputs, Losses())
        _, units = routed_units(conversion)
        conversion.losses.report(inputs.findings, layout.tree, [NEUTRAL], self._accepted)
        self._report_unread(layout, config)
        for unit in units:
            sources = tuple(join(layout.folder, path) for path in unit.origin.sources)
            for path in sources:
                self._source.read(self._source.spelling(path))  # so that the guards know of it
            yield unit._replace(origin=Origin(self._name, sources=sources))

    def _report_unread(self, layout: KitLayout, config: AgentConfig) -> None:
        """Report what was lost in reading these documents, and nothing of the others."""
        files = {layout.tree.shown(document.path) for document in config.documents}
        found = Findings()
        layout.reading.losses.report(found, layout.tree, [NEUTRAL], self._accepted)
        self._inputs.findings.add(*(each for each in found if each.file in files))

    def _copy(self, path: str, new_path: str) -> Unit:
        file = self._source.read(path)
        mode = 0o755 if file.executable else 0o644
        return Unit(new_path, file.data, Origin(self._name, sources=(path,)), mode=mode)

    def _template(self, kind: DocumentKind) -> PathTemplate:
        fmt = self._profiles.neutral.documents(kind)
        if fmt is None:
            raise user_error(
                f"has no place for {kind}", f'add "{kind}"', self._profiles.neutral.file
            )
        return path_template(fmt.path)

    def _report_invalid(self, catalog: KitCatalog) -> frozenset[str]:
        """Name the files that a wildcard may have missed, and return their paths."""
        if not self._selection.has_a_wildcard:
            return frozenset()
        for error in catalog.errors:
            cause = f"{error.cause}, so nothing is taken from it"
            self._inputs.findings.warn("unknown", cause, error.fix, error.file, error.line)
        start = f"{self._source.label}/"
        return frozenset(error.file.removeprefix(start) for error in catalog.errors)

    def _warn_of_plugin_root(self, units: list[Unit]) -> None:
        """Say it once for each file, since the user's correction is an edit like any other."""
        for unit in units:
            is_text = unit.path.endswith((".md", ".json"))
            is_used = not is_text if unit.path.startswith(KIT_FILES) else unit.kind is UnitKind.FILE
            uses_it = is_used and PLUGIN_ROOT.encode() in unit.content
            if uses_it and not self._inputs.owner(Place(unit.path)):
                cause = f"it uses ${PLUGIN_ROOT}, which is set only for an installed plugin"
                self._inputs.findings.warn("missing", cause, "correct that here", unit.path)


def _named(content: bytes, name: str) -> bytes:
    """Return a skill's main file under another name, which has to be that of its folder."""
    text = Text.decode(content)
    page = Page.split(text.content)
    if page.meta().get("name") == name:
        return content
    return text.encode(page.edited({"name": name}).text)
