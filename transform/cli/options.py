"""The arguments and options that several commands take."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, BadParameter, Option

from transform.cli.completion import complete_jobs, complete_mappings
from transform.report import Format


class ConflictChoice(StrEnum):
    """This repeats `OnConflict`, so that --help imports no engine. A test keeps the two equal."""

    STOP = "stop"
    SKIP = "skip"
    MARKERS = "markers"
    OVERWRITE = "overwrite"


class ListingFormat(StrEnum):
    """These are the formats of a result that is not a plan."""

    TEXT = "text"
    JSON = "json"


MappingName = Annotated[
    str | None,
    Argument(
        help="A built-in name or a file. Without it, all recorded jobs run.",
        autocompletion=complete_mappings,
    ),
]
Source = Annotated[
    str | None,
    Option(metavar="SRC", help="A folder, or a git URL[@ref][#subdir]. Default: the target."),
]
Target = Annotated[str | None, Option(metavar="DIR", help="Default: the project root.")]
User = Annotated[
    bool, Option("--user", help="Work on ~/.agents/ and the agents' homes, not on a project.")
]
Variables = Annotated[
    list[str] | None, Option("--var", metavar="K=V", help="Set one of the mapping's variables.")
]
Only = Annotated[
    list[str] | None, Option(metavar="GROUP", help="Run these groups only, and remove nothing.")
]
JobName = Annotated[
    str | None,
    Option(metavar="NAME", help="The job to run, or to record as.", autocompletion=complete_jobs),
]
ReportFormat = Annotated[
    Format, Option("--format", metavar="F", help=f"One of: {', '.join(Format)}.")
]
TextOrJson = Annotated[ListingFormat, Option(help="How to report.")]
OutputFile = Annotated[str | None, Option(metavar="FILE", help="Write the report here.")]
Show = Annotated[
    list[str] | None,
    Option(metavar="PATH", help='Show the diffs of this file, folder or glob; "." shows all.'),
]
DryRun = Annotated[bool, Option("--dry-run", help="Show the plan, and write nothing.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Ask nothing.")]
Once = Annotated[bool, Option("--once", help="Migrate one time: record no job and no ledger.")]
OnConflict = Annotated[
    ConflictChoice, Option(metavar="WAY", help=f"One of: {', '.join(ConflictChoice)}.")
]
Update = Annotated[bool, Option("--update", help="Move git sources to the newest commit.")]
Approve = Annotated[
    str, Option(metavar="ID", help="Let through the changes in a kit's code that have this id.")
]
Repoint = Annotated[
    bool, Option("--repoint", help="Let --source replace the source that the job has.")
]
AllowSecrets = Annotated[
    bool, Option("--allow-secrets", help="Copy literal credentials, and show them in a patch.")
]
FailOn = Annotated[
    list[str] | None,
    Option(metavar="K,K", help="Write nothing, and fail, on any of: unmapped, unresolved, loss."),
]
Reset = Annotated[
    list[str] | None, Option(metavar="PATH", help="Discard hand edits to this target file.")
]
Exclude = Annotated[
    list[str] | None,
    Option(metavar="GLOB", help="Do not read these files or folders, and record that."),
]
Include = Annotated[
    list[str] | None,
    Option(metavar="GLOB", help="Read all in these subfolders, samples too, and record that."),
]


def examples(*commands: str, then: str = "") -> str:
    """Return the end of a command's help: examples, and then a remark if there is one."""
    lines = ["\b", "Examples:"]  # the backspace keeps Typer from wrapping the lines into one
    lines += [f"  transform {command}" for command in commands]
    if then:
        lines += ["", then]
    return "\n".join(lines)


def parse_assignments(assignments: list[str] | None, option: str) -> dict[str, str]:
    variables = {}
    for assignment in assignments or []:
        if "=" not in assignment:
            raise BadParameter(f'"{assignment}" has no "="; write NAME=VALUE', param_hint=option)
        name, value = assignment.split("=", maxsplit=1)
        variables[name] = value
    return variables


def comma_separated(values: list[str] | None) -> list[str]:
    """Return the names from an option that may be repeated, and may list several each time."""
    names = ",".join(values or []).split(",")
    return [name.strip() for name in names if name.strip()]
