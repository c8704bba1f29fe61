"""What git knows. Only a rendered prompt may hold it, since it changes with each commit."""

from transform.core.git import git, git_root
from transform.core.secrets import mask

_PLAIN = ("-c", "core.quotePath=false", "-c", "color.ui=false", "-c", "log.showSignature=false")


class GitHistory:
    """Outside a repository, both answers are empty."""

    def __init__(self, root: str) -> None:
        self._root = root

    def git_status(self, limit: int = 50) -> str:
        lines = self._ask("status", "--short", "--branch", "--ignore-submodules=dirty").split("\n")
        more = len(lines) - 1 - limit
        return "\n".join(lines[: limit + 1] + [f"… and {more} more"] * (more > 0))

    def commits(self, count: int = 10) -> str:
        # --ignore-missing lets a branch without commits have an empty log.
        return self._ask(
            "log", f"--max-count={int(count)}", "--format=%h %as %s", "--ignore-missing", "HEAD"
        )

    def _ask(self, *arguments: str) -> str:
        if git_root(self._root) is None:
            return ""
        return mask(git(self._root, *_PLAIN, *arguments, "--", ".")).rstrip("\n")
