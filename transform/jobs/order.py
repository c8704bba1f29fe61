"""Which job reads what another one writes."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from transform.core.diagnostics import user_error
from transform.core.tree import Tree
from transform.sync.target import CONFIG, TargetFolders

Needs = dict[str, dict[str, str]]
"""For each job, the jobs whose output it reads, each with one such file."""


def file_read(trees: Iterable[Tree], folders: TargetFolders, written: set[str]) -> str | None:
    """Return one of the paths written in the target that was looked for through these trees."""
    for tree in trees:
        plain = {wanted.text.lower() for wanted in tree.watched if wanted.regex is None}
        globs = [wanted for wanted in tree.watched if wanted.regex is not None]
        for path in sorted(written):
            path_in_tree = tree.path_of(folders.locate(path))
            if not path_in_tree:
                continue
            if path_in_tree.lower() in plain:
                return path
            if any(glob.match(path_in_tree) is not None for glob in globs):
                return path
    return None


def in_order(jobs: Sequence[str], needs: Mapping[str, Mapping[str, str]]) -> list[str]:
    """Return the recorded order, except that each job follows those that it needs."""
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        cycle = error.args[1]
        links = [
            f"{reader} reads {needs[reader][writer]} from {writer}"
            for writer, reader in pairwise(cycle)
        ]
        cause = f"the jobs feed each other: {', and '.join(links)}"
        raise user_error(cause, "narrow a pattern, or remove one job", CONFIG) from None
    ordered: dict[str, None] = {}

    def add(job: str) -> None:
        if job not in ordered:
            for needed in needs.get(job, ()):
                add(needed)
            ordered[job] = None

    for job in jobs:
        add(job)
    return list(ordered)
