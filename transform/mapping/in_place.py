"""Run the rules that move files of the project, or edit them where they stand."""

from collections.abc import Callable, Collection, Mapping

from transform.core.files import File
from transform.core.progress import track
from transform.mapping.declared import LoadedMapping
from transform.mapping.deliveries import Delivery
from transform.mapping.editor import PageEditor
from transform.mapping.references import Rewriter
from transform.mapping.schema import References
from transform.references.migration import FileEdit, Migration
from transform.references.search import NameSearch
from transform.sync.units import Inputs, Origin, Output


class InPlaceRules:
    """Every rule that matches a file edits it, in order. The first that moves it says where to."""

    def __init__(
        self,
        mapping: LoadedMapping,
        inputs: Inputs,
        deliveries: list[Delivery],
        planned: Mapping[str, File | None],
    ) -> None:
        self._mapping = mapping
        self._inputs = inputs
        self._migration = Migration(inputs, planned)
        self._deliveries = deliveries
        self.blocked: dict[str, Origin] = {}
        self.staying: set[str] = set()
        """The files that a rule would move or edit, were it not for a conflict."""
        self._chains = self._chains_that_go_ahead()

    @property
    def destinations(self) -> dict[str, str]:
        return {path: _main(chain).to for path, chain in self._chains.items()}

    def _chains_that_go_ahead(self) -> dict[str, list[Delivery]]:
        chains: dict[str, list[Delivery]] = {}
        own_files = self._own_files()
        matched = {path for delivery in self._deliveries for path in delivery.sources}
        for delivery in self._deliveries:
            (path,) = delivery.sources
            real_path = self._inputs.source.real_path(path)
            if real_path != path and real_path in matched:
                continue  # a link leads to it a second time
            if path in own_files:
                continue
            if delivery.rule.value.move:
                delivery.to = self._migration.project.real_path(delivery.to)
            chain = chains.setdefault(path, [])
            if not (delivery.rule.value.move and chain and _main(chain).rule.value.move):
                chain.append(delivery)

        for path in self._blocked(chains):
            move = _main(chains[path])
            self.blocked[move.to] = move.origin
        going_ahead = {}
        for path, chain in chains.items():
            going_ahead[path] = [
                each for each in chain if each.origin.group not in self._inputs.held
            ]
        for path in self._blocked(going_ahead):  # a file that is held may be in the way of others
            move = _main(going_ahead[path])
            self.blocked[move.to] = move.origin
            going_ahead[path].remove(move)
        self.staying = {path for path in chains if len(going_ahead[path]) < len(chains[path])}
        return {path: chain for path, chain in going_ahead.items() if chain}

    def _blocked(self, chains: Mapping[str, list[Delivery]]) -> list[str]:
        wanted = {path: _main(chain).to for path, chain in chains.items() if chain}
        return sorted(self._migration.blocked(wanted))

    def add_units(
        self,
        output: Output,
        references: References,
        editor_with: Callable[[Rewriter], PageEditor],
    ) -> None:
        moves = self._migration.moves(self.destinations)
        rewriter = Rewriter.in_place(references, moves, self._inputs)
        follow = rewriter.follow
        editor = editor_with(rewriter)

        edits = {}
        for path, chain in track(self._chains.items(), "Editing"):
            rule = _main(chain).rule
            with self._inputs.findings.collecting(rule.file, rule.line()):
                edits[path] = _edit(path, chain, editor)
        search = NameSearch(moves, {*rewriter.follower.names.old_names, *references.paths})
        output.units += self._migration.units(edits, follow, search, self._own_files())
        output.blocked = self.blocked

    def unchanged(self, output: Output) -> list[tuple[str, bytes]]:
        """Return the files that rules match and leave as they are, with their content."""
        changed = {unit.replaces for unit in output.units}
        paths = [path for path in self._chains if path not in changed]
        return [(path, self._inputs.source.read(path).data) for path in paths]

    def _own_files(self) -> Collection[str]:
        """Return the files of the mapping itself, whose old paths have to stay as they are."""
        return {self._mapping.settings.file, *(rule.file for rule in self._mapping.rules)}


def _main(chain: list[Delivery]) -> Delivery:
    """Return the delivery that says where a file goes."""
    return next((each for each in chain if each.rule.value.move), chain[0])


def _edit(path: str, chain: list[Delivery], editor: PageEditor) -> FileEdit:
    main = _main(chain)
    rules = [delivery.rule.value for delivery in chain]
    modes = [int(rule.mode, base=8) for rule in rules if rule.mode]
    has_steps = any(rule.steps for rule in rules)
    return FileEdit(
        to=main.to,
        origin=main.origin,
        text=editor.edit_in_place(path, main.to, chain).text if has_steps else None,
        mode=modes[-1] if modes else None,
        follows=all(rule.references for rule in rules),
    )
