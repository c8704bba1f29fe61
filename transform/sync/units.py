"""What generators hand to the engine."""

import json
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic, Findings
from transform.core.nodes import Value
from transform.core.tree import Tree
from transform.formats.edits import fingerprint


class UnitKind(StrEnum):
    FILE = "file"
    BLOCK = "block"
    KEY = "key"
    ITEM = "item"
    SCAFFOLD = "scaffold"
    """A file, header or parent key made only to hold other units. It goes when they do."""


KEYED = UnitKind.KEY, UnitKind.ITEM


class EditPolicy(StrEnum):
    """What a job does about a hand edit of its output."""

    MERGE = "merge"
    GUARD = "guard"
    """Stop with a conflict, since the edit belongs in the source."""


class Place(NamedTuple):
    """The address of a unit in the target."""

    path: str
    kind: UnitKind = UnitKind.FILE
    part: str = ""
    """A block's name, or a key path as a JSON list. An item's path ends in its value's digest."""

    @property
    def keys(self) -> list[str]:
        """The path of keys to a key, or to the list that holds an item."""
        keys: list[str] = json.loads(self.part)
        if self.kind is UnitKind.ITEM:
            return keys[:-1]
        return keys

    @property
    def container_keys(self) -> list[str]:
        """The path of keys to the mapping that holds a key, or to the list that holds an item."""
        keys: list[str] = json.loads(self.part)
        return keys[:-1]

    @property
    def item(self) -> str:
        """The `item_identity` of a list item."""
        identity: str = json.loads(self.part)[-1]
        return identity

    @property
    def label(self) -> str:
        """`part`, for people."""
        if self.kind not in KEYED:
            return self.part
        label = ".".join(f'"{key}"' if "." in key else key for key in self.keys)
        if self.kind is UnitKind.ITEM:
            return f"{label}[]"
        return label

    def __str__(self) -> str:
        return f"{self.path} ({self.label})" if self.part else self.path


class Origin(NamedTuple):
    """The rule or profile that made a unit, and the source files that it was made from."""

    file: str = ""
    line: int = 0
    sources: tuple[str, ...] = ()
    group: str = ""
    """The rule's group, if that is to be written whole or not at all."""

    @property
    def rule(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __str__(self) -> str:
        return f"{', '.join(self.sources)} ({self.rule})" if self.sources else self.rule


class Placement(NamedTuple):
    """Where a new block or a key goes, and what a file that is created for a block starts as."""

    before: str = ""
    after: str = ""
    header: str = ""
    ranks: tuple[str, ...] = ()
    """For a key among others of which the last match wins: the values, from first to last."""
    default_key: str = ""
    """The key that matches all. A single value in place of the mapping is its value."""


class Unit(NamedTuple):
    """One thing that we want in the target."""

    path: str
    content: bytes
    origin: Origin = Origin()
    kind: UnitKind = UnitKind.FILE
    part: str = ""
    mode: int = 0o644
    once: bool = False
    """Whether it is a seed: written if it is missing, and then left to the user."""
    otherwise: str = ""
    """Where a seed is kept in sync instead, if the user already had a file in its place."""
    placement: Placement = Placement()
    prose: bool = False
    """Whether it is text for a reader, with examples, although its file is JSON, TOML or YAML."""
    entries: Mapping[str, str] = {}
    """For a listing: each line that stands for one source, with that source."""
    private: bool = False
    """Whether it is there only because of a file that git ignores."""
    our_spelling: bytes = b""
    """What it would be, if the target did not have the same already in other words."""
    replaces: str = ""
    """A file of the user's that this unit is the new version of, at the same path or another."""


def key_part(keys: Sequence[str]) -> str:
    return json.dumps(list(keys), ensure_ascii=False, separators=(",", ":"))


def key_unit(path: str, keys: Sequence[str], value: Value, origin: Origin) -> Unit:
    content = json.dumps(value, ensure_ascii=False, default=str).encode()
    return Unit(path, content, origin, UnitKind.KEY, key_part(keys))


def item_unit(path: str, keys: Sequence[str], value: Value, origin: Origin) -> Unit:
    """Return the unit for one item of the list at `keys`."""
    unit = key_unit(path, [*keys, item_identity(value)], value, origin)
    return unit._replace(kind=UnitKind.ITEM)


def item_identity(value: Value) -> str:
    return digest(fingerprint(value).encode())[:12]


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:32]


class Handover(NamedTuple):
    """What a job learns of a file, key or item of the user's that it is to keep in sync."""

    agents: tuple[str, ...]
    """The agents whose own it was."""
    source: str


