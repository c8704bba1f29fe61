"""Find the target, and the paths in it that a caller names."""

import os

from transform.core.diagnostics import user_error
from transform.core.home import home_folder
from transform.core.paths import slashed
from transform.sync.target import TargetFolders, project_root

StrPath = str | os.PathLike[str]


def locate(target: StrPath | None, *, user: bool = False) -> TargetFolders:
    if user and target is not None:
        raise user_error("--user and --target both name the target", "give one of them")
    if user:
        return TargetFolders(home_folder(), is_home=True)
    if target is None:
        return TargetFolders(project_root(os.getcwd()))
    return TargetFolders(os.fspath(target))


def path_in_target(path: StrPath, folders: TargetFolders, *, from_target: bool) -> str:
    """Return a path that the user gave, from the target's root. One outside of it is absolute."""
    start = folders.root if from_target else os.getcwd()
    location = slashed(os.path.realpath(os.path.join(start, path)))
    found = folders.checkout.path_of(location)
    return location if found is None else found


def refuse_home(folders: TargetFolders, command: str) -> None:
    """Refuse to take the home folder for a project."""
    if folders.root == home_folder() and not folders.checkout.is_home:
        cause = "is your home folder, whose agent files are for all your projects"
        raise user_error(cause, f"run {command} in a project, or add --user", folders.root)
