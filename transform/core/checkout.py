"""This module tells what git knows about a folder, beyond what the disk shows."""

from collections.abc import Collection
from copy import copy

from transform.core.files import File, read_file
from transform.core.git import SUBMODULE_MODE, git_paths, git_root
from transform.core.ignore import GitIgnore
from transform.core.paths import inside
from transform.core.sparse import SparseFiles


class Checkout:
    """A checkout is a folder as git sees it. Git is run only when an answer is needed."""

    is_home = False

    def __init__(self, root: str, *, exported: bool = False) -> None:
        """An `exported` folder holds exactly the files of one commit."""
        self.root = root
        self.gitignore = GitIgnore(root)
        self.sparse = SparseFiles(root)
        self.exported = exported

    def judged_by(self, gitignore: GitIgnore) -> "Checkout":
        """Return the same checkout under other ignore files, such as those that a run plans."""
        if gitignore is self.gitignore:
            return self
        checkout = copy(self)
        checkout.gitignore = gitignore
        return checkout

    def locate(self, path: str) -> str:
        return f"{self.root}/{path}"

    def path_of(self, location: str) -> str | None:
        """Return the path of a real location, or None if that is out of reach."""
        return inside(self.root, location)

    def mention(self, path: str) -> str:
        """Return a path as a text for an agent has to give it."""
        return path

    def apart_from(self, state: str, paths: Collection[str]) -> set[str]:
        """Return the paths that do not go to another machine with the folder of the records."""
        return set()

    def unversioned(self, paths: Collection[str]) -> set[str]:
        """Return the paths that no commit is expected to share, whether or not git ignores them."""
        return set()

    def read(self, location: str, shown: str) -> File | None:
        """Return the file as a full checkout would have it. Errors call it `shown`."""
        return read_file(location, shown) or self.sparse.read(location, shown)

    def ignored(self, locations: Collection[str]) -> set[str]:
        """Return those of the locations that git ignores."""
        if self.exported:
            return set()
        prefix = self.root.rstrip("/") + "/"
        paths = [
            location.removeprefix(prefix) for location in locations if location.startswith(prefix)
        ]
        return {prefix + path for path in self.gitignore.ignored(paths)}

    def is_unmerged(self, location: str) -> bool:
        """Tell whether git's index holds an unresolved conflict for a file."""
        path = inside(self.root, location)
        if not path:
            return False
        return bool(self._index_rows(path, "--unmerged"))

    def is_submodule(self, empty_folder: str) -> bool:
        """Tell whether an empty folder stands for a submodule that is not checked out."""
        if self.exported:
            return True  # a commit has no other empty folders
        path = inside(self.root, empty_folder)
        if not path:
            return False
        return any(
            row.startswith(f"{SUBMODULE_MODE} ") and row.endswith(f"\t{path}")
            for row in self._index_rows(path, "--stage")
        )

    def _index_rows(self, path: str, option: str) -> list[str]:
        if git_root(self.root) is None:
            return []
        return git_paths(self.root, "ls-files", "-z", option, "--", f":(literal){path}")
