"""Find the rules in a file, and tell what they mean where the strictest one wins."""

import ast
import json
import shlex
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from transform.core.diagnostics import user_error
from transform.core.nodes import Value
from transform.providers.profile.schema import Profile
from transform.providers.settings.base import SettingsFile
from transform.providers.settings.ignore import IgnoreLists
from transform.providers.settings.permissions import syntax
from transform.providers.settings.permissions.model import (
    EDIT,
    EVERYTHING,
    WRITE,
    Permission,
    PermissionFormat,
    ToolPattern,
    Verdict,
)
from transform.providers.tools import MCP_PREFIX
from transform.providers.values import as_mapping, dotted, value_or_none
from transform.sync.units import Place, UnitKind, item_identity, key_part

_MOST_CHOICES = 1000


class _Found(NamedTuple):
    place: Place
    verdict: Verdict
    value: Value
    text: str


def read_permissions(file: SettingsFile, fmt: PermissionFormat) -> list[Permission]:
    finders = {"lists": _in_lists, "keys": _in_keys, "starlark": _in_starlark}
    servers = (
        as_mapping(file.content.get(fmt.servers), dotted([fmt.servers])) if fmt.servers else {}
    )
    ignored = _places_of_ignore_patterns(file)
    entries = []
    for place, verdict, value, text in finders[fmt.shape](file, fmt):
        if place in ignored or _hides_a_skill(place, file.profile):
            continue
        is_verbatim = fmt.open and value is not None
        if is_verbatim and verdict is not Verdict.ALLOW and value.startswith(f"{WRITE}("):
            value, is_verbatim = EDIT + value.removeprefix(WRITE), False  # as it was meant
        entry = Permission(
            verdict=verdict,
            rule=ToolPattern(syntax.tool_of(value, fmt)),
            text=text,
            is_understood=False,
            is_verbatim=is_verbatim,
            place=place,
        )
        rules = syntax.understand(value, verdict, fmt, servers)
        entries += [replace(entry, rule=rule, is_understood=True) for rule in rules] or [entry]
    return list(_with_the_last_match(entries, file)) if fmt.last_wins else entries


def _places_of_ignore_patterns(file: SettingsFile) -> set[Place]:
    """A path of the project that may not be read is a line of its ignore list."""
    kind = IgnoreLists()
    formats = [fmt for fmt in kind.formats(file.profile) if fmt.key and file.path in fmt.own_paths]
    return {entry.place for fmt in formats for entry in kind.read(file, fmt)}


def _hides_a_skill(place: Place, profile: Profile) -> bool:
    setting = profile.skills.disabled_in if profile.skills else None
    return setting is not None and bool(place.part) and tuple(place.container_keys) == setting.key


def _with_the_last_match(entries: list[Permission], file: SettingsFile) -> Iterator[Permission]:
    """Keep the stricter rule wherever a later one loosens it, and report that."""
    for index, entry in enumerate(entries):
        later = entries[index + 1 :]
        looser = [
            each
            for each in later
            if entry.verdict in each.verdict.stricter and each.rule.meets(entry.rule)
        ]
        is_the_default = bool(looser) and entry.rule.pattern == EVERYTHING
        covering = [each for each in later if each.is_understood and each.rule.covers(entry.rule)]
        is_dead = bool(covering) and covering[-1].verdict is not entry.verdict
        if is_the_default or is_dead:
            file.consume(tuple(entry.place.keys))
            if entry.is_a_denial and not is_dead:
                cause = f'access widens: "{entry.text}" denies all that no later rule allows'
                file.report_loss("access-widens", cause, "others ask, or go ahead", [entry.text])
        elif looser:
            cause = f'"{looser[0].text}" is an exception to "{entry.text}"'
            file.report_loss("key", cause, "the stricter rule wins", [looser[0].text])
            yield replace(entry, overridden_by=looser[0].text)
        else:
            yield entry


