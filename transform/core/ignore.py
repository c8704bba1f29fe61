"""This module asks git which files it ignores. No other module decides that."""

import os
import re
import shutil
from collections.abc import Collection, Mapping
from functools import cached_property
from tempfile import TemporaryDirectory

from transform.core.files import File, read_file
from transform.core.git import git, git_folder, git_paths, git_root
from transform.core.paths import basename, inside, join, parent

IGNORE_FILE = ".gitignore"

_CHECK_IGNORE_EXIT_CODES = (0, 1)  # 1 means that nothing is ignored


class GitIgnore:
    """A GitIgnore judges the paths below one folder, which must not lead through links.

    A folder that no repository covers, or that its repository ignores as a whole, is judged from
    its own top: by the ignore files inside it, and no others.
    """

    def __init__(self, root: str, planned: Mapping[str, File | None] | None = None) -> None:
        """`planned` holds files, by location, that count instead of those on disk."""
        self._root = root
        self._planned = {
            location: file
            for location, file in (planned or {}).items()
            if basename(location) == IGNORE_FILE
        }
        self._asked: set[str] = set()
        self._excepted: set[str] = set()
        self._ignored_by: dict[str, str] = {}
        """Each ignored path has the location of the file that holds the deciding rule."""

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Return those of the paths that git ignores and does not track."""
        new_paths = [path for path in paths if path not in self._asked]
        if new_paths:
            self._ignored_by.update(self._ask_git(new_paths))
            self._asked.update(new_paths)
        matched = {path for path in paths if path in self._ignored_by}
        if not matched:
            return matched  # this spares us listing the index
        return matched - self.tracked

    def personal(self, paths: Collection[str]) -> set[str]:
        """Return the paths that are ignored here by a rule that other clones do not have."""
        ignored = self.ignored(paths)
        ignore_files = {self._ignored_by[path] for path in ignored}
        shared = {location for location in ignore_files if self._is_shared(location)}
        return {path for path in ignored if self._ignored_by[path] not in shared}

    def excepted(self, paths: Collection[str]) -> set[str]:
        """Return the paths that a rule with `!` keeps git from ignoring."""
        self.ignored(paths)
        return self._excepted.intersection(paths)

    @property
    def has_repository(self) -> bool:
        return self._checkout is not None

    def listed(self) -> list[str]:
        """Return what git ignores on the disk. A folder that is ignored whole stands for itself."""
        if self._checkout is None:
            return []
        options = "--others", "--ignored", "--exclude-standard", "--directory"
        return [path.rstrip("/") for path in git_paths(self._root, "ls-files", "-z", *options)]

    @cached_property
    def tracked(self) -> set[str]:
        if self._checkout is None:
            return set()
        return set(git_paths(self._root, "ls-files", "-z"))

    @cached_property
    def _checkout(self) -> str | None:
        """Return the top of the checkout whose rules count, if there is one."""
        top = git_root(self._root)
        if top is None:
            return None
        path = inside(top, self._root)
        if path and git(top, "check-ignore", "--", f"./{path}", ok_codes=_CHECK_IGNORE_EXIT_CODES):
            return None
        return top

    @cached_property
    def _top(self) -> str:
        """Return the highest folder whose ignore file counts."""
        return self._checkout or self._root

    @cached_property
    def _root_from_top(self) -> str:
        return inside(self._top, self._root) or ""

    def _is_shared(self, ignore_file: str) -> bool:
        if basename(ignore_file) != IGNORE_FILE:
            return False  # .git/info/exclude, or the user's global list
        path = inside(self._root, ignore_file)
        return path is None or not self.ignored([path])

    def _ask_git(self, paths: list[str]) -> dict[str, str]:
        """Return each ignored path with the location of the file that holds the deciding rule."""
        if self._checkout and not self._planned:
            return self._check_ignore(self._checkout, paths, env={})

        # Git reads rules only from the disk of a repository, so it gets a scratch copy of them.
        ignore_files = self._ignore_files(paths)
        if not self._checkout and not (ignore_files and shutil.which("git")):
            return {}
        with TemporaryDirectory() as scratch:
            work_tree = f"{scratch}/tree"
            self._build_work_tree(work_tree, ignore_files, paths)
            if self._checkout:
                repository = git_folder(self._checkout)
            else:
                repository = _create_repository(scratch)
            env = {"GIT_DIR": repository, "GIT_WORK_TREE": work_tree}
            return self._check_ignore(work_tree, paths, env)

    def _check_ignore(
        self, work_tree: str, paths: list[str], env: Mapping[str, str]
    ) -> dict[str, str]:
        prefix = join(".", self._root_from_top) + "/"
        # With the index, check-ignore would scan all of it once for each path.
        command = ["check-ignore", "--no-index", "--verbose", "-z", "--stdin"]
        stdin = "".join(f"{prefix}{path}\0" for path in paths)
        output = git(work_tree, *command, stdin=stdin, env=env, ok_codes=_CHECK_IGNORE_EXIT_CODES)

        fields = output.split("\0")[:-1]
        ignored_by = {}
        for start in range(0, len(fields), 4):
            ignore_file, _line, rule, path = fields[start : start + 4]
            if rule.startswith("!"):
                self._excepted.add(path.removeprefix(prefix))
                continue
            is_users_own = os.path.isabs(ignore_file)  # git names the project's from its top
            location = "" if is_users_own else f"{self._top}/{ignore_file}"
            ignored_by[path.removeprefix(prefix)] = location
        return ignored_by

    def _ignore_files(self, paths: list[str]) -> dict[str, File]:
        """Return the ignore files on the way to the paths, by their folder below the top."""
        folders = {""}
        for path in paths:
            folder = parent(join(self._root_from_top, path))
            while folder not in folders:
                folders.add(folder)
                folder = parent(folder)
        files = {}
        for folder in folders:
            location = f"{join(self._top, folder)}/{IGNORE_FILE}"
            if location in self._planned:
                file = self._planned[location]
            else:
                file = read_file(location, join(folder, IGNORE_FILE))
            if file:
                files[folder] = file
        return files

    def _build_work_tree(
        self, work_tree: str, ignore_files: dict[str, File], paths: list[str]
    ) -> None:
        """Build as much of the tree as git needs: the ignore files, and which paths are folders."""
        os.makedirs(work_tree)
        for folder, file in ignore_files.items():
            location = join(work_tree, folder)
            os.makedirs(location, exist_ok=True)
            with open(f"{location}/{IGNORE_FILE}", "wb") as copy:
                copy.write(file.data)
        root_copy = join(work_tree, self._root_from_top)
        for path in paths:
            if os.path.isdir(f"{self._root}/{path}"):
                os.makedirs(join(root_copy, path), exist_ok=True)


def literal_pattern(path: str) -> str:
    """Return the line that matches just this path from the top."""
    return "/" + re.sub(r"[\\*?[]| $", r"\\\g<0>", path)


def literal_path(line: str) -> str:
    """Return the path from the top that such a line matches, with its slash."""
    return re.sub(r"\\(.)", r"\1", line)


def _create_repository(folder: str) -> str:
    """Create an empty repository that no global rule applies to, and return its location."""
    repository = f"{folder}/repository"
    git(folder, "init", "--quiet", "--bare", "--template=", repository)
    git(repository, "--git-dir=.", "config", "core.excludesFile", os.devnull)
    return repository
