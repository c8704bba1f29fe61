"""What tests and assignments tell about the types of variables at one point in the code."""

from collections.abc import Mapping

from transform.port.model.symbols import Variable
from transform.port.model.types import Type, join

Narrowing = Mapping[Variable, Type] | None
"""This holds the variables whose type is narrower than declared. It is None in unreachable code."""


def merge_paths(*paths: Narrowing) -> Narrowing:
    """Return what still holds where several paths through the code meet."""
    reachable = [path for path in paths if path is not None]
    if not reachable:
        return None
    joined = {}
    for variable in reachable[0]:
        if all(variable in path for path in reachable):
            joined[variable] = join(*(path[variable] for path in reachable))
    return {
        variable: narrowed
        for variable, narrowed in joined.items()
        if set(narrowed.atoms) != set(variable.cell.type.atoms)
    }
