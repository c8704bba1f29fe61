"""Messages for people: file, line, cause and way out."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from enum import StrEnum

from transform.core.codes import DiagnosticCode, LossCode
from transform.core.secrets import mask


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Diagnostic:
    cause: str
    fix: str = ""
    file: str = ""
    line: int = 0
    severity: Severity = Severity.ERROR
    code: DiagnosticCode = ""
    subject: str = ""
    """What it is about, such as a reference, a key or a server. Failing those, it is the file."""
    loss: LossCode | None = None
    """The kind of loss, if the code is `loss`."""

    def __post_init__(self) -> None:
        # Causes quote input, and no rendering should have to remember that.
        object.__setattr__(self, "cause", mask(self.cause))
        if self.code:
            object.__setattr__(self, "subject", mask(self.subject) if self.subject else self.file)

    @property
    def location(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    @property
    def message(self) -> str:
        return f"{self.cause}; {self.fix}" if self.fix else self.cause

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.file else self.message


class TransformError(Exception):
    """Bad usage or input. Nothing was written."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__("\n".join(map(str, self.diagnostics)))


def user_error(cause: str, fix: str = "", file: str = "", line: int = 0) -> TransformError:
    return TransformError([Diagnostic(cause, fix, file, line)])


def _placed(error: TransformError, file: str, line: int) -> list[Diagnostic]:
    return [d if d.file else replace(d, file=file, line=d.line or line) for d in error.diagnostics]


class _Scope:
    """Places the errors raised inside it. A class, as it is entered many times for each file."""

    def __init__(self, file: str, line: int, findings: "Findings | None" = None) -> None:
        self._file, self._line, self._findings = file, line, findings

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if not isinstance(error, TransformError):
            return False
        if self._findings is None:
            raise TransformError(_placed(error, self._file, self._line)) from None
        self._findings.record(error, self._file, self._line)
        return True


def located(file: str, line: int = 0) -> AbstractContextManager[None]:
    """Name the file in errors from code that only saw its text."""
    return _Scope(file, line)


def conflict_error(line: int, file: str = "") -> TransformError:
    """For a conflict from git that starts in this line, counted from 0."""
    cause = "holds conflict markers from git"
    return user_error(cause, "resolve that conflict, and run again", file, line + 1)


class Findings:
    """Collects diagnostics, so that one run reports them all."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}

    def __iter__(self) -> Iterator[Diagnostic]:
        return iter(self._found)

    @property
    def errors(self) -> list[Diagnostic]:
        return [d for d in self._found if d.severity is Severity.ERROR]

    def add(self, *diagnostics: Diagnostic) -> None:
        self._found.update(dict.fromkeys(diagnostics))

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
        self.add(Diagnostic(cause, fix, file, line, Severity.WARNING, code, subject))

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
        self.add(Diagnostic(cause, fix, file, line, Severity.NOTE, code, subject))

    def record(self, error: TransformError, file: str = "", line: int = 0) -> None:
        self.add(*_placed(error, file, line))

    def collecting(self, file: str = "", line: int = 0) -> AbstractContextManager[None]:
        """Record an error raised inside, and go on after the block."""
        return _Scope(file, line, self)

    def raise_errors(self) -> None:
        if errors := self.errors:
            raise TransformError(errors)


def suggest(word: str, known: Iterable[str]) -> str:
    """The way out of a misspelling."""
    from difflib import get_close_matches

    choices = sorted(known)
    if close := get_close_matches(word, choices, n=1):
        return f'did you mean "{close[0]}"?'
    if not choices:
        return "remove it"
    return f"use one of: {', '.join(choices[:30])}"
