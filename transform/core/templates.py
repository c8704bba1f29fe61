"""This module renders Jinja templates, strictly and within limits of time, size and reach."""

import os
import re
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from transform.core.budget import Budget, check_size
from transform.core.diagnostics import Diagnostic, TransformError, located, suggest, user_error
from transform.core.files import read_file
from transform.core.nodes import Value
from transform.core.paths import inside, safe_path
from transform.core.template_data import as_data

if TYPE_CHECKING:
    from jinja2 import Template

    from transform.core.sandbox import Sandbox

T = TypeVar("T")
Filters = Mapping[str, Callable[..., Any]]

EXPAND = "_expand"
"""This variable holds the function that reads the backslashes in a replacement."""

_FILE_NAME = re.compile(r"[^\n{]+\.j2")
_PLAIN_NAME = re.compile(
    r"\{\{ *(?!(?:true|false|none|not|self)\b)(?P<name>[a-z]\w*) *"
    r"(?:\| *(?P<filter>kebab|snake) *)?\}\}"
)
# Jinja does more than copy text here. Among other things, it turns each line end into a newline.
_NOT_LITERAL = re.compile(r"\{[{%#]|\r|\{$")


class _Substitution(NamedTuple):
    text_before: str
    name: str
    filter: str | None


class _PlainTemplate(NamedTuple):
    """A plain template does nothing but insert variables into text."""

    substitutions: list[_Substitution]
    text_after: str


class Templates:
    """This class renders inline templates, and files named `*.j2` from a list of folders."""

    def __init__(
        self,
        folders: Sequence[str],
        filters: Filters,
        decode: Callable[[bytes], str],
        functions: Mapping[str, Any] | None = None,
    ) -> None:
        self._folders = folders
        self._filters = filters
        self._decode = decode
        self._functions = functions or {}
        self._expressions: dict[str, Callable[..., Any]] = {}
        self._compiled: dict[str, Template] = {}
        self._replacements: dict[str, Template] = {}
        self._only_expressions: dict[str, str | None] = {}
        self._budgets: dict[str, Budget] = defaultdict(Budget)

    def document(self, template: str, values: Mapping[str, Any]) -> str:
        """Render the file that `template` names, or else `template` itself."""
        if not _FILE_NAME.fullmatch(template):
            return self.inline(template, values)
        with self._running(template, values):
            return _render(self._environment.get_template(template), values)

    def inline(self, template: str, values: Mapping[str, Any]) -> str:
        """Render a template that is given as text."""
        # Most templates are paths that only insert names, and compiling each would dominate a run.
        text = self._render_without_jinja(template, values)
        if text is not None:
            return text
        with self._running(template, values):
            return _render(self._template(template), values)

    def typed(self, template: str, values: Mapping[str, Any], source: str) -> Value:
        """Render a template to text, or give its value if it is exactly one {{ expression }}.

        An error that may be due to the data names `source`, the file that the values come from.
        """
        text = self._render_without_jinja(template, values)
        if text is not None:
            return text
        with self._running(template, values, source):
            if template not in self._only_expressions:
                self._only_expressions[template] = self._environment.only_expression(template)
            expression = self._only_expressions[template]
            if expression is None:
                return _render(self._template(template), values)
            return as_data(self._expression(expression)(values), self._budgets[template])

    def replacements(
        self,
        template: str,
        values: Mapping[str, Any],
        matches: Sequence[Mapping[str, Any]],
        source: str,
    ) -> list[str]:
        """Render a template with the variables of each match, of which `EXPAND` must be one."""
        if "{" not in template:
            return [match[EXPAND](template) for match in matches]
        environment = self._environment
        with self._running(template, values, source, repeats=len(matches)):
            if template not in self._replacements:
                compiled = environment.from_string_with_escapes(template, EXPAND)
                self._replacements[template] = compiled
            texts = []
            size = 0
            for match in environment.timed(matches):
                texts.append(_render(self._replacements[template], {**match, **values}))
                size += len(texts[-1])
                check_size(size)
            return texts

    def value(self, expression: str, values: Mapping[str, Any], form: Callable[[Any], T]) -> T:
        """Evaluate what would stand between {{ and }}. `form` makes a plain value of the result."""
        with self._running(expression, values):
            return form(self._expression(expression)(values))

    def _template(self, template: str) -> "Template":
        if template not in self._compiled:
            self._compiled[template] = self._environment.from_string(template)
        return self._compiled[template]

    def _expression(self, expression: str) -> Callable[..., Any]:
        if expression not in self._expressions:
            self._expressions[expression] = self._environment.compile_expression(
                expression, undefined_to_none=False
            )
        return self._expressions[expression]

    def _render_without_jinja(self, template: str, values: Mapping[str, Any]) -> str | None:
        """Render a plain template whose variables are all text. Return None for any other."""
        plain = _parse_plain(template)
        if plain is None:
            return None
        text = ""
        for text_before, name, filter_name in plain.substitutions:
            value = values.get(name)
            if not isinstance(value, str):
                return None
            if filter_name:
                value = self._filters[filter_name](value)
            text += text_before + value
        return text + plain.text_after

    @contextmanager
    def _running(
        self, template: str, values: Mapping[str, Any], source: str = "", repeats: int = 0
    ) -> Iterator[None]:
        """Time a template, and explain whatever goes wrong in it."""
        budget = self._budgets[template]
        self._environment.budget = budget
        # An honest template needs time to go over all that it is given.
        entries = sum(len(value) for value in values.values() if isinstance(value, list | dict))
        characters = sum(len(value) for value in values.values() if isinstance(value, str))
        try:
            with budget.spending(entries + repeats, characters):
                yield
        except Exception as error:  # an expression can raise anything
            file, line = _template_line(error)
            with located(file, line):
                raise _explained(error, [*values, *self._functions], source) from None

    @cached_property
    def _environment(self) -> "Sandbox":
        from transform.core.sandbox import Sandbox  # a run with plain templates needs no Jinja

        return Sandbox(self._load, self._filters, self._functions)

    def _load(self, name: str) -> tuple[str, str, None]:
        """Return a template's text and file name, in the form that Jinja's loader expects."""
        for folder in map(os.path.realpath, self._folders):
            location = os.path.realpath(f"{folder}/{safe_path(name)}")
            if not location.endswith(".j2") or not inside(folder, location):
                continue
            if file := read_file(location, name):
                return self._decode(file.data), name, None
        raise user_error(f'there is no template "{name}"', "put a .j2 file beside the mapping")


