"""A permission in neutral terms, and the keys that say how an agent spells one."""

# ruff: noqa: RUF012  (pydantic copies mutable defaults)

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from transform.core.models import Strings
from transform.providers.model import Access, Entry, Item
from transform.providers.settings.base import SettingFormat
from transform.providers.settings.wildcards import covers, intersect

SHELL, READ, EDIT, FETCH, MCP = "Bash", "Read", "Edit", "WebFetch", "mcp"
WRITE = "Write"
"""One of the tools that `Edit` stands for. A path counts only under that name."""
PROJECT, HOME, ABSOLUTE = "/", "~/", "//"
"""What the pattern of a path starts with."""
EVERYTHING = "*"


class Verdict(StrEnum):
    """From the loosest to the strictest. Where several match, the strictest wins."""

    ALLOW = "allow"
    ASK = "ask"
    DENY = "deny"

    @property
    def stricter(self) -> list["Verdict"]:
        verdicts = list(Verdict)
        return verdicts[verdicts.index(self) + 1 :]


class ToolPattern(NamedTuple):
    """A tool, and a pattern for its command, its path, its domain, or `server/tool`."""

    tool: str
    pattern: str = EVERYTHING

    def meets(self, other: "ToolPattern") -> bool:
        """Whether one call may match both. In doubt, it may."""
        if self.tool != other.tool:
            return EVERYTHING in (self.tool, other.tool) or {self.tool, other.tool} == {EDIT, WRITE}
        return any(intersect(one, two) for one in self._texts for two in other._texts)

    def covers(self, other: "ToolPattern") -> bool:
        """Whether this matches each call that the other does. In doubt, it does not."""
        if self.tool != other.tool:
            return False
        if self.tool in (READ, EDIT):
            return self.pattern in (EVERYTHING, other.pattern)
        return all(any(covers(wide, text) for wide in self._texts) for text in other._texts)

    @property
    def _texts(self) -> list[str]:
        """Patterns in which `*` is any text, and which together match all that this does."""
        pattern = self.pattern
        if self.tool == SHELL:
            return [pattern, pattern.removesuffix(" *")]
        if self.tool not in (READ, EDIT):
            return [pattern]
        if pattern.startswith((HOME, ABSOLUTE)) or not set("?[{").isdisjoint(pattern):
            return [EVERYTHING]  # the project may lie anywhere
        pattern = pattern.replace("**/", "*")
        return [pattern, f"{pattern}/*"]


class Fit(StrEnum):
    """How much a spelling matches, compared with the rule that it stands for."""

    SAME = "same"
    WIDER = "wider"
    NARROWER = "narrower"


class Spelling(NamedTuple):
    values: list[Any]
    fit: Fit = Fit.SAME


@dataclass(frozen=True, kw_only=True)
class Permission(Entry):
    verdict: Verdict
    rule: ToolPattern
    text: str = field(compare=False)
    """The rule as its file spells it."""
    is_understood: bool = True
    """If not, `rule` is all that it may match, and no other agent can have it."""
    is_verbatim: bool = field(default=False, compare=False)
    """Whether `text` is in the neutral syntax."""
    overridden_by: str = field(default="", compare=False)
    """A looser rule that makes an exception to it, in an agent where the last match wins."""
    exceptions: tuple["Permission", ...] = field(default=(), compare=False)
    """For an allow rule, the stricter ones that cut into it."""
    reaches: str = field(default="", compare=False)
    """For an allow rule, a closed path that it would open in an agent that does not check."""
    is_unreadable: bool = field(default=False, compare=False)
    """Whether its path may not even be read."""

    @property
    def identity(self) -> tuple[Verdict, ToolPattern, str]:
        return self.verdict, self.rule, "" if self.is_understood else self.text

    @property
    def action(self) -> tuple[ToolPattern, str]:
        return self.identity[1:]

    @property
    def subject(self) -> str:
        return f'the {self.verdict} rule "{self.text}"'

    @property
    def shown(self) -> tuple[str, str]:
        return self.verdict, self.text

    @property
    def listed(self) -> list[str]:
        tool, pattern = self.rule
        if not self.is_understood:
            return [f"{self.verdict} {self.text}"]
        return [f"{self.verdict} {tool}" + ("" if pattern == EVERYTHING else f"({pattern})")]

    @property
    def access(self) -> Access:
        return Access.GRANTS if self.verdict is Verdict.ALLOW else Access.LIMITS

    def is_implied_by(self, other: Entry) -> bool:
        if not (isinstance(other, Permission) and other.is_understood and not other.weakness):
            return False
        is_tighter = self.access is Access.LIMITS and other.verdict in self.verdict.stricter
        return (is_tighter or other.verdict is self.verdict) and other.rule.covers(self.rule)

    @property
    def label(self) -> str:
        return self.text

    @property
    def item(self) -> Item:
        """A report names each denial. The other rules are many, and their ids name them."""
        return Item(self.place.path, self.label, self.subject if self.is_a_denial else "")

    @property
    def weakness(self) -> str:
        if not self.overridden_by:
            return ""
        return f'"{self.overridden_by}" comes later, and wins where both match'

    @property
    def is_a_denial(self) -> bool:
        return self.verdict is Verdict.DENY


