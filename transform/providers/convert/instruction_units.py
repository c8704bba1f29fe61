"""The always-on files: their blocks, the index of rules, and what makes each agent load them."""

from collections import Counter
from collections.abc import Iterable, Iterator

from transform.core.paths import join, parent
from transform.providers.convert.context import Conversion
from transform.providers.convert.relink import Linker
from transform.providers.convert.routes import BlockRoute, Routes
from transform.providers.convert.rule_index import index_units
from transform.providers.documents.instruction_text import (
    IMPORT_BLOCK,
    RULE_BLOCK_PREFIX,
    distinctive_paragraphs,
    imported_paths,
    text_of,
)
from transform.providers.profile.schema import Profile
from transform.providers.profile.slots import fill_slots
from transform.sync.units import Unit, UnitKind, item_unit

_BYTES_OF_MARKERS = 100


def instruction_units(conversion: Conversion, routes: Routes, linker: Linker) -> list[Unit]:
    units: list[Unit] = []
    # Each agent that has to read the shared file of a project, by its name and that project.
    readers: dict[tuple[str, str], Profile] = {}
    for route in routes.blocks:
        if not route.recipients:
            continue
        units += _block_units(conversion, route, linker)
        project = route.text.project
        if route.path.lower() == join(project, conversion.profiles.shared_file).lower():
            for agent in route.recipients:
                readers[agent.name, project] = agent
    if routes.index:
        names = {name for entry in routes.index for name in entry.agents}
        agents = [target for target in conversion.targets if target.name in names]
        units += index_units(conversion, routes.index, agents)
        for agent in agents:
            readers[agent.name, ""] = agent

    for (_, project), agent in readers.items():
        units += _loading_units(conversion, agent, project)
    added_bytes = _bytes_by_path(units)
    for (_, project), agent in readers.items():
        _check_size(conversion, agent, project, added_bytes)
    # An agent with a limit cuts off the end of a file, so the rules come after the index.
    return sorted(units, key=lambda unit: unit.part.startswith(RULE_BLOCK_PREFIX))


def _block_units(conversion: Conversion, route: BlockRoute, linker: Linker) -> Iterator[Unit]:
    text = route.text
    with conversion.inputs.findings.collecting(conversion.inputs.source.shown(text.path)):
        # A file that stays where it is has its links checked too.
        body = linker.move_instructions(text.body, text.path, route.path, route.recipients)
        if route.block_name:
            origin = conversion.origin(route.recipients[0], text.path)
            yield Unit(route.path, body.encode(), origin, UnitKind.BLOCK, route.block_name)


def _loading_units(conversion: Conversion, agent: Profile, project: str) -> Iterator[Unit]:
    """Yield what an agent needs in order to read the shared file of a project."""
    fmt = agent.instructions
    if fmt is None:
        return
    origin = conversion.origin(agent)
    shared = join(project, conversion.profiles.shared_file)
    found = (conversion.inputs.target.find(join(project, name)) for name in fmt.loaded_paths)
    own_files = [path for path in found if path is not None]

    if fmt.listed_in:
        yield item_unit(fmt.listed_in.file, fmt.listed_in.key, shared, origin)
    elif fmt.imports and not any(_leads_to(conversion, path, shared) for path in own_files):
        _check_repeats(conversion, own_files, shared)
        line = fill_slots(fmt.imports, conversion.profiles.shared_file) + "\n"
        yield Unit(join(project, fmt.path), line.encode(), origin, UnitKind.BLOCK, IMPORT_BLOCK)
    elif fmt.first_only:
        hiding = [path for path in own_files if path != shared]
        if hiding:
            fix = 'move its text there with "transform init"'
            conversion.losses.add(hiding[0], agent, "hidden", f"this file hides {shared}", fix)


def _leads_to(conversion: Conversion, path: str, shared: str) -> bool:
    """Whether a file is a link to the shared file, or imports it."""
    tree = conversion.inputs.target
    if tree.locate(path) == tree.locate(shared):
        return True
    return shared in imported_paths(path, text_of(tree, path))


def _check_repeats(conversion: Conversion, own_files: list[str], shared: str) -> None:
    own_paragraphs: set[str] = set()
    for path in own_files:
        own_paragraphs |= distinctive_paragraphs(text_of(conversion.inputs.target, path))
    if not own_paragraphs:
        return
    config = conversion.config
    bodies = [text.body for text in config.instructions]
    bodies += [document.body for document in config.documents if document.is_always_on]
    if any(own_paragraphs & distinctive_paragraphs(body) for body in bodies):
        cause = f"repeats text that it now also imports from {shared}"
        fix = '"transform init" keeps one copy'
        conversion.inputs.findings.warn("twice", cause, fix, own_files[0])


def _bytes_by_path(units: Iterable[Unit]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for unit in units:
        sizes[unit.path] += len(unit.content) + _BYTES_OF_MARKERS
    return sizes


def _check_size(
    conversion: Conversion, agent: Profile, project: str, added_bytes: Counter[str]
) -> None:
    limit = agent.instructions.limit if agent.instructions else 0
    if not limit:
        return
    total = _size_from_root(conversion, project, added_bytes)
    if total > limit:
        path = join(project, conversion.profiles.shared_file)
        cause = (
            f"the instructions down to here hold about {total:,} bytes,"
            f" and only {limit:,} are loaded"
        )
        fix = "move text into rules with globs, or into skills"
        conversion.losses.add(path, agent, "size", cause, fix)


def _size_from_root(conversion: Conversion, folder: str, added_bytes: Counter[str]) -> int:
    """Return the size of the shared files in this folder and all above it, after the run."""
    tree = conversion.inputs.target
    path = join(folder, conversion.profiles.shared_file)
    size = added_bytes[path]
    existing = tree.find(path)
    if existing is not None:
        size += len(tree.read(existing).data)
    if folder:
        size += _size_from_root(conversion, parent(folder), added_bytes)
    return size
