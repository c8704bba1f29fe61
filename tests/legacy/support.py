import transform
from transform.core.secrets import mask
from transform.formats.text import decode

ANALYSIS = ".codestable/issues/2026-03-02-login-timeout/login-timeout-analysis.md"
FIX_NOTE = ".codestable/issues/2026-03-02-login-timeout/login-timeout-fix-note.md"
DESIGN = ".codestable/features/2026-01-15-csv-export/csv-export-design.md"
CHECKLIST = ".codestable/features/2026-01-15-csv-export/csv-export-checklist.yaml"
EPIC = ".codestable/epics/offline-mode.md"
CURSOR = ".codestable/work/epic-offline-mode.md"


def search(root, query, **options):
    """Return the hits, after checking that the cited lines of each hold its snippet."""
    root = root / "."  # this turns a project into a path
    hits = transform.search(query, root=root, **options).hits
    for hit in hits:
        lines = mask(decode((root / hit.path).read_bytes())).split("\n")
        assert 1 <= hit.start_line <= hit.end_line <= len(lines)
        assert hit.snippet in "\n".join(lines[hit.start_line - 1 : hit.end_line])
    return hits


def paths(root, query, **options):
    return [hit.path for hit in search(root, query, **options)]


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.marks]


def messages(result):
    return [str(diagnostic) for diagnostic in result.diagnostics]
