"""Private: nothing from a git-ignored file goes into a file that git may share."""

from collections.abc import Callable, Iterable

from transform.core.diagnostics import Findings
from transform.core.tree import Tree
from transform.sync.units import Output, Unit

IGNORED = "git ignores it"

IgnoredTargets = Callable[[Iterable[str]], set[str]]
"""Picks out those of the units' paths that git ignores."""


def private_sources(source: Tree, output: Output) -> set[str]:
    """The git-ignored files that a generator read or listed, apart from those the user named."""
    coverage = output.coverage
    paths = {*source.opened.values(), *coverage.mapped, *coverage.unmapped}
    paths.update(path for unit in output.units for path in unit.origin.sources)
    private = source.ignored(paths)
    for named in output.named:
        below = {path for path in private if f"{path}/".startswith(f"{named}/")}
        if below and source.ignored([named]):
            private -= below - _ignored_from_its_own_top(source, named, below)
    return private


def without_leaks(
    output: Output, source: Tree, ignored_targets: IgnoredTargets, findings: Findings
) -> list[Unit]:
    """The units that may be written. The private sources of the others are listed as skipped."""
    private = private_sources(source, output)
    if not private:
        return output.units
    ignored = ignored_targets(unit.path for unit in output.units)
    allowed = []
    for unit in output.units:
        leaked = private.intersection(unit.origin.sources)
        if not leaked:
            allowed.append(unit)
        elif unit.path in ignored:
            allowed.append(unit._replace(private=True))
        else:
            list_as_skipped(leaked, output, source, findings)
    return allowed


def list_as_skipped(paths: Iterable[str], output: Output, source: Tree, findings: Findings) -> None:
    for path in sorted(paths):
        output.coverage.mapped.discard(path)
        output.coverage.skipped[path] = IGNORED
        cause = f"{IGNORED}, so it is not copied into any file that git may share"
        fix = "track it, or have git ignore the copies too"
        findings.warn("private", cause, fix, source.shown(path))


def _ignored_from_its_own_top(source: Tree, named: str, paths: set[str]) -> set[str]:
    if named in paths:
        return set()
    inner = Tree(source.locate(named)).ignored(path[len(named) + 1 :] for path in paths)
    return {f"{named}/{path}" for path in inner}
