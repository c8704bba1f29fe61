"""What the mock model can ask a program to do, in words that fit every program.

A program's YAML file spells each action under its `kind`, with these fields as variables.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar


@dataclass(frozen=True)
class Read:
    """Read the file at `path`, which is relative to the project's root."""

    kind: ClassVar[str] = "read"
    path: str


@dataclass(frozen=True)
class Search:
    """Search the whole project for a word."""

    kind: ClassVar[str] = "search"
    word: str


@dataclass(frozen=True)
class Shell:
    """Run a shell command."""

    kind: ClassVar[str] = "shell"
    command: str


@dataclass(frozen=True)
class Write:
    """Create a file with one line of text at `path`, which is relative to the project's root."""

    kind: ClassVar[str] = "write"
    path: str
    text: str = "written"


@dataclass(frozen=True)
class Fetch:
    """Fetch a page from the mock, by one of its names."""

    kind: ClassVar[str] = "fetch"
    host: str


@dataclass(frozen=True)
class Mcp:
    """Call a server's tool, without arguments."""

    kind: ClassVar[str] = "mcp"
    server: str
    tool: str = "ping"


@dataclass(frozen=True)
class Skill:
    """Load a skill."""

    kind: ClassVar[str] = "skill"
    name: str


@dataclass(frozen=True)
class Subagent:
    """Start a subagent, which then plays its own actions."""

    kind: ClassVar[str] = "subagent"
    name: str
    actions: Sequence["Action"] = ()


@dataclass(frozen=True)
class Call:
    """Call a tool by the program's own name for it. Text as `arguments` is free-form input."""

    kind: ClassVar[str] = "call"
    tool: str
    arguments: Mapping[str, object] | str = field(default_factory=dict)
    namespace: str = ""


Action = Read | Search | Shell | Write | Fetch | Mcp | Skill | Subagent | Call


@dataclass(frozen=True)
class Command:
    """A slash command that the user types in place of a prompt. `/` separates its folders."""

    name: str
    arguments: str = ""
