"""Give an agent a rule, so that it grants nothing more than the source does."""

import json
from collections.abc import Sequence

from transform.core.nodes import Value
from transform.providers.losses import ReportLoss
from transform.providers.settings.permissions.model import (
    EVERYTHING,
    Fit,
    Permission,
    PermissionFormat,
    Spelling,
    Verdict,
)
from transform.providers.settings.permissions.syntax import spell
from transform.sync.units import Origin, Placement, Unit, UnitKind, item_unit, key_unit

_DENY_IT_THERE = "deny it in that agent by other means, if it has any"


def spelled(entry: Permission, fmt: PermissionFormat) -> Spelling | None:
    """Return how a place takes a rule, if it does. A denial that it lacks may become a question."""
    return spell(entry, fmt) if fmt.path and _verdict_in(entry, fmt) else None


def _verdict_in(entry: Permission, fmt: PermissionFormat) -> Verdict | None:
    choices = [Verdict.DENY, Verdict.ASK] if entry.is_a_denial else [entry.verdict]
    return next((verdict for verdict in choices if verdict in fmt.verdicts), None)


def report_left_out(entry: Permission, cause: str, report_loss: ReportLoss) -> None:
    if entry.is_a_denial:
        report_loss("access-widens", f"it is not enforced, since {cause}", _DENY_IT_THERE)
    else:
        cause = f"an {entry.verdict} rule is left out, since {cause}"
        report_loss("left-out", cause, "the agent's own default applies")


def permission_units(
    entry: Permission,
    fmt: PermissionFormat,
    formats: Sequence[PermissionFormat],
    origin: Origin,
    report_loss: ReportLoss,
) -> list[Unit]:
    """`formats` are all the agent's places, of which `fmt` is the best for this rule."""
    if entry.is_unreadable and fmt.paths == "plain":
        return []  # the sandbox closes that path as a whole, and fails on a second rule for it
    spelling, verdict = spelled(entry, fmt), _verdict_in(entry, fmt)
    if spelling is None or verdict is None:
        report_left_out(entry, "the agent has no rule like it", report_loss)
        return []
    if verdict is Verdict.ALLOW and (cause := _why_too_wide(entry, spelling, fmt, formats)):
        report_left_out(entry, cause, report_loss)
        return []
    if verdict is not entry.verdict:
        if not fmt.editor_only:  # or the loss for its CLI has said it
            report_loss(
                "access-widens", "it is not enforced, as the agent only asks", _DENY_IT_THERE
            )
    elif spelling.fit is Fit.NARROWER and entry.is_a_denial:
        cause = "it is enforced only in part, since the agent compares whole words"
        report_loss("access-widens", cause, 'add a rule that ends in " *" for each of those words')
    elif spelling.fit is not Fit.SAME:
        more_or_less = "more" if spelling.fit is Fit.WIDER else "less"
        cause = f"the agent's nearest {verdict} rule matches a little {more_or_less}"
        report_loss("matcher", cause, "nothing more is allowed")
    return [_unit(value, verdict, fmt, origin) for value in spelling.values]


def _why_too_wide(
    entry: Permission,
    spelling: Spelling,
    fmt: PermissionFormat,
    formats: Sequence[PermissionFormat],
) -> str:
    if entry.rule.tool in fmt.no_allow:
        return fmt.no_allow[entry.rule.tool]
    if spelling.fit is Fit.WIDER:
        return "the agent's nearest rule would match more"
    if entry.reaches and not fmt.checks_files:
        return f"it would also reach {entry.reaches}"
    places = [each for each in formats if each.editor_only == fmt.editor_only]
    for stricter in entry.exceptions:
        if stricter.rule.covers(entry.rule) and stricter.is_understood and not fmt.open:
            return f"{stricter.subject} covers it"
        spellings = [spelled(stricter, each) for each in places]
        if not any(each and each.fit is not Fit.NARROWER for each in spellings):
            return f"{stricter.subject} could not hold against it"
    return ""


def _unit(value: Value, verdict: Verdict, fmt: PermissionFormat, origin: Origin) -> Unit:
    word = fmt.verdicts[verdict]
    if fmt.shape == "starlark":
        words = json.dumps(value.split(), ensure_ascii=False)
        line = f'prefix_rule(pattern={words}, decision="{word}")\n'
        return Unit(fmt.path, line.encode(), origin, UnitKind.BLOCK, "permissions")
    if fmt.shape == "keys":
        unit = key_unit(fmt.path, [*fmt.key, *value], word, origin)
        if not fmt.last_wins:
            return unit
        ranks = tuple(fmt.verdicts[each] for each in Verdict)
        return unit._replace(placement=Placement(ranks=ranks, default_key=EVERYTHING))
    if isinstance(word, dict):
        return item_unit(fmt.path, fmt.key, value | word, origin)
    return item_unit(fmt.path, [*fmt.key, word], value, origin)
