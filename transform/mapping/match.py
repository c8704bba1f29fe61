"""Find the source files that a rule or a catalog asks for, and those that none asks for."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, NamedTuple

from transform.core.diagnostics import Findings, located, user_error
from transform.core.ignore import GitIgnore
from transform.core.paths import inside
from transform.core.patterns import Pattern, pattern
from transform.core.templates import Templates
from transform.mapping.declared import Declared, LoadedMapping
from transform.mapping.documents import SOURCE_PATH, Documents, Values, path_values
from transform.mapping.globs import matches_any
from transform.mapping.schema import Rule, Selection
from transform.mapping.skips import SkipList
from transform.sync.guards.private import IGNORED
from transform.sync.units import Coverage, Inputs

Captures = dict[str, str]


class MatchedFile(NamedTuple):
    path: str
    captures: Captures
    values: Values
    """All the variables that templates have for this file, the captures among them."""


class Matcher:
    """Evaluates `from`, `exclude`, `when` and `for_each` against the source."""

    def __init__(
        self,
        mapping: LoadedMapping,
        inputs: Inputs,
        templates: Templates,
        documents: Documents,
    ) -> None:
        self.matched: list[tuple[Rule, list[str]]] = []
        """Each rule with the files that its patterns take, whatever its `when` says."""
        self.done: set[str] = set()
        """The files that a rule has passed over, since it has a receipt for them."""
        self.maybe_done = Findings()
        """The patterns that match nothing, perhaps because their files have moved."""
        self._mapping = mapping
        self._skipped: set[str] = set()
        self.skips = SkipList(mapping, inputs)
        self._settings = mapping.settings.value
        self._inputs = inputs
        self._source = inputs.source
        self._templates = templates
        self._documents = documents
        self._searched: set[Pattern] = set()

    def select(
        self,
        selection: Declared[Selection],
        values: Values,
        *,
        misses: Findings,
        arrivals: Mapping[str, str] = {},
        is_done: Callable[[Pattern], bool] = lambda glob: False,
    ) -> list[MatchedFile]:
        """Return the files that a selection takes. Patterns that match nothing go to `misses`.

        A file also matches by its new path, if `arrivals` has that.
        """
        matches = self._glob(selection, values, arrivals, partial(self._miss, misses, is_done))
        if isinstance(selection.value, Rule):
            matches = self._for_a_rule(selection.value, matches, misses)
        selected = []
        for path, captures in matches.items():
            file_values = path_values(path) | values | captures
            with self._inputs.findings.collecting(selection.file, selection.line("when")):
                if self.is_true(selection.value.when, file_values):
                    selected.append(MatchedFile(path, captures, file_values))
        return selected

    def _for_a_rule(
        self, rule: Rule, matches: dict[str, Captures], misses: Findings
    ) -> dict[str, Captures]:
        """Leave out what an in-place mapping must not take: ignored files, and finished ones."""
        if not self._mapping.is_in_place:
            return matches
        ignored = self._ignored_today.ignored(matches) if rule.is_in_place else set()
        if matches and len(ignored) == len(matches):
            cause = f"{IGNORED}, so it is neither moved nor edited"
            misses.error(cause, "track it, or change it by hand", min(ignored))
        done = matches.keys() & self._inputs.receipts.get(self._mapping.receipt_key(rule), ())
        self.done |= done
        paths = [path for path in matches if path not in done and path not in ignored]
        self.matched.append((rule, paths))
        return {path: matches[path] for path in paths}

    @cached_property
    def _ignored_today(self) -> GitIgnore:
        """The source's own rules are those of the plan, in which a .gitignore may have moved."""
        return GitIgnore(self._source.root)

    def is_true(self, condition: str, values: Values) -> bool:
        """Evaluate a `when` expression. An empty one is true."""
        if not condition:
            return True
        return self._templates.value(condition, self._with_file(values), bool)

    def iterations(self, for_each: str, values: Values) -> list[Values]:
        """Return the variables of each iteration of a `for_each`. An empty one runs once."""
        if not for_each:
            return [values]
        items = self._templates.value(for_each, self._with_file(values), _keyed_items)
        return [values | {"key": key, "item": item} for key, item in items]

    def coverage(self, mapped: set[str]) -> Coverage:
        """Sort the source files that are not in `mapped` into skipped and unmapped ones."""
        coverage = Coverage(mapped)
        for path in sorted(set(self._files_in_scope()) - mapped):
            if reason := self.skips.reason(path):
                coverage.skipped[path] = reason
            else:
                coverage.unmapped.append(path)
        return coverage

    def _with_file(self, values: Values) -> Values:
        if SOURCE_PATH not in values:
            return values
        return values | {"file": self._documents.file(values)}

    def _files_in_scope(self) -> Iterator[str]:
        """Yield the source files that the mapping has to account for."""
        if self._settings.scope:
            for glob in self._settings.scope:
                yield from (path for path, _ in self._source.glob(pattern(glob)))
            return
        if self._mapping.is_in_place:
            yield from self._skipped  # any other stays where it is, and so is not left behind
            return

        holds_target = inside(self._source.root, self._inputs.target.root) is not None
        if not holds_target:
            yield from self._source.walk()
            return

        # A project holds far more than the mapping is about, so only the searched folders count.
        top_folders = {glob.segments[0] for glob in self._searched if len(glob.segments) > 1}
        for folder in sorted(top_folders):
            is_literal = pattern(folder).regex is None
            if is_literal:
                yield from self._source.walk(folder)

    def _glob(
        self,
        selection: Declared[Selection],
        values: Values,
        arrivals: Mapping[str, str],
        report_miss: Callable[[Pattern, str, int], None],
    ) -> dict[str, Captures]:
        """Return the captures of each file that `from` matches, unless it is left out."""
        with selection.located("exclude"):
            excluded = [self._pattern(template, values) for template in selection.value.exclude]

        matches: dict[str, Captures] = {}
        for index, template in enumerate(selection.value.sources):
            line = selection.line("from", index)
            with located(selection.file, line):
                glob = self._pattern(template, values)
            self._searched.add(glob)
            found = self._source.glob(glob)
            for new, old in arrivals.items():
                captures = glob.match(new)
                if captures is not None and not matches_any(excluded, new):
                    found.append((old, captures))
            if not found and not self._matches_withheld_file(glob):
                report_miss(glob, selection.file, line)

            named_in = selection.file if glob.regex is None else ""
            for path, captures in found:
                if matches_any(excluded, path):
                    continue
                if self.skips.reason(path, named_in):
                    self._skipped.add(path)
                else:
                    matches.setdefault(path, captures)
        return matches

    def _pattern(self, template: str, values: Values) -> Pattern:
        return pattern(self._templates.inline(template, values))

    def _matches_withheld_file(self, glob: Pattern) -> bool:
        return any(glob.match(path) is not None for path in self._inputs.withheld)

    def _miss(
        self,
        misses: Findings,
        is_done: Callable[[Pattern], bool],
        glob: Pattern,
        file: str,
        line: int,
    ) -> None:
        if is_done(glob):
            misses = self.maybe_done
        if self._settings.missing == "warn":
            cause = f'the source has no "{glob.text}"'
            misses.warn("missing", cause, file=file, line=line, subject=glob.text)
        else:
            fix = "fix the pattern or set optional: true"
            is_in_the_target = inside(self._inputs.target.root, self._source.root) is not None
            if is_in_the_target and self._inputs.is_recorded and self._inputs.has_run_before():
                keep = f"transform remove {self._settings.name} --keep"
                fix += f'; if they are gone because they were migrated, run "{keep}"'
            misses.error(f'"{glob.text}" matched no files', fix, file, line)


def _keyed_items(value: Any) -> list[tuple[Any, Any]]:
    """Return each item of a table with its key, or each item of a list with its index."""
    if isinstance(value, str):
        fix = "write an expression for a list, without {{ }}"
        raise user_error("for_each gives text, not a list", fix)
    if isinstance(value, Mapping):
        return list(value.items())
    return list(enumerate(value))
