"""Compare what one agent loads with what the source meant it to have."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from transform.core.paths import join
from transform.providers.convert.context import Conversion
from transform.providers.convert.readback.differences import report_activation, report_placeholders
from transform.providers.convert.readback.never_wider import (
    Limits,
    Widening,
    document_widens,
    entry_widens,
)
from transform.providers.convert.readback.origins import Arrival, Origins
from transform.providers.convert.routes import Routes
from transform.providers.discover import match_document
from transform.providers.losses import ReportLoss, short_list
from transform.providers.model import Audience, Document, Entry, Item
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import Activation, DocumentKind
from transform.providers.settings import KINDS
from transform.providers.view.instructions import bytes_down_to
from transform.providers.view.model import AgentView, LoadedText
from transform.sync.units import Place


class Comparison:
    def __init__(
        self, conversion: Conversion, routes: Routes, origins: Origins, view: AgentView
    ) -> None:
        self._conversion = conversion
        self._routes = routes
        self._origins = origins
        self._view = view
        self._agent = view.agent
        self._widenings: list[Widening] = []
        self._arrived: set[Item] = set()
        self._own_entries = {each.place for each in routes.entries if each.agent == view.agent.name}

    def run(self) -> list[Widening]:
        """Report each difference as a loss, but for those that are wider, which are returned."""
        arrivals = self._origins.arrivals(self._view)
        for arrival in arrivals:
            self._arrived.add(arrival.item)
            if isinstance(arrival.loaded, LoadedText):
                self._compare_text(arrival.source, arrival.loaded)
            elif arrival.is_whole_file:
                self._compare_document(arrival.item, arrival.source, arrival.loaded)
        for kind in KINDS:
            entries = self._view.settings[kind.name]
            for entry in entries:
                self._compare_entry(entry)
            if kind.adds_up:
                self._report_repeated_entries(entries)
        for item, places in repeats(arrivals).items():
            cause = f"it arrives twice, from {places[0]} and from {places[1]}"
            fix = "remove a copy that is not generated, if there is one"
            if self._conversion.is_from_an_agent:
                fix = '"transform init" keeps one copy'
            self._reporter(item)("twice", cause, fix)
        self._report_missing_documents()
        self._report_missing_entries()
        self._report_size()
        return self._widenings

    def _reporter(self, item: Item) -> ReportLoss:
        return self._conversion.losses.reporter(item, self._agent)

    def _compare_text(self, source: Document, text: LoadedText) -> None:
        self._check_audience(source.item, source.audience, text.path)
        if source.project and not text.folder and not text.imported_by:
            cause = f"what is meant for {source.project}/ is loaded in every session"
            self._widen(source.item, {"always": cause}, text.path)
        if self._view.confined_by and not source.project:
            skipped = "it is skipped in a subfolder, and at times the skills are too"
            cause = f"{skipped}, as {self._view.confined_by} closes files"
            self._reporter(source.item)("hidden", cause, "start the agent at the root")
        fmt = self._agent.instructions
        if text.imported_by and fmt is not None and fmt.imports_below_start:
            cause = f"the import in {text.imported_by} is skipped when it starts in a subfolder"
            fix = f"without that line, it gets a copy in {fmt.copy_to}, if git tracks that"
            self._reporter(Item(text.path))("hidden", cause, fix)

    def _compare_document(self, item: Item, source: Document, loaded: Document) -> None:
        conversion = self._conversion
        if source.audience.providers:
            self._check_audience(item, source.audience, _folder_of(loaded))
        if _is_the_same_rule(source, loaded) and not self._view.editor_only:
            return
        is_user_only = conversion.is_user_only(source)
        if lost := document_widens(source, loaded, self._agent, is_user_only=is_user_only):
            self._widen(item, lost, loaded.path)
            return
        if self._is_a_spare(source, loaded):
            return
        report_loss = self._reporter(item)
        report_activation(source, loaded, report_loss)
        if loaded.path == source.path and (unknown := loaded.tools.untranslated):
            cause = f"there is no tool like {short_list(unknown)}"
            report_loss("tool", cause, "only those tools are left out", unknown)
        is_editor_only = self._view.editor_only and Place(loaded.path) in self._view.editor_only
        if is_editor_only and source.activation is not Activation.MANUAL:
            cause = f"its CLI does not load this from {_folder_of(loaded)}"
            report_loss("hidden", cause, "only its editor does")
        fmt = self._agent.documents(loaded.kind)
        if fmt is not None and loaded.kind is not DocumentKind.RULE:
            syntax = conversion.placeholders_of(source)
            files = conversion.inputs.source
            report_placeholders(source, syntax, loaded, fmt.placeholders, files, report_loss)

    def _is_a_spare(self, source: Document, loaded: Document) -> bool:
        """Whether it is a skill that stands in for other agents, and that no model is offered."""
        if loaded.kind is source.kind or loaded.activation is not Activation.MANUAL:
            return False
        return not self._origins.is_written_for(loaded.path, self._agent.name)

    def _compare_entry(self, loaded: Entry) -> None:
        source = self._origins.entry(loaded)
        if source is None or not source.subject:
            return
        path = loaded.place.path
        if loaded.weakness and loaded.place in self._own_entries:
            cause = f"it is not enforced in full, since {loaded.weakness}"
            self._reporter(source.item)("access-widens", cause, f"move that up in {path}")
        if loaded.is_on:
            self._check_audience(source.item, source.audience, path)
        if loaded.is_on and (lost := entry_widens(source, loaded)):
            is_own_copy = loaded.place in self._own_entries
            self._widenings.append(Widening(source.item, self._agent, lost, path, is_own_copy))

    def _report_repeated_entries(self, entries: list[Entry]) -> None:
        copies = defaultdict(list)
        for loaded in entries:
            if (source := self._origins.entry_like(loaded)) is not None:
                copies[source.item].append(loaded)
        for item, found in copies.items():
            for one, other in combinations(found, 2):
                if one.place != other.place and one.overlaps(other):
                    cause = f"it runs twice, from {one.place.path} and from {other.place.path}"
                    self._reporter(item)("twice", cause, "remove the one that is not generated")

    def _widen(self, item: Item, lost: Limits, path: str) -> None:
        is_own_copy = self._origins.is_written_for(path, self._agent.name)
        self._widenings.append(Widening(item, self._agent, lost, path, is_own_copy))

    def _check_audience(self, item: Item, audience: Audience, place: str) -> None:
        if not audience.includes(self._agent):
            cause = f"it cannot be hidden, as the agent loads {place}"
            self._reporter(item)("audience", cause, "the agent gets it too")

    def _report_missing_documents(self) -> None:
        for item, path in self._origins.routed_to(self._agent.name):
            is_hidden = path in self._view.skipped and self._is_hidden_command(path)
            if is_hidden or item not in self._arrived:
                self._report_missing(item, path)

    def _is_hidden_command(self, path: str) -> bool:
        """Whether the skill that stands in for other agents has hidden this agent's command."""
        found = match_document(self._agent, path)
        return found is not None and found.kind is DocumentKind.COMMAND

    def _report_missing_entries(self) -> None:
        loaded = {entry.place for entries in self._view.settings.values() for entry in entries}
        for route in self._routes.entries:
            if route.agent == self._agent.name and route.place not in loaded:
                self._report_missing(route.entry.item, route.place.path)

    def _report_missing(self, item: Item, path: str) -> None:
        reason = self._view.skipped.get(path)
        cause = f"it is not loaded, since {reason}" if reason else f"it is not loaded from {path}"
        has_a_namesake = reason is not None and reason.endswith("has the same name")
        self._reporter(item)(
            "hidden",
            cause,
            "the agent gets that one" if has_a_namesake else "the agent lacks all of it",
        )

    def _report_size(self) -> None:
        fmt = self._agent.instructions
        if fmt is None or not fmt.limit:
            return
        for folder in sorted({text.folder for text in self._view.texts}):
            size = bytes_down_to(self._view, folder)
            if size > fmt.limit:
                cause = (
                    f"the instructions down to here hold about {size:,} bytes,"
                    f" and only {fmt.limit:,} are loaded"
                )
                fix = "move text into rules with globs, or into skills"
                item = Item(join(folder, self._conversion.profiles.shared_file))
                self._reporter(item)("size", cause, fix)


def _is_the_same_rule(source: Document, loaded: Document) -> bool:
    are_rules = source.kind is loaded.kind is DocumentKind.RULE
    return are_rules and source.activation is loaded.activation and source.globs == loaded.globs


def repeats(arrivals: Iterable[Arrival]) -> dict[Item, list[str]]:
    """Return each item that the model gets more than once, with the files or folders it is in."""
    copies = defaultdict(list)
    for arrival in arrivals:
        loaded = arrival.loaded
        # What only the user starts costs the model nothing.
        if isinstance(loaded, LoadedText) or loaded.activation is not Activation.MANUAL:
            copies[arrival.item].append(loaded)
    return {item: list(map(_folder_of, found)) for item, found in copies.items() if len(found) > 1}


def _folder_of(loaded: Document | LoadedText) -> str:
    """Name a document's folder in place of its file, so that like losses read alike."""
    if isinstance(loaded, LoadedText):
        return f"the import in {loaded.imported_by}" if loaded.imported_by else loaded.path
    if not loaded.has_own_file:
        return loaded.path
    return join(loaded.project, path_template(loaded.found_at).folder)
