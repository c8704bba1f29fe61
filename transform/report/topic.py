"""A topic is a titled list of things for a person to look at."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from transform.core.diagnostics import Severity
from transform.sync.plan import Change

_LOCATIONS_BESIDE_A_SUBJECT = 1
_LOCATIONS_BESIDE_A_REMARK = 3


class TopicItem(NamedTuple):
    """One entry of a topic. Every field may hold users' text, which a format must escape."""

    subject: str = ""
    remark: str = ""
    locations: Sequence[str] = ()
    conflict: Change | None = None
    id: str = ""
    """An id that covers all the losses or strays that it stands for."""
    in_full: bool = False
    """Whether to name every location."""
    listed: Sequence[str] = ()
    """The whole of a list that the remark cuts short."""
    command: str = ""
    """A whole command that settles it, for a shell."""

    def where(self, quote: Callable[[str], str] = str) -> str:
        """Name the first few locations, and count the rest."""
        if self.in_full:
            return ", ".join(map(quote, self.locations))
        # A subject speaks for itself, so one location is enough to find it.
        limit = _LOCATIONS_BESIDE_A_SUBJECT if self.subject else _LOCATIONS_BESIDE_A_REMARK
        named = ", ".join(map(quote, self.locations[:limit]))
        if len(self.locations) > limit:
            return f"{named} and {len(self.locations) - limit:,} more"
        return named


class Topic(NamedTuple):
    title: str
    items: list[TopicItem]
    advice: Sequence[str] = ()
    severity: Severity = Severity.WARNING
    standing: bool = True
    """A standing topic comes up on every run, even on one that changes nothing."""
    fails: bool = False
    """Whether --fail-on names it. It is then listed in full."""
