"""Where a target's files and its untracked records are."""

import os
from functools import cached_property

from transform.core.checkout import Checkout
from transform.core.diagnostics import user_error
from transform.core.git import git_folder, git_root, is_checkout
from transform.core.paths import ancestors, inside, slashed
from transform.sync.plan import Role
from transform.sync.units import digest

STATE = ".transform"
CONFIG = "transform.yaml"


class TargetFolders:
    def __init__(self, target: str) -> None:
        self.root = slashed(os.path.realpath(target))
        if not os.path.isdir(self.root):
            raise user_error("the target is not a folder", "create it, or fix --target", target)
        self.git_root = git_root(self.root)
        self.checkout = Checkout(self.root)

    @cached_property
    def local(self) -> str:
        """Holds the lock and the journal. In a repository it moves and goes with the checkout."""
        if self.git_root:
            home, key = git_folder(self.git_root) + "/transform", inside(self.git_root, self.root)
        else:
            from platformdirs import user_state_dir

            home, key = user_state_dir("transform", appauthor=False), self.root
        return slashed(f"{os.path.realpath(home)}/{digest(os.fsencode(key or '.'))[:16]}")

    def locate(self, path: str) -> str:
        """A path that starts with a slash lies in the local folder. No unit can have one."""
        return self.local + path if path.startswith("/") else f"{self.root}/{path}"


def project_root(start: str) -> str:
    """The nearest folder with a transform.yaml or a repository, or else `start`."""
    folders = ancestors(os.path.abspath(start))
    for folder in folders:
        if os.path.lexists(f"{folder}/{CONFIG}") or is_checkout(folder):
            return folder
    return folders[0]


def role_of(path: str) -> Role:
    if path.startswith("/"):
        return Role.LOCAL
    return Role.STATE if path == CONFIG or path.startswith(STATE + "/") else Role.CONTENT
