"""Start a server through git, where the agent cannot say what the server needs.

Git runs an alias that starts with "!" in its own shell, on Windows too, and at the top of the
repository. That gives a server the project's folder, and variables with other names or defaults.
"""

import re
import shlex

from transform.core.lazy_regex import lazy_regex
from transform.providers.model import PROJECT_DIR, Fields
from transform.providers.settings.mcp.variables import VARIABLE, VariableSyntax

_ALIAS = "at-root"
_DEFINITION = f"alias.{_ALIAS}=!"
_ROOT = f"${{{PROJECT_DIR}}}"
# With the hyphen, no agent takes it for a variable of its own to expand.
_SHELL_ROOT = "${PWD-}"
_SHELL_VARIABLE = lazy_regex(r"\$\{(\w+)-\}")
_NAME = lazy_regex(r"[A-Za-z_]\w*")


def needs_the_root(fields: Fields, syntax: VariableSyntax) -> bool:
    return PROJECT_DIR not in syntax.constants and _ROOT in str(fields)


def take_launcher(fields: Fields, syntax: VariableSyntax, *, from_subfolder: bool) -> str | None:
    """Take what the agent cannot expand out of a server, and return the script that does.

    The script is None if the server needs none, or cannot have one.
    """
    if "command" not in fields or "cwd" in fields:
        return None
    env = fields.get("env", {})
    words = [str(word) for word in (fields["command"], *fields.get("args", ()))]
    is_passed_on = bool(syntax.env_key) or syntax.passes_env
    assigned = {
        name: str(value)
        for name, value in env.items()
        if _NAME.fullmatch(name)
        and not syntax.can_expand(str(value))
        and not (is_passed_on and value == f"${{{name}}}")
    }
    takes_the_words = not all(map(syntax.syntax_in("args").can_expand, words))
    is_lost_in_a_subfolder = from_subfolder and needs_the_root(fields, syntax)
    if not assigned and not takes_the_words and not is_lost_in_a_subfolder:
        return None

    script = [f"{name}={_shell_word(value)}" for name, value in assigned.items()]
    script.append("exec")
    moved = list(assigned.values())
    if takes_the_words:
        script += map(_shell_word, words)
        moved += words
        del fields["command"]
        fields.pop("args", None)
    fields["env"] = {name: value for name, value in env.items() if name not in assigned}
    if syntax.env_key:  # such an agent passes on only the variables that are named
        for name in _names_in(moved):
            fields["env"].setdefault(name, f"${{{name}}}")
    if not fields["env"]:
        del fields["env"]
    # Git would run a single word without a shell.
    return " ".join(script) if len(script) > 1 else "command exec"


def with_launcher(fields: Fields, script: str) -> Fields:
    """Return the server with git as its command. Git hands the other words to the script."""
    rest = dict(fields)
    words = [rest.pop("command"), *rest.pop("args", ())] if "command" in rest else []
    return {"command": "git", "args": ["-c", _DEFINITION + script, _ALIAS, *words], **rest}


def without_launcher(fields: Fields) -> Fields:
    """Return the server that a launcher starts, or else the server as it is."""
    args = [str(word) for word in fields.get("args", ())]
    if fields.get("command") != "git" or args[2:3] != [_ALIAS]:
        return fields
    try:
        script = shlex.split(args[1].removeprefix(_DEFINITION))
        split = script.index("exec")
    except ValueError:
        return fields
    script = [_neutral_word(word) for word in script]
    assigned = dict(word.partition("=")[::2] for word in script[:split] if "=" in word)
    words = script[split + 1 :] or [_from_the_root(word) for word in args[3:]]
    if not words:
        return fields
    only_for_the_script = {name: f"${{{name}}}" for name in _names_in(script)}
    env = {
        name: value
        for name, value in fields.get("env", {}).items()
        if only_for_the_script.get(name) != value
    }
    server = fields | {"command": words[0], "args": words[1:], "env": env | assigned}
    return {key: value for key, value in server.items() if value not in ([], {})}


def _shell_word(value: str) -> str:
    """Quote a value, so that the shell expands its variables and nothing else."""
    pieces = []
    position = 0
    for reference in VARIABLE.finditer(value):
        pieces.append(_escaped(value[position : reference.start()]))
        name, default = reference["name"], reference["default"]
        if name == PROJECT_DIR:
            pieces.append(_SHELL_ROOT)
        elif default is None:
            pieces.append(f"${{{name}-}}")
        else:
            pieces.append(f"${{{name}:-{_escaped(default)}}}")
        position = reference.end()
    pieces.append(_escaped(value[position:]))
    return '"' + "".join(pieces) + '"'


def _escaped(text: str) -> str:
    return re.sub(r'[\\"$`]', r"\\\g<0>", text)


def _neutral_word(word: str) -> str:
    word = _SHELL_VARIABLE.sub(r"${\1}", word.replace(_SHELL_ROOT, _ROOT))
    return re.sub(r"\\([$`])", r"\1", word)  # shlex leaves these escapes in


def _from_the_root(word: str) -> str:
    return re.sub(r"(?<![^=])\.(?=/|$)", _ROOT, word, count=1)


def _names_in(values: list[str]) -> list[str]:
    names = [reference["name"] for value in values for reference in VARIABLE.finditer(value)]
    return [name for name in names if name != PROJECT_DIR]
