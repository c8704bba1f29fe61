"""Run the user's own git, and find where a repository starts."""

import os
from collections.abc import Iterable, Mapping

from transform.core.diagnostics import TransformError, user_error
from transform.core.paths import ancestors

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


def git_root(folder: str) -> str | None:
    """The top of the checkout that holds a folder."""
    return next(filter(is_checkout, ancestors(folder)), None)


def is_checkout(folder: str) -> bool:
    """Whether a folder is the top of a checkout. Like git, we pass over an empty `.git`."""
    return os.path.isfile(f"{folder}/.git") or is_repository(f"{folder}/.git")


def is_repository(folder: str) -> bool:
    return os.path.isfile(f"{folder}/HEAD") and os.path.isdir(f"{folder}/objects")


def git_folder(root: str) -> str:
    """A checkout's private folder. In worktrees and submodules `.git` is a file that names it."""
    if os.path.isdir(f"{root}/.git"):
        return f"{root}/.git"
    return git(root, "rev-parse", "--absolute-git-dir").strip()


def git(
    folder: str,
    *arguments: str,
    stdin: str = "",
    env: Mapping[str, str] | None = None,
    fine: tuple[int, ...] = (0,),
) -> str:
    """What a git command prints. An exit code that is not among `fine` is an error."""
    return os.fsdecode(_run(folder, arguments, stdin, env or {}, fine))


def git_paths(folder: str, *arguments: str) -> list[str]:
    """The entries that a git command prints with `-z`."""
    return git(folder, *arguments).split("\0")[:-1]


def read_blobs(folder: str, names: Iterable[str]) -> dict[str, bytes]:
    """The content of each object that the repository has, by the name that was given."""
    wanted = list(dict.fromkeys(names))
    if not wanted:
        return {}
    output = _run(folder, ("cat-file", "--batch"), "\n".join(wanted) + "\n", {}, (0,))
    blobs = {}
    position = 0
    for name in wanted:
        end_of_header = output.index(b"\n", position)
        size = output[position:end_of_header].rpartition(b" ")[2]
        position = end_of_header + 1
        if size.isdigit():
            blobs[name] = output[position : position + int(size)]
            position += int(size) + 1
    return blobs


def _run(
    folder: str,
    arguments: Iterable[str],
    stdin: str,
    env: Mapping[str, str],
    fine: tuple[int, ...],
) -> bytes:
    import subprocess

    environment = {name: v for name, v in os.environ.items() if name not in _HOOK_VARIABLES}
    environment |= _ENVIRONMENT | dict(env)
    unattended = not os.isatty(0)
    if unattended:
        environment = _NO_PROMPTS | environment
    command = ["git", "-C", folder]
    for setting in _SETTINGS:
        command += ["-c", setting]
    try:
        done = subprocess.run(
            [*command, *arguments],
            input=os.fsencode(stdin),
            capture_output=True,
            env=environment,
            start_new_session=unattended,  # or ssh would wait for an answer on the terminal
        )
    except FileNotFoundError:
        raise user_error("git is needed here, and is not on PATH", "install git") from None
    if done.returncode not in fine:
        raise _failure(folder, os.fsdecode(done.stderr))
    return done.stdout


def _failure(folder: str, complaint: str) -> TransformError:
    cause = f"git failed: {' '.join(complaint.split())}"
    return user_error(cause, 'run again once "git status" works in this folder', folder)
