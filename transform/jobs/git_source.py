"""Sources of the form `URL[@ref][#subdir]`, fetched by the user's git into a cache.

Each URL has a folder in the cache, with a bare repository and one *export* for each commit that was
used. An export holds the commit's `files/`, and a list of the links that could not be made.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from transform.core.diagnostics import TransformError, user_error
from transform.core.git import LINK_MODE, git, git_paths, is_checkout, is_repository
from transform.core.lazy_regex import lazy_regex
from transform.core.paths import inside, join, relative, safe_path, slashed
from transform.sync.units import digest

COMMIT = r"[0-9a-f]{40}(?:[0-9a-f]{24})?"

# `scheme://host`, `user@host:`, or a bare `host:` from the SSH settings. One letter is a drive.
_HOST = r"(?:[a-z][a-z0-9+]*://[^/#]*|(?:[\w.-]+@[\w.-]+|\w[\w.-]+):(?!:))"
_SPEC = lazy_regex(rf"(?P<url>(?P<host>{_HOST})?[^@#]*)(?:@(?P<ref>[^#]+))?(?:#(?P<folder>.*))?")
_REF = r"[\w@][\w./+@-]*"
_RANGE_SIGNS = "^", "~", "<", ">", "="
_ABBREVIATED_COMMIT = r"[0-9a-f]{6,64}"
# Over HTTP the user name may be a token. Other schemes need it, and lose only the password.
_CREDENTIALS = r"^(https?://)[^/]*@|^(\w+://[^/:@]*):[^/]*(?=@)"

_CACHE_NAME_LENGTH = 16
_SHA256_LENGTH = 64
_FULL_DEPTH = 2**31 - 1  # git's own number for the whole history
_MOST_SUBJECTS = 100
_MISSING_LINKS = "missing-links"
# A bare repository must be named outright where `safe.bareRepository=explicit` is set.
_THIS_REPOSITORY = "--git-dir=."


class GitSource(NamedTuple):
    url: str
    ref: str = ""
    folder: str = ""

    @classmethod
    def parse(cls, spec: str, start: str) -> "GitSource | None":
        """Return the git source that `spec` names, or None if it names a plain folder.

        The path of a local repository is taken relative to `start`.
        """
        found = _SPEC.fullmatch(spec)
        if not found:
            return None
        location = os.path.join(start, spec)
        if os.path.exists(location) and not is_repository(location):
            return None

        url = found["url"]
        if not found["host"]:
            url = os.path.abspath(os.path.join(start, url))
            if not is_repository(url) and not is_checkout(url):
                return None

        ref = found["ref"] or ""
        if ref and not re.fullmatch(_REF, ref) and not ref.startswith(_RANGE_SIGNS):
            raise user_error(
                f'"{ref}" is not a git ref', "name a branch, a tag, a commit or a range"
            )

        folder = (found["folder"] or "").strip("/")
        if folder in ("", "."):
            return cls(url, ref)
        return cls(url, ref, safe_path(folder))

    def recorded(self, target: str) -> str:
        """Return the source as a job records it, without credentials or an absolute path."""
        spec = _public_url(self.url, target)
        if self.ref:
            spec += f"@{self.ref}"
        if self.folder:
            spec += f"#{self.folder}"
        return spec


def tag_in_range(source: GitSource) -> str:
    """Return the newest tag in the source's range of versions, or "" if it names no range."""
    if not source.ref.startswith(_RANGE_SIGNS):
        return ""
    from transform.jobs.versions import newest_tag  # it is slow to import

    with _fetching("the tags", source.url):
        listing = git(os.sep, "ls-remote", "--tags", "--refs", "--", source.url)
    tags = [line.partition("\trefs/tags/")[2] for line in listing.splitlines()]
    tag = newest_tag(tags, source.ref)
    if tag is None:
        cause = f"{_public_url(source.url, os.getcwd())} has no tag in the range {source.ref}"
        raise user_error(cause, "widen the range, or name a branch")
    return tag