def _in_lists(file: SettingsFile, fmt: PermissionFormat) -> Iterator[_Found]:
    for verdict, spelling in fmt.verdicts.items():
        is_in_the_item = isinstance(spelling, dict)
        keys = fmt.key if is_in_the_item else (*fmt.key, spelling)
        items = value_or_none(file.content, keys) or []
        if not isinstance(items, list):
            raise user_error(f"{dotted(keys)} is not a list", "put its rules in [ and ]")
        if not items:
            file.consume(keys)
        for item in items:
            place = Place(file.path, UnitKind.ITEM, key_part([*keys, item_identity(item)]))
            if not is_in_the_item:
                value = _checked(item, verdict, keys) if fmt.open else item
                yield _Found(place, verdict, value, _shown(item))
                continue
            key, word = next(iter(spelling.items()))  # the others only set its rank
            if as_mapping(item, f"an item of {dotted(keys)}").get(key) == word:
                rest = {name: value for name, value in item.items() if name not in spelling}
                yield _Found(place, verdict, rest, _shown(rest))


def _checked(item: Value, verdict: Verdict, keys: tuple[str, ...]) -> Value:
    """Return None for a broken allow rule. A broken stricter one may be meant to bound others."""
    text = item.strip() if isinstance(item, str) else ""
    names_a_tool = text[:1].isupper() or text.startswith((MCP_PREFIX, EVERYTHING))
    if names_a_tool and text.isprintable() and ("(" in text) == text.endswith(")"):
        return text
    if verdict is Verdict.ALLOW:
        return None
    cause = f"{json.dumps(item, default=str)} in {dotted(keys)} is not a rule"
    raise user_error(cause, 'write it as in "Bash(git push *)", with a capital and plain spaces')


def _shown(value: Value) -> str:
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return " ".join(_shown(part) for part in parts if not isinstance(part, bool))
    return str(value)


def _in_keys(file: SettingsFile, fmt: PermissionFormat) -> Iterator[_Found]:
    depth = max(map(len, fmt.tools.values()))
    for keys, value in _leaves(value_or_none(file.content, fmt.key), [], depth):
        place = Place(file.path, UnitKind.KEY, key_part([*fmt.key, *keys]))
        # At each level, a single verdict may stand for all that would be listed below it.
        for_all = [*keys, EVERYTHING]
        path = for_all if not keys or for_all in fmt.whole.values() else keys
        for verdict, spelling in fmt.verdicts.items():
            if value == spelling:
                yield _Found(place, verdict, path, _shown(path))


def _leaves(value: Value, keys: list[str], depth: int) -> Iterator[tuple[list[str], Value]]:
    if isinstance(value, dict) and len(keys) < depth:
        for key, inner in value.items():
            yield from _leaves(inner, [*keys, key], depth)
    else:
        yield keys, value


def _in_starlark(file: SettingsFile, fmt: PermissionFormat) -> Iterator[_Found]:
    """Starlark has the syntax of Python. A rule that is computed is found, but not understood."""
    try:
        statements = ast.parse(file.content).body
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", 0) or 0
        raise user_error("is not valid Starlark", "repair the file", line=line) from None
    verdicts = {word: verdict for verdict, word in fmt.verdicts.items()}
    for statement in statements:
        try:
            pattern, decision = _prefix_rule(statement)
            choices = [word if isinstance(word, list) else [word] for word in pattern]
            commands = [shlex.join(words) for words in islice(product(*choices), _MOST_CHOICES + 1)]
            verdict = verdicts[decision]
        except (ValueError, TypeError, KeyError):
            if "prefix_rule" in ast.unparse(statement):
                text = ast.unparse(statement).partition("\n")[0]
                yield _Found(Place(file.path), Verdict.DENY, None, text)
            continue
        for command in commands:
            # A word that needs quotes is a whole script, or has no one spelling.
            is_plain = "'" not in command and len(commands) <= _MOST_CHOICES
            yield _Found(Place(file.path), verdict, command if is_plain else None, command)


def _prefix_rule(statement: ast.stmt) -> tuple[Value, Value]:
    call = statement.value if isinstance(statement, ast.Expr) else None
    if not isinstance(call, ast.Call) or ast.unparse(call.func) != "prefix_rule":
        raise ValueError
    arguments = dict(zip(("pattern", "decision"), call.args, strict=False))
    arguments |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    decision = ast.literal_eval(arguments["decision"]) if "decision" in arguments else "allow"
    return ast.literal_eval(arguments["pattern"]), decision
