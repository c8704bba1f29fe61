"""The `port` step. All modules that share a runtime file are translated as one program."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic, Findings, user_error
from transform.core.names import snake
from transform.core.paths import basename, safe_path
from transform.core.templates import Templates
from transform.formats.lines import matching_runs
from transform.mapping.declared import Declared
from transform.mapping.deliveries import Delivery
from transform.mapping.documents import Documents, Values
from transform.mapping.schema import Rule
from transform.mapping.searches import Searches
from transform.mapping.step_schema import Override, Port
from transform.port.generate import ported
from transform.port.model.symbols import PythonSource
from transform.port.pins import Pin, pins
from transform.sync.units import Unit


class _PythonText(NamedTuple):
    """A module's text, before and after the steps that come before `port`."""

    path: str
    shown: str
    original: str
    edited: str


class Porter:
    def __init__(
        self, findings: Findings, templates: Templates, documents: Documents, searches: Searches
    ) -> None:
        self._findings = findings
        self._templates = templates
        self._documents = documents
        self._searches = searches
        self._texts: dict[str, _PythonText] = {}

    def units(self, modules: Iterable[tuple[Delivery, Unit]]) -> Iterator[Unit]:
        """Translate units that still hold Python, and yield the TypeScript with its runtime."""
        programs: dict[str, list[tuple[PythonSource, Unit]]] = {}
        for delivery, unit in modules:
            step = _port_step(delivery.rule)
            with self._findings.collecting(step.file, step.line()):
                runtime = self._templates.inline(step.value.runtime, delivery.values)
                source = self._source(delivery, step, unit)
                programs.setdefault(safe_path(runtime), []).append((source, unit))

        for runtime, members in programs.items():
            findings = Findings()
            yield from ported(members, runtime, findings)
            for diagnostic in findings:
                self._findings.add(self._at_original_line(diagnostic))

    def _source(self, delivery: Delivery, step: Declared[Port], unit: Unit) -> PythonSource:
        text = self._python_text(delivery, unit)
        self._texts[text.shown] = text

        port = step.value
        definitions = pins(text.original, text.shown) if port.exclude or port.override else {}
        self._record_searches(step, "exclude", port.exclude, definitions)
        self._record_searches(step, "override", port.override, definitions)

        overrides = {}
        for name, override in port.override.items():
            if name in definitions:
                declared = step.part(override, "override", name)
                self._check_hash(declared, name, definitions[name], text.shown)
                overrides[name] = self._render_override(declared, delivery.values)
        return PythonSource(
            path=text.path,
            shown=text.shown,
            text=text.edited,
            to=delivery.to,
            excluded=port.exclude,
            overrides=overrides,
        )

    def _python_text(self, delivery: Delivery, unit: Unit) -> _PythonText:
        edited = unit.content.decode()
        if delivery.rule.value.generate is not None:
            # A generated module has no source file, so it is named after its target.
            stem, _, _ = basename(delivery.to).rpartition(".")
            path = f"{snake(stem)}.py"
            return _PythonText(path=path, shown=path, original=edited, edited=edited)
        if len(delivery.sources) != 1:
            raise user_error(f"several modules go to {delivery.to}", "give each a file of its own")
        (path,) = delivery.sources
        return _PythonText(
            path=path,
            shown=self._documents.shown(path),
            original=self._documents.read(path),
            edited=edited,
        )

    def _record_searches(
        self, step: Declared[Port], key: str, names: Iterable[str], definitions: dict[str, Pin]
    ) -> None:
        for name in names:
            line = step.line(key, name)
            self._searches.record(step.file, line, f'"{name}"', found=name in definitions)

    def _check_hash(self, override: Declared[Override], name: str, pin: Pin, shown: str) -> None:
        if pin.hash in override.value.hash:
            return
        cause = f"{name} is not the Python that its override was written for"
        location = f"{override.file}:{override.line()}"
        fix = f'bring the override at {location} up to date, and give it the hash "{pin.hash}"'
        self._findings.error(cause, fix, shown, pin.line)

    def _render_override(self, override: Declared[Override], values: Values) -> str:
        with override.located():
            return self._templates.document(override.value.template, values)

    def _at_original_line(self, diagnostic: Diagnostic) -> Diagnostic:
        """Point a diagnostic at the source file's line, since earlier steps may have moved it."""
        text = self._texts.get(diagnostic.file)
        if text is None:
            return diagnostic
        line = diagnostic.line
        runs = matching_runs(text.original.split("\n"), text.edited.split("\n"))
        for original_start, edited_start, _ in runs:
            # The last run of unchanged lines that starts at or above the line gives the shift.
            if edited_start < diagnostic.line:
                line = max(1, diagnostic.line + original_start - edited_start)
        return replace(diagnostic, line=line)


def _port_step(rule: Declared[Rule]) -> Declared[Port]:
    """Return the last step of a rule that ports."""
    assert rule.value.port is not None
    last_index = len(rule.value.steps) - 1
    return rule.part(rule.value.port, "steps", last_index, "port")
