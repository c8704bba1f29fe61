"""A rule as one agent spells it: an item of a list, or a path of keys."""

from collections.abc import Collection

from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Value
from transform.providers.profile.slots import fill_slots, slot_pattern
from transform.providers.settings.permissions import commands, paths
from transform.providers.settings.permissions.model import (
    EDIT,
    EVERYTHING,
    FETCH,
    MCP,
    PROJECT,
    READ,
    SHELL,
    Fit,
    Permission,
    PermissionFormat,
    Spelling,
    ToolPattern,
    Verdict,
)
from transform.providers.tools import MCP_PREFIX

_FROM_THE_PROJECT = lazy_regex(r"(?:Read|Edit)\(/(?!/)")

_Slots = dict[str, list[str]]


def spell(entry: Permission, fmt: PermissionFormat) -> Spelling | None:
    tool, pattern = entry.rule
    slash_differs = fmt.anchors.get("project") != PROJECT and _FROM_THE_PROJECT.match(entry.text)
    if fmt.open and entry.is_verbatim and not slash_differs:
        return Spelling([entry.text])
    if not entry.is_understood:
        return None
    if pattern == EVERYTHING:
        whole = fmt.whole.get(tool, tool if fmt.open else None)
        return Spelling([whole]) if whole else None
    if tool not in fmt.tools or tool in fmt.disregards:
        return None
    if tool == MCP:
        return _spell_server(pattern, fmt)
    if tool == SHELL:
        spelling = commands.spell(pattern, fmt)
    elif tool == FETCH:
        spelling = _spell_domain(pattern, fmt)
    else:
        spelling = paths.spell(pattern, entry.verdict, fmt)
    if spelling is None:
        return None
    return spelling._replace(values=[_filled(fmt.tools[tool], each) for each in spelling.values])


def _spell_domain(pattern: str, fmt: PermissionFormat) -> Spelling | None:
    domain = pattern.removeprefix("*.")
    if "*" in domain:
        return None
    return Spelling([domain], Fit.WIDER) if fmt.subdomains else Spelling([pattern])


def _spell_server(pattern: str, fmt: PermissionFormat) -> Spelling | None:
    server, _, tool = pattern.partition("/")
    if not fmt.tool_globs and "*" in f"{server}/{tool}".removesuffix("/*"):
        return None
    # Where one "_" ends the name of a server, "wiki_*" also matches the tools of "wiki_admin".
    fit = Fit.WIDER if fmt.servers and "*" in pattern else Fit.SAME
    return Spelling([_filled(fmt.tools[MCP], server, tool)], fit)


def _filled(template: Value, x: str, y: str = "") -> Value:
    if isinstance(template, dict):
        return {key: _filled(value, x, y) for key, value in template.items()}
    if isinstance(template, list):
        return [_filled(value, x, y) for value in template]
    return fill_slots(template, x, y) if isinstance(template, str) else template


def understand(
    value: Value, verdict: Verdict, fmt: PermissionFormat, servers: Collection[str]
) -> list[ToolPattern]:
    """Return the neutral rules for one of an agent's. There are none if any part has no form."""
    if fmt.open and isinstance(value, str) and value.startswith(MCP_PREFIX):
        value += "" if "__" in value.removeprefix(MCP_PREFIX) else "__*"
    for tool, whole in fmt.whole.items():
        if value == whole:
            return [ToolPattern(tool)]
    for tool, template in fmt.tools.items():
        if slots := _slots(template, value, fmt):
            patterns = _patterns(tool, slots, verdict, fmt, servers)
            rules = [ToolPattern(tool, pattern) for pattern in patterns if pattern]
            return rules if len(rules) == len(patterns) else []
    is_a_name = isinstance(value, str) and value.isalnum()
    return [ToolPattern(value)] if fmt.open and is_a_name else []


def tool_of(value: Value, fmt: PermissionFormat) -> str:
    """Return the tool that a rule is for, even if the rest of it is not understood."""
    if fmt.open or len(fmt.tools) == 1:
        return str(value).partition("(")[0] if fmt.open else next(iter(fmt.tools))
    for tool, template in fmt.tools.items():
        if _head(template) == _head(value):
            return tool
    return EVERYTHING if isinstance(value, dict) or _head(value) == EVERYTHING else _head(value)


def _head(value: Value) -> str:
    if isinstance(value, dict | list):
        return str(next(iter(value.values() if isinstance(value, dict) else value), ""))
    return str(value).partition("(")[0]


def _patterns(
    tool: str, slots: _Slots, verdict: Verdict, fmt: PermissionFormat, servers: Collection[str]
) -> list[str | None]:
    texts = slots["x"]
    if tool == MCP:
        names = slots["y"] * len(texts) if len(slots["y"]) == 1 else slots["y"]
        texts = texts * len(names) if len(texts) == 1 else texts
        if len(texts) != len(names):
            return [None]
        pairs = zip(texts, names, strict=True)
        return [_tool_of_a_server(server, name, servers) for server, name in pairs]
    if texts == [EVERYTHING]:
        return [EVERYTHING]
    if tool == SHELL:
        return [each for text in texts for each in commands.understand(text, fmt)]
    if tool in (READ, EDIT):
        found = [paths.understand(text, verdict, fmt) for text in texts]
        return [pattern for patterns in found for pattern in patterns] if all(found) else [None]
    domains = [text.lower().removeprefix("domain:").removeprefix("https://") for text in texts]
    if fmt.subdomains:
        domains += [f"*.{domain}" for domain in domains]
    return [None if "/" in domain else domain for domain in domains]


def _tool_of_a_server(server: str, tool: str, servers: Collection[str]) -> str:
    name = f"{server}_{tool}"
    for known in sorted(servers, key=len, reverse=True):
        if name.startswith(f"{known}_"):
            return f"{known}/{name.removeprefix(f'{known}_')}"
    return f"{server}/{tool}"


def _slots(template: Value, value: Value, fmt: PermissionFormat) -> _Slots | None:
    """Return what a value has in the slots of a template. An item may list several for one."""
    if isinstance(template, dict):
        if not isinstance(value, dict) or not value.keys() <= template.keys():
            return None
        pairs = [(each, value.get(key)) for key, each in template.items() if each is not True]
    elif isinstance(template, list) and fmt.shape == "keys":
        if len(template) != len(value):
            return None
        pairs = list(zip(template, value, strict=True))
    else:
        spelling = slot_pattern(template[0] if isinstance(template, list) else template, y=".+")
        texts = value if isinstance(value, list) else [value]
        matches = [spelling.fullmatch(text.strip()) for text in texts if isinstance(text, str)]
        found = [match for match in matches if match]
        if not found or len(found) < len(texts):
            return None
        return {slot: [match[slot] for match in found] for slot in spelling.groupindex}

    slots: _Slots = {}
    for inner_template, inner_value in pairs:
        inner = _slots(inner_template, inner_value, fmt)
        if inner is None:
            return None
        slots |= inner
    return slots
