"""The always-on files: their blocks, the index of rules, and what makes each agent load them."""

from collections import defaultdict
from collections.abc import Iterator

from transform.core.paths import join, parent
from transform.formats.link_labels import with_distinct_labels
from transform.providers.convert.context import Conversion
from transform.providers.convert.instruction_copy import copy_units
from transform.providers.convert.relink import Linker
from transform.providers.convert.routes import BlockRoute, Routes
from transform.providers.convert.rule_index import index_units
from transform.providers.documents.instruction_text import (
    IMPORT_BLOCK,
    INDEX_BLOCK,
    RULE_BLOCK_PREFIX,
    distinctive_paragraphs,
    holds_a_claimed_copy,
    imported_paths,
    text_of,
)
from transform.providers.profile.schema import InstructionFormat, Profile
from transform.providers.profile.slots import fill_slots
from transform.sync.units import Place, Unit, UnitKind, item_unit


def instruction_units(conversion: Conversion, routes: Routes, linker: Linker) -> list[Unit]:
    blocks: list[Unit] = []
    # Each agent that has to read the shared file of a project, by its name and that project.
    readers: dict[tuple[str, str], Profile] = {}
    for route in routes.blocks:
        if not route.recipients:
            continue
        blocks += _block_units(conversion, route, linker)
        project = route.text.project
        if route.path.lower() == join(project, conversion.profiles.shared_file).lower():
            for agent in route.recipients:
                readers[agent.name, project] = agent
    blocks = _with_distinct_labels(conversion, blocks)

    index: list[Unit] = []
    indexed = {name for entry in routes.index for name in entry.agents}
    if indexed:
        agents = [target for target in conversion.targets if target.name in indexed]
        index += index_units(conversion, routes.index, agents)
        for agent in agents:
            readers[agent.name, ""] = agent
    # An agent with a limit cuts off the end of a file, so the rules come after the index.
    units = sorted(blocks + index, key=lambda unit: unit.part.startswith(RULE_BLOCK_PREFIX))

    by_path = defaultdict(list)
    for unit in units:
        by_path[unit.path].append(unit)
    for (name, project), agent in readers.items():
        shared = by_path[join(project, conversion.profiles.shared_file)]
        wanted = [unit for unit in shared if name in indexed or unit.part != INDEX_BLOCK]
        units += _loading_units(conversion, routes, agent, project, wanted)
    return _without_needless_index(conversion, routes, units, indexed)


def _without_needless_index(
    conversion: Conversion, routes: Routes, units: list[Unit], indexed: set[str]
) -> list[Unit]:
    """Begin no shared file for an index that all its agents get in a copy."""
    shared_file = conversion.profiles.shared_file
    if conversion.profiles.tier:  # there it is a source, and no agent reads it
        return [unit for unit in units if unit.path != shared_file]
    in_it = [unit for unit in units if unit.path == shared_file]
    formats = [target.instructions for target in conversion.targets if target.name in indexed]
    have_copies = all(fmt and fmt.copy_to in routes.copied_files for fmt in formats)
    is_all_index = [unit.part for unit in in_it] == [INDEX_BLOCK]
    if have_copies and is_all_index and not conversion.inputs.target.has(shared_file):
        return [unit for unit in units if unit.path != shared_file]
    return units


def _block_units(conversion: Conversion, route: BlockRoute, linker: Linker) -> Iterator[Unit]:
    text = route.text
    with conversion.inputs.findings.collecting(conversion.inputs.source.shown(text.path)):
        # A file that stays where it is has its links checked too.
        body = linker.move_instructions(text.body, text.path, route.path, route.recipients)
        if route.block_name:
            origin = conversion.origin(route.recipients[0], text.path)
            yield Unit(route.path, body.encode(), origin, UnitKind.BLOCK, route.block_name)


def _with_distinct_labels(conversion: Conversion, blocks: list[Unit]) -> list[Unit]:
    """Keep the reference links of each text its own, now that it shares a file with others."""
    tree = conversion.inputs.target
    labels: dict[str, dict[str, str]] = {}
    units = []
    for unit in blocks:
        if b"]:" not in unit.content:
            units.append(unit)
            continue
        if unit.path not in labels:
            existing = tree.find(unit.path)
            _, labels[unit.path] = with_distinct_labels(
                text_of(tree, existing) if existing else "", {}
            )
        text, own_labels = with_distinct_labels(unit.content.decode(), labels[unit.path])
        labels[unit.path] |= own_labels
        units.append(unit._replace(content=text.encode()))
    return units


