"""The Private guard: nothing from a git-ignored file goes into a file that git may share."""

from collections.abc import Callable, Iterable

from transform.core.diagnostics import Findings
from transform.core.ignore import IGNORE_FILE, GitIgnore
from transform.core.paths import basename
from transform.core.tree import Tree
from transform.sync.units import Output, Unit
from transform.sync.workspace import Workspace

IGNORED = "git ignores it"

IgnoredTargets = Callable[[Iterable[str]], set[str]]
"""Such a function takes the paths of units, and returns those that git ignores."""


def private_sources(source: Tree, output: Output) -> set[str]:
    """Return the git-ignored files that a generator read or listed, unless the user named them."""
    paths = {*source.opened.values(), *output.coverage.mapped, *output.coverage.unmapped}
    for unit in output.units:
        paths.update(unit.origin.sources)
    private = source.ignored(paths)
    for named in output.named:
        private -= _allowed_by_naming(source, named, private)
    return private


def without_leaks(
    output: Output, source: Tree, ignored_targets: IgnoredTargets, findings: Findings
) -> list[Unit]:
    """Return the units that may be written. The others' private sources are listed as skipped."""
    private = private_sources(source, output)
    if not private:
        return output.units
    ignored = ignored_targets(unit.path for unit in output.units)
    allowed = []
    for unit in output.units:
        private_inputs = private.intersection(unit.origin.sources)
        if not private_inputs:
            allowed.append(unit)
        elif unit.path in ignored:
            allowed.append(unit._replace(private=True))
        else:
            list_as_skipped(private_inputs, output, source, findings)
    return allowed


def list_as_skipped(paths: Iterable[str], output: Output, source: Tree, findings: Findings) -> None:
    """Tell the user, in the coverage and in a warning, that these private files are left out."""
    for path in sorted(paths):
        output.coverage.mapped.discard(path)
        output.coverage.skipped[path] = IGNORED
        cause = f"{IGNORED}, so it is not copied into any file that git may share"
        fix = "track it, or have git ignore the copies too"
        findings.warn("private", cause, fix, source.shown(path))


def _allowed_by_naming(source: Tree, named: str, private: set[str]) -> set[str]:
    """Return the private files that may be copied since the user named an ignored file or folder.

    Files that the rules inside a named folder ignore stay private.
    """
    prefix = f"{named}/"
    covered = {path for path in private if path == named or path.startswith(prefix)}
    if not covered or not source.ignored([named]):
        return set()
    if named in covered:
        return covered
    folder = Tree(source.locate(named))
    still_ignored = folder.ignored(path.removeprefix(prefix) for path in covered)
    return covered - {prefix + path for path in still_ignored}


def refuse_exposure(workspace: Workspace, findings: Findings) -> None:
    """Report what git ignores now, and would share once its ignore file has moved or changed."""
    if not any(basename(path) == IGNORE_FILE for path in workspace.writes):
        return
    folders = workspace.folders
    ignored = [path for path in folders.checkout.gitignore.listed() if path not in workspace.writes]
    still_ignored = GitIgnore(folders.root, workspace.overlay()).ignored(ignored)
    for path in sorted(folders.checkout.gitignore.ignored(ignored) - still_ignored):
        cause = "stays where it is, and git would no longer ignore it there"
        findings.error(cause, "move it by hand first, or delete it", path)
