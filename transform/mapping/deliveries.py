"""Work out which file or block of the target each rule sends its source files to."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from transform.core.diagnostics import Findings, TransformError, user_error
from transform.core.names import kebab
from transform.core.paths import basename, safe_path, without_suffix
from transform.core.patterns import Pattern, pattern
from transform.core.templates import Templates
from transform.mapping.declared import Declared, LoadedMapping
from transform.mapping.documents import Values, path_values
from transform.mapping.globs import unmatched
from transform.mapping.match import Matcher
from transform.mapping.schema import Rule
from transform.sync.units import Inputs, Origin

_LEADING_VARIABLE = re.compile(r"\{\{ *(?P<name>\w+) *\}\}/")
_EXPRESSION = re.compile(r"\{%.*%\}|(?:\{\{.*?\}\})+")
_BLOCK_NAME = re.compile(r"[\w./-]*\w")


@dataclass(slots=True)
class Delivery:
    """A delivery is the source files that one rule sends to one file or block of the target."""

    rule: Declared[Rule]
    to: str
    block: str
    """The block's name, or "" if the rule writes no block."""
    values: Values
    """The variables of the first source file, or those of the rule if it has no sources."""
    sources: dict[str, Values] = field(default_factory=dict)
    """The variables of each source file, by its path."""
    is_all_or_none: bool = False

    @property
    def origin(self) -> Origin:
        group = self.rule.value.group if self.is_all_or_none else ""
        return Origin(self.rule.file, self.rule.line(), tuple(self.sources), group)


def is_enabled(rule: Rule, inputs: Inputs) -> bool:
    """Tell whether --only lets this rule write."""
    return not inputs.only or rule.group in inputs.only


