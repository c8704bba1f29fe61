"""The functions that every template can call."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from transform.core.diagnostics import user_error
from transform.core.git import git_root
from transform.core.paths import inside
from transform.core.tree import Tree
from transform.sync.units import Inputs

_LIVE_FUNCTIONS = ("tree", "paths", "exists", "include", "tasks", "imports", "mentioned")
"""These methods of `LiveContext` are functions in a template."""


def template_functions(inputs: Inputs) -> dict[str, Any]:
    """Return the functions by name. The live ones read the target, or under `source` the source."""

    def shown(path: str) -> str:
        return inputs.source.shown(path) if path else ""

    def warn(cause: str, fix: str = "", path: str = "", line: int = 0) -> str:
        inputs.findings.warn("template", str(cause), str(fix), shown(path), int(line))
        return ""

    def fail(cause: str, fix: str = "", path: str = "", line: int = 0) -> str:
        raise user_error(str(cause), str(fix), shown(path), int(line))

    def subfolder() -> str:
        root = inputs.target.root
        return inside(git_root(root) or root, root) or ""

    return {
        **_live_functions(inputs.target, inputs),
        "source": _live_functions(inputs.source, inputs),
        "git_status": _refuse_git_history,
        "commits": _refuse_git_history,
        "subfolder": subfolder,
        "warn": warn,
        "fail": fail,
    }


def _live_functions(tree: Tree, inputs: Inputs) -> dict[str, Callable[..., Any]]:
    @cache
    def live_context() -> object:
        from transform.mapping.live.context import LiveContext  # most mappings need none of live/

        return LiveContext(tree, inputs.generated(), allow_secrets=inputs.allow_secrets)

    @cache  # the templates of a thousand files may all make the same call
    def cached_call(name: str, encoded_arguments: str) -> Any:
        arguments, options = json.loads(encoded_arguments)
        method = getattr(live_context(), name)
        return method(*arguments, **options)

    def live_function(name: str) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            # As JSON, arguments such as lists can be the key of a cache.
            return cached_call(name, json.dumps([arguments, options], default=list))

        return call

    return {name: live_function(name) for name in _LIVE_FUNCTIONS}


def _refuse_git_history(*arguments: object, **options: object) -> None:
    raise user_error(
        "git status and commits change with each commit, so a synced file would never be current",
        "use them in a prompt, with transform render",
    )
