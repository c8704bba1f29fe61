"""What does not survive a conversion. A loss that hits several providers is reported once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

from transform.core.codes import LossCode
from transform.core.diagnostics import Diagnostic, Findings, Severity
from transform.core.loss_ids import ANY, Accepted
from transform.core.tree import Tree
from transform.providers.model import Item
from transform.providers.profile.schema import Profile

TOOLS = "tools"
"""What the id of a loss calls the limits on a subagent's tools."""
KEY_LEFT_OUT = "only the key is left out"

_MOST_NAMED = 5


class ReportLoss(Protocol):
    def __call__(self, code: LossCode, cause: str, fix: str, /, names: Iterable[str] = ()) -> None:
        """Record a loss. `names` are the keys or placeholders that it is about, if any."""


class Translation(NamedTuple):
    """One item on its way from one provider to another."""

    source: Profile
    target: Profile
    report_loss: ReportLoss
    is_at_git_root: bool = True
    """False if the target is a folder inside a larger repository."""
    read_scripts: Callable[[], bytes] = bytes
    """It returns the content of the files that the item runs."""


class _Loss(NamedTuple):
    item: Item
    code: LossCode
    cause: str
    fix: str
    names: tuple[str, ...] = ()
    line: int = 0
    listed: tuple[str, ...] = ()
    """What the cause lists, if that is not the names."""


class Losses:
    def __init__(self) -> None:
        self._providers: dict[_Loss, list[str]] = {}
        self._by_item: dict[Item, set[_Loss]] = defaultdict(set)

    def reporter(
        self, item: Item, profile: Profile | None, listed: Iterable[str] = ()
    ) -> ReportLoss:
        """Return a function that records losses of an item. With no profile, they hit all."""

        def report_loss(code: LossCode, cause: str, fix: str, names: Iterable[str] = ()) -> None:
            loss = _Loss(item, code, cause, fix, tuple(names), listed=tuple(listed))
            self._by_item[item].add(loss)
            providers = self._providers.setdefault(loss, [])
            if profile is not None and profile.name not in providers:
                providers.append(profile.name)

        return report_loss

    def add_error(self, path: str, error: Diagnostic) -> None:
        """Record that an error keeps a file, or a part of it, from every provider."""
        self._providers[_Loss(Item(path), "invalid", error.cause, error.fix, line=error.line)] = []

    def withdraw(self, item: Item, profile: Profile, names: set[str]) -> None:
        """Take back one provider's losses of an item, if they are about nothing but these names."""
        for loss in self._by_item.get(item, ()):
            providers = self._providers.get(loss, [])
            if loss.names and names.issuperset(loss.names) and profile.name in providers:
                providers.remove(profile.name)
                if not providers:
                    del self._providers[loss]

    def report(
        self, findings: Findings, source: Tree, targets: Sequence[str], accepted: Accepted
    ) -> None:
        for loss, providers in self._providers.items():
            agreed = []
            remaining = []
            for provider in sorted(providers) or [ANY]:
                if accepted.covers(loss.item.loss_id(loss.code, [provider], loss.names)):
                    agreed.append(provider)
                else:
                    remaining.append(provider)
            if remaining:
                findings.add(_diagnostic(loss, remaining, source, targets, is_accepted=False))
            if agreed:
                findings.add(_diagnostic(loss, agreed, source, targets, is_accepted=True))


def _diagnostic(
    loss: _Loss, providers: list[str], source: Tree, targets: Sequence[str], *, is_accepted: bool
) -> Diagnostic:
    item = loss.item
    agents = targets if providers == [ANY] else providers
    cause = loss.cause
    if loss.code == "invalid":
        cause += f", so it does not reach {', '.join(agents) or 'any agent'}"
    elif agents:
        cause = f"for {', '.join(agents)}, {cause}"
    if item.subject:
        cause += f" ({item.subject})"
    listed = loss.listed or loss.names
    return Diagnostic(
        cause,
        loss.fix,
        file=source.shown(item.path),
        line=loss.line,
        severity=Severity.NOTE if is_accepted else Severity.WARNING,
        code="accepted" if is_accepted else "loss",
        subject=item.subject,
        loss=loss.code,
        agents=tuple(agents),
        id=str(item.loss_id(loss.code, providers, loss.names)),
        listed=listed if len(listed) > _MOST_NAMED else (),
    )


def ignore_loss(code: LossCode, cause: str, fix: str, names: Iterable[str] = ()) -> None:
    """Stand in for `ReportLoss` where the losses of a translation concern nobody."""


def short_list(names: Iterable[str]) -> str:
    """Join the first few names with commas, and count the rest."""
    found = list(names)
    listed = ", ".join(found[:_MOST_NAMED])
    if len(found) > _MOST_NAMED:
        return f"{listed} and {len(found) - _MOST_NAMED:,} more"
    return listed
