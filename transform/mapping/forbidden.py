"""Check that a mapping's results hold nothing that it forbids."""

from collections.abc import Sequence

from transform.core.diagnostics import Findings
from transform.core.patterns import pattern
from transform.core.regexes import Regexes
from transform.formats.text import canonical, line_at, line_end
from transform.mapping import schema
from transform.mapping.declared import Declared
from transform.mapping.documents import page_of
from transform.mapping.globs import matches_any
from transform.mapping.replacing import find_within
from transform.sync.guards.missing import quoted

_MOST_ERRORS_IN_A_FILE = 5


def refuse_forbidden(
    settings: Declared[schema.Mapping], results: Sequence[tuple[str, bytes]], findings: Findings
) -> None:
    """`results` has each file, block or key that the rules make, with the path that it goes to."""
    regexes = Regexes()
    for index, forbid in enumerate(settings.value.forbid):
        with findings.collecting(settings.file, settings.line("forbid", index)):
            globs = [pattern(glob) for glob in forbid.path]
            for path, content in results:
                data = canonical(content)
                if b"\0" not in data and (not globs or matches_any(globs, path)):
                    _check(forbid, path, data.decode(errors="replace"), regexes, findings)


def _check(
    forbid: schema.Forbid, path: str, text: str, regexes: Regexes, findings: Findings
) -> None:
    skipped = len(page_of(path, text).head) if forbid.within else 0
    matches = find_within(forbid.pattern, forbid.within, text[skipped:], regexes)
    for match in matches[:_MOST_ERRORS_IN_A_FILE]:
        start = skipped + match.start()
        cause = f"would have {quoted(text[start : line_end(text, start)])}: {forbid.why}"
        findings.error(cause, "add a step that replaces it", path, line_at(text, start))
