"""References to environment variables in a server's values. The neutral form is `${NAME}`."""

# ruff: noqa: RUF012  (pydantic copies mutable defaults)

import re
from collections.abc import Callable
from functools import partial

from transform.core.lazy_regex import lazy_regex
from transform.core.models import Model, Regex, Strings
from transform.core.nodes import Value
from transform.providers.losses import ReportLoss, ignore_loss, short_list
from transform.providers.model import PROJECT_DIR, Fields
from transform.providers.profile.slots import fill_slots, slot_pattern
from transform.providers.values import as_mapping, as_names

_EDITOR = "editor:"
_NAME = r"[A-Za-z_]\w*"
_VARIABLE = rf"\$\{{(?P<name>{_NAME})(?::-(?P<default>[^}}]*))?\}}"
VARIABLE = lazy_regex(_VARIABLE)
_REFERENCE = lazy_regex(_VARIABLE + r"|\$\{[^}]+\}|\{file:[^}]+\}")
_WHOLE_VALUE = lazy_regex(rf"(?P<bearer>Bearer )?\$\{{(?P<name>{_NAME})\}}")


class VariableKeys(Model):
    """The keys that name an environment variable, for an agent that expands none in values."""

    env: str = ""
    """The key that lists the variables to pass on."""
    headers: str = ""
    """The key that gives the variable for each header."""
    bearer: str
    """The key that names the variable with the bearer token."""


