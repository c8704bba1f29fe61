"""transform.yaml: the jobs that a plain `transform apply` runs again."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from transform.core.diagnostics import TransformError, located
from transform.core.loss_ids import ID_FORM, LossId
from transform.core.models import InvalidValue, JobName, Model, Strings, listed, validate
from transform.core.names import is_job_name
from transform.core.nodes import Value
from transform.core.patterns import pattern
from transform.core.yaml_nodes import parse_yaml
from transform.formats import structured, yaml
from transform.formats.text import decode
from transform.kits.items import ALL, ItemId, ItemKind, KitSelection
from transform.sync.workspace import Workspace

IN_THE_SOURCE = "source:"
"""The start of the name of a mapping that the job's source holds."""

_KINDS_OF_EACH_KEY = {
    "accept": ("from", "kit"),
    "exclude": ("from",),
    "include": ("from",),
    "keep": ("from",),
    "apart": ("from",),
    "kits_only": ("from",),
    "without": ("kit",),
    "rename": ("kit",),
}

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


def _check_item(text: str) -> str:
    item = ItemId.parse(text)
    if item is None and text != ALL:
        raise InvalidValue(f'"{text}" is not an item', f"write {'|'.join(ItemKind)}/NAME")
    if item and item.name == ALL and item.kind.needs_a_name:
        raise InvalidValue(f'"{text}" would take whatever an update adds', "name each one")
    return text


def _check_new_name(name: str) -> str:
    if not is_job_name(name):
        raise InvalidValue(f'"{name}" cannot name an item', 'use letters, digits and "-"')
    return name


_Item = Annotated[str, AfterValidator(_check_item)]
_Items = Annotated[tuple[_Item, ...], BeforeValidator(listed)]
_LossId = Annotated[str, AfterValidator(_check_loss_id)]
_Patterns = Annotated[
    tuple[Annotated[str, AfterValidator(_check_pattern)], ...], BeforeValidator(listed)
]


class Job(Model):
    """Runs a mapping, converts `from` a provider `to` others, ports Python, or takes a kit."""

    mapping: str = ""
    provider: str = Field("", alias="from")
    port: Strings = ()
    kit: _Items = ()
    """The items to take from the source, such as `skill/pdf`, `rule/*` or `*`."""
    to: Strings = ()
    source: str = "."
    remote: str = ""
    """Stands in for a source folder that is missing, as it will be in CI."""
    vars: dict[str, str] = Field(default_factory=dict)
    allow_secrets: bool = False
    budget: int | None = Field(None, ge=0)
    """The most tokens that an agent may have from the start. `check` fails above it."""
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
    kits_only: bool = False
    """Whether it converts only what kits have brought, since the project has not run init."""
    without: _Items = ()
    """The items of a kit that are left out, although a wildcard covers them."""
    rename: dict[_Item, Annotated[str, AfterValidator(_check_new_name)]] = Field(
        default_factory=dict
    )
    """The name that an item of a kit gets here."""

    @property
    def is_added(self) -> bool:
        """Whether the source, and not this project, decides what is written."""
        return bool(self.kit) or self.mapping.startswith(IN_THE_SOURCE)

    @property
    def selection(self) -> KitSelection:
        return KitSelection(self.kit, self.without, self.rename)

    @field_validator("vars", mode="before")
    @classmethod
    def _as_typed(cls, values: Value) -> Value:
        if not isinstance(values, dict):
            return values
        booleans = {name: value for name, value in values.items() if isinstance(value, bool)}
        return values | {name: yaml.scalar_text(value) for name, value in booleans.items()}

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        kinds = {"mapping": self.mapping, "from": self.provider, "port": self.port, "kit": self.kit}
        given = [key for key, value in kinds.items() if value]
        if len(given) != 1:
            fix = 'give one of "mapping", "from", "port" and "kit"'
            raise InvalidValue("a job does one thing", fix)
        if bool(self.to) != (given[0] in ("from", "port")):
            raise InvalidValue(
                '"to" goes with "from" and "port", and only those', "correct the job"
            )
        for key, allowed in _KINDS_OF_EACH_KEY.items():
            if getattr(self, key) and given[0] not in allowed:
                names = '" or "'.join(allowed)
                raise InvalidValue(f'"{key}" goes with "{names}", and only that', "correct the job")
        return self


class Config(Model):
    version: Literal[1]
    min_version: str = ""
    """The oldest release of transform that may run these jobs."""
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
    # This comes first, since an older release would only complain of keys that it does not know.
    if needed := node.children.get("min_version"):
        from transform.jobs.versions import refuse_older_program  # it is slow to import

        with located(path, needed.line):
            refuse_older_program(str(needed.value))
    return validate(Config, node.value, node, path).jobs


def record_jobs(workspace: Workspace, old: Mapping[str, Job], new: Mapping[str, Job]) -> None:
    """Plan the edit of transform.yaml. Comments, and jobs that did not change, stay as written."""
    if new == old:
        return
    path = workspace.folders.config
    with located(path):
        text = _text(workspace) or _BLANK
        keys = structured.parse(path, text)
        written = keys.get("jobs", {})
        jobs = {}
        for name, job in new.items():
            if old.get(name) == job:
                jobs[name] = written[name]
            else:
                jobs[name] = job.model_dump(mode="json", exclude_defaults=True, by_alias=True)
        text = structured.rewrite(path, text, keys | {"version": 1, "jobs": jobs})
    holds_nothing = text == _BLANK + "version: 1\njobs: {}\n"
    workspace.write_state(path, None if holds_nothing else text.encode())


def _text(workspace: Workspace) -> str:
    path = workspace.folders.config
    with located(path):
        file = workspace.read(workspace.resolve(path))
        return decode(file.data) if file else ""
