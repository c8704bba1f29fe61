"""Find what an agent has to keep if it is dropped: the units that replace files of its own."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from transform.core.paths import parent
from transform.providers.documents.instruction_text import INDEX_BLOCK, RULE_BLOCK_PREFIX
from transform.providers.init.proof import ViewChange
from transform.providers.init.state import InitState
from transform.providers.profile.schema import DocumentKind
from transform.providers.view.model import is_within
from transform.sync.plan import Action, Change
from transform.sync.units import Place


def stand_ins(
    state: InitState, view_changes: Iterable[ViewChange], changes: Sequence[Change]
) -> dict[Place, tuple[str, ...]]:
    """Return each such unit with the agents that depend on it."""
    taken = state.moved_texts.keys() | state.output.renamed.keys()
    written = [change for change in changes if change.action in (Action.CREATE, Action.UPDATE)]
    places = {
        change.place
        for change in changes
        if change.action not in (Action.DELETE, Action.RELEASE, Action.CONFLICT)
    }
    agents: dict[Place, tuple[str, ...]] = defaultdict(tuple)
    for view_change in view_changes:
        name = view_change.before.agent.name
        if name not in state.choices.targets:
            continue
        had = {document.path for document in view_change.before.documents} & taken
        homes = {state.output.renamed.get(path) for path in had}
        files, folders = _new_places(view_change, taken)
        for place in _new_entries(view_change, set(state.output.taken)) & places:
            agents[place] += (name,)
        for change in written:
            path, _, part = change.place
            is_loaded = path in files or any(is_within(path, folder) for folder in folders)
            is_anothers_rule = f"/{RULE_BLOCK_PREFIX}" in part and homes.isdisjoint(
                change.origin.sources
            )
            if is_loaded and not is_anothers_rule and not part.endswith(f"/{INDEX_BLOCK}"):
                agents[change.place] += (name,)
    return agents


def _new_entries(view_change: ViewChange, taken: set[Place]) -> set[Place]:
    """Return the places from which an agent gets the entries that were taken from its own file."""
    found = set()
    for kind, had in view_change.before.settings.items():
        actions = {entry.action for entry in had if entry.place in taken}
        found |= {
            entry.place for entry in view_change.after.settings[kind] if entry.action in actions
        }
    return found


def _new_places(view_change: ViewChange, taken: set[str]) -> tuple[set[str], set[str]]:
    """Return the files and the skills' folders in which an agent finds what was in `taken`."""
    files: set[str] = set()
    for key, had in view_change.old_lines.items():
        if had[0].files[0] in taken:
            files.update(path for line in view_change.new_lines.get(key, ()) for path in line.files)
    moved = {
        view_change.identity(each) for each in view_change.before.documents if each.path in taken
    }
    folders = set()
    for document in view_change.after.documents:
        if moved and view_change.identity(document) in moved:
            files.add(document.path)
            if document.kind is DocumentKind.SKILL:
                folders.add(parent(document.path))
    return files, folders
