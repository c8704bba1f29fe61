"""Run the rules that move files of the project, or edit them where they stand."""

from collections.abc import Callable, Collection, Mapping

from transform.core.files import File
from transform.core.progress import track
from transform.formats.text import as_text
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
        self._deliveries = [each for each in deliveries if each.rule.value.is_in_place]
        self.blocked: dict[str, Origin] = {}
        self.undone: set[tuple[str, str]] = set()
        """The receipt's key of each rule that a conflict holds back, with the file."""
        self._chains = self._chains_that_go_ahead()
        self._refuse_other_writers([each for each in deliveries if not each.rule.value.is_in_place])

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
            if path in own_files or (not delivery.rule.value.move and self._is_binary(path)):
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
        for path, chain in chains.items():
            for delivery in chain:
                if delivery not in going_ahead[path]:
                    self.undone.add((self._mapping.receipt_key(delivery.rule.value), path))
        return {path: chain for path, chain in going_ahead.items() if chain}

    def _is_binary(self, path: str) -> bool:
        data = self._inputs.source.read(path).data
        return b"\0" in data and as_text(data) is None

    def _refuse_other_writers(self, others: list[Delivery]) -> None:
        changing = {}
        for path, chain in self._chains.items():
            if any(each.rule.value.move or each.rule.value.steps for each in chain):
                changing[path] = changing[_main(chain).to] = _main(chain).origin
        for other in others:
            if other.to in changing:
                cause = f"writes to {other.to}, which {changing[other.to]} changes in place"
                fix = "choose another path, or make two mappings"
                self._inputs.findings.error(cause, fix, other.rule.file, other.rule.line())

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

    def unchanged(self, output: Output, done: Collection[str]) -> list[tuple[str, bytes]]:
        """Return the files that rules match and leave as they are, with their content."""
        changed = {unit.replaces for unit in output.units}
        paths = [path for path in sorted({*self._chains, *done}) if path not in changed]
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
