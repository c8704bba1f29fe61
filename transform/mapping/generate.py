"""Run a mapping over a source tree: match files, edit them, and return units."""

from collections.abc import Mapping

from transform.core.diagnostics import user_error
from transform.core.paths import basename
from transform.core.progress import track
from transform.core.templates import Templates
from transform.core.tree import Tree
from transform.formats.text import decode
from transform.mapping.catalogs import Cataloger
from transform.mapping.declared import LoadedMapping
from transform.mapping.deliveries import Delivery, DeliveryPlanner, is_enabled
from transform.mapping.documents import Documents, Values
from transform.mapping.editor import PageEditor
from transform.mapping.filters import FILTERS
from transform.mapping.functions import template_functions
from transform.mapping.globs import unmatched
from transform.mapping.match import Matcher
from transform.mapping.references import Rewriter
from transform.mapping.renames import Renames
from transform.mapping.render import Renderer
from transform.mapping.searches import Searches
from transform.mapping.variables import read_data, resolve_vars
from transform.sync.units import Inputs, Output, Unit


def source_root(mapping: LoadedMapping, given: Tree) -> str:
    """Return the folder of `given` that the mapping reads: one of its roots, or "" for all."""
    settings = mapping.settings.value
    for root in (*settings.root, ""):
        required = settings.requires
        if root and not required:
            required = ("**",)  # an empty or missing folder is not the source
        missing = unmatched(required, given, root)
        if not missing:
            return root

    cause = f'is not a source for {settings.name}: it has no "{missing[0]}"'
    fix = "point --source at such a tree"
    if settings.root:
        fix += f", or the folder that holds its {settings.root[0]}"
    raise user_error(cause, fix, given.label or ".")


def groups(mapping: LoadedMapping) -> set[str]:
    return {rule.value.group for rule in mapping.rules if rule.value.group}


def generate(mapping: LoadedMapping, variables: Mapping[str, str], inputs: Inputs) -> Output:
    """Return all that a mapping wants in the target. `variables` holds the values of --var."""
    inputs.findings.add(*mapping.findings)
    return _MappingRun(mapping, inputs).output(variables)


class _MappingRun:
    """Holds what the stages of one run of a mapping share."""

    def __init__(self, mapping: LoadedMapping, inputs: Inputs) -> None:
        self._mapping = mapping
        self._settings = mapping.settings
        self._inputs = inputs
        self._findings = inputs.findings
        functions = template_functions(inputs)
        self._templates = Templates(mapping.template_folders, FILTERS, decode, functions)
        with self._settings.located("shapes"):
            self._documents = Documents(inputs.source, self._settings.value.shapes)
        self._renames = Renames()
        self._searches = Searches()

    def output(self, variables: Mapping[str, str]) -> Output:
        mapping = self._mapping
        settings = self._settings
        values = resolve_vars(mapping, variables, self._findings)
        values |= read_data(mapping, self._inputs.source, self._documents)

        matcher = Matcher(mapping, self._inputs, self._templates, self._documents)
        cataloger = Cataloger(
            matcher, self._documents, self._templates, self._renames, self._findings
        )
        values = cataloger.with_catalogs(settings, values)
        planner = DeliveryPlanner(mapping, self._inputs, self._templates, matcher)
        deliveries = planner.deliveries(values)

        output = Output(
            edits=settings.value.edits,
            coverage=matcher.coverage(self._mapped_files(deliveries)),
            skips=matcher.skips.covers,
        )
        with self._findings.collecting(settings.file, settings.line("references")):
            output.units = self._units(deliveries, self._renderer(deliveries, values))
            self._searches.report_failures(self._findings)
        with self._findings.collecting(settings.file, settings.line("follow_ups")):
            output.follow_ups = self._follow_ups(values)
        return output

    def _mapped_files(self, deliveries: list[Delivery]) -> set[str]:
        """Return the source files that `data` or a rule reads."""
        mapped = set()
        for declared_path in self._settings.value.data.values():
            if path := self._inputs.source.find(declared_path):
                mapped.add(path)
        for delivery in deliveries:
            mapped.update(delivery.sources)
        return mapped

    def _renderer(self, deliveries: list[Delivery], values: Values) -> Renderer:
        editor = PageEditor(
            inputs=self._inputs,
            templates=self._templates,
            documents=self._documents,
            rewriter=self._rewriter(_moved_files(deliveries), values),
            renames=self._renames,
            searches=self._searches,
        )
        return Renderer(self._inputs, self._templates, editor)

    def _rewriter(self, moved: dict[str, str], values: Values) -> Rewriter:
        settings = self._settings.value
        source = self._inputs.source

        paths = {
            old: self._templates.inline(new, values)
            for old, new in settings.references.paths.items()
        }
        commands = {
            old: None if new is None else self._templates.inline(new, values)
            for old, new in settings.references.commands.items()
        }
        references = settings.references.model_copy(update={"paths": paths, "commands": commands})

        # A fork that renamed the source folder may use the usual name or its own in its texts.
        own_name = basename(source.root)
        roots = [root for root in settings.root if root in (settings.root[0], own_name)]
        return Rewriter(references, roots, moved, source, self._inputs.target)

    def _units(self, deliveries: list[Delivery], renderer: Renderer) -> list[Unit]:
        units: list[Unit] = []
        to_port: list[tuple[Delivery, Unit]] = []
        for delivery in track(deliveries, "Reading"):
            rule = delivery.rule
            if not is_enabled(rule.value, self._inputs):
                continue
            with self._findings.collecting(rule.file, rule.line()):
                for unit in renderer.units(delivery):
                    if rule.value.port:
                        to_port.append((delivery, unit))
                    else:
                        units.append(unit)
        if to_port:
            units += self._port(to_port)
        return units

    def _port(self, modules: list[tuple[Delivery, Unit]]) -> list[Unit]:
        from transform.mapping.porting import Porter  # most mappings need none of transform.port

        porter = Porter(self._findings, self._templates, self._documents, self._searches)
        return list(porter.units(modules))

    def _follow_ups(self, values: Values) -> list[str]:
        follow_ups = []
        for template in self._settings.value.follow_ups:
            if text := self._templates.inline(template, values).strip():
                follow_ups.append(text)
        return follow_ups


def _moved_files(deliveries: list[Delivery]) -> dict[str, str]:
    """Return the target path of each source file. If several rules take one, the first counts."""
    moved: dict[str, str] = {}
    for delivery in deliveries:
        if delivery.rule.value.generate is None:
            for path in delivery.sources:
                moved.setdefault(path, delivery.to)
    return moved
