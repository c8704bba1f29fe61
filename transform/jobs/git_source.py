"""Sources of the form `URL[@ref][#subdir]`, fetched by the user's git into a cache."""

import os
import re
import shutil
from typing import NamedTuple

from transform.core.diagnostics import TransformError, user_error
from transform.core.git import git, git_paths, is_checkout, is_repository
from transform.core.paths import inside, join, relative, safe_path, slashed
from transform.sync.units import digest

# `scheme://host`, `user@host:`, or a bare `host:` from the SSH settings. One letter is a drive.
_HOST = r"(?:[a-z][a-z0-9+]*://[^/#]*|(?:[\w.-]+@[\w.-]+|\w[\w.-]+):(?!:))"
_SPEC = re.compile(rf"(?P<url>(?P<host>{_HOST})?[^@#]*)(?:@(?P<ref>[^#]+))?(?:#(?P<folder>.*))?")
_REF = r"[\w@][\w./+@-]*"
COMMIT = r"[0-9a-f]{40}(?:[0-9a-f]{24})?"
_SHA256_LENGTH = 64
_LINK_MODE = "120000"


class GitSource(NamedTuple):
    url: str
    ref: str = ""
    folder: str = ""

    @classmethod
    def parse(cls, spec: str, start: str) -> "GitSource | None":
        """None for a plain folder. A local repository's path is taken relative to `start`."""
        found, path = _SPEC.fullmatch(spec), os.path.join(start, spec)
        if not found or (os.path.exists(path) and not is_repository(path)):
            return None
        url, ref = found["url"], found["ref"] or ""
        if not found["host"]:
            url = os.path.abspath(os.path.join(start, url))
            if not is_repository(url) and not is_checkout(url):
                return None
        if ref and not re.fullmatch(_REF, ref):
            raise user_error(f'"{ref}" is not a git ref', "name a branch, a tag or a commit")
        folder = (found["folder"] or "").strip("/")
        return cls(url, ref, "" if folder in ("", ".") else safe_path(folder))

    def recorded(self, target: str) -> str:
        """The address without credentials, and without an absolute path."""
        if re.match(_HOST, self.url):
            url = re.sub(r"^(https?://)[^/]*@|^(\w+://[^/:@]*):[^/]*(?=@)", r"\1\2", self.url)
        else:
            url = relative(self.url, target)
        spec = url.split("?")[0]
        if self.ref:
            spec += f"@{self.ref}"
        if self.folder:
            spec += f"#{self.folder}"
        return spec


def export(source: GitSource, commit: str = "") -> tuple[str, str]:
    """The folder that holds a commit's files, and that commit. With none given, the ref's."""
    from filelock import FileLock
    from platformdirs import user_cache_dir

    key = digest(GitSource(source.url).recorded(os.sep).encode())[:16]
    home = slashed(f"{user_cache_dir('transform', appauthor=False)}/sources/{key}")
    if not (commit and os.path.isdir(f"{home}/{commit}")):
        os.makedirs(home, mode=0o700, exist_ok=True)
        with FileLock(f"{home}/lock"):
            repository, commit = _fetch(home, source, commit or source.ref or "HEAD")
            if not os.path.isdir(f"{home}/{commit}"):
                _write_out(repository, commit, f"{home}/{commit}")
    _refuse_missing_links(f"{home}/{commit}", source)
    return f"{home}/{commit}/files", commit


def _fetch(home: str, source: GitSource, wanted: str) -> tuple[str, str]:
    """Returns the cache's repository, and the commit."""
    try:
        repository = _repository(home, source.url)
        try:
            _fetch_refs(repository, source.url, 1, f"{wanted}:refs/wanted")
            name = "refs/wanted"
        except TransformError:
            if not re.fullmatch(r"[0-9a-f]{6,64}", wanted):
                raise
            # A short hash needs the full history, and some servers give out no single commit.
            everything = "refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"
            _fetch_refs(repository, source.url, 2**31 - 1, *everything)
            name = wanted
        return repository, _bare(repository, "rev-parse", "--verify", f"{name}^{{commit}}").strip()
    except TransformError as error:
        shown = GitSource(source.url).recorded(os.getcwd())
        cause = f"cannot fetch {wanted} from {shown}: {error.diagnostics[0].cause}"
        fix = "check the address, the ref and your access"
        raise user_error(cause.replace(source.url, shown), fix) from None


def _repository(home: str, url: str) -> str:
    """A repository can only fetch from one that names its objects by the same kind of hash."""
    repository = f"{home}/repository"
    if not is_repository(repository):
        first_commit = git(home, "ls-remote", "--", url, "HEAD", "refs/heads/*").partition("\t")[0]
        kind = "sha256" if len(first_commit) == _SHA256_LENGTH else "sha1"
        git(home, "init", "--quiet", "--bare", f"--object-format={kind}", "repository")
    return repository


def _fetch_refs(repository: str, url: str, depth: int, *refs: str) -> None:
    options = "--quiet", "--force", "--no-write-fetch-head", "--no-auto-gc", f"--depth={depth}"
    _bare(repository, "fetch", *options, "--", url, *refs)


def _bare(repository: str, *arguments: str) -> str:
    """The repository is named outright, as `safe.bareRepository=explicit` demands."""
    return git(repository, "--git-dir=.", *arguments)


def _write_out(repository: str, commit: str, folder: str) -> None:
    """Write the bytes as they were committed, whatever the user's git settings are."""
    draft = f"{repository}/../draft"
    shutil.rmtree(draft, ignore_errors=True)
    os.makedirs(f"{draft}/files")
    os.makedirs(f"{repository}/info", exist_ok=True)
    with open(f"{repository}/info/attributes", "w", encoding="ascii") as attributes:
        attributes.write("* -text -filter -ident -working-tree-encoding\n")
    environment = {"GIT_INDEX_FILE": f"{draft}/index", "GIT_WORK_TREE": f"{draft}/files"}
    settings = "-c", "core.symlinks=false", "-c", "core.sparseCheckout=false", "--git-dir=."
    git(repository, *settings, "read-tree", "--reset", "-u", commit, env=environment)
    os.unlink(f"{draft}/index")
    _make_links(repository, commit, draft)
    os.replace(draft, folder)


def _make_links(repository: str, commit: str, draft: str) -> None:
    """Git wrote each link as a text file. Those that the system refuses are listed."""
    refused = []
    for row in git_paths(repository, "--git-dir=.", "ls-tree", "-r", "-z", commit):
        if row.startswith(_LINK_MODE):
            path = row.partition("\t")[2]
            location = f"{draft}/files/{path}"
            with open(location, "rb") as file:
                goal = os.fsdecode(file.read())
            os.unlink(location)
            try:
                os.symlink(goal, location)
            except (OSError, ValueError):
                refused.append(path)
    with open(f"{draft}/missing-links", "wb") as file:
        file.write(os.fsencode("\0".join(refused)))


def _refuse_missing_links(folder: str, source: GitSource) -> None:
    with open(f"{folder}/missing-links", "rb") as file:
        paths = os.fsdecode(file.read()).split("\0")
    for path in filter(None, paths):
        if inside(join(folder, source.folder), f"{folder}/{path}") is not None:
            cause = f'"{path}" in the source is a symbolic link, which cannot be made here'
            raise user_error(cause, f"on Windows, turn on Developer Mode and delete {folder}")
