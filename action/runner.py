"""What the runner hands to a step, and takes back from it."""

import json
import os
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError, field_validator

from transform.cli.output import emit
from transform.core.diagnostics import Diagnostic, TransformError
from transform.report.annotations import Annotation, Level
from transform.sync.units import digest

_ID_DIGITS = 12


class ActionInputs(BaseModel, frozen=True):
    """These are the inputs of action.yml, which has their defaults."""

    mode: Literal["check", "plan", "resync"]
    target: str
    job: str
    mapping: str
    source: str
    vars: dict[str, str]
    strict: bool
    comment: bool
    branch: str
    repository: str
    token: str

    @property
    def scope(self) -> str:
        """An id for what the step looks at. Each has its own comment or pull request."""
        return short_digest("\n".join([self.target, self.job, self.mapping]).encode())

    @field_validator("vars", mode="before")
    @classmethod
    def _parse_variables(cls, text: str) -> dict[str, str]:
        variables = {}
        for line in text.split("\n"):
            assignment = line.strip()
            if not assignment:
                continue
            if "=" not in assignment:
                raise ValueError("write one NAME=VALUE a line")
            name, value = assignment.split("=", maxsplit=1)
            variables[name] = value
        return variables


def short_digest(data: bytes) -> str:
    return digest(data)[:_ID_DIGITS]


def read_inputs() -> ActionInputs:
    try:
        return ActionInputs.model_validate_json(os.environ["INPUTS"])
    except ValidationError as error:
        diagnostics = []
        for problem in error.errors():
            name = problem["loc"][0]
            diagnostics.append(Diagnostic(f'the input "{name}" is wrong', problem["msg"]))
        raise TransformError(diagnostics) from None


def read_event() -> dict[str, Any]:
    return dict(json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes()))


def set_output(name: str, value: str) -> None:
    _append("GITHUB_OUTPUT", f"{name}={value}\n".encode())


def add_to_summary(markdown: bytes) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def annotate(level: Level, message: str) -> None:
    emit(Annotation(level, "transform", message).workflow_command("."))


def warn(message: str) -> None:
    annotate("warning", message)


def _append(variable: str, data: bytes) -> None:
    with open(os.environ[variable], "ab") as file:
        file.write(data)
