"""Where each text and document goes. `routing.py` decides, and the `*_units.py` write."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from transform.providers.documents.skills import Recipient
from transform.providers.model import Document, InstructionFile
from transform.providers.profile.schema import Profile


class FileRoute(NamedTuple):
    """A document that gets a file of its own. Several agents may share the file of a skill."""

    document: Document
    path: str
    """Empty if the recipients load the source file itself, so that nothing is written."""
    recipients: Sequence[Recipient]
    as_skill: bool = False


class BlockRoute(NamedTuple):
    """A text that becomes a block of an instruction file."""

    text: InstructionFile
    path: str
    block_name: str
    """Empty if the recipients load the source file itself, so that nothing is written."""
    recipients: Sequence[Profile]


class IndexEntry(NamedTuple):
    """A rule that some agents cannot load at the right time, and are told to read instead."""

    rule: Document
    path: str
    agents: tuple[str, ...]


@dataclass(slots=True)
class Routes:
    files: list[FileRoute] = field(default_factory=list)
    blocks: list[BlockRoute] = field(default_factory=list)
    index: list[IndexEntry] = field(default_factory=list)
    loaded_twice: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    """For an agent and a path of ours, the sources that the agent then loads a second time."""

    def note_twice(self, agent: Profile, our_path: str, source_path: str) -> None:
        self.loaded_twice.setdefault((agent.name, our_path), []).append(source_path)
