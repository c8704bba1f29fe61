"""This module adds to Jinja's sandbox limits on the work that a template can cause."""

from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, Sized
from typing import Any

from jinja2 import FunctionLoader, StrictUndefined, Template, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment, safe_range

from transform.core import limits
from transform.core.budget import Budget
from transform.core.captures import unambiguous


class _Undefined(StrictUndefined):
    """Jinja's own prints as "Undefined" where it stands in a list."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)  # this raises


class _Context(Context):
    def resolve_or_missing(self, key: str) -> Any:
        return unambiguous(super().resolve_or_missing(key))


class _TimedLoops(CodeGenerator):
    """This compiler passes each loop through `Sandbox.timed`, since Jinja has no hook for loops."""

    def visit_For(self, node: nodes.For, frame: Frame) -> None:
        timed = nodes.EnvironmentAttribute("timed")
        node.iter = nodes.Call(
            timed, [node.iter], [], None, None, lineno=node.lineno
        )  # timed(iter)
        super().visit_For(node, frame)


class Sandbox(ImmutableSandboxedEnvironment):
    """A sandbox is a Jinja environment that stops a template which takes too long."""

    code_generator_class = _TimedLoops
    context_class = _Context
    intercepted_binops = frozenset({"*", "**"})

    def __init__(
        self,
        load: Callable[[str], tuple[str, str, None]],
        filters: Mapping[str, Callable[..., Any]],
        functions: Mapping[str, Any],
    ) -> None:
        super().__init__(
            loader=FunctionLoader(load),
            undefined=_Undefined,
            finalize=lambda value: "" if value is None else value,
            keep_trailing_newline=True,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.budget = Budget()
        """This is the budget of the template that is being rendered."""
        self.filters.update(filters)
        # A second run must change nothing, so nothing may be random.
        del self.filters["random"]
        del self.globals["lipsum"]
        for name in ("batch", "slice"):  # with a large count, these loop by themselves
            self.filters[name] = self._timed_filter(self.filters[name])
        self.globals.update(self._untimed_functions(functions))
        self.globals["range"] = self._counted_range
        self._steps = 0

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        # Jinja would make a ChainMap, which is slow to copy at each render.
        return {**self.globals, **(d or {})}

    def only_expression(self, template: str) -> str | None:
        """Return the expression of a template that is one {{ expression }} and nothing else."""
        tokens = [(kind, text) for _, kind, text in self.lex(template)]
        kinds = [kind for kind, _ in tokens]
        is_enclosed = kinds[:1] == ["variable_begin"] and kinds[-1:] == ["variable_end"]
        if not is_enclosed or kinds.count("variable_begin") > 1:
            return None
        self.parse(template)  # so that a syntax error speaks of what the user wrote
        return "(" + "".join(text for _, text in tokens[1:-1]) + ")"

    def from_string_with_escapes(self, source: str, expand: str) -> Template:
        """Compile a template whose own backslashes are read by the function in variable `expand`.

        What its expressions yield never passes through that function.
        """
        tree = self.parse(source)
        for output in list(tree.find_all(nodes.Output)):
            for index, node in enumerate(output.nodes):
                if isinstance(node, nodes.TemplateData) and "\\" in node.data:
                    function = nodes.Name(expand, "load")
                    call = nodes.Call(function, [nodes.Const(node.data)], [], None, None)
                    output.nodes[index] = call.set_lineno(node.lineno)  # type: ignore[call-overload]
        tree.set_environment(self)
        return self.from_string(tree)

    def timed(self, items: Iterable[Any]) -> Iterator[Any]:
        """Yield the items for as long as the budget lasts."""
        for item in items:
            self.budget.check()
            yield item

    def call(self, context: Context, function: Any, /, *arguments: Any, **options: Any) -> Any:
        self.budget.check()  # macros can recurse without any loop
        return super().call(context, function, *arguments, **options)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "**":
            raise SecurityError("** is not available")
        if abs(_size(left) * _size(right)) > limits.FILE_BYTES:
            raise SecurityError("a product is too large")
        return super().call_binop(context, operator, left, right)

    def _timed_filter(self, original: Any) -> Callable[..., Iterator[Any]]:
        # Jinja wraps some filters, to choose between a plain and an async variant.
        plain = getattr(original, "__wrapped__", original)

        def timed_filter(*arguments: Any, **options: Any) -> Iterator[Any]:
            return self.timed(plain(*arguments, **options))

        return timed_filter

    def _untimed_functions(self, functions: Mapping[str, Any]) -> dict[str, Any]:
        """Stop the clock in our own functions, whose time depends on the size of the project."""
        untimed: dict[str, Any] = {}
        for name, value in functions.items():
            if isinstance(value, Mapping):
                untimed[name] = self._untimed_functions(value)
            else:
                untimed[name] = self._untimed(value)
        return untimed

    def _untimed(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            with self.budget.paused():
                return function(*arguments, **options)

        return call

    def _counted_range(self, *arguments: int) -> range:
        steps = safe_range(*arguments)
        self._steps += len(steps)
        if self._steps > limits.TEMPLATE_STEPS:
            raise SecurityError(f"it loops more than {limits.TEMPLATE_STEPS:,} times")
        return steps


def _size(factor: Any) -> Any:
    """Return the length of a text or a list, and a number as it is."""
    return len(factor) if isinstance(factor, Sized) else factor
