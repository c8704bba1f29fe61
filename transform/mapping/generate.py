"""Run a mapping over a source tree."""

from collections.abc import Mapping

from transform.core.diagnostics import Findings, located, suggest, user_error
from transform.core.paths import basename, join
from transform.core.patterns import pattern
from transform.core.progress import track
from transform.core.templates import Templates
from transform.core.tree import Tree
from transform.core.yaml_nodes import plain_value
from transform.formats.text import decode
from transform.mapping.catalogs import Cataloguer
from transform.mapping.documents import Documents, Values
from transform.mapping.filters import FILTERS
from transform.mapping.functions import functions
from transform.mapping.load import LoadedMapping
from transform.mapping.match import Delivery, Matcher
from transform.mapping.references import Rewriter
from transform.mapping.render import Renderer
from transform.sync.units import Inputs, Output, Unit


def source_root(mapping: LoadedMapping, given: Tree) -> str:
    """The folder of `given` that the mapping reads: one of its roots, or "" for all of it."""
    settings = mapping.settings.value
    for root in (*settings.root, ""):
        signs = settings.requires or ["**"] * bool(root)
        if not (lacking := [sign for sign in signs if not given.glob(pattern(join(root, sign)))]):
            return root
    holder = f", or the folder that holds its {settings.root[0]}" if settings.root else ""
    cause = f'is not a source for {settings.name}: it has no "{lacking[0]}"'
    raise user_error(cause, f"point --source at such a tree{holder}", given.label or ".")


def groups(mapping: LoadedMapping) -> set[str]:
    return {rule.value.group for rule in mapping.rules if rule.value.group}


def generate(mapping: LoadedMapping, variables: Mapping[str, str], inputs: Inputs) -> Output:
    settings, findings = mapping.settings.value, inputs.findings
    findings.add(*mapping.findings)
    templates = Templates(mapping.template_folders, FILTERS, decode, functions(inputs))
    with located(mapping.settings.file, mapping.settings.line("shapes")):
        documents = Documents(inputs.source, settings.shapes)
    values = _variables(mapping, variables, inputs) | _data(mapping, inputs.source, documents)
    matcher = Matcher(mapping, inputs, templates, documents)
    cataloguer = Cataloguer(matcher, documents, templates, findings)
    values = cataloguer.catalogued(mapping.settings, values)
    deliveries = matcher.deliveries(values)
    read = filter(None, map(inputs.source.find, settings.data.values()))
    coverage = matcher.coverage(deliveries, read)
    output = Output(edits=settings.edits, coverage=coverage, skips=matcher.skips)

    moved = _destinations(deliveries)
    with findings.collecting(mapping.settings.file, mapping.settings.line("references")):
        rewriter = _rewriter(mapping, moved, inputs, templates, values)
        renderer = Renderer(inputs, templates, documents, rewriter, cataloguer.renames, moved)
        output.units = _units(deliveries, renderer, inputs, templates, documents)
        renderer.report_unfound()
    with findings.collecting(mapping.settings.file, mapping.settings.line("follow_ups")):
        rendered = (templates.inline(text, values).strip() for text in settings.follow_ups)
        output.follow_ups = list(filter(None, rendered))
    return output


def _units(
    deliveries: list[Delivery],
    renderer: Renderer,
    inputs: Inputs,
    templates: Templates,
    documents: Documents,
) -> list[Unit]:
    units: list[Unit] = []
    python = []
    for delivery in track(deliveries, "Reading"):
        rule = delivery.rule.value
        if not inputs.only or rule.group in inputs.only:
            with inputs.findings.collecting(delivery.rule.file, delivery.rule.line()):
                if rule.port:
                    python += [(delivery, rule.port, unit) for unit in renderer.units(delivery)]
                else:
                    units += renderer.units(delivery)
    if python:
        from transform.mapping.porting import Porter, PythonUnit

        porter = Porter(inputs, templates, documents, renderer.note_sought)
        units += porter.units([PythonUnit(*each) for each in python])
    return units


def _variables(mapping: LoadedMapping, given: Mapping[str, str], inputs: Inputs) -> Values:
    settings = mapping.settings
    declared = settings.value.vars
    for name in sorted(given.keys() - declared.keys()):
        cause = f'the mapping has no variable "{name}"'
        inputs.findings.error(cause, suggest(name, declared), settings.file, settings.line("vars"))
    values = {**declared, **{name: _typed(v, declared.get(name)) for name, v in given.items()}}
    for name in (name for name, value in values.items() if value is None):
        cause, line = f'the variable "{name}" has no default', settings.line("vars", name)
        inputs.findings.error(cause, f"pass --var {name}=VALUE", settings.file, line)
    return values


def _data(mapping: LoadedMapping, source: Tree, documents: Documents) -> Values:
    settings, values, findings = mapping.settings, {}, Findings()
    for name, wanted in settings.value.data.items():
        with findings.collecting(settings.file, settings.line("data", name)):
            if path := source.find(wanted):
                values[name] = documents.parse(path, documents.read(path))
            else:
                values[name] = documents.absent(wanted)
    findings.raise_errors()
    return values


def _typed(text: str, default: object) -> object:
    """So that `--var draft=false` is false, where the default is a boolean or a number."""
    return plain_value(text) if isinstance(default, int | float) else text


def _destinations(deliveries: list[Delivery]) -> dict[str, str]:
    """Where each source file's text goes. The first rule counts."""
    moved: dict[str, str] = {}
    for delivery in deliveries:
        if delivery.rule.value.generate is None:
            for path in delivery.sources:
                moved.setdefault(path, delivery.to)
    return moved


def _rewriter(
    mapping: LoadedMapping,
    moved: dict[str, str],
    inputs: Inputs,
    templates: Templates,
    values: Values,
) -> Rewriter:
    settings = mapping.settings.value
    tables = {
        name: {old: new and templates.inline(new, values) for old, new in table.items()}
        for name, table in settings.references
        if isinstance(table, dict)
    }
    # A fork that renamed the folder may use either name in its texts.
    roots = [r for r in settings.root if r in (settings.root[0], basename(inputs.source.root))]
    references = settings.references.model_copy(update=tables)
    return Rewriter(references, roots, moved, inputs.source, inputs.target)
