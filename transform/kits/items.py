"""The items of a kit, and how a job names them: `skill/pdf`, `rule/*` or `*`."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

ALL = "*"


class ItemKind(StrEnum):
    SKILL = "skill"
    RULE = "rule"
    COMMAND = "command"
    SUBAGENT = "subagent"
    SERVER = "server"
    HOOK = "hook"
    ALLOW = "allow"
    ASK = "ask"
    DENY = "deny"

    @property
    def needs_a_name(self) -> bool:
        """Whether such an item runs code or grants access, so that no wildcard takes it."""
        return self in (ItemKind.SERVER, ItemKind.HOOK, ItemKind.ALLOW)


DOCUMENTS = ItemKind.SKILL, ItemKind.RULE, ItemKind.COMMAND, ItemKind.SUBAGENT


class ItemId(NamedTuple):
    kind: ItemKind
    name: str

    @classmethod
    def parse(cls, text: str) -> "ItemId | None":
        kind, _, name = text.partition("/")
        return cls(ItemKind(kind), name) if name and kind in list(ItemKind) else None

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}"


class KitSelection(NamedTuple):
    """What a job takes of a kit."""

    items: tuple[str, ...] = (ALL,)
    without: tuple[str, ...] = ()
    rename: Mapping[str, str] = {}

    @property
    def has_a_wildcard(self) -> bool:
        return any(text == ALL or text.partition("/")[2] == ALL for text in self.items)