Receipts = Mapping[str, frozenset[str]]
"""For each rule that would change a file in place a second time, the files that it is done with."""


def _no_owner(place: Place) -> str:
    return ""


def _never_read_only(path: str) -> str:
    return ""


class Inputs(NamedTuple):
    """What a generator may look at. Neither tree shows the job's own earlier output."""

    source: Tree
    target: Tree
    findings: Findings
    only: frozenset[str] = frozenset()
    allow_secrets: bool = False
    is_recorded: bool = False
    """Whether a job goes on keeping the units in sync."""
    withheld: frozenset[str] = frozenset()
    """Files that git ignores, and that the source does not show for that reason."""
    staying: frozenset[str] = frozenset()
    """Files that must not be taken, since some of their content would be lost."""
    generated: Callable[[], Collection[str]] = frozenset
    """Returns the absolute paths of the files that are there only because of a job."""
    adopted: Mapping[Place, tuple[str, ...]] = {}
    """The job's places that were handed over to it or that it claimed, each with its sources.

    Blocks are named without the job.
    """
    only_sources: frozenset[str] = frozenset()
    """If not empty, only the files made from these sources are needed."""
    owner: Callable[[Place], str] = _no_owner
    """Returns the job that keeps a place in sync, which is this one if several do."""
    in_play: Callable[[], Collection[str]] = frozenset
    """Returns the files that the other jobs write to, and those that this one has copied."""
    overwrites: bool = False
    """Whether the user has asked to have what stands in the way replaced."""
    may_be_empty: bool = False
    """Whether the run takes sources away, so that it is no error if none is left."""
    whole_target: Tree | None = None
    """For a generator that rewrites the user's files: the target with every job's output in it."""
    read_only: Callable[[str], str] = _never_read_only
    """Returns why a file of the target cannot be moved or edited in place."""
    held: Collection[str] = ()
    """The groups of which nothing is written, because of a conflict."""
    receipts: Mapping[str, frozenset[str]] = {}
    """The `Receipts` of earlier runs."""
    has_run_before: Callable[[], bool] = bool
    """Whether this checkout's journal has a run of the job."""
    given: Tree | None = None
    """The folder that was named as the source, which `source` may lie in."""


class LeftOut(NamedTuple):
    """Lines of a mapped source file that do not arrive."""

    path: str
    start_line: int
    end_line: int
    why: str


@dataclass(slots=True)
class Coverage:
    """What became of each source file."""

    mapped: set[str] = field(default_factory=set)
    skipped: dict[str, str] = field(default_factory=dict)
    unmapped: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)


def _no_trigger(path: str, text: str) -> Hashable:
    return None


def _skips_nothing(path: str) -> bool:
    return False


@dataclass(slots=True)
class Output:
    """All that one job wants."""

    units: list[Unit] = field(default_factory=list)
    edits: EditPolicy = EditPolicy.MERGE
    coverage: Coverage = field(default_factory=Coverage)
    follow_ups: list[str] = field(default_factory=list)
    taken: list[Place] = field(default_factory=list)
    """Files, keys and items of the user's that make way for these units. They go first."""
    moved: dict[Place, tuple[str, ...]] = field(default_factory=dict)
    """Content of the user's that is to live on, with any files that are said to hold it already."""
    trigger: Callable[[str, str], Hashable] = _no_trigger
    """Given a path and its text, it tells when an agent loads that text. None is any time."""
    named: tuple[str, ...] = ()
    """Sources that the user named outright, which are copied even if git ignores them."""
    skips: Callable[[str], bool] = _skips_nothing
    """Whether a path of the source is left out on purpose."""
    invalid: frozenset[str] = frozenset()
    """Sources with an error. What they gave earlier stays until they can be read again."""
    recipients: frozenset[str] = frozenset()
    """The agents that a conversion is for. What another has handed over is given back to it."""
    handed_over: dict[Place, Handover] = field(default_factory=dict)
    """What the job that runs next is to treat as if it had written it."""
    job_lists: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """New values for the lists of the job that runs next."""
    renamed: dict[str, str] = field(default_factory=dict)
    """For each file or folder that is taken, the path at which it lives on."""
    items: dict[str, list[Place]] = field(default_factory=dict)
    """For a kit: the places of each item, by its id."""
    strays: dict[Place, Diagnostic] = field(default_factory=dict)
    """Warnings of what the target has and the source lacks. They hold unless a job owns it."""
    blocked: dict[str, Origin] = field(default_factory=dict)
    """The paths that a file cannot move to, since another is there."""
    receipts: Receipts = field(default_factory=dict)
    """More of those that `Inputs` has."""
