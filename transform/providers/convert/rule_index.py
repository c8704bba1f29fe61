"""The list of rules for agents that cannot load them at the right time."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from transform.core.paths import join, parent
from transform.providers.convert.context import Conversion
from transform.providers.convert.routes import IndexEntry
from transform.providers.documents.instruction_text import INDEX_BLOCK, INDEX_RULE, on_one_line
from transform.providers.documents.render import DocumentRenderer
from transform.providers.losses import ignore_loss, short_list
from transform.providers.model import Document, Item
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import Activation, DocumentFormat, DocumentKind, Profile
from transform.sync.units import Unit, UnitKind

_LONGEST_ALWAYS_ON = 8 * 1024


def index_units(
    conversion: Conversion, index: list[IndexEntry], agents: Sequence[Profile]
) -> Iterator[Unit]:
    titles = {agent.name: agent.title for agent in agents}
    index = [entry._replace(path=conversion.mention(entry.path)) for entry in index]
    origin = conversion.origin(agents[0])
    entries = {_line(entry): entry.rule.path for entry in index}

    def block(path: str, text: str) -> Unit:
        return Unit(path, text.encode(), origin, UnitKind.BLOCK, INDEX_BLOCK, entries=entries)

    text = _index_text(index, titles)
    if len(text) > _LONGEST_ALWAYS_ON:
        rules_folder = path_template(conversion.neutral_rules.path).folder
        path = join(parent(rules_folder), "RULES.md")
        yield block(path, text)
        listing = conversion.mention(path)
        text = (
            f"If you are {' or '.join(titles.values())}: `{listing}` lists this project's rules,"
            " and when each applies. Before you work on a file, search that list and read what"
            " fits.\n"
        )
    if any(agent.has_instruction_file for agent in agents):
        yield block(conversion.profiles.shared_file, text)
    for agent in agents:
        if not agent.has_instruction_file and agent.rules is not None:
            yield _as_rule(conversion, agent, agent.rules, text)._replace(entries=entries)
        _report_loss(conversion, index, agent)


def _as_rule(conversion: Conversion, agent: Profile, fmt: DocumentFormat, text: str) -> Unit:
    """Return the index for an agent that reads nothing but rules."""
    rule = Document(DocumentKind.RULE, INDEX_RULE, path="", body=text, fields={})
    content = DocumentRenderer(conversion.source, agent, fmt).render(rule, text, ignore_loss)
    path = path_template(fmt.path).path(rule.name)
    return Unit(path, content.encode(), conversion.origin(agent))


def _report_loss(conversion: Conversion, index: list[IndexEntry], agent: Profile) -> None:
    rules = [entry.rule.path for entry in index if agent.name in entry.agents]
    cause = f"these rules are only pointed to: {short_list(rules)}"
    fix = "the model decides whether to read them"
    report_loss = conversion.losses.reporter(Item("", INDEX_BLOCK, "the index"), agent, rules)
    report_loss("activation", cause, fix)


def _index_text(index: list[IndexEntry], titles: dict[str, str]) -> str:
    lines = ["## Rules to read when they apply\n"]
    widest_first = sorted(index, key=lambda entry: (-len(entry.agents), entry.agents))
    for agents, entries in groupby(widest_first, key=lambda entry: entry.agents):
        whom = " or ".join(titles[name] for name in agents)
        lines.append(f"\nIf you are {whom}:\n\n")
        lines += [_line(entry) + "\n" for entry in entries]
    return "".join(lines)


def _line(entry: IndexEntry) -> str:
    return f"- {_when(entry.rule)}, read `{entry.path}`."


def _when(rule: Document) -> str:
    if rule.activation is Activation.SCOPED:
        patterns = "`, `".join(rule.globs)
        return f"Before you work on `{patterns}`"
    if rule.activation is Activation.AUTO:
        return f'When your task fits "{on_one_line(rule.description or rule.name)}"'
    if rule.activation is Activation.MANUAL:
        return f'Only when the user asks for "{rule.name}"'
    return "Before you start"
