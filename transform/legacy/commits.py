"""Read documents as a commit holds them. Nothing is checked out, and nothing is written."""

import os
from collections.abc import Collection
from functools import cache, cached_property
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.core.files import File
from transform.core.git import LINK_MODE, SUBMODULE_MODE, git, git_paths, git_root, read_blobs
from transform.core.paths import basename, inside, join, safe_path, slashed
from transform.core.tree import Tree
from transform.legacy.reading import MAX_FILE_BYTES, Reader, check_size

SHORT_HASH_LENGTH = 12

_UNKNOWN_REF_EXIT_CODES = (0, 1, 128)  # 128 is for an entry that the reflog lacks
# In a partial clone, git stops at the first object that it would have to download.
_MISSING_OBJECT_EXIT_CODES = (0, 128)


class CheckoutFolder(NamedTuple):
    """This is a folder in a checkout. It may have been deleted."""

    top: str
    folder: str

    @classmethod
    def of(cls, root: str) -> "CheckoutFolder | None":
        location = slashed(os.path.realpath(root))
        top = git_root(location)
        if top is None:
            return None
        return cls(top, inside(top, location) or "")


class Commit:
    """This is one folder of a commit. Paths start at that folder."""

    def __init__(self, place: CheckoutFolder, ref: str) -> None:
        self.place = place
        self.hash = _resolve(place.top, ref)

    @cached_property
    def blobs(self) -> dict[str, str]:
        """This maps the path of each regular file to the id of its content."""
        top, folder = self.place
        command = ["--literal-pathspecs", "ls-tree", "-r", "-z", self.hash, "--", folder or "."]
        blobs = {}
        for row in git_paths(top, *command):
            details, _, path_from_top = row.partition("\t")
            mode, _, blob = details.split()
            path = inside(folder, path_from_top) if folder else path_from_top
            if path and mode not in (LINK_MODE, SUBMODULE_MODE):
                blobs[path] = blob
        return blobs

    def outline(self) -> Tree:
        """Return a tree that has the files' names, but not their content."""
        top, folder = self.place
        # This is not on the disk. It ends as the real folder does, since layouts go by that.
        root = join(f"{top}/{self.hash}/{basename(top)}", folder)
        return Tree(root, overlay={f"{root}/{path}": File(b"") for path in self.blobs})

    def reader(self, paths: Collection[str]) -> Reader:
        """Return a reader for these paths. Its first call fetches them all, in one run of git."""
        sizes = self._sizes({self.blobs[path] for path in paths})

        @cache
        def contents() -> dict[str, bytes]:
            wanted = [blob for blob, size in sizes.items() if size <= MAX_FILE_BYTES]
            return read_blobs(self.place.top, wanted)

        def read(path: str) -> bytes:
            blob = self.blobs[safe_path(path)]
            check_size(sizes[blob])
            return contents()[blob]

        return read

    def _sizes(self, blobs: set[str]) -> dict[str, int]:
        names = "".join(f"{blob}\n" for blob in blobs)
        command = ("cat-file", "--batch-check")
        rows = git(self.place.top, *command, stdin=names, ok_codes=_MISSING_OBJECT_EXIT_CODES)
        sizes = {}
        for row in rows.splitlines():
            blob, *_, size = row.split()
            if size.isdigit():
                sizes[blob] = int(size)
        if len(sizes) < len(blobs):
            cause = f"this clone lacks the content of files in {self.hash}"
            raise user_error(cause, "fetch it with git fetch --refetch --no-filter")
        return sizes


def find_in_checkout(root: str, ref: str) -> CheckoutFolder:
    """Return where a folder lies in its checkout, or explain that the ref cannot be looked up."""
    place = CheckoutFolder.of(root)
    if place is None:
        cause = f'is not in a git repository, so there is no commit "{ref}"'
        raise user_error(cause, "give a folder of a clone with --root", root)
    return place


def _resolve(top: str, ref: str) -> str:
    """Return the short hash of the commit that a ref names."""
    options = ("--quiet", "--verify", f"--short={SHORT_HASH_LENGTH}", "--end-of-options")
    revision = f"{ref}^{{commit}}"
    found = git(top, "rev-parse", *options, revision, ok_codes=_UNKNOWN_REF_EXIT_CODES).strip()
    if not found.isalnum():  # `^main` gives `^HASH`
        git(top, "rev-parse", "--git-dir")  # this fails if the fault is not the ref's
        fix = "name a branch, a tag or a commit. In a shallow clone, run git fetch --unshallow"
        raise user_error(f'"{ref}" is not a commit of this repository', fix)
    return found