def _loading_units(
    conversion: Conversion, routes: Routes, agent: Profile, project: str, blocks: list[Unit]
) -> Iterator[Unit]:
    """Yield what an agent needs in order to get the shared file of a project, with its blocks."""
    fmt = agent.instructions
    if fmt is None or not fmt.path:
        return
    origin = conversion.origin(agent)
    shared_file = conversion.profiles.shared_file
    shared = join(project, shared_file)
    if fmt.listed_in:
        yield item_unit(fmt.listed_in.file, fmt.listed_in.key, shared, origin)
        return
    if not fmt.is_apart_from(shared_file):
        return
    found = (conversion.inputs.target.find(join(project, name)) for name in fmt.loaded_paths)
    own_files = [path for path in found if path is not None]
    if any(_leads_to(conversion, path, shared) for path in own_files):
        return

    names = [join(project, name) for name in fmt.loaded_paths]
    if project and any(path not in names for path in own_files):
        return  # a page about the agent has that name, on a system that ignores letter case

    copies = [path for path in own_files if _is_the_copy(conversion, path, shared)]
    path = copies[0] if copies else _place_for_a_copy(conversion, fmt, project, own_files)
    if conversion.is_apart(agent, project):
        path = path or join(project, fmt.path)  # an import would bring more than the blocks
    else:
        _check_repeats(conversion, [each for each in own_files if each not in copies], shared)
    if path:
        routes.copied_files[path] = shared
        yield from copy_units(conversion, agent, project, path, blocks)
    else:
        line = fill_slots(fmt.imports, shared_file) + "\n"
        yield Unit(join(project, fmt.path), line.encode(), origin, UnitKind.BLOCK, IMPORT_BLOCK)


def _place_for_a_copy(
    conversion: Conversion, fmt: InstructionFormat, project: str, own_files: list[str]
) -> str:
    """Return the file that gets a copy of the shared one, or "" if the agent is to import it."""
    if not fmt.copy_to:
        return ""
    path = join(project, fmt.nested_copy_to if project else fmt.copy_to)
    # An agent with a file of its own has no fallback, so a clone without the copy would lack all.
    is_shared = bool(own_files) and not conversion.profiles.tier
    if is_shared and fmt.imports and _no_clone_gets(conversion, path):
        return ""
    return path


def _is_the_copy(conversion: Conversion, path: str, shared: str) -> bool:
    """Whether an agent's own file says just what the shared one does, or did when we claimed it."""
    tree = conversion.inputs.target
    real_path = tree.real_path(path)
    if parent(real_path) != parent(shared) and not tree.is_home:
        return False
    if holds_a_claimed_copy(real_path, conversion.inputs.adopted):
        return True
    text = text_of(tree, path).strip()
    return bool(text) and tree.has(shared) and text == text_of(tree, tree.spelling(shared)).strip()


def _no_clone_gets(conversion: Conversion, path: str) -> bool:
    """Whether the project's own ignore files keep a path out of git, and not one person's."""
    gitignore = conversion.inputs.target.checkout.gitignore
    return bool(gitignore.ignored([path]) - gitignore.personal([path]))


def _leads_to(conversion: Conversion, path: str, shared: str) -> bool:
    """Whether a file is a link to the shared file, or imports it or its copy, in any steps."""
    tree = conversion.inputs.target
    reached = [path]
    for file in reached:
        if tree.locate(file) == tree.locate(shared):
            return True
        if file != path and _is_the_copy(conversion, file, shared):
            return True
        imported = imported_paths(file, text_of(tree, file))
        if shared in imported:
            return True
        found = [tree.spelling(goal) for goal in sorted(imported) if tree.has(goal, folders=False)]
        reached += [goal for goal in found if goal not in reached]
    return False


def _check_repeats(conversion: Conversion, own_files: list[str], shared: str) -> None:
    own_paragraphs: set[str] = set()
    for path in own_files:
        if not conversion.scope.keeps(Place(path)):  # init has said so already
            own_paragraphs |= distinctive_paragraphs(text_of(conversion.inputs.target, path))
    if not own_paragraphs:
        return
    config = conversion.config
    bodies = [text.body for text in config.instructions]
    bodies += [document.body for document in config.documents if document.is_always_on]
    if any(own_paragraphs & distinctive_paragraphs(body) for body in bodies):
        cause = f"repeats text that the agent now also gets from {shared}"
        fix = '"transform init" keeps one copy'
        conversion.inputs.findings.warn("twice", cause, fix, own_files[0])
