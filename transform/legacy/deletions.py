"""Find a commit that still has documents which are gone from the disk."""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from transform.core.diagnostics import TransformError
from transform.core.git import git, git_paths
from transform.core.paths import join
from transform.legacy.commits import SHORT_HASH_LENGTH, CheckoutFolder
from transform.legacy.layouts import Layout
from transform.legacy.scan import is_document

_MOST_COMMITS = 2000  # a search waits for this, however long the history is


def history_folders(layouts: tuple[Layout, ...]) -> Iterator[str]:
    """Yield the folders that mark a project as having one of the layouts."""
    for layout in layouts:
        for root in layout.root:
            for sign in layout.signs or ("",):
                yield join(root, sign)


def ref_with_deleted(root: str, folders: list[str]) -> str:
    """Return the ref that has most of the documents which these folders have lost, or ""."""
    place = CheckoutFolder.of(root)
    if place is None or not folders:
        return ""
    pathspecs = [join(place.folder, folder) or "." for folder in folders]
    try:
        losses = _losses(place.top, pathspecs)
    except TransformError:
        return ""  # the search itself needs no git
    return max(losses, key=losses.__getitem__, default="")


def ref_advice(ref: str) -> str:
    return f"git has documents that were deleted: try transform search --ref {ref}"


def _losses(top: str, pathspecs: list[str]) -> Counter[str]:
    """Count the documents that are still gone, by the last commit that had them."""
    limit = f"--max-count={_MOST_COMMITS}"
    commits = git(top, "rev-list", "--first-parent", limit, "HEAD", "--").split()
    parents = dict(pairwise(commits))
    pairs = "".join(f"{commit} {parent}\n" for commit, parent in parents.items())
    deletions = ("--diff-filter=D", "--name-only", "-r", "-z", "--", *pathspecs)
    log = git(top, "--literal-pathspecs", "diff-tree", "--stdin", *deletions, stdin=pairs)
    at_head = git_paths(top, "--literal-pathspecs", "ls-files", "-z", "--deleted", "--", *pathspecs)

    losses: Counter[str] = Counter()
    holder = "HEAD"
    # In the log, each commit is followed by the paths that it deleted.
    for entry in [*at_head, *log.split("\0")]:
        if entry in parents:
            holder = parents[entry][:SHORT_HASH_LENGTH]
        elif is_document(entry) and not os.path.lexists(f"{top}/{entry}"):
            losses[holder] += 1
    return losses
