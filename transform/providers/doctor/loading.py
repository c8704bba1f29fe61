"""Which instruction files an agent loads in a folder."""

from transform.core.paths import join
from transform.core.tree import Tree
from transform.providers.documents.instruction_text import imported_paths, text_of
from transform.providers.profile.schema import InstructionFormat


def instruction_files(tree: Tree, fmt: InstructionFormat, folder: str) -> list[str]:
    """Return those that exist, in the order in which an agent that takes only one would look."""
    names = [*fmt.also, *fmt.loads]
    if fmt.path:
        names.append(fmt.path)
    found = (tree.find(join(folder, name)) for name in names)
    return [path for path in found if path is not None]


def loaded_files(tree: Tree, fmt: InstructionFormat | None, folder: str) -> list[str]:
    """Return those that the agent reads, with all that they import. A link counts once."""
    if fmt is None:
        return []
    paths = instruction_files(tree, fmt, folder)
    if fmt.first_only:
        return paths[:1]
    if fmt.imports:
        paths = _with_imports(tree, paths)
    by_location = {tree.locate(path): path for path in paths}
    return list(by_location.values())


def _with_imports(tree: Tree, paths: list[str]) -> list[str]:
    found = list(paths)
    for path in found:  # the list grows, so that imports of imports are followed too
        for goal in sorted(imported_paths(path, text_of(tree, path))):
            imported = tree.find(goal) if tree.has(goal, folders=False) else None
            if imported is not None and imported not in found:
                found.append(imported)
    return found
