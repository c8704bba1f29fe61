"""Jinja's sandbox, with limits on the work that a template can cause."""

from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, Sized
from typing import Any

from jinja2 import FunctionLoader, StrictUndefined, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment, safe_range

from transform.core import limits
from transform.core.budget import Budget


class _TimedLoops(CodeGenerator):
    """Compiles each loop to run through `Sandbox.timed`, since Jinja has no hook for loops."""

    def visit_For(self, node: nodes.For, frame: Frame) -> None:
        timed = nodes.EnvironmentAttribute("timed")
        node.iter = nodes.Call(timed, [node.iter], [], None, None, lineno=node.lineno)
        super().visit_For(node, frame)


class Sandbox(ImmutableSandboxedEnvironment):
    code_generator_class = _TimedLoops
    intercepted_binops = frozenset({"*", "**"})

    def __init__(
        self,
        load: Callable[[str], tuple[str, str, None]],
        filters: Mapping[str, Callable[..., Any]],
        functions: Mapping[str, Any],
    ) -> None:
        super().__init__(
            loader=FunctionLoader(load),
            undefined=StrictUndefined,
            finalize=lambda value: "" if value is None else value,
            keep_trailing_newline=True,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.budget = Budget()
        """That of the template which is being rendered."""
        self.filters.update(filters)
        del self.filters["random"], self.globals["lipsum"]  # a second run must change nothing
        for name in ("batch", "slice"):  # with a large count, these loop by themselves
            self.filters[name] = self._timed_filter(self.filters[name])
        self.globals.update(self._untimed(functions), range=self._range)
        self._steps = 0

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return {**self.globals, **(d or {})}  # Jinja's chain of them is slow to copy at each render

    def timed(self, items: Iterable[Any]) -> Iterator[Any]:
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
        plain = getattr(original, "__wrapped__", original)
        return lambda *arguments, **options: self.timed(plain(*arguments, **options))

    def _untimed(self, functions: Mapping[str, Any]) -> dict[str, Any]:
        """Our own functions take as long as the project is large, which is no template's fault."""

        def untimed(function: Callable[..., Any]) -> Callable[..., Any]:
            def call(*arguments: Any, **options: Any) -> Any:
                with self.budget.paused():
                    return function(*arguments, **options)

            return call

        return {
            name: self._untimed(value) if isinstance(value, Mapping) else untimed(value)
            for name, value in functions.items()
        }

    def _range(self, *arguments: int) -> range:
        steps = safe_range(*arguments)
        self._steps += len(steps)
        if self._steps > limits.TEMPLATE_STEPS:
            raise SecurityError(f"it loops more than {limits.TEMPLATE_STEPS:,} times")
        return steps


def _size(factor: Any) -> Any:
    return len(factor) if isinstance(factor, Sized) else factor
