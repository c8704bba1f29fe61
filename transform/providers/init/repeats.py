"""Find what an agent gains although it has much the same already, under another name."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from transform.core.paths import basename
from transform.providers.documents import globs
from transform.providers.init.obstacles import keys_that_may_say_when
from transform.providers.init.proof import Fault, ViewChange, files_of, is_always_on, is_distinctive
from transform.providers.init.versions import Version
from transform.providers.model import Document, Entry
from transform.providers.profile.schema import DocumentKind
from transform.providers.settings.mcp.model import Server
from transform.sync.units import Place

_WORD = re.compile(r"\w+")
_FEWEST_WORDS = 12
_LIKENESS_OF_RULES = 0.7
_COMMON_PATTERN = 50
"""A pattern that more rules have leads to no candidates, which keeps the search linear."""


def repeats(change: ViewChange) -> Iterator[Fault]:
    had = {change.identity(document) for document in change.before.documents}
    gained = [
        document
        for document in change.after.documents
        if not is_always_on(document) and change.identity(document) not in had
    ]
    yield from _texts_of_subfolders(change)
    yield from _documents_with_known_lines(change, gained)
    yield from _rules_that_may_be_always_on(change)
    yield from _reworded_rules(change)
    yield from _skills_with_known_names(change, gained)
    for kind, entries in change.after.settings.items():
        yield from _renamed_servers(change, kind, entries)


def _twice(change: ViewChange, what: str, document: Document) -> Fault:
    return Fault(change.agent, what, False, (), (Place(document.path),))


def _texts_of_subfolders(change: ViewChange) -> Iterator[Fault]:
    """Find the subfolders whose new text mostly says what the agent has from the root."""
    gained = defaultdict(list)
    for folder, line in change.new_lines:
        if folder and is_distinctive(line) and (folder, line) not in change.old_lines:
            gained[folder].append(line)
    for folder, lines in gained.items():
        repeated = [line for line in lines if ("", line) in change.new_lines]
        if 2 * len(repeated) >= len(lines):
            had, has = change.new_lines["", repeated[0]], change.new_lines[folder, repeated[0]]
            what = f"much of {had[0].files[0]}"
            yield Fault(change.agent, what, False, (), files_of(has), has[0].written, folder)


def _documents_with_known_lines(change: ViewChange, gained: list[Document]) -> Iterator[Fault]:
    """Skills often share steps with each other, so only always-on text counts against them."""
    if not gained:
        return
    always_on = {line: found[0].files[0] for (_, line), found in change.old_lines.items()}
    anywhere = dict(always_on)
    for document in change.before.documents:
        anywhere |= dict.fromkeys(change.body(document), document.path)
    holders_by_kind = {DocumentKind.RULE: anywhere, DocumentKind.SKILL: always_on}
    for document in gained:
        holders = holders_by_kind.get(document.kind, {})
        lines = [line for line in change.body(document) if is_distinctive(line)]
        repeated = [holders[line] for line in lines if line in holders]
        if repeated and 2 * len(repeated) >= len(lines):
            yield _twice(change, f"much of {Counter(repeated).most_common(1)[0][0]}", document)


def _rules_that_may_be_always_on(change: ViewChange) -> Iterator[Fault]:
    """Find the new always-on text that a rule has too, of which we cannot tell when it applies."""
    for rule in change.before.of_kind(DocumentKind.RULE):
        if not keys_that_may_say_when(Version(change.before.agent, rule)):
            continue
        keys = [("", line) for line in change.body(rule) if is_distinctive(line)]
        new = [key for key in keys if key in change.new_lines and key not in change.old_lines]
        if new and 2 * len(new) >= len(keys):
            has = change.new_lines[new[0]]
            what = f"much of {rule.path}"
            yield Fault(change.agent, what, False, (), files_of(has), has[0].written)


def _reworded_rules(change: ViewChange) -> Iterator[Fault]:
    """Find the new rule files that say, for the same files, nearly what one of its own says."""
    fmt = change.before.agent.rules
    had = change.before.of_kind(DocumentKind.RULE)
    own = [rule for rule in had if fmt and rule.found_at in fmt.own_paths]
    by_pattern = defaultdict(list)
    for rule in own:
        words = _words(rule)
        for pattern in globs.expanded(rule.globs):
            by_pattern[pattern].append((rule.path, words))
    paths = {rule.path for rule in had}
    identities = set(map(change.identity, own))
    for rule in change.after.of_kind(DocumentKind.RULE):
        if rule.path in paths or is_always_on(rule) or change.identity(rule) in identities:
            continue
        words = _words(rule)
        lists = [by_pattern[pattern] for pattern in globs.expanded(rule.globs)]
        candidates = [each for same in lists if len(same) <= _COMMON_PATTERN for each in same]
        alike = [path for path, other in candidates if _are_alike(words, other)]
        if alike:
            yield _twice(change, f"much of {alike[0]}", rule)


def _words(rule: Document) -> set[str]:
    return set(_WORD.findall(rule.body.lower()))


def _are_alike(words: set[str], others: set[str]) -> bool:
    common = len(words & others)
    return common >= _FEWEST_WORDS and 2 * common >= _LIKENESS_OF_RULES * (len(words) + len(others))


def _skills_with_known_names(change: ViewChange, gained: list[Document]) -> Iterator[Fault]:
    """A skill that is filed in a group is the same one as its copy outside of that."""
    kept = {document.path for document in change.after.documents}
    names = {
        (skill.project, basename(skill.name))
        for skill in change.before.of_kind(DocumentKind.SKILL)
        if skill.path in kept
    }
    for skill in gained:
        name = basename(skill.name)
        if skill.kind is DocumentKind.SKILL and (skill.project, name) in names:
            yield _twice(change, f'the skill "{name}"', skill)


def _renamed_servers(change: ViewChange, kind: str, entries: list[Entry]) -> Iterator[Fault]:
    had = {entry.identity for entry in change.before.settings[kind]}
    servers = [entry for entry in entries if isinstance(entry, Server)]
    by_launch: dict[Hashable, list[Server]] = defaultdict(list)
    for server in sorted(servers, key=lambda each: each.identity not in had):
        earlier = by_launch[server.shown[1]]
        twins = [each for each in earlier if each.name != server.name and _is_a_twin(each, server)]
        if twins and server.identity not in had:
            what = f'the server "{twins[0].name}", also as "{server.name}",'
            yield Fault(change.agent, what, False, (), (server.place,), kind=kind, gained=server)
        earlier.append(server)


def _is_a_twin(server: Server, other: Server) -> bool:
    """One program may serve two databases or accounts, which these keys tell apart."""
    keys = {"env", "headers", "cwd"} & server.fields.keys() & other.fields.keys()
    return all(server.fields[key] == other.fields[key] for key in keys)