def subjects_between(source: GitSource, old: str, new: str) -> tuple[tuple[str, ...], bool]:
    """Return the subjects of the commits that lead to `new`, and whether they start at `old`."""
    from filelock import FileLock  # slow to import, and only git sources need it

    cache = _cache_folder(source.url)
    repository = f"{cache}/repository"
    with FileLock(f"{cache}/lock"), _fetching("the history", source.url):
        try:
            _fetch_refs(repository, source.url, [f"{new}:refs/wanted"], depth=_MOST_SUBJECTS + 1)
        except TransformError:
            return (), False  # the commit itself has arrived, which is all that the update needs
        history = git(repository, _THIS_REPOSITORY, "rev-list", new).split()
        is_complete = old in history
        if not is_complete and len(history) <= _MOST_SUBJECTS:
            return (), False  # the whole history is there, and the old commit is not in it
        commits = f"{old}..{new}" if is_complete else new
        options = (
            "--no-merges",
            "--format=%s",
            f"--max-count={_MOST_SUBJECTS}",
            "--no-show-signature",
        )
        folder = [source.folder] if source.folder else []
        log = git(repository, _THIS_REPOSITORY, "log", *options, commits, "--", *folder)
    return tuple(log.splitlines()), is_complete


def export(source: GitSource, commit: str = "") -> tuple[str, str]:
    """Return the folder that holds a commit's files, and the commit's full hash.

    If no commit is given, the newest one of the source's ref is fetched.
    """
    from filelock import FileLock  # slow to import, and only git sources need it

    cache = _cache_folder(source.url)
    is_cached = bool(commit) and os.path.isdir(f"{cache}/{commit}")
    if not is_cached:
        os.makedirs(cache, mode=0o700, exist_ok=True)
        with FileLock(f"{cache}/lock"):
            repository, commit = _fetch(cache, source.url, commit or source.ref or "HEAD")
            if not os.path.isdir(f"{cache}/{commit}"):
                _write_export(repository, commit, f"{cache}/{commit}")
    _refuse_missing_links(f"{cache}/{commit}", source)
    return f"{cache}/{commit}/files", commit


def _public_url(url: str, start: str) -> str:
    """Return a URL without its credentials and query, or a local path as seen from `start`."""
    is_remote = re.match(_HOST, url)
    public = re.sub(_CREDENTIALS, r"\1\2", url) if is_remote else relative(url, start)
    return public.partition("?")[0]


def _cache_folder(url: str) -> str:
    from platformdirs import user_cache_dir  # slow to import, and only git sources need it

    name = digest(_public_url(url, os.sep).encode())[:_CACHE_NAME_LENGTH]
    return slashed(f"{user_cache_dir('transform', appauthor=False)}/sources/{name}")


def _fetch(cache: str, url: str, revision: str) -> tuple[str, str]:
    """Fetch a ref or a commit. Return the cache's repository, and the commit's full hash."""
    with _fetching(revision, url):
        repository = _open_repository(cache, url)
        local_name = _fetch_revision(repository, url, revision)
        commit = git(
            repository, _THIS_REPOSITORY, "rev-parse", "--verify", f"{local_name}^{{commit}}"
        )
    return repository, commit.strip()


@contextmanager
def _fetching(what: str, url: str) -> Iterator[None]:
    try:
        yield
    except TransformError as error:
        shown = _public_url(url, os.getcwd())
        cause = f"cannot fetch {what} from {shown}: {error.diagnostics[0].cause}"
        fix = "try again, or check the address, the ref and your access"
        # Git's own message may quote the URL with its credentials.
        raise user_error(cause.replace(url, shown), fix) from None


