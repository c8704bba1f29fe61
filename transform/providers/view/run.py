"""Read a tree as one agent would."""

from collections.abc import Iterable
from typing import Any

from transform.core.paths import parent
from transform.core.tree import Tree
from transform.providers.model import Entry
from transform.providers.profile.schema import Profile
from transform.providers.profiles import Profiles
from transform.providers.read.context import Reading
from transform.providers.read.settings import read_entries, without_overridden_keys
from transform.providers.settings import KINDS
from transform.providers.settings.base import SettingFormat, SettingKind
from transform.providers.view.documents import load_documents
from transform.providers.view.folders import DocumentFolders
from transform.providers.view.instructions import load_instructions
from transform.providers.view.model import AgentView


class Viewer:
    """Gives the views of one tree. `projects` are the folders that may hold agents' files."""

    def __init__(
        self,
        tree: Tree,
        profiles: Profiles,
        projects: Iterable[str],
        *,
        with_personal_files: bool = False,
        known_bodies: Iterable[str] = (),
    ) -> None:
        """A document whose body is among `known_bodies` shares that string, to save memory."""
        self._tree = tree
        self._profiles = profiles
        self._projects = set(projects)
        self._with_personal_files = with_personal_files
        self._folders = DocumentFolders(tree, known_bodies, with_personal_files=with_personal_files)

    def view(self, agent: Profile, start: str = "") -> AgentView:
        """Return what an agent loads when it is started in a folder."""
        view = AgentView(agent, start)
        reading = Reading(
            agent, self._profiles, self._tree, with_personal_files=self._with_personal_files
        )
        projects = sorted(self._projects.union(_down_to(start)))
        load_instructions(reading, view, projects)
        load_documents(reading, view, projects, self._folders)
        for kind in KINDS:
            entries = view.settings[kind.name] = []
            for fmt in kind.formats(agent):
                if fmt.from_subfolder or not start:
                    entries += _entries(reading, view, kind, fmt)
        for error in reading.findings.errors:
            view.skipped.setdefault(error.file, f"it has an error: {error.cause}")
        return view


def _down_to(folder: str) -> list[str]:
    return [*_down_to(parent(folder)), folder] if folder else [""]


def _entries(
    reading: Reading, view: AgentView, kind: SettingKind[Any, Any], fmt: SettingFormat
) -> list[Entry]:
    paths = fmt.loaded_paths
    if fmt.gives_way and (others := reading.matching(fmt.loads)):
        paths = fmt.loads
        for path in reading.matching(fmt.own_paths):
            view.skipped[path] = f"{others[0]} is read instead"
    own_files = reading.matching(fmt.own_paths)
    entries = []
    for entry in without_overridden_keys(read_entries(reading, kind, fmt, paths)):
        understood = entry if entry.place.path in own_files else kind.split_inherited(entry, fmt)[0]
        if understood is None:
            continue
        entries.append(understood)
        if fmt.editor_only:
            view.editor_only.add(entry.place)
        if caveat := kind.caveat(understood, fmt):
            view.caveats[entry.place] = caveat
    return entries
