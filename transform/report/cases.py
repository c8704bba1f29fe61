"""The report of the `test` command."""

from collections.abc import Iterator, Sequence

from transform.jobs.cases import EXPECTED, CaseResult
from transform.report.file_diff import diff_file
from transform.report.terminal import escape_log_commands, one_line, paint
from transform.report.text import painted_diff
from transform.report.wording import plural
from transform.sync.plan import Action, Write

_MISMATCHES = {
    Action.CREATE: "is not expected",
    Action.UPDATE: "differs",
    Action.DELETE: "is expected, but missing",
}
_UPDATES = {Action.CREATE: "added", Action.UPDATE: "changed", Action.DELETE: "removed"}


def cases_text(results: Sequence[CaseResult], *, color: bool) -> str:
    parts: list[str] = []
    for result in results:
        parts += _case(result, color=color)
    parts.append("\n")
    if any(result.differences and not result.updated for result in results):
        parts.append(
            f"- is in {EXPECTED}/, and + is the result. To take the result, add --update.\n"
        )
    parts.append(paint(_verdict(results), "bold", enabled=color) + "\n")
    return escape_log_commands("".join(parts))


def _case(result: CaseResult, *, color: bool) -> Iterator[str]:
    if not result.passed:
        label = paint("FAILED ", "red", enabled=color)
    elif result.updated:
        label = paint("updated", "yellow", enabled=color)
    else:
        label = paint("ok     ", "green", enabled=color)
    yield f"{label}  {one_line(result.name)}\n"

    for problem in result.problems:
        yield f"  {one_line(str(problem))}\n"
    for write in result.differences:
        if result.updated:
            title = f"{_UPDATES[write.action]} {EXPECTED}/{write.path}"
        else:
            title = f"{write.path} {_MISMATCHES[write.action]}"
        yield _diff(title, write, color=color)
    for write in result.second_run:
        yield _diff(f"a second run would {write.action} {write.path}", write, color=color)


def _diff(title: str, write: Write, *, color: bool) -> str:
    diff = diff_file(write)
    if diff.remark:
        title += f" ({diff.remark})"
    elif not diff.text and write.action is Action.UPDATE:
        title += " (only in its encoding, its BOM or its line ends)"
    heading = paint(one_line(title), "bold", enabled=color)
    return f"  {heading}\n{painted_diff(diff.text, color=color)}"


def _verdict(results: Sequence[CaseResult]) -> str:
    cases = plural(len(results), "case")
    failed = sum(not result.passed for result in results)
    updated = sum(result.updated for result in results)
    verdict = f"{failed:,} of {cases} failed" if failed else f"{cases} passed"
    return f"{verdict}; {updated:,} updated." if updated else f"{verdict}."
