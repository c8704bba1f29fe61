"""Git's status and log. Only a rendered prompt may hold them, as they change with each commit."""

from transform.core.git import git, git_root
from transform.core.secrets import mask

# These override settings of the user's that would change git's output.
_PLAIN = ("-c", "core.quotePath=false", "-c", "color.ui=false", "-c", "log.showSignature=false")


class GitHistory:
    """Provides `git_status` and `commits` for templates. Outside a repository, both are empty."""

    def __init__(self, root: str) -> None:
        self._root = root

    def git_status(self, limit: int = 50) -> str:
        """Return the branch, and at most `limit` changed files."""
        status = self._git("status", "--short", "--branch", "--ignore-submodules=dirty")
        branch, *changes = status.split("\n")
        lines = [branch, *changes[:limit]]
        if len(changes) > limit:
            lines.append(f"… and {len(changes) - limit} more")
        return "\n".join(lines)

    def commits(self, count: int = 10) -> str:
        """Return the hash, date and subject of the latest commits."""
        # --ignore-missing lets a branch without commits have an empty log.
        return self._git(
            "log", f"--max-count={int(count)}", "--format=%h %as %s", "--ignore-missing", "HEAD"
        )

    def _git(self, *arguments: str) -> str:
        if git_root(self._root) is None:
            return ""
        output = git(self._root, *_PLAIN, *arguments, "--", ".")
        return mask(output).rstrip("\n")
