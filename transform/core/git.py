"""This module runs the user's own git, and finds where a repository starts."""

import os
import subprocess
from collections.abc import Iterable, Mapping

from transform.core.diagnostics import user_error
from transform.core.paths import ancestors

# These are the modes by which git's index and trees mark what is no regular file.
LINK_MODE = "120000"
SUBMODULE_MODE = "160000"

_SETTINGS = (
    # A checkout's configuration may come from a stranger, and must not start programs.
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "protocol.ext.allow=never",
    # A transfer that has stalled for a minute is given up.
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
)
# Set inside git hooks, these would point our commands at the hook's repository.
_HOOK_VARIABLES = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"}
_ENVIRONMENT = {"GIT_FLUSH": "0", "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}
_STDIN = 0


def git_root(folder: str) -> str | None:
    """Return the top of the checkout that holds a folder, if there is one."""
    for ancestor in ancestors(folder):
        if is_checkout(ancestor):
            return ancestor
    return None


def is_checkout(folder: str) -> bool:
    """Tell whether a folder is the top of a checkout. As in git, an empty `.git` makes none."""
    return os.path.isfile(f"{folder}/.git") or is_repository(f"{folder}/.git")


def is_repository(folder: str) -> bool:
    """Tell whether a folder holds git's own data, as `.git` or a bare repository does."""
    return os.path.isfile(f"{folder}/HEAD") and os.path.isdir(f"{folder}/objects")


def git_folder(root: str) -> str:
    """Return the folder in which git keeps its data for a checkout."""
    if os.path.isdir(f"{root}/.git"):
        return f"{root}/.git"
    # In worktrees and submodules, `.git` is a file that names the folder.
    return git(root, "rev-parse", "--absolute-git-dir").strip()


def shared_git_folder(root: str) -> str:
    """Return the folder that a checkout shares with the other worktrees of its repository."""
    if os.path.isdir(f"{root}/.git"):
        return f"{root}/.git"
    return os.path.join(root, git(root, "rev-parse", "--git-common-dir").strip())


def git(
    folder: str,
    *arguments: str,
    stdin: str = "",
    env: Mapping[str, str] | None = None,
    ok_codes: tuple[int, ...] = (0,),
) -> str:
    """Run git and return what it prints. An exit code that is not among `ok_codes` is an error."""
    return os.fsdecode(_run(folder, arguments, stdin=stdin, env=env, ok_codes=ok_codes))


def git_paths(folder: str, *arguments: str) -> list[str]:
    """Run a git command that has the option `-z`, and return the entries that it prints."""
    return git(folder, *arguments).split("\0")[:-1]


def read_blobs(folder: str, names: Iterable[str]) -> dict[str, bytes]:
    """Return each named object's content, in the given order. Missing ones are left out."""
    unique_names = list(dict.fromkeys(names))
    if not unique_names:
        return {}
    output = _run(folder, ["cat-file", "--batch"], stdin="\n".join(unique_names) + "\n")

    # Each answer is "<id> <type> <size>\n<content>\n", or else "<name> missing\n".
    blobs = {}
    position = 0
    for name in unique_names:
        header_end = output.index(b"\n", position)
        _, _, size = output[position:header_end].rpartition(b" ")
        position = header_end + 1
        if size.isdigit():
            content_end = position + int(size)
            blobs[name] = output[position:content_end]
            position = content_end + 1
    return blobs


def _run(
    folder: str,
    arguments: Iterable[str],
    *,
    stdin: str,
    env: Mapping[str, str] | None = None,
    ok_codes: tuple[int, ...] = (0,),
) -> bytes:
    command = ["git", "-C", folder]
    for setting in _SETTINGS:
        command += ["-c", setting]
    command += arguments
    is_unattended = not os.isatty(_STDIN)
    try:
        process = subprocess.run(
            command,
            input=os.fsencode(stdin),
            capture_output=True,
            env=_environment(env or {}, is_unattended=is_unattended),
            start_new_session=is_unattended,  # or ssh would wait for an answer on the terminal
        )
    except FileNotFoundError:
        raise user_error("git is needed here, and is not on PATH", "install git") from None
    if process.returncode not in ok_codes:
        complaint = " ".join(os.fsdecode(process.stderr).split())
        fix = 'run again once "git status" works in this folder'
        raise user_error(f"git failed: {complaint}", fix, folder)
    return process.stdout


def _environment(overrides: Mapping[str, str], *, is_unattended: bool) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
    defaults = _NO_PROMPTS if is_unattended else {}
    return {**defaults, **inherited, **_ENVIRONMENT, **overrides}
