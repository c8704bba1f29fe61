"""What the doctor found."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from transform.core.diagnostics import Diagnostic, Severity
from transform.report.summary import plural
from transform.report.terminal import escape_log_commands, paint

_LABELS = {
    Severity.ERROR: ("fault", "red"),
    Severity.WARNING: ("warning", "yellow"),
    Severity.NOTE: ("note", "dim"),
}


def render(
    found: Sequence[Diagnostic], examined: Sequence[str], format: str, *, color: bool
) -> str:
    faults = sum(diagnostic.severity is Severity.ERROR for diagnostic in found)
    if format == "json":
        result = {"providers": examined, "faults": faults, "diagnostics": [*map(asdict, found)]}
        return json.dumps(result, indent=2, ensure_ascii=False) + "\n"
    lines = []
    for diagnostic in found:
        label, tint = _LABELS[diagnostic.severity]
        where = diagnostic.location and f"{diagnostic.location}: "
        lines.append(paint(f"{label}: {where}{diagnostic.cause}", tint, color))
        lines += [paint(f"  {diagnostic.fix}", "dim", color)] if diagnostic.fix else []
    lines += [""] * bool(lines)
    lines.append(f"Examined: {', '.join(examined) or 'no files of any agent'}.")
    lines.append(paint(f"{plural(faults, 'fault')}." if faults else "No faults.", "bold", color))
    return escape_log_commands("\n".join(lines) + "\n")