class DeliveryPlanner:
    def __init__(
        self, mapping: LoadedMapping, inputs: Inputs, templates: Templates, matcher: Matcher
    ) -> None:
        self.lacking: dict[str, str] = {}
        """The target path of each module that a rule would port, and that the source lacks."""
        self._mapping = mapping
        self._inputs = inputs
        self._templates = templates
        self._matcher = matcher
        self._arrivals: dict[str, str] = {}
        """The old path of each file that moves, by its new one."""
        self._seems_done = False

    def deliveries(self, values: Values) -> list[Delivery]:
        """Return the deliveries of all rules, in the order of the rules."""
        absent_groups = self._absent_groups()
        rules = [rule for rule in self._mapping.rules if rule.value.group not in absent_groups]
        by_rule: dict[int, list[Delivery]] = {}
        # Moves come first, since a rule that edits in place also finds a file by its new path.
        for index, rule in sorted(enumerate(rules), key=lambda each: not each[1].value.move):
            if is_enabled(rule.value, self._inputs) or not rule.value.is_in_place:
                by_rule[index] = self._repeat_rule(rule, values)

        deliveries = [each for index in sorted(by_rule) for each in by_rule[index]]
        groups = self._mapping.settings.value.groups
        for delivery in deliveries:
            group = groups.get(delivery.rule.value.group)
            delivery.is_all_or_none = group is not None and group.all_or_none
        return deliveries

    def _absent_groups(self) -> set[str]:
        """Return the groups whose `requires` the source does not meet, and warn of each."""
        settings = self._mapping.settings
        findings = self._inputs.findings
        absent = set()
        for name, group in settings.value.groups.items():
            line = settings.line("groups", name)
            with findings.collecting(settings.file, line):
                if missing := unmatched(group.requires, self._inputs.source):
                    absent.add(name)
                    cause = f'the group "{name}" is left out: the source lacks {missing[0]}'
                    findings.warn("missing", cause, file=settings.file, line=line)
        return absent

    def _repeat_rule(self, rule: Declared[Rule], values: Values) -> list[Delivery]:
        """Run a rule once for each row of its `each` and each item of its `for_each`."""
        # Rules that --only leaves out run too, silently, because references lead to their files.
        findings = self._inputs.findings if is_enabled(rule.value, self._inputs) else Findings()
        deliveries = []
        for row in rule.value.each or [{}]:
            with findings.collecting(rule.file, rule.line()):
                with rule.located("for_each"):
                    iterations = self._matcher.iterations(rule.value.for_each, values | row)
                for iteration in iterations:
                    if rule.value.sources:
                        deliveries += self._deliver_sources(rule, iteration, findings)
                        self._note_lacking_modules(rule, iteration)
                    else:
                        deliveries += self._deliver_without_sources(rule, iteration)
        return deliveries

    def _note_lacking_modules(self, rule: Declared[Rule], values: Values) -> None:
        if not rule.value.port:
            return
        for template in rule.value.sources:
            path = self._templates.inline(template, values)
            is_one_file = pattern(path).regex is None
            if is_one_file and not self._inputs.source.find(path):
                self.lacking[path] = self._target_path(rule, path_values(path) | values, path)

    def _deliver_without_sources(self, rule: Declared[Rule], values: Values) -> list[Delivery]:
        with rule.located("when"):
            if not self._matcher.is_true(rule.value.when, values):
                return []
        to = self._target_path(rule, values, source_path="")
        block = self._block_name(rule, values, source_path="")
        return [Delivery(rule, to, block, values)]

    def _deliver_sources(
        self, rule: Declared[Rule], values: Values, findings: Findings
    ) -> list[Delivery]:
        deliveries: dict[tuple[str, str], Delivery] = {}
        per_file_names: set[str] = set()
        misses = Findings() if rule.value.optional else findings
        arrivals = {} if rule.value.to else self._arrivals
        is_done = partial(self._is_done, rule)
        for file in self._matcher.select(
            rule, values, misses=misses, arrivals=arrivals, is_done=is_done
        ):
            per_file_names.update(file.captures, file.values.keys() - values.keys())
            with findings.collecting(rule.file, rule.line("to")):
                to = self._target_path(rule, file.values, file.path)
                block = self._block_name(rule, file.values, file.path)
                if rule.value.generate and self._is_same_file(file.path, to):
                    continue  # an index does not list itself

                delivery = deliveries.setdefault(
                    (to, block), Delivery(rule, to, block, file.values)
                )
                if delivery.sources and not _may_join(rule.value, per_file_names):
                    first_path = next(iter(delivery.sources))
                    fix = "add a capture that tells them apart, or set join: true"
                    if rule.value.move:
                        fix = 'add a capture that tells them apart, or end "to" with a slash'
                    raise user_error(f"{first_path} and {file.path} both go to {to}", fix)
                delivery.sources[file.path] = file.values
                if rule.value.move:
                    self._arrivals.setdefault(to, file.path)
        return list(deliveries.values())

    def _is_done(self, rule: Declared[Rule], glob: Pattern) -> bool:
        """Tell whether a pattern may match nothing because an earlier run has moved its files."""
        if rule.value.optional or not self._mapping.is_in_place:
            return False
        if self._seems_done or self._inputs.has_run_before():
            return True
        if not rule.value.move:
            return False
        to = _EXPRESSION.sub("**", rule.value.to)
        if to.endswith("/"):
            to += "**" if "**" in glob.segments[-1] else glob.segments[-1]
        with suppress(TransformError):  # a template need not make a pattern
            if self._inputs.source.glob(pattern(to)):
                self._seems_done = True
                return True
        return False

    def _is_same_file(self, source_path: str, to: str) -> bool:
        return self._inputs.source.locate(source_path) == f"{self._inputs.target.root}/{to}"

    def _target_path(self, rule: Declared[Rule], values: Values, source_path: str) -> str:
        if not rule.value.to:
            return source_path
        with rule.located("to"):
            to = self._templates.inline(rule.value.to, values)

            # A {**folder} that captured nothing must not make "{{ folder }}/x" absolute.
            leading = _LEADING_VARIABLE.match(rule.value.to)
            if leading and values.get(leading["name"]) == "":
                to = to.removeprefix("/")

            if not to or to.endswith("/"):
                to += basename(source_path)
            return safe_path(to)

    def _block_name(self, rule: Declared[Rule], values: Values, source_path: str) -> str:
        if rule.value.write != "block":
            return ""
        with rule.located("id"):
            if rule.value.id:
                name = self._templates.inline(rule.value.id, values)
            elif rule.value.generate is not None:
                name = "generated"
            else:
                name = kebab(without_suffix(source_path))
            if not _BLOCK_NAME.fullmatch(name) or "--" in name:
                fix = 'give an id of letters, digits and "-"'
                raise user_error(f'"{name}" cannot name a block', fix)
        return name


def _may_join(rule: Rule, per_file_names: set[str]) -> bool:
    """Tell whether several source files may go to the same target.

    A fixed target is plainly meant for all of them. If the target depends on the file, two files
    that share it have probably collided by accident.
    """
    if rule.move:
        return False
    if rule.join or rule.generate is not None or rule.write == "keys":
        return True
    expressions = re.findall(r"\{\{.*?\}\}", rule.to + rule.id)
    used_names = set(re.findall(r"\w+", " ".join(expressions)))
    depends_on_file = bool(used_names & per_file_names) or rule.to.endswith("/")
    return not depends_on_file
