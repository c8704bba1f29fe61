"""Build catalogs: tables of source files, in which each entry can get an id of its own."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from transform.core.diagnostics import Findings
from transform.core.templates import Templates
from transform.mapping.declared import Declared
from transform.mapping.documents import SOURCE_PATH, Documents, SourceFile, Values
from transform.mapping.match import Matcher
from transform.mapping.renames import Renames
from transform.mapping.schema import Catalog, Mapping


class Cataloger:
    """Builds the catalogs of a mapping, and adds their renames to `renames`."""

    def __init__(
        self,
        matcher: Matcher,
        documents: Documents,
        templates: Templates,
        renames: Renames,
        findings: Findings,
    ) -> None:
        self._matcher = matcher
        self._documents = documents
        self._templates = templates
        self._renames = renames
        self._findings = findings

    def with_catalogs(self, settings: Declared[Mapping], values: Values) -> Values:
        """Return the variables with one more for each catalog. A catalog sees those before it."""
        for name, catalog in settings.value.catalogs.items():
            declared = settings.part(catalog, "catalogs", name)
            with declared.located():
                values = values | {name: self._build(name, declared, values)}
        return values

    def _build(
        self, name: str, catalog: Declared[Catalog], values: Values
    ) -> dict[str, SourceFile]:
        entries = self._entries(catalog, values)
        if catalog.value.ids:
            self._assign_ids(name, catalog.value, list(entries.values()), values)
        self._renames.declare(name, self._render_renames(catalog.value, entries.values()))
        return {key: entry["file"] for key, entry in entries.items()}

    def _entries(self, catalog: Declared[Catalog], values: Values) -> dict[str, Values]:
        """Return the variables of each entry, by its key."""
        entries: dict[str, Values] = {}
        errors = Findings()
        for file in self._matcher.select(catalog, values, misses=Findings()):
            with errors.collecting():
                for entry in self._matcher.iterations(catalog.value.for_each, file.values):
                    self._add_variables(entry, catalog.value)
                    key = self._templates.inline(catalog.value.key, entry)
                    entries.setdefault(key, entry)
        errors.raise_errors()  # otherwise every rule would go on to report the missing entry
        return entries

    def _add_variables(self, entry: Values, catalog: Catalog) -> None:
        # The file shares this dictionary, so all that is added to it becomes an attribute.
        entry["file"] = self._documents.file(entry)
        for name, template in catalog.vars.items():
            entry[name] = self._templates.inline(template, entry).strip()

    def _assign_ids(
        self, name: str, catalog: Catalog, entries: list[Values], values: Values
    ) -> None:
        candidate_lists = [self._candidate_ids(catalog, entry) for entry in entries]
        reserved = [self._templates.inline(template, values) for template in catalog.reserved]
        ids = unique_ids(candidate_lists, reserved)
        for entry, candidates, chosen in zip(entries, candidate_lists, ids, strict=True):
            entry["id"] = chosen or candidates[-1]
            shown = self._documents.shown(entry[SOURCE_PATH])
            preferred = candidates[0]
            if not chosen:
                self._findings.error(f"has no unique name among the {name}", "rename it", shown)
            elif chosen != preferred:
                cause = f'the name "{preferred}" clashes among the {name}, so this is "{chosen}"'
                self._findings.warn("clash", cause, file=shown)

    def _candidate_ids(self, catalog: Catalog, entry: Values) -> list[str]:
        return self._templates.document(catalog.ids, entry).split() or [""]

    def _render_renames(
        self, catalog: Catalog, entries: Iterable[Values]
    ) -> Iterator[tuple[str, str, str]]:
        for entry in entries:
            for rename in catalog.renames:
                if old := self._templates.inline(rename.old, entry).strip():
                    new = self._templates.inline(rename.new, entry)
                    within = self._templates.inline(rename.within, entry)
                    yield old, new, within


def unique_ids(candidate_lists: Sequence[Sequence[str]], reserved: Collection[str]) -> list[str]:
    """Choose one name from each list of candidates, or "" if none is free. Case is ignored.

    Lists that ask for the same name in a round all go on to their next candidate. So a name never
    silently comes to mean one of two things, and the order of the lists does not matter.
    """
    ids = [""] * len(candidate_lists)
    taken = {name.lower() for name in reserved}
    rounds = max(map(len, candidate_lists), default=0)
    for rank in range(rounds):
        requests = {}
        for index, candidates in enumerate(candidate_lists):
            if not ids[index]:
                # A list that has run out keeps asking for its last candidate.
                requests[index] = candidates[min(rank, len(candidates) - 1)]

        demand = Counter(name.lower() for name in requests.values())
        for index, name in requests.items():
            if demand[name.lower()] == 1 and name.lower() not in taken:
                ids[index] = name
                taken.add(name.lower())
    return ids
