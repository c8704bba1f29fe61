"""What git knows about a folder, beyond what the disk shows."""

from collections.abc import Iterable

from transform.core.files import File, read_file
from transform.core.git import git_paths, git_root
from transform.core.ignore import GitIgnore
from transform.core.paths import inside
from transform.core.sparse import SparseFiles


class Checkout:
    """Git is asked only when an answer is needed. Paths are absolute."""

    def __init__(self, root: str, *, exported: bool = False) -> None:
        """An `exported` folder holds exactly the files of one commit."""
        self.root = root
        self.gitignore = GitIgnore(root)
        self.sparse = SparseFiles(root)
        self.exported = exported

    def read(self, location: str, shown: str) -> File | None:
        """The file as a full checkout would have it."""
        return read_file(location, shown) or self.sparse.read(location, shown)

    def ignored(self, locations: Iterable[str]) -> set[str]:
        if self.exported:
            return set()
        prefix = self.root.rstrip("/") + "/"
        paths = [location[len(prefix) :] for location in locations if location.startswith(prefix)]
        return {prefix + path for path in self.gitignore.ignored(paths)}

    def is_unmerged(self, location: str) -> bool:
        path = inside(self.root, location)
        if not path or git_root(self.root) is None:
            return False
        return bool(git_paths(self.root, "ls-files", "-z", "--unmerged", "--", f":(literal){path}"))

    def is_submodule(self, empty_folder: str) -> bool:
        """Whether an empty folder stands for a submodule that is not checked out."""
        if self.exported:
            return True  # a commit has no other empty folders
        path = inside(self.root, empty_folder)
        if not path or git_root(self.root) is None:
            return False
        rows = git_paths(self.root, "ls-files", "-z", "--stage", "--", f":(literal){path}")
        return any(row.startswith("160000 ") and row.endswith(f"\t{path}") for row in rows)
