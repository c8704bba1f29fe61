"""What `init` goes by: the user's choices, and what its earlier attempts have taught it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic
from transform.providers.scope import Scope
from transform.providers.view.model import is_within
from transform.sync.units import Place


class Choices(NamedTuple):
    job: str
    sources: frozenset[str]
    """The providers to gather from."""
    targets: frozenset[str]
    """The agents whose files are generated afterwards."""
    scope: Scope
    share: tuple[str, ...] = ()
    """The files and folders whose content is to reach all agents."""
    prefer: str = ""
    """The provider whose version wins where several differ."""
    shared_is_generated: bool = False
    """Whether another tool that is gathered from writes the shared instruction file."""
    only_shared: bool = False
    """Whether to gather nothing but what is in `share`."""
    keeps_rivals: bool = True
    """Whether a file that is in the job's way is kept. If not, it is a conflict."""
    foreign: frozenset[str] = frozenset()
    """The files that other jobs write to."""

    def shares(self, path: str) -> bool:
        return any(is_within(path, shared) or is_within(shared, path) for shared in self.share)


@dataclass(slots=True)
class Lessons:
    """Each of these only grows, so the attempts come to an end."""

    staying: dict[Place, Diagnostic] = field(default_factory=dict)
    """What cannot be gathered, each with the warning that says why."""
    unneeded: set[Place] = field(default_factory=set)
    """The files and entries whose agents are served from another place once they are gathered."""
    keep: dict[str, Diagnostic] = field(default_factory=dict)
    apart: dict[str, Diagnostic] = field(default_factory=dict)
    exclude: dict[str, Diagnostic] = field(default_factory=dict)
    """These three are added to the job's lists of the same names."""

    @property
    def warnings(self) -> list[Diagnostic]:
        lists = self.staying, self.keep, self.apart, self.exclude
        return [warning for each in lists for warning in each.values()]

    def __len__(self) -> int:
        return sum(map(len, (self.staying, self.unneeded, self.keep, self.apart, self.exclude)))
