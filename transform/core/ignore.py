"""Ask git which files it ignores. No other module decides that."""

import os
from collections.abc import Collection, Mapping
from functools import cached_property

from transform.core.files import File, read_file
from transform.core.git import git, git_folder, git_paths, git_root
from transform.core.paths import basename, inside, join, parent

IGNORE_FILE = ".gitignore"


class GitIgnore:
    """Judges the paths below one folder, which must not lead through links.

    A folder that no repository covers, or that its repository ignores as a whole, is judged from
    its own top: by the ignore files inside it, and no others.
    """

    def __init__(self, root: str, planned: Mapping[str, File | None] | None = None) -> None:
        """`planned` holds files, by absolute path, that count in place of those on disk."""
        self._root = root
        self._planned = {
            location: file
            for location, file in (planned or {}).items()
            if basename(location) == IGNORE_FILE
        }
        self._deciders: dict[str, str | None] = {}

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Those of the paths that git ignores and does not track."""
        if unknown := [path for path in paths if path not in self._deciders]:
            self._deciders |= dict.fromkeys(unknown) | self._ask(unknown)
        found = {path for path in paths if self._deciders[path] is not None}
        if found and self._top:
            return found - self.tracked
        return found

    def personal(self, paths: Collection[str]) -> set[str]:
        """Those that are ignored here by a rule that other clones do not have."""
        deciders = {path: self._deciders[path] or "" for path in self.ignored(paths)}
        shared = set(filter(self._is_shared, set(deciders.values())))
        return {path for path, decider in deciders.items() if decider not in shared}

    @cached_property
    def tracked(self) -> set[str]:
        return set(git_paths(self._root, "ls-files", "-z")) if self._top else set()

    @cached_property
    def _top(self) -> str | None:
        """The top of the checkout whose rules count, if there is one."""
        top = git_root(self._root)
        within = top and inside(top, self._root)
        if top and within and git(top, "check-ignore", "--", f"./{within}", fine=(0, 1)):
            return None
        return top

    def _is_shared(self, ignore_file: str) -> bool:
        if basename(ignore_file) != IGNORE_FILE:
            return False  # .git/info/exclude, or the user's global list
        path = inside(self._root, ignore_file)
        return path is None or not self.ignored([path])

    def _ask(self, paths: list[str]) -> dict[str, str]:
        """For each ignored path, the file that holds the deciding rule."""
        if self._top and not self._planned:
            return self._check(self._top, paths, {})
        top = self._top or self._root
        files = self._ignore_files(top, paths)

        import shutil
        from tempfile import TemporaryDirectory

        if not self._top and not (files and shutil.which("git")):
            return {}
        with TemporaryDirectory() as scratch:
            stand_in = f"{scratch}/tree"
            self._imitate(top, files, paths, stand_in)
            if self._top:
                repository = git_folder(self._top)
            else:
                repository = f"{scratch}/repository"
                git(scratch, "init", "--quiet", "--bare", "--template=", repository)
                git(repository, "--git-dir=.", "config", "core.excludesFile", os.devnull)
            return self._check(stand_in, paths, {"GIT_DIR": repository, "GIT_WORK_TREE": stand_in})

    def _check(self, tree: str, paths: list[str], env: Mapping[str, str]) -> dict[str, str]:
        top = self._top or self._root
        prefix = join(".", inside(top, self._root) or "") + "/"
        answer = git(
            tree,
            # With the index, check-ignore would scan all of it once for each path.
            *("check-ignore", "--no-index", "--verbose", "-z", "--stdin"),
            stdin="".join(f"{prefix}{path}\0" for path in paths),
            env=env,
            fine=(0, 1),
        )
        fields = answer.split("\0")[:-1]
        return {
            path.removeprefix(prefix): f"{top}/{decider}"
            for decider, rule, path in zip(fields[0::4], fields[2::4], fields[3::4], strict=True)
            if not rule.startswith("!")
        }

    def _ignore_files(self, top: str, paths: list[str]) -> dict[str, File]:
        """Those on the way to the paths, by their folder below `top`."""
        within = inside(top, self._root) or ""
        folders = {""}
        for path in paths:
            folder = parent(join(within, path))
            while folder not in folders:
                folders.add(folder)
                folder = parent(folder)
        files = {}
        for folder in folders:
            location = f"{join(top, folder)}/{IGNORE_FILE}"
            if location in self._planned:
                file = self._planned[location]
            else:
                file = read_file(location, join(folder, IGNORE_FILE))
            if file:
                files[folder] = file
        return files

    def _imitate(self, top: str, files: dict[str, File], paths: list[str], stand_in: str) -> None:
        """Build as much of the tree as git needs: its ignore files, and what is a folder."""
        os.makedirs(stand_in)
        for folder, file in files.items():
            os.makedirs(join(stand_in, folder), exist_ok=True)
            with open(f"{join(stand_in, folder)}/{IGNORE_FILE}", "wb") as copy:
                copy.write(file.data)
        within = inside(top, self._root) or ""
        for path in paths:
            if os.path.isdir(f"{self._root}/{path}"):
                os.makedirs(join(stand_in, join(within, path)), exist_ok=True)
