"""Functions that every template can call. Live context is imported when it is first asked for."""

import json
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from transform.core.diagnostics import user_error
from transform.core.tree import Tree
from transform.sync.units import Inputs

if TYPE_CHECKING:
    from transform.mapping.live.context import LiveContext

_LIVE = ("tree", "paths", "exists", "include", "tasks", "imports", "mentioned")
_UNSTABLE = ("git_status", "commits")
Functions = dict[str, Any]


def functions(inputs: Inputs) -> Functions:
    """Live context describes the target. The same functions under `source` read the source."""

    def shown(path: str) -> str:
        return path and inputs.source.shown(path)

    def warn(cause: str, fix: str = "", path: str = "", line: int = 0) -> str:
        inputs.findings.warn("template", str(cause), str(fix), shown(path), int(line))
        return ""

    def fail(cause: str, fix: str = "", path: str = "", line: int = 0) -> str:
        raise user_error(str(cause), str(fix), shown(path), int(line))

    return {
        **_live(inputs.target, inputs),
        **dict.fromkeys(_UNSTABLE, _refuse_history),
        "source": _live(inputs.source, inputs),
        "warn": warn,
        "fail": fail,
    }


def _live(tree: Tree, inputs: Inputs) -> Functions:
    @cache
    def context() -> "LiveContext":
        from transform.mapping.live.context import LiveContext

        return LiveContext(tree, inputs.generated(), allow_secrets=inputs.allow_secrets)

    @cache  # each of a thousand files may ask the same question
    def answer(name: str, question: str) -> Any:
        arguments, options = json.loads(question)
        return getattr(context(), name)(*arguments, **options)

    def function(name: str) -> Callable[..., Any]:
        return lambda *arguments, **options: answer(
            name, json.dumps([arguments, options], default=list)
        )

    return {name: function(name) for name in _LIVE}


def _refuse_history(*arguments: object, **options: object) -> None:
    cause = (
        "git status and commits change with each commit, so a synced file would never be current"
    )
    raise user_error(cause, "use them in a prompt, with transform render")
