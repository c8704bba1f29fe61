"""Jinja in a sandbox: strict about names, bounded in size, and unable to reach other files."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from transform.core import limits
from transform.core.budget import Budget
from transform.core.diagnostics import TransformError, located, suggest, user_error
from transform.core.files import read_file
from transform.core.paths import inside, safe_path

if TYPE_CHECKING:
    from jinja2 import Template

    from transform.core.sandbox import Sandbox

T = TypeVar("T")
Filters = Mapping[str, Callable[..., Any]]
_PLAIN_NAME = re.compile(
    r"\{\{ *(?!(?:true|false|none|not|self)\b)([a-z]\w*) *(?:\| *(kebab|snake) *)?\}\}"
)
# Where Jinja does more than copy text: it also turns each line end into a newline.
_NOT_LITERAL = re.compile(r"\{[{%#]|\r|\{$")


class Templates:
    """Renders inline templates, and files (named `*.j2`) from a list of folders."""

    def __init__(
        self,
        folders: Sequence[str],
        filters: Filters,
        decode: Callable[[bytes], str],
        functions: Mapping[str, Any] | None = None,
    ) -> None:
        self._folders, self._filters, self._decode = folders, filters, decode
        self._functions = functions or {}
        self._expressions: dict[str, Callable[..., Any]] = {}
        self._compiled: dict[str, Template] = {}
        self._budgets: dict[str, Budget] = defaultdict(Budget)

    def document(self, template: str, values: Mapping[str, Any]) -> str:
        """Render the file that `template` names, or else `template` itself."""
        if re.fullmatch(r"[^\n{]+\.j2", template):
            return self._run(template, lambda: self._environment.get_template(template), values)
        return self.inline(template, values)

    def inline(self, template: str, values: Mapping[str, Any]) -> str:
        # Most templates are paths that only insert names, and compiling each would dominate a run.
        if (plain := _plain(template)) is not None:
            text, insertions = plain
            for name, filter_, literal in insertions:
                if not isinstance(value := values.get(name), str):
                    break
                text += (self._filters[filter_](value) if filter_ else value) + literal
            else:
                return text
        return self._run(template, lambda: self._compile(template), values)

    def value(self, expression: str, values: Mapping[str, Any], form: Callable[[Any], T]) -> T:
        """Evaluate what would stand between {{ and }}. `form` makes a plain value of it."""
        with self._running(expression, values):
            if expression not in self._expressions:
                self._expressions[expression] = self._environment.compile_expression(
                    expression, undefined_to_none=False
                )
            return form(self._expressions[expression](values))

    def _compile(self, template: str) -> "Template":
        if template not in self._compiled:
            self._compiled[template] = self._environment.from_string(template)
        return self._compiled[template]

    def _run(self, template: str, load: Callable[[], "Template"], values: Mapping[str, Any]) -> str:
        with self._running(template, values):
            return "".join(_bounded(load().generate(values)))

    @contextmanager
    def _running(self, template: str, values: Mapping[str, Any]) -> Iterator[None]:
        """Time a template, and explain whatever goes wrong in it."""
        budget = self._environment.budget = self._budgets[template]
        try:
            with budget.spending(*_workload(values)):
                yield
        except Exception as error:  # an expression can raise anything
            with located(*_template_line(error)):
                raise _explained(error, [*values, *self._functions]) from None

    @cached_property
    def _environment(self) -> "Sandbox":
        from transform.core.sandbox import Sandbox

        return Sandbox(self._source, self._filters, self._functions)

    def _source(self, name: str) -> tuple[str, str, None]:
        for folder in map(os.path.realpath, self._folders):
            location = os.path.realpath(f"{folder}/{safe_path(name)}")
            readable = location.endswith(".j2") and inside(folder, location)
            if readable and (file := read_file(location, name)):
                return self._decode(file.data), name, None
        raise user_error(f'there is no template "{name}"', "put a .j2 file beside the mapping")


@lru_cache(maxsize=256)
def _plain(template: str) -> tuple[str, list[tuple[str, str, str]]] | None:
    """Its first text, and each name with its filter and the text after it. None if it does more."""
    pieces = _PLAIN_NAME.split(template)
    if any(_NOT_LITERAL.search(literal) for literal in pieces[::3]):
        return None
    return pieces[0], list(zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True))


def _workload(values: Mapping[str, Any]) -> tuple[int, int]:
    """How many entries and characters a template is given, which an honest one has to go over."""
    entries = sum(len(value) for value in values.values() if isinstance(value, list | dict))
    characters = sum(len(value) for value in values.values() if isinstance(value, str))
    return entries, characters


def _bounded(pieces: Iterator[str]) -> Iterator[str]:
    size = 0
    for piece in pieces:
        if (size := size + len(piece.encode())) > limits.FILE_BYTES:
            raise user_error(
                f"the template yields more than {limits.FILE_BYTES >> 20} MiB", "split it"
            )
        yield piece


def _template_line(error: Exception) -> tuple[str, int]:
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    in_files = [(f.filename, f.lineno or 0) for f in frames if f.filename.endswith(".j2")]
    return in_files[-1] if in_files else ("", 0)


def _explained(error: Exception, known: Sequence[str]) -> TransformError:
    if isinstance(error, TransformError):
        return error
    if isinstance(error, TimeoutError):
        return user_error("the template takes too long", "make its loops shorter, or nest fewer")
    message = getattr(error, "message", None) or str(error) or type(error).__name__
    if name := re.fullmatch(r"'(\w+)' is undefined", message):
        cause = f'the template uses "{name[1]}", which is not defined'
        return user_error(cause, suggest(name[1], known))
    if name := re.fullmatch(r"'[\w. ]+' has no attribute '(.+)'", message):
        cause = f'the template uses "{name[1]}", which is not there'
        return user_error(cause, f'add it, or write .{name[1]} | default("")')
    return user_error(f"the template failed: {message.rstrip('.')}", "fix the template")
