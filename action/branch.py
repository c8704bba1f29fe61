"""The branch of a re-sync: one commit of ours on top of its base, signed by GitHub if it will."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from action.api import Repository
from action.runner import warn
from transform.core.diagnostics import TransformError, user_error
from transform.core.git import git

SUBJECT = "Re-sync the coding agents' files"
_NAME = "transform"
_EMAIL = "transform@noreply.invalid"
_IDENTITY = {
    "GIT_AUTHOR_NAME": _NAME,
    "GIT_AUTHOR_EMAIL": _EMAIL,
    "GIT_COMMITTER_NAME": _NAME,
    "GIT_COMMITTER_EMAIL": _EMAIL,
}
_ALLOW_THE_PUSH = (
    'give the job "contents: write", and let actions/checkout keep its credentials.'
    " To change a workflow, give it an app's token"
)


def branch_for(folder: str, base: str) -> str:
    """Return the name of the branch that re-syncs `base`. No two bases share one."""
    remote_head = git(folder, "ls-remote", "--symref", "origin", "HEAD")
    if remote_head.startswith(f"ref: refs/heads/{base}\t"):
        return "transform/resync"
    return f"transform/resync-{base}"


@dataclass(frozen=True)
class Branch:
    """A branch of `origin`, as it was when it was fetched."""

    folder: str
    name: str
    tip: str
    """It is empty if there is no such branch."""

    @classmethod
    def fetch(cls, folder: str, name: str) -> "Branch":
        ref = f"refs/heads/{name}"
        if not git(folder, "ls-remote", "origin", ref):
            return cls(folder, name, tip="")
        # A shallow clone stays shallow, and a full one full.
        is_shallow = git(folder, "rev-parse", "--is-shallow-repository").strip() == "true"
        depth = ["--depth=1"] if is_shallow else []
        git(folder, "fetch", "--quiet", "--no-tags", *depth, "origin", ref)
        return cls(folder, name, tip=git(folder, "rev-parse", "FETCH_HEAD").strip())

    def is_ours(self) -> bool:
        """Tell whether nobody has added to our commit, or amended it."""
        if not self.tip or self._show("%ce") == _EMAIL:
            return True
        return self._show("%B") == _message(self._show("%T"))

    def replace(self, paths: list[str], repository: Repository) -> None:
        """Push these paths as one commit on top of HEAD, unless the branch has that tree."""
        tree = self._write_tree(paths)
        if self.tip and self._show("%T") == tree:
            return
        ref = f"refs/heads/{self.name}"
        commit = self._commit(tree, repository)
        self._push(f"{commit}:{ref}", f"--force-with-lease={ref}:{self.tip}")

    def _write_tree(self, paths: list[str]) -> str:
        """Return the tree of HEAD with only these paths updated."""
        folder = self.folder
        # With an index of our own, the checkout stays as it is.
        index = git(folder, "rev-parse", "--path-format=absolute", "--git-path", "resync-index")
        env = {"GIT_INDEX_FILE": index.strip()}
        listing = "".join(f"{path}\0" for path in paths)
        git(folder, "read-tree", "HEAD", env=env)
        git(folder, "update-index", "--add", "--remove", "-z", "--stdin", stdin=listing, env=env)
        return git(folder, "write-tree", env=env).strip()

    def _commit(self, tree: str, repository: Repository) -> str:
        """Return a commit of the tree on top of HEAD, which is signed if it can be."""
        parent = git(self.folder, "rev-parse", "HEAD").strip()
        arguments = ("commit-tree", tree, "-p", parent, "-m", _message(tree))
        unsigned = git(self.folder, *arguments, env=_IDENTITY).strip()
        try:
            with self._uploaded(unsigned):
                # GitHub signs a commit that a bot makes through the API, if it names no author.
                made = repository.call(
                    "POST", "git/commits", message=_message(tree), tree=tree, parents=[parent]
                )
            if made["verification"]["verified"]:
                git(self.folder, "fetch", "--quiet", "--no-tags", "origin", made["sha"])
                return str(made["sha"])
        except TransformError as error:
            warn(f"The commit is not signed: {error.diagnostics[0].cause}")
        return unsigned

    @contextmanager
    def _uploaded(self, commit: str) -> Iterator[None]:
        """Let the API see a commit's tree. The ref is no branch, so it starts no workflow."""
        ref = f"refs/transform/{commit}"
        self._push(f"{commit}:{ref}")
        try:
            yield
        finally:
            self._push(f":{ref}")

    def _push(self, refspec: str, *options: str) -> None:
        try:
            git(self.folder, "push", "--quiet", *options, "origin", refspec)
        except TransformError as error:
            cause = error.diagnostics[0].cause
            if "stale info" in cause:
                raise user_error(f"somebody has just pushed to {self.name}", "run again") from None
            raise user_error(cause, _ALLOW_THE_PUSH) from None

    def _show(self, placeholder: str) -> str:
        return git(self.folder, "show", "--no-patch", f"--format={placeholder}", self.tip).strip()


def _message(tree: str) -> str:
    """A signed commit names GitHub as its committer. The tree's id marks it as ours, unamended."""
    return f"{SUBJECT}\n\nTransform-Tree: {tree}"