class VariableSyntax(Model):
    """How one agent refers to variables."""

    variable: Strings = ()
    """The spellings of the variable `<x>`. The first is written."""
    default: str = ""
    """The spelling of the variable `<x>` with the fallback `<y>`."""
    expands_in: Strings = ()
    """The only keys in whose values it expands variables. With none, it does so in all."""
    constants: dict[str, Strings] = {}
    """The agent's own spellings of variables such as `PROJECT_DIR`."""
    editor_variables: Regex = ""
    """Matches the names in `${NAME}` that its editor fills in, and not the environment."""
    understands: Regex = ""
    """Matches the references that only this agent resolves."""
    by_name: VariableKeys | None = None
    """The keys that name a variable, if the agent expands none in values."""
    passes_env: bool = False
    """Whether a server gets all the agent's variables, so that none has to be named."""

    @property
    def env_key(self) -> str:
        return self.by_name.env if self.by_name else ""

    def syntax_in(self, key: str) -> "VariableSyntax":
        """Return the syntax that holds in the values of one key."""
        if not self.expands_in or key in self.expands_in:
            return self
        return VariableSyntax(constants=self.constants)

    def take_variable_keys(self, native: Fields) -> Fields:
        """Take the keys that name variables out of a server, and return them as references."""
        keys = self.by_name
        if keys is None:
            return {}
        env = {name: _reference(name) for name in as_names(native.pop(keys.env, None))}
        named_headers = as_mapping(native.pop(keys.headers, None), f'"{keys.headers}"')
        headers = {header: _reference(name) for header, name in named_headers.items()}
        token = native.pop(keys.bearer, None)
        if token:
            headers["Authorization"] = f"Bearer {_reference(token)}"
        return {"env": env, "headers": headers}

    def with_neutral_references(self, fields: Fields, named_variables: Fields) -> Fields:
        """Respell the references in a server, and add those that `take_variable_keys` found."""
        neutral: Fields = _map_strings(fields, self._to_neutral)
        for key, references in named_variables.items():
            if references:
                neutral[key] = neutral.get(key, {}) | references
        return neutral

    def make_variable_keys(self, fields: Fields) -> Fields:
        """Take the references that a key can express out of a server, and return those keys."""
        keys = self.by_name
        made: Fields = {}
        if self.env_key:
            if passed_on := _take_passed_on(fields):
                made[self.env_key] = passed_on
        elif self.passes_env:
            _take_passed_on(fields)
        if keys is None:
            return made
        headers = fields.pop("headers", {})
        for header, value in headers.items():
            match = _WHOLE_VALUE.fullmatch(str(value))
            if match and not match["bearer"] and keys.headers:
                made.setdefault(keys.headers, {})[header] = match["name"]
            elif match and match["bearer"] and header.lower() == "authorization":
                made[keys.bearer] = match["name"]
            else:
                fields.setdefault("headers", {})[header] = value
        return made

    def unexpanded_in_headers(self, fields: Fields) -> list[str]:
        """Return the references that the agent would send to a server just as they are written."""
        remaining = dict(fields)
        self.make_variable_keys(remaining)
        found = []
        for value in remaining.get("headers", {}).values():
            for reference in _REFERENCE.finditer(str(value)):
                if self._spelling(reference, ignore_loss) is None:
                    found.append(reference[0])
        return found

    def can_expand(self, text: str) -> bool:
        """Whether the agent expands each variable in a value just as it is meant."""
        for reference in VARIABLE.finditer(text):
            if reference["name"] == PROJECT_DIR or reference["name"] in self.constants:
                continue
            if not (self.variable if reference["default"] is None else self.default):
                return False
        return True

    def with_native_references(self, fields: Fields, report_loss: ReportLoss) -> Fields:
        native = {}
        for key, value in fields.items():
            respell = partial(self.syntax_in(key)._to_native, report_loss=report_loss)
            native[key] = _map_strings(value, respell)
        return native

    def _to_neutral(self, text: str) -> str:
        for name, spellings in self.constants.items():
            for spelling in spellings:
                text = text.replace(spelling, _reference(name))
        if self.editor_variables:
            text = re.sub(rf"\$\{{(?=(?:{self.editor_variables})\}})", "${" + _EDITOR, text)
        for spelling in self.variable:
            text = slot_pattern(spelling, _NAME).sub(r"${\g<x>}", text)
        return text

    def _to_native(self, text: str, report_loss: ReportLoss) -> str:
        unresolved = []

        def respell(reference: re.Match[str]) -> str:
            spelling = self._spelling(reference, report_loss)
            if spelling is None:
                unresolved.append(reference[0])
                return reference[0]
            return spelling

        native = _REFERENCE.sub(respell, text)
        if unresolved:
            cause = f"{short_list(unresolved)} is not expanded"
            report_loss(
                "placeholder", cause, "start the server from a script that does so", unresolved
            )
        return native

    def _spelling(self, reference: re.Match[str], report_loss: ReportLoss) -> str | None:
        """Return the agent's spelling of one reference, or None if it would not resolve it."""
        name, default = reference["name"], reference["default"]
        if name is None and self.editor_variables and reference[0].startswith("${" + _EDITOR):
            return reference[0].replace(_EDITOR, "", 1)
        if name is None:
            is_understood = self.understands and re.fullmatch(self.understands, reference[0])
            return reference[0] if is_understood else None
        if name in self.constants:
            return self.constants[name][0]
        if name == PROJECT_DIR:
            return "."  # servers start in the project's folder
        if default is not None and self.default:
            return fill_slots(self.default, name, default)
        if not self.variable:
            return None
        if default is not None:
            report_loss("placeholder", f"{name} cannot have a default", "set the variable", [name])
        return fill_slots(self.variable[0], name)


def _take_passed_on(fields: Fields) -> list[str]:
    """Take out the variables that a server gets under their own names, and return those."""
    env = fields.pop("env", {})
    passed_on = [name for name, value in env.items() if value == _reference(name)]
    others = {name: value for name, value in env.items() if name not in passed_on}
    if others:
        fields["env"] = others
    return passed_on


def _reference(name: str) -> str:
    return "${" + str(name) + "}"


def _map_strings(value: Value, change: Callable[[str], str]) -> Value:
    if isinstance(value, dict):
        return {key: _map_strings(inner, change) for key, inner in value.items()}
    if isinstance(value, list):
        return [_map_strings(inner, change) for inner in value]
    if isinstance(value, str):
        return change(value)
    return value
