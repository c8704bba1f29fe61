"""Run a mapping on its test cases, each in a temporary copy."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from tempfile import TemporaryDirectory
from typing import NamedTuple

from transform.api.arguments import Names, as_fail_on
from transform.api.running import ConflictError
from transform.api.sync import Options, apply_in
from transform.api.target import StrPath
from transform.core.diagnostics import Diagnostic, Severity, TransformError, user_error
from transform.core.paths import inside, relative, slashed
from transform.jobs import snapshots
from transform.jobs.cases import (
    EXPECTED,
    SETTINGS,
    SOURCE,
    TARGET,
    CaseResult,
    MappingCase,
    read_cases,
)
from transform.jobs.snapshots import Snapshot
from transform.mapping.load import load_mapping, locate_mapping
from transform.sync.plan import FailOn, Plan, Write
from transform.sync.target import TargetFolders, project_root


class _Outcome(NamedTuple):
    """What a case's runs left. The paths of its diagnostics start at the case's folder."""

    files: Snapshot
    errors: tuple[Diagnostic, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()
    second_errors: tuple[Diagnostic, ...] = ()
    second_writes: tuple[Write, ...] = ()


def test_mapping(
    mapping: StrPath, cases: StrPath, *, update: bool = False, fail_on: Names = ()
) -> list[CaseResult]:
    """Run each case in the folder `cases`, and compare what it leaves with its expected/.

    `update` rewrites expected/ instead. A bad mapping or case raises `TransformError` before any
    case runs.
    """
    name = os.fspath(mapping)
    loaded = load_mapping(locate_mapping(name, os.getcwd()), project_root(os.getcwd()))
    loaded.findings.raise_errors()
    kinds = as_fail_on(fail_on)
    results = []
    try:
        for case in read_cases(slashed(os.path.abspath(cases)), update=update):
            with TemporaryDirectory(prefix="transform-test-") as scratch:
                trial = _Trial(case, scratch, in_place=loaded.is_in_place)
                outcome = trial.run(name, kinds)
            if not (outcome.errors or outcome.second_errors or outcome.second_writes):
                # Without records, a mapping takes its own output for the user's text.
                with TemporaryDirectory(prefix="transform-test-") as scratch:
                    trial = _Trial(case, scratch, in_place=loaded.is_in_place)
                    once = trial.run(name, kinds, once=True)
                outcome = outcome._replace(
                    second_errors=once.second_errors, second_writes=once.second_writes
                )
            results.append(_judge(case, outcome, update=update))
    except OSError as error:
        cause = f"cannot be read or written: {error.strerror}"
        raise user_error(cause, "fix that and run again", str(error.filename or "")) from None
    return results


# Otherwise pytest would take it for a test, in a module that imports it by name.
test_mapping.__test__ = False  # type: ignore[attr-defined]


class _Trial:
    """A copy of a case, in which the mapping runs as it would in a project."""

    def __init__(self, case: MappingCase, scratch: str, *, in_place: bool) -> None:
        self._case = case
        self._scratch = slashed(os.path.realpath(scratch))
        self._source: str | None = None
        source = snapshots.read_snapshot(f"{case.folder}/{SOURCE}")
        target = snapshots.read_snapshot(f"{case.folder}/{TARGET}")
        if case.has(SOURCE) and not in_place:
            self._source = f"{self._scratch}/{SOURCE}"
            snapshots.write_snapshot(self._source, source)
        else:
            target = {**source, **target}
        snapshots.write_snapshot(f"{self._scratch}/{TARGET}", target)

    def run(self, mapping: str, fail_on: frozenset[FailOn], *, once: bool = False) -> _Outcome:
        settings = self._case.settings
        options = Options(
            source=self._source, vars=settings.vars, only=settings.only, repoint=True, once=once
        )
        try:
            first = apply_in(
                self._folders(), mapping, options | {"fail_on": fail_on}, dry_run=False
            )
        except TransformError as error:
            return _Outcome({}, errors=self._from_case(error.diagnostics))
        except ConflictError as stopped:
            return _Outcome({}, errors=self._from_case(_obstacles(stopped.plan)))

        warnings = [
            diagnostic
            for diagnostic in first.diagnostics
            # That a fresh clone could not re-sync is a fact about the copy only.
            if diagnostic.severity is Severity.WARNING and diagnostic.code != "portable"
        ]
        files = snapshots.read_snapshot(first.target)
        outcome = _Outcome(files, warnings=self._from_case(warnings))
        try:
            second = apply_in(self._folders(), mapping, options, dry_run=True)
        except TransformError as error:
            return outcome._replace(second_errors=self._from_case(error.diagnostics))
        errors = self._from_case(_obstacles(second))
        return outcome._replace(second_errors=errors, second_writes=second.writes)

    def _folders(self) -> TargetFolders:
        folders = TargetFolders(f"{self._scratch}/{TARGET}")
        folders.local = f"{self._scratch}/local"  # the lock and the journal go with the copy
        return folders

    def _from_case(self, diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
        return tuple(replace(each, file=self._original(each.file)) for each in diagnostics)

    def _original(self, file: str) -> str:
        """Return what a path from the temporary target stands for, from the case's folder."""
        if not file:
            return ""
        location = slashed(os.path.normpath(os.path.join(self._scratch, TARGET, file)))
        if inside(f"{self._scratch}/{TARGET}", location) is None:
            return inside(self._scratch, location) or relative(location, self._case.folder)
        path = relative(location, f"{self._scratch}/{TARGET}")
        origins = [TARGET] if self._source else [TARGET, SOURCE]
        for folder in origins:
            if os.path.lexists(f"{self._case.folder}/{folder}/{path}"):
                return f"{folder}/{path}"
        return f"{EXPECTED}/{path}" if os.path.lexists(location) else path


