"""Options that always go together, so that a command can take them as one parameter."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Any, NamedTuple

from transform.cli import options
from transform.cli.options import ConflictChoice, comma_separated, parse_assignments
from transform.report import Format

if TYPE_CHECKING:
    from transform.api.sync import Options


class JobOptions(NamedTuple):
    """These say what a job reads and where it writes."""

    source: options.Source = None
    target: options.Target = None
    user: options.User = False
    job: options.JobName = None
    update: options.Update = False
    allow_secrets: options.AllowSecrets = False

    def keywords(self) -> "Options":
        return {
            "source": self.source,
            "target": self.target,
            "user": self.user,
            "job": self.job,
            "update": self.update,
            "allow_secrets": self.allow_secrets,
        }


class MappingOptions(NamedTuple):
    """These adjust a mapping for one run, and say what it must not leave undone."""

    var: options.Variables = None
    only: options.Only = None
    fail_on: options.FailOn = None

    def keywords(self) -> "Options":
        return {
            "vars": parse_assignments(self.var, "--var"),
            "only": comma_separated(self.only),
            "fail_on": self.fail_on or (),
        }


class WriteOptions(NamedTuple):
    """These say whether a job is recorded, and what a run may replace."""

    once: options.Once = False
    on_conflict: options.OnConflict = ConflictChoice.STOP
    reset: options.Reset = None
    approve: options.Approve = ""
    repoint: options.Repoint = False

    def keywords(self) -> "Options":
        return {
            "once": self.once,
            "on_conflict": self.on_conflict.value,
            "reset": self.reset or (),
            "approve": self.approve,
            "repoint": self.repoint,
        }


class ReportOptions(NamedTuple):
    """These say how a plan is shown."""

    format: options.ReportFormat = Format.TEXT
    output: options.OutputFile = None
    show: options.Show = None


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer a group's fields as options of their own, and hand the command the group."""
    groups = {}
    parameters: list[Parameter] = []
    for name, parameter in signature(command).parameters.items():
        if hasattr(parameter.annotation, "_fields"):
            groups[name] = parameter.annotation
            parameters += signature(parameter.annotation).parameters.values()
        else:
            parameters.append(parameter)

    @wraps(command)
    def run_with_groups(**arguments: Any) -> None:
        for name, group in groups.items():
            values = {field: arguments.pop(field) for field in group._fields}
            arguments[name] = group(**values)
        command(**arguments)

    keywords = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in parameters]
    run_with_groups.__signature__ = Signature(keywords)  # type: ignore[attr-defined]
    return run_with_groups