@lru_cache(maxsize=256)
def _parse_plain(template: str) -> _PlainTemplate | None:
    """Split a template at its variables. Return None if it does more than insert them."""
    substitutions = []
    position = 0
    for variable in _PLAIN_NAME.finditer(template):
        text_before = template[position : variable.start()]
        if _NOT_LITERAL.search(text_before):
            return None
        substitutions.append(_Substitution(text_before, variable["name"], variable["filter"]))
        position = variable.end()
    text_after = template[position:]
    if _NOT_LITERAL.search(text_after):
        return None
    return _PlainTemplate(substitutions, text_after)


def _render(template: "Template", values: Mapping[str, Any]) -> str:
    """Render piece by piece, so that too large an output is refused before it fills the memory."""
    pieces = []
    size = 0
    for piece in template.generate(values):
        size += len(piece.encode())
        check_size(size)
        pieces.append(piece)
    return "".join(pieces)


def _template_line(error: Exception) -> tuple[str, int]:
    """Return the innermost template file and line that an error passed through, if any."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename.endswith(".j2"):
            return frame.filename, frame.lineno or 0
    return "", 0


def _explained(error: Exception, known_names: Sequence[str], source: str) -> TransformError:
    """Explain an error. One that every source file would cause alike does not name the file."""
    from jinja2 import TemplateSyntaxError

    message = getattr(error, "message", None) or str(error) or type(error).__name__
    cause = f"the template failed: {message.rstrip('.')}"
    if isinstance(error, TemplateSyntaxError):
        fix = "fix the template, or put text that is not Jinja between {% raw %} and {% endraw %}"
        return user_error(cause, fix)
    if isinstance(error, TimeoutError):
        return user_error("the template takes too long", "make its loops shorter, or nest fewer")
    # Jinja's errors carry the missing name nowhere but in their message.
    if found := re.fullmatch(r"'(\w+)' is undefined", message):
        name = found[1]
        cause = f'the template uses "{name}", which is not defined'
        return user_error(cause, suggest(name, known_names))

    if isinstance(error, TransformError):
        explained = error
    elif found := re.fullmatch(r"'[\w. ]+' has no attribute '(.+)'", message):
        name = found[1]
        cause = f'the template uses "{name}", which is not there'
        explained = user_error(cause, f'add it, or write .{name} | default("")')
    else:
        explained = user_error(cause, "fix the template")
    return TransformError(_naming(source, diagnostic) for diagnostic in explained.diagnostics)


def _naming(source: str, diagnostic: Diagnostic) -> Diagnostic:
    if not source or diagnostic.file:
        return diagnostic
    return replace(diagnostic, cause=f"{diagnostic.cause} (in {source})")
