"""Arguments and options that several commands take."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, BadParameter, Context, Option

from transform.report import Format as ReportFormat


class ConflictChoice(StrEnum):
    STOP = "stop"
    SKIP = "skip"
    MARKERS = "markers"
    OVERWRITE = "overwrite"


def examples(*commands: str, then: str = "") -> str:
    """An epilog. The backspace keeps its lines from being wrapped into one."""
    return "\n  transform ".join(["\b\nExamples:", *commands]) + (then and f"\n\n{then}")


def built_in_mappings() -> list[str]:
    from transform.core.data import MAPPINGS

    return sorted(path.stem for path in MAPPINGS.glob("*.yaml"))


def recorded_jobs(context: Context) -> list[str]:
    from transform.api.running import locate
    from transform.core.diagnostics import TransformError
    from transform.jobs.config import read_jobs
    from transform.sync.workspace import Workspace

    try:
        return list(read_jobs(Workspace(locate(context.params.get("target")))))
    except TransformError:
        return []  # the command itself says what is wrong


Mapping = Annotated[
    str | None,
    Argument(
        help="A built-in name or a file. Without it, all recorded jobs run.",
        autocompletion=built_in_mappings,
    ),
]
Source = Annotated[
    str | None,
    Option(metavar="SRC", help="A folder, or a git URL[@ref][#subdir]. Default: the target."),
]
Target = Annotated[str | None, Option(metavar="DIR", help="Default: the project root.")]
Variables = Annotated[
    list[str] | None, Option("--var", metavar="K=V", help="Set one of the mapping's variables.")
]
Only = Annotated[
    list[str] | None, Option(metavar="GROUP", help="Run these groups only, and remove nothing.")
]
Job = Annotated[
    str | None,
    Option(metavar="NAME", help="The job to run, or to record as.", autocompletion=recorded_jobs),
]
Format = Annotated[
    ReportFormat, Option("--format", metavar="F", help=f"One of: {', '.join(ReportFormat)}.")
]
Output = Annotated[str | None, Option(metavar="FILE", help="Write the report here.")]
Show = Annotated[
    list[str] | None,
    Option(metavar="PATH", help="Show only the diffs of this file, folder or glob. . is all."),
]
DryRun = Annotated[bool, Option("--dry-run", help="Show the plan, and write nothing.")]
Once = Annotated[bool, Option("--once", help="Migrate one time: record no job and no ledger.")]
OnConflict = Annotated[
    ConflictChoice, Option(metavar="WAY", help=f"One of: {', '.join(ConflictChoice)}.")
]
Update = Annotated[bool, Option("--update", help="Move git sources to the newest commit.")]
AllowSecrets = Annotated[
    bool, Option("--allow-secrets", help="Copy literal credentials, and show them in a patch.")
]
Reset = Annotated[
    list[str] | None, Option(metavar="PATH", help="Discard hand edits to this target file.")
]
Strict = Annotated[bool, Option("--strict", help="Also fail on hand edits and on losses.")]
Tracked = Annotated[
    bool, Option("--tracked", help="Also fail if git does not track a generated file.")
]


def assignments(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or ():
        if "=" not in pair:
            raise BadParameter(f'"{pair}" has no "="; write NAME=VALUE', param_hint="--var")
    return dict(pair.split("=", 1) for pair in pairs or ())


def comma_separated(values: list[str] | None) -> list[str]:
    return [name.strip() for value in values or () for name in value.split(",") if name.strip()]
