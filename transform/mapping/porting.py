"""The `port` step. All modules that share a runtime file are translated as one program."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from transform.core.diagnostics import Diagnostic, Findings, located, user_error
from transform.core.names import snake
from transform.core.paths import basename, safe_path
from transform.core.templates import Templates
from transform.formats.lines import matching_runs
from transform.mapping.documents import Documents
from transform.mapping.match import Delivery
from transform.mapping.schema import Port
from transform.port.generate import ported
from transform.port.model.symbols import Source
from transform.port.pins import Pin, pins
from transform.sync.units import Inputs, Unit

Sought = Callable[[str, int, str, bool], None]


class PythonUnit(NamedTuple):
    """A unit that is still Python."""

    delivery: Delivery
    step: Port
    unit: Unit

    def place(self, *keys: str) -> tuple[str, int]:
        rule = self.delivery.rule
        return rule.file, rule.line("steps", len(rule.value.steps) - 1, "port", *keys)


class Porter:
    def __init__(
        self, inputs: Inputs, templates: Templates, documents: Documents, sought: Sought
    ) -> None:
        self._source, self._findings = inputs.source, inputs.findings
        self._templates, self._read, self._sought = templates, documents.read, sought
        self._texts: dict[str, tuple[str, str]] = {}

    def units(self, modules: Sequence[PythonUnit]) -> Iterator[Unit]:
        programs: dict[str, list[tuple[Source, Unit]]] = {}
        for module in modules:
            with self._findings.collecting(*module.place()):
                runtime = self._templates.inline(module.step.runtime, module.delivery.values)
                member = self._prepared(module), module.unit
                programs.setdefault(safe_path(runtime), []).append(member)
        for runtime, members in programs.items():
            findings = Findings()
            yield from ported(members, runtime, findings)
            self._findings.add(*map(self._at_original_line, findings))

    def _prepared(self, module: PythonUnit) -> Source:
        delivery, step, text = module.delivery, module.step, module.unit.content.decode()
        if delivery.rule.value.generate is not None:
            path = shown = snake(basename(delivery.to).rpartition(".")[0]) + ".py"
            original = text
        elif len(delivery.sources) == 1:
            (path,) = delivery.sources
            shown, original = self._source.shown(path), self._read(path)
        else:
            raise user_error(f"several modules go to {delivery.to}", "give each a file of its own")
        self._texts[shown] = original, text
        present = pins(original, shown) if step.exclude or step.override else {}
        for key, titles in (("exclude", step.exclude), ("override", step.override)):
            for title in titles:
                self._sought(*module.place(key, title), f'"{title}"', title in present)
        overrides = {
            title: self._override(module, title, present[title], shown)
            for title in step.override
            if title in present
        }
        return Source(path, shown, text, delivery.to, step.exclude, overrides)

    def _override(self, module: PythonUnit, title: str, pin: Pin, shown: str) -> str:
        override, (file, line) = module.step.override[title], module.place("override", title)
        if pin.hash not in override.hash:
            cause = f"{title} is not the Python that its override was written for"
            fix = (
                f'bring the override at {file}:{line} up to date, and give it the hash "{pin.hash}"'
            )
            self._findings.error(cause, fix, shown, pin.line)
        with located(file, line):
            return self._templates.document(override.template, module.delivery.values)

    def _at_original_line(self, found: Diagnostic) -> Diagnostic:
        """Earlier steps may have moved lines about."""
        original, edited = (text.split("\n") for text in self._texts.get(found.file, ("", "")))
        shifts = [old - new for old, new, _ in matching_runs(original, edited) if new < found.line]
        return replace(found, line=max(1, found.line + shifts[-1])) if shifts else found
