"""Ported modules as units: for `transform port`, and for the step of a mapping."""

import posixpath
from collections.abc import Iterator, Sequence

from transform.core.diagnostics import Findings, user_error
from transform.core.names import kebab
from transform.core.paths import basename, join, parent, safe_path
from transform.core.patterns import pattern
from transform.formats.text import decode
from transform.port import runtime
from transform.port.model.symbols import PythonSource
from transform.port.translator import translate
from transform.sync.units import Inputs, Origin, Output, Unit


def port(paths: Sequence[str], to: str, inputs: Inputs) -> Output:
    """Each path is a file, a folder or a pattern."""
    folder = "" if to in ("", ".") else safe_path(to)
    found = list(dict.fromkeys(path for given in paths for path in _files(given, inputs)))
    common, modules = _common_folder(found), []
    for path in found:
        shown = inputs.source.shown(path)
        with inputs.findings.collecting(shown):
            text = decode(inputs.source.read(path).data)
            if text.strip() or basename(path) != "__init__.py":
                place = join(folder, module_path(path[len(common) :].lstrip("/")))
                unit = Unit(place, b"", Origin("port", 0, (path,)))
                modules.append((PythonSource(path, shown, text, place), unit))
    output = Output(list(ported(modules, join(folder, runtime.NAME), inputs.findings)))
    output.coverage.mapped.update(found)
    output.named = tuple(paths)
    return output


def ported(
    modules: Sequence[tuple[PythonSource, Unit]], runtime_path: str, findings: Findings
) -> Iterator[Unit]:
    """Each unit with its module's TypeScript in it, and one for the runtime."""
    texts = translate([source for source, _ in modules], runtime_path, findings)
    for (_, unit), text in zip(modules, texts, strict=True):
        yield unit._replace(content=text.encode())
    if needed := runtime.runtime_for(texts):
        yield Unit(runtime_path, needed.encode(), modules[0][1].origin._replace(sources=()))


def module_path(path: str) -> str:
    *folders, name = posixpath.splitext(path)[0].split("/")
    name = "index" if name == "__init__" else kebab(name) or name
    return "/".join([*(kebab(folder) or folder for folder in folders), f"{name}.ts"])


def _files(given: str, inputs: Inputs) -> list[str]:
    source = inputs.source
    if given == ".":
        wanted = "**/*.py"
    else:
        is_folder = source.has(given) and not source.has(given, folders=False)
        wanted = f"{given}/**/*.py" if is_folder else given
    found = [path for path, _ in source.glob(pattern(wanted))]
    # Hidden folders below the one given hold environments and caches.
    found = [path for path in found if wanted == given or "/." not in f"/{path[len(wanted) - 7 :]}"]
    if not found:
        raise user_error("holds no Python file", "correct the path", source.shown(given))
    return found


def _common_folder(paths: Sequence[str]) -> str:
    common = parent(paths[0])
    while common and not all(path.startswith(f"{common}/") for path in paths):
        common = parent(common)
    return common
