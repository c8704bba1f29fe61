"""What does not survive a conversion. A loss that hits several providers is reported once."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from transform.core.codes import LossCode
from transform.core.diagnostics import Diagnostic, Findings, Severity
from transform.core.tree import Tree
from transform.providers.profile.schema import Profile

ReportLoss = Callable[[LossCode, str, str], None]
"""Takes the kind of loss, its cause and a way out."""

_MOST_NAMED = 5


class Translation(NamedTuple):
    """One item on its way from one provider to another."""

    source: Profile
    target: Profile
    report_loss: ReportLoss


class _Loss(NamedTuple):
    path: str
    subject: str
    code: LossCode
    cause: str
    fix: str


class Losses:
    def __init__(self) -> None:
        self._providers: dict[_Loss, list[str]] = {}

    def add(
        self,
        path: str,
        profile: Profile | None,
        code: LossCode,
        cause: str,
        fix: str,
        *,
        subject: str = "",
    ) -> None:
        """Record a loss in the source file at `path`. With no profile, it hits every provider."""
        providers = self._providers.setdefault(_Loss(path, subject, code, cause, fix), [])
        if profile is not None and profile.name not in providers:
            providers.append(profile.name)

    def reporter(self, path: str, profile: Profile | None, subject: str = "") -> ReportLoss:
        """Return a function that records losses in a file, or in the part that `subject` names."""

        def report_loss(code: LossCode, cause: str, fix: str) -> None:
            if subject:
                cause += f" ({subject})"
            self.add(path, profile, code, cause, fix, subject=subject)

        return report_loss

    def report(self, findings: Findings, source: Tree) -> None:
        for loss, providers in self._providers.items():
            cause = loss.cause
            if providers:
                cause = f"for {', '.join(providers)}, {cause}"
            warning = Diagnostic(
                cause,
                loss.fix,
                file=source.shown(loss.path) if loss.path else "",
                severity=Severity.WARNING,
                code="loss",
                subject=loss.subject,
                loss=loss.code,
            )
            findings.add(warning)


def ignore_loss(code: LossCode, cause: str, fix: str) -> None:
    """Stand in for `ReportLoss` where the losses of a translation concern nobody."""


def short_list(names: Iterable[str]) -> str:
    """Join the first few names with commas, and count the rest."""
    found = list(names)
    listed = ", ".join(found[:_MOST_NAMED])
    if len(found) > _MOST_NAMED:
        return f"{listed} and {len(found) - _MOST_NAMED:,} more"
    return listed
