"""The names of tools, and the ways to keep a subagent from using them."""

from collections.abc import Iterable

from transform.core.nodes import Value
from transform.formats.front_matter import Meta
from transform.providers.documents.activation import is_true
from transform.providers.fields import words
from transform.providers.losses import ReportLoss, ignore_loss, short_list
from transform.providers.model import Fields, Toolset
from transform.providers.profile.schema import ToolAccess, ToolNames
from transform.providers.profile.slots import filled, matcher

_MCP = "mcp__<x>__<y>"
_EDITING = "Write", "Edit"
_CHANGING = *_EDITING, "Bash"
_WIDENS = "access widens"


def neutral_names(tool: str, table: ToolNames) -> tuple[str, ...]:
    """All that one of the agent's tools can do. Empty if it has no neutral name."""
    if tool in table.aliases:
        return table.aliases[tool]
    if not table.names:
        return (tool,)
    wanted = tool.lower()
    if found := [name for name, own in table.names.items() if wanted in map(str.lower, own)]:
        return tuple(found)
    served = table.mcp and matcher(table.mcp, r"[\w.-]+?", r"[\w.*-]+").fullmatch(tool)
    if served and served["x"] not in table.sets and not neutral_names(served["x"], table):
        return (filled(_MCP, served["x"], served["y"]),)
    return ()


def native_names(tool: str, table: ToolNames) -> tuple[str, ...]:
    if not table.names:
        return (tool,)
    if tool.startswith("mcp__") and table.mcp:
        server, _, name = tool.removeprefix("mcp__").partition("__")
        return (filled(table.mcp, server, name or "*"),)
    return table.names.get(tool, ())


def _all(names: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for group in names for name in group))


def read_toolset(meta: Meta, access: ToolAccess, table: ToolNames) -> tuple[Toolset, Fields]:
    """Takes its keys out of `meta`. Also returns those that the toolset would not restore."""
    keys = {key.lower() for key in access.keys}
    given = Meta({key: meta.pop(key) for key in list(meta) if key.lower() in keys})
    if access.style == "permissions":
        allowed, denied = _permitted(given.get(access.allow), given.get(access.deny))
    else:
        listed = given.get(access.allow)
        allowed, denied = None if listed is None else words(listed), words(given.get(access.deny))
    if allowed and "*" in allowed:
        allowed = None
    read_only = access.read_only and all(
        is_true(given.get(key)) if value is True else given.get(key) == value
        for key, value in access.read_only.items()
    )
    tools = Toolset(
        None if allowed is None else _all(neutral_names(tool, table) for tool in allowed),
        _all([*(neutral_names(tool, table) for tool in denied), _CHANGING * bool(read_only)]),
        tuple(tool for tool in (*(allowed or ()), *denied) if not neutral_names(tool, table)),
    )
    restored = not table.names and not access.read_only.keys() & given.keys()
    return tools, {} if restored or write_toolset(
        tools, access, table, ignore_loss
    ) == given else given


def _permitted(*maps: Value) -> tuple[tuple[str, ...] | None, tuple[str, ...]]:
    """A tool that is allowed only in part counts as denied, since no one else has such limits."""
    by_tool = (m if isinstance(m, dict) else {"*": m} for m in maps if m is not None)
    verdicts = {tool: verdict for each in by_tool for tool, verdict in each.items()}
    denied = tuple(tool for tool, verdict in verdicts.items() if _forbids(verdict))
    if "*" in denied:
        return tuple(tool for tool in verdicts if tool not in denied), ()
    return None, denied


def _forbids(verdict: Value) -> bool:
    if isinstance(verdict, dict):
        return verdict.get("*") == "deny"
    return verdict in ("deny", False)


def write_toolset(
    tools: Toolset, access: ToolAccess, table: ToolNames, report_loss: ReportLoss
) -> Fields:
    if tools.allowed is None and tools.untranslated:
        report_loss(
            "access-widens",
            f"{_WIDENS}: {short_list(tools.untranslated)} cannot be denied",
            "review it",
        )
        tools = tools._replace(untranslated=())
    if tools.allowed is None and not tools.denied:
        return {}
    if not access.allow:
        return _read_only(tools, access, report_loss)
    if not table.names and (access.deny or not tools.denied):
        _lose_unnamed(tools.untranslated, report_loss)
        lists = {access.allow: tools.allowed, access.deny: tools.denied or None}
        return {key: _styled(names, access) for key, names in lists.items() if names is not None}
    granted = _granted(tools, table, report_loss)
    if access.style == "permissions":
        return {access.deny: _denials(tools, granted, table)}
    if tools.allowed is None:
        report_loss(
            "tool", "denied tools become a list of the others", "add any MCP tools that it needs"
        )
    return {access.allow: _styled(granted, access)}


def _styled(names: tuple[str, ...], access: ToolAccess) -> Value:
    return ", ".join(names) if names and access.style == "comma" else list(names)


def _granted(tools: Toolset, table: ToolNames, report_loss: ReportLoss) -> tuple[str, ...]:
    """The agent's tools to allow. One that can do something denied is not among them."""
    denied = {tool.partition("(")[0] for tool in tools.denied}
    wanted = [
        t for t in (table.names if tools.allowed is None else tools.allowed) if t not in denied
    ]
    names = _all(native_names(tool, table) for tool in wanted)
    granted = tuple(name for name in names if denied.isdisjoint(neutral_names(name, table)))
    missing = [tool for tool in wanted if not set(native_names(tool, table)) & set(granted)]
    _lose_unnamed((*missing, *tools.untranslated), report_loss)
    reached = _all(neutral_names(name, table) for name in granted)
    if extra := [tool for tool in reached if tool in table.names and tool not in wanted]:
        report_loss(
            "access-widens",
            f"{_WIDENS} to {short_list(extra)}",
            "the agent has one name for several tools",
        )
    return granted


def _denials(tools: Toolset, granted: tuple[str, ...], table: ToolNames) -> dict[str, str]:
    """Only denials, because "allow" would also skip the questions that the user asked for."""
    known = _all(table.names.values())
    served = _all(native_names(tool, table) for tool in tools.denied)
    verdicts = dict.fromkeys((name for name in (*known, *served) if name not in granted), "deny")
    if tools.allowed is None:
        return verdicts
    others = {filled(table.mcp, "*", "*"): "deny"}
    return verdicts | others | {name: "ask" for name in granted if name not in known}


def _read_only(tools: Toolset, access: ToolAccess, report_loss: ReportLoss) -> Fields:
    edits = any(
        tool not in tools.denied and (tools.allowed is None or tool in tools.allowed)
        for tool in _EDITING
    )
    marks = access.read_only if access.enforced and not edits else {}
    if not marks:
        report_loss(
            "access-widens", f"{_WIDENS}: its tools cannot be restricted", "it can use them all"
        )
    elif tools.allowed is not None or not set(tools.denied) <= set(_CHANGING):
        report_loss(
            "access-widens", f"{_WIDENS}: its tools cannot be listed", "it is only made read-only"
        )
    return dict(marks)


def _lose_unnamed(tools: tuple[str, ...], report_loss: ReportLoss) -> None:
    if tools:
        report_loss("tool", f"there is no tool like {short_list(tools)}", "left out")
