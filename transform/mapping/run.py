"""One run of a mapping: match files, edit them, and return units."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from transform.core.diagnostics import Severity
from transform.core.files import File
from transform.core.paths import basename
from transform.core.progress import track
from transform.core.templates import Templates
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
from transform.mapping.references import Rewriter
from transform.mapping.renames import Renames
from transform.mapping.render import Renderer
from transform.mapping.schema import References
from transform.mapping.searches import Searches
from transform.mapping.variables import read_data, resolve_vars
from transform.sync.units import Inputs, LeftOut, Output, Unit

# By whether the mapping is known to have run here before, and whether it has work to do now.
_SEVERITY_OF_A_MISS = {
    (False, True): Severity.ERROR,
    (False, False): Severity.WARNING,
    (True, True): Severity.WARNING,
    (True, False): Severity.NOTE,
}
_DONE_OR_MISSPELT = "unless an earlier run has done that, correct it"


class MappingRun:
    """Holds what the stages of one run of a mapping share."""

    def __init__(
        self,
        mapping: LoadedMapping,
        variables: Mapping[str, str],
        inputs: Inputs,
        planned: Mapping[str, File | None],
    ) -> None:
        """`planned` holds the files that differ from those on disk, if this is a rehearsal."""
        self.undone: set[tuple[str, str]] = set()
        """The receipt's key of each rule that a conflict holds back, with the file."""
        self._variables = variables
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
        self._left_out: list[LeftOut] = []
        self.matcher = Matcher(mapping, inputs, self._templates, self._documents)

    def output(self) -> Output:
        mapping = self._mapping
        settings = self._settings
        values = resolve_vars(mapping, self._variables, self._findings)
        values |= read_data(mapping, self._inputs.source, self._documents)

        matcher = self.matcher
        cataloger = Cataloger(
            matcher, self._documents, self._templates, self._renames, self._findings
        )
        values = cataloger.with_catalogs(settings, values)
        planner = DeliveryPlanner(mapping, self._inputs, self._templates, matcher)
        deliveries = planner.deliveries(values)
        self._prepare_edits(deliveries)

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
                output.units += self._units(copies, renderer, planner.lacking)
            output.coverage.left_out = sorted(set(self._left_out))
            self._report_misses(output)
            if not self._findings.errors:  # or some results lack their edits
                results = [(unit.path, unit.content) for unit in output.units if unit.origin.file]
                refuse_forbidden(settings, results + unchanged, self._findings)
        with self._findings.collecting(settings.file, settings.line("follow_ups")):
            output.follow_ups = self._follow_ups(values)
        return output

    def _prepare_edits(self, deliveries: list[Delivery]) -> None:
        """Tell each `write: edit` what the run writes, and have it be the only one at its file."""
        edits = [each for each in deliveries if each.rule.value.write == "edit"]
        if not edits:
            return
        enabled = [each for each in deliveries if is_enabled(each.rule.value, self._inputs)]
        writers = Counter(each.to for each in enabled)
        for edit in edits:
            edit.values = edit.values | {"written": sorted(writers)}
            if writers[edit.to] > 1:
                cause = f"another rule writes to {edit.to} too"
                self._findings.error(cause, "keep one", edit.rule.file, edit.rule.line())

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
        if self._mapping.receipt_key(self._settings.value.references) in self._inputs.receipts:
            references = References()
        rules = InPlaceRules(self._mapping, self._inputs, deliveries, self._planned)
        rules.add_units(output, references, self._editor)
        self.undone = rules.undone
        return rules.unchanged(output, self.matcher.done) if self._settings.value.forbid else []

    def _report_misses(self, output: Output) -> None:
        """In place, a file or a text may be missing because an earlier run has done its work."""
        misses = self.matcher.maybe_done
        self._searches.report_failures(misses)
        if not self._mapping.is_in_place:
            self._findings.add(*misses)
            return
        has_work = bool(output.units)
        severity = _SEVERITY_OF_A_MISS[self._inputs.has_run_before(), has_work]
        for miss in misses:
            if severity is not Severity.ERROR:
                miss = replace(miss, severity=severity, code="missing", fix=_DONE_OR_MISSPELT)
            self._findings.add(miss)

    def _editor(self, rewriter: Rewriter) -> PageEditor:
        return PageEditor(
            inputs=self._inputs,
            templates=self._templates,
            documents=self._documents,
            rewriter=rewriter,
            renames=self._renames,
            searches=self._searches,
            left_out=self._left_out,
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
        roots += self._rival_roots(own_name)
        return Rewriter.for_copies(references, roots, _moved_files(deliveries), self._inputs)

    def _rival_roots(self, own_name: str) -> list[str]:
        """Return the other folders that would do as the source, and warn of each."""
        settings = self._settings.value
        given = self._inputs.given
        if given is None or given.root == self._inputs.source.root or not settings.requires:
            return []
        rivals = [
            root
            for root in settings.root
            if root != own_name and not unmatched(settings.requires, given, root)
        ]
        for root in rivals:
            cause = f"would do as the source too, but {own_name} is taken"
            fix = "name the one that you mean with --source"
            self._findings.warn("ambiguous", cause, fix, given.shown(root))
        return rivals

    def _units(
        self, deliveries: list[Delivery], renderer: Renderer, lacking: Mapping[str, str]
    ) -> list[Unit]:
        rendered: list[tuple[Delivery, Unit]] = []
        for delivery in track(deliveries, "Reading"):
            rule = delivery.rule
            if is_enabled(rule.value, self._inputs):
                with self._findings.collecting(rule.file, rule.line()):
                    rendered += [(delivery, unit) for unit in renderer.units(delivery)]
        if lacking:
            from transform.mapping.dependents import without_dependents  # it loads live/

            rendered = without_dependents(rendered, lacking, self._inputs.source, self._findings)

        units = [unit for delivery, unit in rendered if not delivery.rule.value.port]
        to_port = [(delivery, unit) for delivery, unit in rendered if delivery.rule.value.port]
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
