"""Translate the matcher that says for which tools a hook runs."""

import re
from collections.abc import Sequence

from transform.core.lazy_regex import lazy_regex
from transform.core.nodes import Value
from transform.providers.losses import ReportLoss, short_list
from transform.providers.profile.schema import ToolNames
from transform.providers.tools import all_native_names, native_names, neutral_names
from transform.providers.values import without_repeats

TOOL_EVENTS = {"PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest"}
_ALTERNATIVES = lazy_regex(r"\^?\((?:\?:)?(?P<grouped>[^()]*)\)\$?|\^?(?P<bare>[^()]*?)\$?")
_LIST_WITH_COMMAS = lazy_regex(r"[\w|-]+(?:\s*,\s*[\w|-]+)+")
LEFT_OUT = "the whole hook is left out"


def neutral_matcher(matcher: Value, event: str, table: ToolNames) -> str:
    if matcher in (None, "", "*", ".*"):
        return ""
    if event not in TOOL_EVENTS:
        return str(matcher)
    tools: list[str] = []
    for tool in _alternatives(str(matcher)):
        tools += neutral_names(tool, table) or [tool]
    return "|".join(without_repeats(tools))


def native_tool_matcher(
    matcher: str, source: ToolNames, target: ToolNames, report_loss: ReportLoss
) -> str:
    """Return the matcher with the target's names. That is "" if it has none of these tools."""
    if not target.names and not source.names:
        return matcher
    # A target with neutral names takes any, but one that the source lacks was never translated.
    judge = target if target.names else source
    tools = without_repeats(_alternatives(matcher))
    known = [tool for tool in tools if native_names(tool, judge)]
    _report_unknown("tool", tools, known, report_loss)
    return "|".join(all_native_names(known, target))


def exact_matchers(matcher: str, values: Sequence[str], report_loss: ReportLoss) -> list[str]:
    """Return the values that a matcher stands for, for an agent that takes no pattern."""
    wanted = without_repeats(_alternatives(matcher))
    known = [value for value in wanted if value in values]
    _report_unknown("value", wanted, known, report_loss)
    return known


def _report_unknown(
    what: str, wanted: Sequence[str], known: Sequence[str], report_loss: ReportLoss
) -> None:
    unknown = [name for name in wanted if name not in known]
    if unknown:
        fix = "it runs for the others" if known else LEFT_OUT
        cause = f"its matcher names a {what} that the agent lacks: {short_list(unknown)}"
        report_loss("matcher", cause, fix, unknown)


def _alternatives(matcher: str) -> list[str]:
    """Split a matcher at its bars, or a list at its commas. One with inner groups stays whole."""
    if _LIST_WITH_COMMAS.fullmatch(matcher):
        return re.split(r"\s*[,|]\s*", matcher)
    match = _ALTERNATIVES.fullmatch(matcher)
    if match is None:
        return [matcher]
    return (match["grouped"] or match["bare"] or "").split("|")
