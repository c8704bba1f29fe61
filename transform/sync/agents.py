"""What a plan changes for one agent, in plain values that every report can show."""

from collections.abc import Mapping
from typing import NamedTuple

_BYTES_PER_TOKEN = 4


def estimate_tokens(size: int) -> int:
    """Return a rough number of tokens for so many bytes, since each model counts in its own way."""
    return size // _BYTES_PER_TOKEN


class ItemChanges(NamedTuple):
    """The names of an agent's items of one kind, such as skills, by what happens to them."""

    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()


class AgentChange(NamedTuple):
    name: str
    title: str
    bytes_before: int = 0
    bytes_after: int = 0
    """Both count the text that the agent has from the start."""
    text_changes: bool = False
    items: Mapping[str, ItemChanges] = {}
    """The kinds in which something changes, each by its plural."""
    wider_access: tuple[str, ...] = ()
    limits_passed: tuple[str, ...] = ()
    error: str = ""
    """Why the agent's files could not be read. Nothing else is known then."""

    @property
    def tokens_before(self) -> int:
        return estimate_tokens(self.bytes_before)

    @property
    def tokens_after(self) -> int:
        return estimate_tokens(self.bytes_after)

    @property
    def is_affected(self) -> bool:
        return self.text_changes or bool(self.items)