class PermissionFormat(SettingFormat):
    """One place for rules. Of several, a rule goes to the first that can spell it."""

    shape: Literal["lists", "keys", "starlark"] = "lists"
    """Whether a rule is an item of a list, a key whose value is its verdict, or a `prefix_rule`."""
    verdicts: dict[Verdict, Any] = {verdict: verdict.value for verdict in Verdict}
    """For each verdict that it has: the name of the list, more keys for the item, or the value."""
    tools: dict[str, Any] = {}
    """For `Bash`, `Read`, `Edit` and `WebFetch`, the item or the path of keys, with `<x>` for the
    pattern. For `mcp`, `<x>` is the server and `<y>` the tool."""
    whole: dict[str, Any] = {}
    """The same for all that a tool does. Any neutral tool may stand here."""
    commands: Literal["glob", "words", "arguments", "start", "regex"] = "glob"
    """Whether a pattern has `*`, gives the first words, reads `WORD:ARGUMENTS`, gives the first
    letters, or is a regular expression."""
    any_arguments: str = " *"
    """What makes a glob match its words with any arguments, or with none."""
    bare_commands: bool = True
    """Whether that also matches the words alone. If not, they get a rule of their own."""
    exact: bool = True
    """Whether a glob without `*` matches that command alone, and not with more arguments."""
    regex: str = "<x>"
    """How a regular expression is spelled. Other patterns then give the first words."""
    paths: Literal["gitignore", "glob", "loose", "plain"] = "glob"
    """The syntax of paths. In `loose`, `*` also matches `/`. `plain` has no wildcards."""
    anchors: dict[Literal["project", "home", "absolute"], str] = {"project": ""}
    """What stands before a path, for each place that one can start from."""
    subdomains: bool = False
    """Whether a domain stands for its subdomains too."""
    tool_globs: bool = True
    """Whether `*` may stand for the name of a server, or for part of the name of its tool."""
    servers: str = ""
    """The key that lists the servers, if nothing else shows where the name of one ends."""
    last_wins: bool = False
    """Whether the last rule that matches wins, and not the strictest."""
    checks_files: bool = False
    """Whether a rule for a path also binds the shell commands and the edits that name it."""
    no_allow: dict[str, str] = {}
    """For each tool whose allow rules do more than allow, what they do. None is written."""
    open: bool = False
    """Whether it has the neutral syntax, and so keeps each rule as it is written."""
    disregards: Strings = ()
    """The tools whose patterns have no effect here. They are only read."""

    @property
    def is_plain_text(self) -> bool:
        return self.shape == "starlark"

    @property
    def slot(self) -> Hashable:
        return self.key, str(self.verdicts)

    def takes(self, tool: str) -> bool:
        return self.open or tool in self.tools or tool in self.whole
