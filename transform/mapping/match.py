"""Which source files each rule takes, and where they go."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from transform.core.diagnostics import Findings, located, user_error
from transform.core.names import kebab
from transform.core.paths import basename, inside, safe_path, suffix
from transform.core.patterns import Pattern, pattern
from transform.core.secrets import PRIVATE_FILE
from transform.core.templates import Templates
from transform.mapping.documents import SOURCE, Documents, Values, path_values
from transform.mapping.load import Declared, LoadedMapping
from transform.mapping.schema import Rule, Selection
from transform.sync.units import Coverage, Inputs

_PRIVATE = "holds private settings; --allow-secrets copies it"


@dataclass(slots=True)
class Delivery:
    """The sources that one rule brings to one place, each with its template variables."""

    rule: Declared[Rule]
    to: str
    block: str
    values: Values
    sources: dict[str, Values] = field(default_factory=dict)


class Matcher:
    def __init__(
        self, mapping: LoadedMapping, inputs: Inputs, templates: Templates, documents: Documents
    ) -> None:
        self._documents = documents
        self._mapping, self._inputs, self._templates = mapping, inputs, templates
        self._findings, self._source = inputs.findings, inputs.source
        self._searched: set[Pattern] = set()
        self._skips: list[tuple[Pattern, str, str]] = []
        for skip in mapping.skips:
            with self._findings.collecting(skip.file, skip.line("path")):
                self._skips += ((pattern(p), skip.value.why, skip.file) for p in skip.value.path)

    def deliveries(self, values: Values) -> list[Delivery]:
        absent = self._absent_groups()
        found: list[Delivery] = []
        for rule in self._mapping.rules:
            wanted = not self._inputs.only or rule.value.group in self._inputs.only
            # Other groups are matched too, because references lead to their files.
            findings = self._findings if wanted else Findings()
            for row in (rule.value.each or [{}]) if rule.value.group not in absent else ():
                with findings.collecting(rule.file, rule.line()):
                    with located(rule.file, rule.line("for_each")):
                        repeats = self.repeated(rule.value.for_each, values | row)
                    for own in repeats:
                        found += self._deliver(rule, own, findings)
        return found

    def select(
        self, declared: Declared[Selection], values: Values, findings: Findings
    ) -> dict[str, Values]:
        """The files that are asked for, each with its variables. Misses go to `findings`."""
        selected = {}
        for path, captures in self._matches(declared, values, findings).items():
            own = path_values(path) | values | captures
            with self._findings.collecting(declared.file, declared.line("when")):
                if self._holds(declared.value.when, own):
                    selected[path] = own
        return selected

    def repeated(self, expression: str, values: Values) -> list[Values]:
        """The variables of each round of a `for_each`."""
        if not expression:
            return [values]
        rounds = self._templates.value(expression, self._with_file(values), _rounds)
        return [values | {"key": key, "item": item} for key, item in rounds]

    def coverage(self, deliveries: list[Delivery], read: Iterable[str]) -> Coverage:
        coverage = Coverage({*read, *(path for each in deliveries for path in each.sources)})
        for path in sorted(set(self._accountable()) - coverage.mapped):
            if why := self._skipped(path):
                coverage.skipped[path] = why
            else:
                coverage.unmapped.append(path)
        return coverage

    def skips(self, path: str) -> bool:
        """Whether the mapping leaves out a file, or all that a folder holds."""
        return bool(self._skipped(path) or self._skipped(f"{path}/*"))

    def _holds(self, condition: str, values: Values) -> bool:
        return not condition or self._templates.value(condition, self._with_file(values), bool)

    def _with_file(self, values: Values) -> Values:
        return values | {"file": self._documents.file(values)} if SOURCE in values else values

    def _accountable(self) -> Iterator[str]:
        """A source that is the project itself holds far more than the mapping is about."""
        if inside(self._source.root, self._inputs.target.root) is None:
            yield from self._source.walk()
            return
        tops = {wanted.segments[0] for wanted in self._searched if len(wanted.segments) > 1}
        for top in sorted(tops):
            if pattern(top).regex is None:
                yield from self._source.walk(top)

    def _absent_groups(self) -> set[str]:
        absent, settings = set(), self._mapping.settings
        for name, group in settings.value.groups.items():
            with self._findings.collecting(settings.file, settings.line("groups", name)):
                if lacking := [p for p in group.requires if not self._source.glob(pattern(p))]:
                    absent.add(name)
                    cause = f'the group "{name}" is left out: the source lacks {lacking[0]}'
                    line = settings.line("groups", name)
                    self._findings.warn("missing", cause, "", settings.file, line)
        return absent

    def _deliver(
        self, declared: Declared[Rule], values: Values, findings: Findings
    ) -> list[Delivery]:
        rule = declared.value
        if not rule.sources:
            with located(declared.file, declared.line("when")):
                if not self._holds(rule.when, values):
                    return []
            return [Delivery(declared, *self._destination(declared, values, ""), values)]
        deliveries: dict[tuple[str, str], Delivery] = {}
        captures: set[str] = set()
        misses = Findings() if rule.optional else findings
        for path, own in self.select(declared, values, misses).items():
            captures.update(name for name in own if own[name] is not values.get(name))
            with findings.collecting(declared.file, declared.line("to")):
                to, block = self._destination(declared, own, path)
                if (
                    self._source.locate(path) == f"{self._inputs.target.root}/{to}"
                    and rule.generate
                ):
                    continue  # an index does not list itself
                delivery = deliveries.setdefault((to, block), Delivery(declared, to, block, own))
                if delivery.sources and not _joins(rule, captures):
                    cause = f"{next(iter(delivery.sources))} and {path} both go to {to}"
                    raise user_error(
                        cause, "add a capture that tells them apart, or set join: true"
                    )
                delivery.sources[path] = own
        return list(deliveries.values())

    def _matches(
        self, declared: Declared[Selection], values: Values, findings: Findings
    ) -> dict[str, dict[str, str]]:
        rule = declared.value
        matches: dict[str, dict[str, str]] = {}
        with located(declared.file, declared.line("exclude")):
            excluded = [pattern(self._templates.inline(text, values)) for text in rule.exclude]
        for index, text in enumerate(rule.sources):
            line = declared.line("from", index)
            with located(declared.file, line):
                wanted = pattern(self._templates.inline(text, values))
            self._searched.add(wanted)
            found = self._source.glob(wanted)
            if not found and not self._is_withheld(wanted):
                self._report_missing(wanted, declared.file, line, findings)
            for path, captures in found:
                # A rule that names a file outranks the wildcards that its own mapping skips.
                named_in = declared.file if wanted.regex is None else ""
                passed_over = any(other.match(path) is not None for other in excluded)
                if not passed_over and not self._skipped(path, named_in):
                    matches.setdefault(path, captures)
        return matches

    def _is_withheld(self, wanted: Pattern) -> bool:
        return any(wanted.match(path) is not None for path in self._inputs.withheld)

    def _report_missing(self, wanted: Pattern, file: str, line: int, findings: Findings) -> None:
        if self._mapping.settings.value.missing == "warn":
            findings.warn(
                "missing", f'the source has no "{wanted.text}"', "", file, line, subject=wanted.text
            )
        else:
            fix = "fix the pattern or set optional: true"
            findings.error(f'"{wanted.text}" matched no files', fix, file, line)

    def _destination(self, declared: Declared[Rule], values: Values, path: str) -> tuple[str, str]:
        rule = declared.value
        with located(declared.file, declared.line("to")):
            to = self._templates.inline(rule.to, values)
            if (first := re.match(r"\{\{ *(\w+) *\}\}/", rule.to)) and values.get(first[1]) == "":
                to = to[1:]  # {**folder} captured nothing
            to = safe_path(to + basename(path) if to.endswith("/") or not to else to)
        if rule.write != "block":
            return to, ""
        with located(declared.file, declared.line("id")):
            named = rule.id or rule.generate is not None
            default = "generated" if named else kebab(path[: len(path) - len(suffix(path))])
            block = self._templates.inline(rule.id, values) if rule.id else default
            if not re.fullmatch(r"[\w./-]*\w", block) or "--" in block:
                raise user_error(
                    f'"{block}" cannot name a block', 'give an id of letters, digits and "-"'
                )
        return to, block

    def _skipped(self, path: str, named_in: str = "") -> str:
        if not self._inputs.allow_secrets and PRIVATE_FILE.search(path):
            return _PRIVATE
        for skip, why, file in self._skips:
            if not (file == named_in and skip.regex) and skip.match(path) is not None:
                return why
        return ""


def _rounds(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, str):
        raise user_error("for_each gives a text", "write an expression for a list, without {{ }}")
    return list(value.items() if isinstance(value, Mapping) else enumerate(value))


def _joins(rule: Rule, captures: set[str]) -> bool:
    """One fixed target is plainly meant for all sources. A computed one may collide by accident."""
    named = set(re.findall(r"\w+", " ".join(re.findall(r"\{\{.*?\}\}", rule.to + rule.id))))
    computed = bool(named & captures) or rule.to.endswith("/")
    return rule.join or rule.generate is not None or rule.write == "keys" or not computed