def _open_repository(cache: str, url: str) -> str:
    """Return the cache's bare repository, which is created on first use."""
    repository = f"{cache}/repository"
    if not is_repository(repository):
        # A repository can only fetch from one that names its objects by the same kind of hash.
        refs = git(cache, "ls-remote", "--", url, "HEAD", "refs/heads/*")
        first_commit = refs.partition("\t")[0]
        hash_kind = "sha256" if len(first_commit) == _SHA256_LENGTH else "sha1"
        git(cache, "init", "--quiet", "--bare", f"--object-format={hash_kind}", "repository")
    return repository


def _fetch_revision(repository: str, url: str, revision: str) -> str:
    """Fetch as little as possible. Return a name that the revision has in the repository."""
    try:
        _fetch_refs(repository, url, [f"{revision}:refs/wanted"], depth=1)
        return "refs/wanted"
    except TransformError:
        if not re.fullmatch(_ABBREVIATED_COMMIT, revision):
            raise
    # A short hash needs the full history, and some servers give out no single commit.
    all_refs = ["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"]
    _fetch_refs(repository, url, all_refs, depth=_FULL_DEPTH)
    return revision


def _fetch_refs(repository: str, url: str, refspecs: list[str], *, depth: int) -> None:
    with suppress(FileNotFoundError):  # we hold the cache's lock, so a killed git has left this
        os.unlink(f"{repository}/shallow.lock")
    options = ("--quiet", "--force", "--no-write-fetch-head", "--no-auto-gc", f"--depth={depth}")
    git(repository, _THIS_REPOSITORY, "fetch", *options, "--", url, *refspecs)


def _write_export(repository: str, commit: str, folder: str) -> None:
    """Build an export under another name and then rename it, so that none is ever half there."""
    draft = f"{repository}/../draft"
    shutil.rmtree(draft, ignore_errors=True)
    os.makedirs(f"{draft}/files")
    _check_out(repository, commit, draft)
    missing_links = _make_links(repository, commit, f"{draft}/files")
    with open(f"{draft}/{_MISSING_LINKS}", "wb") as file:
        file.write(os.fsencode("\0".join(missing_links)))
    os.replace(draft, folder)


def _check_out(repository: str, commit: str, draft: str) -> None:
    """Write the bytes as they were committed, whatever the user's git settings are."""
    os.makedirs(f"{repository}/info", exist_ok=True)
    with open(f"{repository}/info/attributes", "w", encoding="ascii") as attributes:
        attributes.write("* -text -filter -ident -working-tree-encoding\n")
    environment = {"GIT_INDEX_FILE": f"{draft}/index", "GIT_WORK_TREE": f"{draft}/files"}
    options = ("-c", "core.symlinks=false", "-c", "core.sparseCheckout=false", _THIS_REPOSITORY)
    git(repository, *options, "read-tree", "--reset", "-u", commit, env=environment)
    os.unlink(f"{draft}/index")


def _make_links(repository: str, commit: str, files: str) -> list[str]:
    """Turn the text files that git wrote for links into links. Return those that cannot be."""
    missing = []
    for row in git_paths(repository, _THIS_REPOSITORY, "ls-tree", "-r", "-z", commit):
        if not row.startswith(LINK_MODE):
            continue
        path = row.partition("\t")[2]
        location = f"{files}/{path}"
        with open(location, "rb") as file:
            destination = os.fsdecode(file.read())
        os.unlink(location)
        try:
            os.symlink(destination, location)
        except (OSError, ValueError):
            missing.append(path)
    return missing


def _refuse_missing_links(folder: str, source: GitSource) -> None:
    """Refuse an export that lacks a link in the part of the repository that the job reads."""
    with open(f"{folder}/{_MISSING_LINKS}", "rb") as file:
        paths = os.fsdecode(file.read()).split("\0")
    for path in paths:
        if path and inside(join(folder, source.folder), f"{folder}/{path}") is not None:
            cause = f'"{path}" in the source is a symbolic link, which cannot be made here'
            raise user_error(cause, f"on Windows, turn on Developer Mode and delete {folder}")
