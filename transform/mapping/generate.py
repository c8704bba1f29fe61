"""Run a mapping over a source tree: match files, edit them, and return units."""

from collections.abc import Mapping
from dataclasses import replace

from transform.core.diagnostics import Findings, Severity, user_error
from transform.core.files import File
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
from transform.mapping.forbidden import refuse_forbidden
from transform.mapping.functions import template_functions
from transform.mapping.globs import unmatched
from transform.mapping.in_place import InPlaceRules
from transform.mapping.match import Matcher
from transform.mapping.receipts import Receipt
from transform.mapping.references import Rewriter
from transform.mapping.renames import Renames
from transform.mapping.render import Renderer
from transform.mapping.schema import References
from transform.mapping.searches import Searches
from transform.mapping.variables import read_data, resolve_vars
from transform.sync.units import Inputs, Output, Unit, UnitKind

_EVERY_FILE = "**"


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
    if not mapping.is_in_place:
        return _MappingRun(mapping, inputs, Receipt(variables)).output()

    if inputs.source.root != inputs.target.root:
        rule = next(rule for rule in mapping.rules if rule.value.is_in_place)
        cause = 'a rule with "move", or without "to", changes the target\'s own files'
        fix = "name that folder with --target, and give no --source"
        raise user_error(cause, fix, rule.file, rule.line())
    receipt = Receipt.parse(inputs.receipt, variables)
    run = _MappingRun(mapping, inputs, receipt)
    output = run.output()
    if output.units and not inputs.findings.errors:
        output.receipt = _receipt_for(mapping, inputs, receipt, output, run.staying)
    return output


def _receipt_for(
    mapping: LoadedMapping, inputs: Inputs, receipt: Receipt, output: Output, staying: set[str]
) -> bytes | None:
    """Rehearse a second run on the result. If that changes anything, note what is done."""
    planned: dict[str, File | None] = {
        each.replaces: None for each in output.units if each.replaces
    }
    for unit in output.units:
        if unit.kind is UnitKind.FILE:
            planned[unit.path] = File(unit.content, unit.mode)
    overlay = {inputs.target.locate(path): file for path, file in planned.items()}
    result = Tree(inputs.target.root, overlay, checkout=inputs.target.checkout)
    findings = Findings()
    after = inputs._replace(source=result, target=result, findings=findings)
    rehearsal = _MappingRun(mapping, after, receipt, planned)
    written = {(unit.path, unit.part, unit.content) for unit in output.units if not unit.replaces}
    with findings.collecting():
        units = rehearsal.output().units
        if not findings.errors and all((u.path, u.part, u.content) in written for u in units):
            return None

    for rule, paths in rehearsal.matcher.matched:
        receipt.of(rule).update(set(paths) - staying)
    receipt.of(mapping.settings.value.references).add(_EVERY_FILE)
    return receipt.content()


class _MappingRun:
    """Holds what the stages of one run of a mapping share."""

    def __init__(
        self,
        mapping: LoadedMapping,
        inputs: Inputs,
        receipt: Receipt,
        planned: Mapping[str, File | None] = {},
    ) -> None:
        """`planned` holds the files that differ from those on disk, if this is a rehearsal."""
        self.staying: set[str] = set()
        self._receipt = receipt
        self._planned = planned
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
        self.matcher = Matcher(mapping, inputs, self._templates, self._documents, receipt)

    def output(self) -> Output:
        mapping = self._mapping
        settings = self._settings
        values = resolve_vars(mapping, self._receipt.variables, self._findings)
        values |= read_data(mapping, self._inputs.source, self._documents)

        matcher = self.matcher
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
            references = self._references(values)
            unchanged = self._run_in_place(deliveries, references, output)
            copies = [each for each in deliveries if not each.rule.value.is_in_place]
            if copies:
                rewriter = self._copy_rewriter(references, deliveries)
                renderer = Renderer(self._inputs, self._templates, self._editor(rewriter))
                output.units += self._units(copies, renderer)
            self._report_failed_searches(output)
            if not self._findings.errors:  # or some results lack their edits
                results = [(unit.path, unit.content) for unit in output.units if unit.origin.file]
                refuse_forbidden(settings, results + unchanged, self._findings)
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

    def _run_in_place(
        self, deliveries: list[Delivery], references: References, output: Output
    ) -> list[tuple[str, bytes]]:
        """Add the moves and the edits in place. Return the files that those rules leave alone."""
        if not self._mapping.is_in_place:
            return []
        if _EVERY_FILE in self._receipt.of(self._settings.value.references):
            references = References()
        deliveries = [each for each in deliveries if each.rule.value.is_in_place]
        rules = InPlaceRules(self._mapping, self._inputs, deliveries, self._planned)
        rules.add_units(output, references, self._editor)
        self.staying = rules.staying
        return rules.unchanged(output) if self._settings.value.forbid else []

    def _report_failed_searches(self, output: Output) -> None:
        """A text that an edit in place looks for may be gone because that edit has been made."""
        failures = Findings()
        self._searches.report_failures(failures)
        moves_files = any(unit.replaces not in ("", unit.path) for unit in output.units)
        if moves_files or not self._mapping.is_in_place:
            self._findings.add(*failures)
            return
        severity = Severity.WARNING if output.units else Severity.NOTE
        for failure in failures:
            self._findings.add(replace(failure, severity=severity, code="missing"))

    def _editor(self, rewriter: Rewriter) -> PageEditor:
        return PageEditor(
            inputs=self._inputs,
            templates=self._templates,
            documents=self._documents,
            rewriter=rewriter,
            renames=self._renames,
            searches=self._searches,
        )

    def _references(self, values: Values) -> References:
        """Return the mapping's `references`, with their templates rendered."""
        references = self._settings.value.references
        rendered = {}
        for key in ("paths", "commands", "renamed"):
            rendered[key] = {
                old: None if new is None else self._templates.inline(new, values)
                for old, new in getattr(references, key).items()
            }
        return references.model_copy(update=rendered)

    def _copy_rewriter(self, references: References, deliveries: list[Delivery]) -> Rewriter:
        # A fork that renamed the source folder may use the usual name or its own in its texts.
        known_roots = self._settings.value.root
        own_name = basename(self._inputs.source.root)
        roots = [root for root in known_roots if root in (known_roots[0], own_name)]
        return Rewriter.for_copies(references, roots, _moved_files(deliveries), self._inputs)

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
        if delivery.rule.value.generate is None and delivery.rule.value.to:
            for path in delivery.sources:
                moved.setdefault(path, delivery.to)
    return moved
