"""Show what one agent loads."""

import os

from transform.api.target import StrPath, locate
from transform.core.diagnostics import user_error
from transform.core.paths import inside, slashed
from transform.core.tree import Tree
from transform.providers.discover import project_folders
from transform.providers.profiles import Profiles
from transform.providers.view.model import AgentView
from transform.providers.view.run import Viewer
from transform.providers.view.summary import Inspection, summarize


def inspect(
    agent: str,
    *,
    path: StrPath | None = None,
    start: StrPath | None = None,
    target: StrPath | None = None,
    user: bool = False,
) -> Inspection:
    """Return all that an agent loads. With `path`, add what working on that file brings in.

    `start` is the folder in which the agent is started. Both are given from the project's root.
    """
    folders = locate(target, user=user)
    view = view_of(agent, start=start, target=target, user=user)
    return summarize(view, _from_root(path, folders.root) if path else "")


def view_of(
    agent: str, *, start: StrPath | None = None, target: StrPath | None = None, user: bool = False
) -> AgentView:
    folders = locate(target, user=user)
    tree = Tree(folders.root, checkout=folders.checkout)
    profiles = Profiles.of(folders.checkout)
    profile = profiles[agent.strip().lower()]
    if profile.is_layout:
        cause = f'"{profile.name}" is a layout of files, which no agent loads as such'
        raise user_error(cause, 'name an agent; see "transform providers"')
    folder = _from_root(start, folders.root) if start else ""
    if folder and tree.folder(folder) is None:
        raise user_error("is no folder of the project", "give its path from the root", folder)
    projects = project_folders(tree, [profile, profiles.neutral])
    return Viewer(tree, profiles, projects, with_personal_files=True).view(profile, folder)


def _from_root(path: StrPath, root: str) -> str:
    given = os.fspath(path).replace("\\", "/")
    found = inside(root, slashed(os.path.abspath(os.path.join(root, given))))
    if found is None:
        raise user_error("is outside the project", "give its path from the root", given)
    return found
