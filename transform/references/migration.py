"""Turn moves and edits within a project into units, with every reference following."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from transform.core.checkout import Checkout
from transform.core.diagnostics import TransformError, user_error
from transform.core.files import File
from transform.core.git import git, git_root
from transform.core.home import home_folder
from transform.core.ignore import IGNORE_FILE
from transform.core.paths import ancestors, basename
from transform.core.progress import track
from transform.core.tree import Tree
from transform.formats.text import as_text
from transform.references.follower import Followed
from transform.references.mentions import Mention, report_unresolved
from transform.references.moves import MovedFiles
from transform.references.project import ProjectFiles
from transform.references.search import NameSearch
from transform.sync.guards.private import IGNORED
from transform.sync.target import CONFIG, STATE
from transform.sync.units import Inputs, Origin, Unit

Follow = Callable[[str, str, str], Followed]
"""Such a function takes a text, its path and its new path."""

CANNOT_FOLLOW = "may refer to something that moves, and is left as it is"


class FileEdit(NamedTuple):
    """What a rule or a command wants for one file."""

    to: str
    origin: Origin
    text: str | None = None
    """The new text, if steps have made one. Its references are rewritten already."""
    mode: int | None = None
    follows: bool = True
    """Whether the references in the file are to be rewritten."""


def refuse_a_home(target: Tree) -> None:
    is_a_home = target.root == os.path.realpath(home_folder())
    if target.is_home or (is_a_home and git_root(target.root) is None):
        cause = "files change in place only within a project, and this is the home folder"
        raise user_error(cause, "name a folder, such as ~/.claude, with --target")


class Migration:
    def __init__(self, inputs: Inputs, planned: Mapping[str, File | None] = {}) -> None:
        """If there are `planned` files, they stand for those on disk, and no others are edited."""
        self._planned = planned
        self._leaves_ignored_files = False
        self._inputs = inputs
        self._findings = inputs.findings
        # The target's own checkout goes by the plan, in which a .gitignore may have moved.
        self._checkout = Checkout(inputs.target.root)
        self.project = ProjectFiles(self._checkout, STATE)
        if planned:
            self.project.files = {path for path, file in planned.items() if file}

    def blocked(self, wanted: Mapping[str, str]) -> set[str]:
        """Return the files that have to stay, since another file is in their way."""
        if self._inputs.overwrites:
            return set()
        blocked = set()
        arriving = {new: old for old, new in wanted.items() if new != old}
        leaving = {old.lower() for old in arriving.values()}
        for new, old in arriving.items():
            if new.lower() in leaving or not self._is_in_the_way(new, old):
                continue
            stays: str | None = old
            while stays is not None and stays not in blocked:  # it is in the way of the next
                blocked.add(stays)
                stays = arriving.get(stays)
        return blocked

    def _is_in_the_way(self, path: str, of: str) -> bool:
        if not self.project.exists(path):
            return False
        try:
            there = self._read(path)
        except TransformError:
            return False  # it is a folder, which the planner refuses unless that goes
        moving = self._read(of)
        return there is not None and moving is not None and there.data != moving.data

    def moves(self, wanted: Mapping[str, str]) -> MovedFiles:
        moving = {old: new for old, new in wanted.items() if new != old}
        sources: dict[str, str] = {}
        for old, new in moving.items():
            first = sources.setdefault(new, old)
            if first != old:
                self._findings.error(
                    f"{first} and {old} both go to {new}", "give each its own path"
                )
        project = self.project
        others = (*project.files, *project.links, *project.repositories)
        moves = MovedFiles(moving, others, project.exists)
        self._report_broken_links(moves)
        self._report_references_from_outside(moves)
        if moves.folders:
            self._report_ignored_files(moves)
        return moves

    def _report_references_from_outside(self, moves: MovedFiles) -> None:
        """A target may be only a part of its repository, and we write nowhere else."""
        root = self._checkout.root
        top = git_root(root)
        if (
            top is None
            or top == root
            or not moves.files
            or not self._checkout.gitignore.has_repository
        ):
            return
        paths = "\n".join(f"{basename(root)}/{path}" for path in (*moves.files, *moves.folders))
        search = "grep", "-z", "-I", "-n", "-o", "--fixed-strings", "-f", "-", "--", ":/", ":!."
        for row in git(root, *search, stdin=paths, ok_codes=(0, 1)).split("\n")[:-1]:
            file, line, written = row.split("\0")
            cause = f'"{written}" moves, but this file is outside the target'
            fix = "name the repository with --target"
            self._findings.warn("unresolved", cause, fix, file, int(line), subject=written)

    def _report_ignored_files(self, moves: MovedFiles) -> None:
        for path in self._checkout.gitignore.listed():
            if path not in moves.files and not moves.folders.keys().isdisjoint(ancestors(path)):
                cause = f"{IGNORED}, so it stays behind when its folder moves"
                self._findings.warn("private", cause, "move it by hand", path)
                self._leaves_ignored_files = True

    def _report_broken_links(self, moves: MovedFiles) -> None:
        for link in sorted(self.project.links):
            goal = self.project.link_goal(link)
            if goal and (goal in moves.files or goal in moves.folders):
                cause = f"is a symbolic link to {goal}, which moves"
                fix = "point it at the new path"
                self._findings.warn("unresolved", cause, fix, link, subject=f"a link to {goal}")

    def units(
        self,
        edits: Mapping[str, FileEdit],
        follow: Follow,
        search: NameSearch,
        spared: Iterable[str],
    ) -> Iterator[Unit]:
        """Yield a unit for each file that moves or changes. The `spared` ones are not searched."""
        replaced = {edit.to for path, edit in edits.items() if edit.to != path}
        others = self.project.files - edits.keys() - replaced - set(spared)
        for path in track([*edits, *sorted(others)], "Reading"):
            if path in edits:
                with self._findings.collecting(path):
                    yield from self._edited(path, edits[path], follow)
            elif (file := self._searchable(path)) and search.may_be_in(file.data):
                with self._findings.collecting(path):
                    yield from self._referring(path, file, follow)

    def _edited(self, path: str, edit: FileEdit, follow: Follow) -> Iterator[Unit]:
        # After an interrupted run, only the target's overlay may have it.
        file = self._read(path) or self._inputs.target.read(path)
        original = as_text(file.data)
        data = file.data
        if original is not None and edit.text is not None:
            data = original.encode(edit.text)
        elif original is not None and edit.follows:
            followed = follow(original.content, path, edit.to)
            self._report(original.content, followed.unresolved, edit.to)
            data = original.encode(followed.text)
        elif edit.follows:
            self._report_other_encoding(file, path, edit.to, follow)
        mode = edit.mode or file.mode
        if (edit.to, data, mode) != (path, file.data, file.mode):
            yield Unit(edit.to, data, edit.origin, mode=mode, replaces=path)

    def _referring(self, path: str, file: File, follow: Follow) -> Iterator[Unit]:
        original = as_text(file.data)
        if original is None:
            self._report_other_encoding(file, path, path, follow)
            return
        text, unresolved = follow(original.content, path, path)
        why_read_only = self._inputs.read_only(path) if text != original.content else ""
        if why_read_only and path != CONFIG:
            cause = f"refers to something that moves, but {why_read_only}"
            self._findings.warn("stale", cause, file=path)
            return
        self._report(original.content, unresolved, path)
        if self._leaves_ignored_files and basename(path) == IGNORE_FILE:
            text = _with_both_versions(original.content, text)
        if text != original.content:
            yield Unit(path, original.encode(text), mode=file.mode, replaces=path)

    def _report_other_encoding(self, file: File, path: str, to: str, follow: Follow) -> None:
        if b"\0" in file.data:
            return
        text = file.data.decode(errors="replace")
        followed = follow(text, path, to)
        if followed.text != text or followed.unresolved:
            cause = "has references that should follow, but is not UTF-8 text"
            subject = "those in a file that is not UTF-8"
            self._findings.warn("unresolved", cause, "save it as UTF-8", to, subject=subject)

    def _report(self, text: str, unresolved: list[Mention], file: str) -> None:
        report_unresolved(text, unresolved, file, CANNOT_FOLLOW, self._findings)

    def _searchable(self, path: str) -> File | None:
        try:
            return self._read(path)
        except TransformError as error:
            cause = f"is not searched for references, since it {error.diagnostics[0].cause}"
            self._findings.warn("unknown", cause, file=path)
            return None

    def _read(self, path: str) -> File | None:
        if path in self._planned:
            return self._planned[path]
        return self._checkout.read(self._checkout.locate(path), path)


def _with_both_versions(old: str, new: str) -> str:
    """Keep each line above its new version, so that what stays behind is still ignored."""
    pairs = zip(old.split("\n"), new.split("\n"), strict=True)
    return "\n".join(line for pair in pairs for line in dict.fromkeys(pair))
