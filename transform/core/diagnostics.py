"""This module defines the messages for people, which name a file, a line, a cause and a way out."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import StrEnum

from transform.core.codes import DiagnosticCode, LossCode
from transform.core.secrets import mask

_MOST_CHOICES_SHOWN = 30


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """A diagnostic is one error, warning or note. It never shows a credential."""

    cause: str
    fix: str = ""
    file: str = ""
    line: int = 0
    severity: Severity = Severity.ERROR
    code: DiagnosticCode = ""
    subject: str = ""
    """The subject is the reference, key or server that it is about, or else the file."""
    loss: LossCode | None = None
    """This is the kind of loss, if the code is `loss` or `accepted`."""
    agents: tuple[str, ...] = ()
    """These are the providers that a loss hits."""
    id: str = ""
    """A job accepts a loss by this id."""
    listed: tuple[str, ...] = ()
    """This is the whole of a list that the cause cuts short."""

    def __post_init__(self) -> None:
        # Causes quote input, and no rendering should have to remember that.
        object.__setattr__(self, "cause", mask(self.cause))
        if self.code:
            subject = mask(self.subject) if self.subject else self.file
            object.__setattr__(self, "subject", subject)
            object.__setattr__(self, "id", mask(self.id))
            object.__setattr__(self, "listed", tuple(map(mask, self.listed)))

    @property
    def location(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def message(self) -> str:
        return f"{self.cause}; {self.fix}" if self.fix else self.cause

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.file else self.message


class TransformError(Exception):
    """The usage or the input was bad, and nothing was written."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__("\n".join(map(str, self.diagnostics)))


def user_error(cause: str, fix: str = "", file: str = "", line: int = 0) -> TransformError:
    return TransformError([Diagnostic(cause, fix, file, line)])


def conflict_error(line: int, file: str = "") -> TransformError:
    """Return the error for a conflict from git that starts in this line, counted from 0."""
    cause = "holds conflict markers from git"
    return user_error(cause, "resolve that conflict, and run again", file, line + 1)


def located(file: str, line: int = 0) -> AbstractContextManager[None]:
    """Name the file in errors from code that only saw its text."""
    return _ErrorScope(file, line)


def _with_location(error: TransformError, file: str, line: int) -> Iterator[Diagnostic]:
    for diagnostic in error.diagnostics:
        if diagnostic.file:
            yield diagnostic
        else:
            yield replace(diagnostic, file=file, line=diagnostic.line or line)


class _ErrorScope:
    """A scope gives a location to the errors raised inside it, and may record them in findings.

    It is entered many times for each file, and a class is quicker than `contextmanager`.
    """

    def __init__(self, file: str, line: int, findings: "Findings | None" = None) -> None:
        self._file = file
        self._line = line
        self._findings = findings

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if not isinstance(error, TransformError):
            return False
        if self._findings is None:
            raise TransformError(_with_location(error, self._file, self._line)) from None
        self._findings.record(error, self._file, self._line)
        return True


class Findings:
    """Findings are the diagnostics of a run, collected so that it can report them all."""

    def __init__(self) -> None:
        self._diagnostics: dict[Diagnostic, None] = {}  # a set that keeps its order

    def __iter__(self) -> Iterator[Diagnostic]:
        return iter(self._diagnostics)

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self if diagnostic.severity is Severity.ERROR]

    def add(self, *diagnostics: Diagnostic) -> None:
        for diagnostic in diagnostics:
            self._diagnostics[diagnostic] = None

    def error(self, cause: str, fix: str = "", file: str = "", line: int = 0) -> None:
        self.add(Diagnostic(cause, fix, file, line))

    def warn(
        self,
        code: DiagnosticCode,
        cause: str,
        fix: str = "",
        file: str = "",
        line: int = 0,
        *,
        subject: str = "",
    ) -> None:
        self.add(
            Diagnostic(
                cause, fix, file, line, severity=Severity.WARNING, code=code, subject=subject
            )
        )

    def note(
        self,
        code: DiagnosticCode,
        cause: str,
        fix: str = "",
        file: str = "",
        line: int = 0,
        *,
        subject: str = "",
    ) -> None:
        self.add(
            Diagnostic(cause, fix, file, line, severity=Severity.NOTE, code=code, subject=subject)
        )

    def record(self, error: TransformError, file: str = "", line: int = 0) -> None:
        """Add the diagnostics of an error. Those that name no file get this one."""
        self.add(*_with_location(error, file, line))

    def collecting(self, file: str = "", line: int = 0) -> AbstractContextManager[None]:
        """Record an error raised inside, and go on after the block."""
        return _ErrorScope(file, line, findings=self)

    def raise_errors(self) -> None:
        if errors := self.errors:
            raise TransformError(errors)


def suggest(word: str, known: Iterable[str]) -> str:
    """Return the way out of a misspelling: the closest known word, or a list of them."""
    choices = sorted(known)
    if close := get_close_matches(word, choices, n=1):
        return f'did you mean "{close[0]}"?'
    if not choices:
        return "remove it"
    return f"use one of: {', '.join(choices[:_MOST_CHOICES_SHOWN])}"
