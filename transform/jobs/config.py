"""transform.yaml: the jobs that a plain `transform apply` runs again."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from transform.core.diagnostics import TransformError, located
from transform.core.loss_ids import ID_FORM, LossId
from transform.core.models import InvalidValue, JobName, Model, Strings, listed, validate
from transform.core.nodes import Value
from transform.core.patterns import pattern
from transform.core.yaml_nodes import parse_yaml
from transform.formats import structured, yaml
from transform.formats.text import decode
from transform.sync.workspace import Workspace

CONVERSION_LISTS = "accept", "exclude", "include", "keep", "apart"

_BLANK = '# "transform apply" runs these jobs again, and "transform check" tells if it should.\n'


def _check_loss_id(text: str) -> str:
    if LossId.parse(text) is None:
        raise InvalidValue(f'"{text}" is not the id of a loss', ID_FORM)
    return text


def _check_pattern(text: str) -> str:
    try:
        pattern(text)
    except TransformError as error:
        raise InvalidValue(error.diagnostics[0].cause, error.diagnostics[0].fix) from None
    return text


_LossId = Annotated[str, AfterValidator(_check_loss_id)]
_Patterns = Annotated[
    tuple[Annotated[str, AfterValidator(_check_pattern)], ...], BeforeValidator(listed)
]


class Job(Model):
    """Runs a mapping, converts `from` a provider `to` others, or ports Python `to` a folder."""

    mapping: str = ""
    provider: str = Field("", alias="from")
    port: Strings = ()
    to: Strings = ()
    source: str = "."
    remote: str = ""
    """Stands in for a source folder that is missing, as it will be in CI."""
    vars: dict[str, str] = Field(default_factory=dict)
    allow_secrets: bool = False
    accept: Annotated[tuple[_LossId, ...], BeforeValidator(listed)] = ()
    """The ids of the losses that the team has agreed to."""
    exclude: _Patterns = ()
    """The files and folders that a conversion does not read."""
    include: _Patterns = ()
    """The subfolders that it reads although they look like samples."""
    keep: Strings = ()
    """The files, folders and entries that are an agent's own. It does not write them."""
    apart: Strings = ()
    """The instruction files whose agents do without the text of the shared one."""

    @field_validator("vars", mode="before")
    @classmethod
    def _as_typed(cls, values: Value) -> Value:
        if not isinstance(values, dict):
            return values
        booleans = {name: value for name, value in values.items() if isinstance(value, bool)}
        return values | {name: yaml.scalar_text(value) for name, value in booleans.items()}

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        given = [key for key in (self.mapping, self.provider, self.port) if key]
        if len(given) != 1:
            raise InvalidValue("a job does one thing", 'give one of "mapping", "from" and "port"')
        needs_to = not self.mapping
        if bool(self.to) != needs_to:
            raise InvalidValue(
                '"to" goes with "from" and "port", and only those', "correct the job"
            )
        for key in CONVERSION_LISTS:
            if getattr(self, key) and not self.provider:
                raise InvalidValue(f'"{key}" goes with "from", and only that', "correct the job")
        return self


class Config(Model):
    version: Literal[1]
    jobs: dict[JobName, Job] = Field(default_factory=dict)


def conversion_job(provider: str) -> str:
    """Return the name of the job that converts from this provider."""
    return f"convert-{provider}"


def read_jobs(workspace: Workspace) -> dict[str, Job]:
    path = workspace.folders.config
    text = _text(workspace)
    if not text.strip():
        return {}
    with located(path):
        node = parse_yaml(text)
    return validate(Config, node.value, node, path).jobs


def record_jobs(workspace: Workspace, old: Mapping[str, Job], new: Mapping[str, Job]) -> None:
    """Plan the edit of transform.yaml. Comments, and jobs that did not change, stay as written."""
    if new == old:
        return
    path = workspace.folders.config
    with located(path):
        text = _text(workspace) or _BLANK
        written = structured.parse(path, text).get("jobs", {})
        jobs = {}
        for name, job in new.items():
            if old.get(name) == job:
                jobs[name] = written[name]
            else:
                jobs[name] = job.model_dump(mode="json", exclude_defaults=True, by_alias=True)
        text = structured.rewrite(path, text, {"version": 1, "jobs": jobs})
    holds_nothing = text == _BLANK + "version: 1\njobs: {}\n"
    workspace.write_state(path, None if holds_nothing else text.encode())


def _text(workspace: Workspace) -> str:
    path = workspace.folders.config
    with located(path):
        file = workspace.read(workspace.resolve(path))
        return decode(file.data) if file else ""
