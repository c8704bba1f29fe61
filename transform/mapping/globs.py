"""Match several path patterns at once."""

from collections.abc import Iterable

from transform.core.paths import join
from transform.core.patterns import Pattern, pattern
from transform.core.tree import Tree


def matches_any(patterns: Iterable[Pattern], path: str) -> bool:
    return any(glob.match(path) is not None for glob in patterns)


def unmatched(globs: Iterable[str], tree: Tree, folder: str = "") -> list[str]:
    """Return the globs that match no file below a folder of the tree."""
    return [glob for glob in globs if not tree.glob(pattern(join(folder, glob)))]
