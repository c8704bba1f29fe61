"""What an agent has after `init` that it did not have before."""

from collections import Counter
from collections.abc import Iterator

from transform.core.diagnostics import Diagnostic, Severity
from transform.providers.init.proof import ViewChange, is_always_on
from transform.providers.losses import short_list
from transform.providers.profile.schema import DocumentKind
from transform.providers.settings import KINDS
from transform.providers.values import without_repeats


def gains(view_change: ViewChange) -> Iterator[Diagnostic]:
    """Yield a note for each kind. Settings come first, since they run programs and limit access."""
    agent = view_change.before.agent.name
    for cause in (*_settings(view_change), *_texts(view_change), *_documents(view_change)):
        yield Diagnostic(cause, severity=Severity.NOTE, code="gain", subject=agent, agents=(agent,))


def _settings(view_change: ViewChange) -> Iterator[str]:
    for kind in KINDS:
        had = {word for entry in view_change.before.settings[kind.name] for word in entry.listed}
        has = [word for entry in view_change.after.settings[kind.name] for word in entry.listed]
        if new := without_repeats(word for word in has if word not in had):
            yield f"{kind.plural}: {', '.join(new)}"


def _texts(view_change: ViewChange) -> Iterator[str]:
    had = {line for _, line in view_change.old_lines}
    new = [found[0] for (_, line), found in view_change.new_lines.items() if line not in had]
    counts = Counter(line.files[0] for line in new if not line.written.startswith("@"))
    if counts:
        yield "lines of instructions: " + short_list(
            f"{count:,} in {path}" for path, count in counts.items()
        )


def _documents(view_change: ViewChange) -> Iterator[str]:
    had = {view_change.identity(document) for document in view_change.before.documents}
    for kind in DocumentKind:
        new = [
            document.name
            for document in view_change.after.of_kind(kind)
            if not is_always_on(document) and view_change.identity(document) not in had
        ]
        if new:
            yield f"{kind.noun}s: {short_list(without_repeats(new))}"
