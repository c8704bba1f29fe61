"""Where a target's files and its untracked records are."""

import os
from functools import cached_property

from transform.core.checkout import Checkout
from transform.core.diagnostics import user_error
from transform.core.git import git_folder, git_root, is_checkout, shared_git_folder
from transform.core.home import Home
from transform.core.paths import ancestors, inside, slashed
from transform.sync.plan import Role
from transform.sync.units import digest

STATE = ".transform"
CONFIG = "transform.yaml"
EXCLUDE = "/info/exclude"
"""The local path of the list of files that this clone alone ignores."""
OVERLAY = ".agents/local"
KIT_FILES = ".agents/kits"
"""The folder for what the servers and hooks of each kit run."""
PERSONAL_JOB = "personal-overlay"
"""The job that no file records. All that it reads and writes is kept out of git."""
_USER_SOURCE = ".agents"
_LOCAL_NAME_LENGTH = 16


class TargetFolders:
    """A target has two folders: its root, and a local one for what git must not share."""

    def __init__(self, target: str, *, is_home: bool = False) -> None:
        self.root = slashed(os.path.realpath(target))
        if not os.path.isdir(self.root):
            raise user_error("the target is not a folder", "create it, or fix --target", target)
        self.git_root = git_root(self.root)
        self.checkout = Checkout(self.root)
        self.config = CONFIG
        self.state = STATE
        if is_home:
            # The records stand beside the source, which may be a link into a repository.
            home = self.checkout = Home(self.root)
            self.git_root = None
            self.config = home.real_path(home.locate(f"{_USER_SOURCE}/{CONFIG}")) or CONFIG
            self.state = home.real_path(home.locate(f"{_USER_SOURCE}/{STATE}")) or STATE

    @cached_property
    def local(self) -> str:
        """The local folder holds the lock, the journal and the records of git-ignored outputs.

        In a repository it lies in git's own folder, so that it moves and goes with the checkout.
        """
        if self.git_root:
            home = git_folder(self.git_root) + "/transform"
            identity = inside(self.git_root, self.root) or "."
        else:
            from platformdirs import user_state_dir  # slow to import, and rarely needed

            home = user_state_dir("transform", appauthor=False)
            identity = self.locate(self.state) if self.checkout.is_home else self.root
        name = digest(os.fsencode(identity))[:_LOCAL_NAME_LENGTH]
        return slashed(f"{os.path.realpath(home)}/{name}")

    def locate(self, path: str) -> str:
        """Return the absolute location of a path in the target, or in its local folder."""
        if path == EXCLUDE and self.git_root:
            return slashed(os.path.realpath(shared_git_folder(self.git_root) + path))
        if is_local_path(path):
            return self.local + path
        return self.checkout.locate(path)

    def role_of(self, path: str) -> Role:
        if is_local_path(path):
            return Role.LOCAL
        if path == self.config or path.startswith(f"{self.state}/"):
            return Role.STATE
        return Role.CONTENT


def is_local_path(path: str) -> bool:
    """Return whether a path is in the local folder. Those start with a slash, as no unit's can."""
    return path.startswith("/")


def project_root(start: str) -> str:
    """Return the nearest folder with a transform.yaml or a repository, or else `start`."""
    folders = ancestors(os.path.abspath(start))
    for folder in folders:
        if os.path.lexists(f"{folder}/{CONFIG}") or is_checkout(folder):
            return folder
    return folders[0]
