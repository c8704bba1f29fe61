"""The copy of a shared instruction file, for an agent that cannot rely on an import."""

from collections.abc import Iterator

from transform.core.paths import join, parent
from transform.formats import markdown
from transform.formats.front_matter import Page, header
from transform.formats.notes import html_comment
from transform.formats.text import Splice, spliced, trimmed
from transform.providers.convert.context import Conversion
from transform.providers.documents.instruction_text import (
    COPY_BLOCK,
    INDEX_BLOCK,
    link_target,
    text_of,
    without_markers,
    without_passage,
)
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import DocumentKind, Profile
from transform.sync.units import Placement, Unit, UnitKind


def copy_units(
    conversion: Conversion, agent: Profile, project: str, path: str, blocks: list[Unit]
) -> Iterator[Unit]:
    """Yield a block for the text that the shared file has already, and one for each of ours."""
    shared = join(project, conversion.profiles.shared_file)
    is_nested = bool(project) and parent(path) != project
    front_matter = conversion.hiding_keys(agent.rules, DocumentKind.RULE) if is_nested else {}
    source = shared
    if (
        conversion.in_place
        and conversion.source.is_layout
        and not conversion.inputs.target.has(shared)
    ):
        source = path_template(conversion.neutral_rules.path).folder
    note = html_comment(conversion.source_name(source)) if conversion.inputs.is_recorded else ""
    # Prettier wants a blank line below front matter.
    placement = Placement(header="\n".join(filter(None, [header(front_matter), note])))
    if not conversion.is_apart(agent, project):
        blocks = [*_existing_text(conversion, agent, shared, blocks), *blocks]
    yield from _replaced_text(conversion, agent, path, placement)
    for unit in blocks:
        text = _moved(conversion, unit.content.decode(), shared, path)
        yield unit._replace(
            path=path,
            content=text.encode(),
            part=join(COPY_BLOCK, unit.part),
            origin=unit.origin._replace(file=agent.file),
            placement=placement,
        )


def _replaced_text(
    conversion: Conversion, agent: Profile, path: str, placement: Placement
) -> Iterator[Unit]:
    """Yield the team's text, if the agent skips that once it finds the personal file."""
    tree, fmt = conversion.inputs.target, agent.instructions
    replaced = tree.find(fmt.replaces) if fmt and fmt.replaces else None
    if replaced is None:
        return
    with conversion.inputs.findings.collecting(replaced):
        text = Page.split(without_markers(replaced, text_of(tree, replaced), dropping=())).body
        if text.strip():
            origin = conversion.origin(agent, replaced)
            content = trimmed(text).encode()
            yield Unit(path, content, origin, UnitKind.BLOCK, "team", placement=placement)


def _existing_text(
    conversion: Conversion, agent: Profile, shared: str, blocks: list[Unit]
) -> Iterator[Unit]:
    tree = conversion.inputs.target
    path = tree.find(shared)
    if path is None:
        return
    is_a_source = conversion.in_place and path in conversion.config.coverage.mapped
    if not is_a_source and tree.ignored([path]):
        return  # the Private guard knows only of sources
    text = ""
    with conversion.inputs.findings.collecting(path):
        text = without_markers(
            path, text_of(tree, path), dropping={block.part for block in blocks} | {INDEX_BLOCK}
        )
    text = Page.split(text).body  # below a marker, front matter would be an error
    for block in blocks:  # a block takes the place of text that says the same
        text = without_passage(text, block.content.decode())
    if text.strip():
        origin = conversion.origin(agent, path) if is_a_source else conversion.origin(agent)
        yield Unit(shared, trimmed(text).encode(), origin, UnitKind.BLOCK)


def _moved(conversion: Conversion, text: str, old_path: str, new_path: str) -> str:
    splices: list[Splice] = []
    for link in markdown.links(text):
        goal = link_target(link, old_path)
        if not link.is_import or conversion.inputs.target.has(goal):
            splices.append((link.start, link.end, link.pointing_at(goal, parent(new_path))))
    return spliced(text, splices)
