"""The always-on files: their blocks, the index of rules, and what makes each agent load them."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from transform.core.paths import join, parent
from transform.providers.convert.context import Conversion
from transform.providers.convert.relink import Linker
from transform.providers.convert.routing import IndexEntry, Routes
from transform.providers.documents import instruction_text
from transform.providers.documents.instruction_text import text_of
from transform.providers.documents.render import DocumentRenderer
from transform.providers.losses import ignore_loss, short_list
from transform.providers.model import Document
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import (
    Activation,
    DocumentFormat,
    DocumentKind,
    InstructionFormat,
    Profile,
)
from transform.providers.profile.slots import filled
from transform.sync.units import Unit, UnitKind, item_unit

_SHORT_INDEX = 8 * 1024
_MARKER_BYTES = 100


def instruction_units(conversion: Conversion, routes: Routes, linker: Linker) -> list[Unit]:
    units, loaded = [], dict[tuple[str, str], None]()
    for text, path, name, readers in routes.passages:
        if not readers:
            continue
        with conversion.inputs.findings.collecting(conversion.inputs.source.shown(text.path)):
            body = linker.moved(text.body, text.path, path, readers)
            if name:
                origin = conversion.origin(readers[0], text.path)
                units.append(Unit(path, body.encode(), origin, UnitKind.BLOCK, name))
        if path.lower() == join(text.folder, conversion.profiles.shared).lower():
            loaded.update(((reader.name, text.folder), None) for reader in readers)
    if routes.pointers:
        indexed = {name for pointer in routes.pointers for name in pointer.readers}
        readers = [target for target in conversion.targets if target.name in indexed]
        units += _index(conversion, routes.pointers, readers)
        loaded.update(((reader.name, ""), None) for reader in readers)
    for name, folder in loaded:
        if fmt := conversion.profiles[name].instructions:
            units += _loading(conversion, conversion.profiles[name], fmt, folder)
    _check_limits(conversion, units, list(loaded))
    # Past a size limit the end of a file is cut, and the index stands for many rules.
    return sorted(units, key=lambda unit: unit.part.startswith(instruction_text.RULE))


def _loading(
    conversion: Conversion, agent: Profile, fmt: InstructionFormat, at: str
) -> Iterator[Unit]:
    """What an agent needs in order to read the shared file of a folder."""
    target, origin = conversion.inputs.target, conversion.origin(agent)
    shared = join(at, conversion.profiles.shared)
    own = [path for place in fmt.places if (path := target.find(join(at, place)))]
    if fmt.listed_in:
        yield item_unit(fmt.listed_in.file, fmt.listed_in.key, shared, origin)
    elif fmt.imports and not any(_leads_to(conversion, path, shared) for path in own):
        line = filled(fmt.imports, conversion.profiles.shared) + "\n"
        _check_repeats(conversion, own, shared)
        yield Unit(
            join(at, fmt.path), line.encode(), origin, UnitKind.BLOCK, instruction_text.IMPORT
        )
    elif fmt.first_only and (hiding := [path for path in own if path != shared]):
        cause = f"this file hides {shared}"
        conversion.losses.add(
            hiding[0], agent, "hidden", cause, 'move its text there with "transform init"'
        )


def _check_repeats(conversion: Conversion, own: list[str], shared: str) -> None:
    target = conversion.inputs.target
    theirs = {part for path in own for part in instruction_text.passages(text_of(target, path))}
    config = conversion.config
    always = (d for d in config.documents if d.is_always_on)
    bodies = chain((text.body for text in config.texts), (rule.body for rule in always))
    if theirs and any(not theirs.isdisjoint(instruction_text.passages(body)) for body in bodies):
        cause = f"repeats text that it now also imports from {shared}"
        conversion.inputs.findings.warn("twice", cause, '"transform init" keeps one copy', own[0])


def _leads_to(conversion: Conversion, path: str, shared: str) -> bool:
    target = conversion.inputs.target
    is_link = target.locate(path) == target.locate(shared)
    return is_link or shared in instruction_text.imports(path, text_of(target, path))


def _index(
    conversion: Conversion, pointers: list[IndexEntry], readers: Sequence[Profile]
) -> Iterator[Unit]:
    """A long index moves to a file of its own, so that the always-on text stays short."""
    shared, titles = conversion.profiles.shared, {r.name: r.title for r in readers}
    origin = conversion.origin(readers[0])
    text = _index_text(pointers, titles)
    entries = {_entry(pointer): pointer.rule.path for pointer in pointers}
    if len(text) > _SHORT_INDEX:
        path = join(parent(path_template(conversion.rule_home.path).folder), "RULES.md")
        yield Unit(
            path, text.encode(), origin, UnitKind.BLOCK, instruction_text.INDEX, entries=entries
        )
        text = (
            f"If you are {' or '.join(titles.values())}: `{path}` lists this project's rules, and"
            " when each applies. Before you work on a file, search that list and read what fits.\n"
        )
    if any(reader.instructions for reader in readers):
        yield Unit(
            shared, text.encode(), origin, UnitKind.BLOCK, instruction_text.INDEX, entries=entries
        )
    for reader in readers:
        if not reader.instructions and reader.rules:
            yield _index_rule(conversion, reader, reader.rules, text)._replace(entries=entries)
        rules = [pointer.rule.path for pointer in pointers if reader.name in pointer.readers]
        cause = f"these rules are only pointed to from an index: {short_list(rules)}"
        conversion.losses.add(
            "",
            reader,
            "activation",
            cause,
            "the model decides whether to read them",
            subject="the index of rules",
        )


def _index_rule(conversion: Conversion, reader: Profile, fmt: DocumentFormat, text: str) -> Unit:
    """For an agent that reads nothing but rules."""
    rule = Document(DocumentKind.RULE, instruction_text.INDEX_RULE, "", text, {})
    content = DocumentRenderer(conversion.source, reader, fmt).compose(rule, text, ignore_loss)
    return Unit(
        path_template(fmt.path).path(rule.name), content.encode(), conversion.origin(reader)
    )


def _index_text(pointers: list[IndexEntry], titles: dict[str, str]) -> str:
    lines = ["## Rules to read when they apply\n"]
    by_readers = sorted(pointers, key=lambda pointer: (-len(pointer.readers), pointer.readers))
    for readers, group in groupby(by_readers, key=lambda pointer: pointer.readers):
        lines.append(f"\nIf you are {' or '.join(titles[name] for name in readers)}:\n\n")
        lines += (f"{_entry(pointer)}\n" for pointer in group)
    return "".join(lines)


def _entry(pointer: IndexEntry) -> str:
    return f"- {_when(pointer)}, read `{pointer.path}`."


def _when(pointer: IndexEntry) -> str:
    rule = pointer.rule
    if rule.activation is Activation.SCOPED:
        return f"Before you work on `{'`, `'.join(rule.globs)}`"
    if rule.activation is Activation.AUTO:
        return f'When your task fits "{" ".join((rule.description or rule.name).split())}"'
    if rule.activation is Activation.MANUAL:
        return f'Only when the user asks for "{rule.name}"'
    return "Before you start"


def _check_limits(conversion: Conversion, units: list[Unit], loaded: list[tuple[str, str]]) -> None:
    target, shared = conversion.inputs.target, conversion.profiles.shared
    added: dict[str, int] = {}
    for unit in units:
        added[unit.path] = added.get(unit.path, 0) + len(unit.content) + _MARKER_BYTES

    def size(folder: str) -> int:
        path = target.find(join(folder, shared))
        own = added.get(join(folder, shared), 0) + (len(target.read(path).data) if path else 0)
        return own + (size(parent(folder)) if folder else 0)

    for name, folder in loaded:
        agent = conversion.profiles[name]
        if agent.instructions and 0 < (limit := agent.instructions.limit) < (total := size(folder)):
            cause = f"the instructions down to here hold about {total:,} bytes, and only"
            fix = "move text into rules with globs, or into skills"
            conversion.losses.add(
                join(folder, shared), agent, "size", f"{cause} {limit:,} are loaded", fix
            )