def _obstacles(plan: Plan) -> Iterator[Diagnostic]:
    """Yield what keeps a plan from being carried out, as errors."""
    for conflict in plan.conflicts:
        yield Diagnostic(f"conflict: {conflict.reason}", file=conflict.place.path)
    if FailOn.UNMAPPED in plan.failures:
        for job in plan.jobs:
            for path in plan.unmapped(job):
                yield Diagnostic("is unmapped", 'add a rule or a "skip"', job.shown(path))
    if FailOn.UNRESOLVED in plan.failures:
        yield from plan.unresolved
    if FailOn.LOSS in plan.failures:
        yield from plan.losses


def _judge(case: MappingCase, outcome: _Outcome, *, update: bool) -> CaseResult:
    if case.settings.error or outcome.errors:
        return CaseResult(case.name, case.folder, _wrong_errors(case, outcome.errors))

    problems = list(_wrong_warnings(case, outcome.warnings))
    for error in outcome.second_errors:
        problems.append(replace(error, cause=f"in a second run: {error.cause}"))
    expected = f"{case.folder}/{EXPECTED}"
    differences = snapshots.differences(snapshots.read_snapshot(expected), outcome.files)
    if update:
        snapshots.remove_files(expected, [each.path for each in differences if each.before])
        new = {each.path: outcome.files[each.path] for each in differences if each.after}
        snapshots.write_snapshot(expected, new)
    return CaseResult(
        case.name,
        case.folder,
        tuple(problems),
        tuple(differences),
        outcome.second_writes,
        updated=update and bool(differences),
    )


def _wrong_errors(case: MappingCase, errors: tuple[Diagnostic, ...]) -> tuple[Diagnostic, ...]:
    wanted = case.settings.error
    if not wanted:
        return errors
    if any(wanted in str(error) for error in errors):
        return ()
    return (Diagnostic(f'no error holds "{wanted}"', file=SETTINGS), *errors)


def _wrong_warnings(case: MappingCase, warnings: tuple[Diagnostic, ...]) -> Iterator[Diagnostic]:
    wanted = case.settings.warnings
    if wanted is None:
        return
    for text in wanted:
        if not any(text in str(warning) for warning in warnings):
            yield Diagnostic(f'no warning holds "{text}"', file=SETTINGS)
    for warning in warnings:
        if not any(text in str(warning) for text in wanted):
            yield replace(warning, cause=f"unexpected warning: {warning.cause}")
