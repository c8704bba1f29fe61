"""What in a plan needs a person's attention, sorted into topics."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from transform.core.diagnostics import Diagnostic, Severity
from transform.core.loss_ids import covering_id
from transform.core.secrets import mask
from transform.report import conflicts
from transform.report.approval import approval_id, risks
from transform.report.commands import new_commands
from transform.report.topic import Topic, TopicItem
from transform.report.wording import clipped, join_nonempty, plural
from transform.sync.plan import Action, FailOn, Plan

_MAX_REASON_LENGTH = 400
_GRAVITY = {"invalid": 0, "unconfirmed": 1, "left-out": 2}
_WITH_A_TOPIC = ("unresolved", "budget", "other-tool")
_ACCEPT = 'To agree to one, put its id under "accept" in the job. In an id, * is any text.'


def topics(plan: Plan) -> list[Topic]:
    """Return the topics that have items, with the most pressing first."""
    failures = plan.failures
    all_topics = [
        _approval(plan),
        conflicts.topic(plan),
        _over_budget(plan),
        wider_access(plan),
        _commands(plan),
        _judged(_lost_limits(plan), fails=FailOn.LOSS in failures),
        _follow_ups(plan),
        _other_warnings(plan),
        _judged(_losses(plan), fails=FailOn.LOSS in failures),
        _judged(_unmapped(plan), fails=FailOn.UNMAPPED in failures),
        _judged(_unresolved_references(plan), fails=FailOn.UNRESOLVED in failures),
        *_updates(plan),
        _gains(plan),
        _own_texts(plan),
        _from_now_on(plan),
    ]
    return sorted((topic for topic in all_topics if topic.items), key=lambda topic: not topic.fails)


def _judged(topic: Topic, *, fails: bool) -> Topic:
    if not fails:
        return topic
    items = [item._replace(in_full=True) for item in topic.items]
    return topic._replace(items=items, severity=Severity.ERROR, standing=False, fails=True)


def notes(plan: Plan) -> Topic:
    """Return the notes, which explain a result and ask for nothing."""
    items = _group_by_message(diagnostics_besides_losses(plan, Severity.NOTE))
    items += _left_out(plan)
    accepted = [note for note in plan.diagnostics if note.code == "accepted"]
    if accepted:
        items.append(TopicItem(remark=f"{plural(len(accepted), 'loss')} accepted"))
    return Topic(plural(len(items), "note"), items, severity=Severity.NOTE)


def _left_out(plan: Plan) -> list[TopicItem]:
    locations_by_reason = defaultdict(list)
    for job in plan.jobs:
        for path, first, last, why in job.coverage.left_out:
            lines = f"{first}-{last}" if last > first else first
            locations_by_reason[why].append(f"{job.shown(path)}:{lines}")
    return [
        TopicItem(remark=mask(f"left out: {clipped(why, _MAX_REASON_LENGTH)}"), locations=locations)
        for why, locations in locations_by_reason.items()
    ]


def refusal(errors: Sequence[Diagnostic]) -> Topic:
    """Return the errors that stopped a run."""
    items = []
    for error in errors:
        locations = [error.location] if error.file else []
        items.append(TopicItem(remark=error.message, locations=locations))
    title = f"{plural(len(errors), 'error')}, so nothing is written"
    return Topic(title, items, severity=Severity.ERROR)


def diagnostics_besides_losses(plan: Plan, severity: Severity) -> list[Diagnostic]:
    """Return the diagnostics of one severity, without the losses, which are listed apart."""
    return [
        diagnostic
        for diagnostic in plan.diagnostics
        if diagnostic.severity is severity
        and diagnostic.code not in ("loss", "accepted", "gain", "own")
    ]


def _approval(plan: Plan) -> Topic:
    found = risks(plan)
    items = [TopicItem(subject=risk.where, remark=risk.what) for risk in found]
    advice = "Read each one: it is other people's code, and runs with your rights."
    if not plan.applied:
        advice += f" To go ahead, add --approve {approval_id(found)}"
    title = f"{plural(len(items), 'change')} to approve"
    return Topic(title, items, [advice], Severity.ERROR, standing=False)


def _updates(plan: Plan) -> Iterator[Topic]:
    for job in plan.jobs:
        if revision := job.revision:
            items = [TopicItem(remark=mask(subject)) for subject in revision.subjects]
            if not revision.is_complete:
                items.append(TopicItem(remark="(the commits between the two are not all known)"))
            items = items or [TopicItem(remark="(no commit between the two is about its folder)")]
            title = f"{job.name} moves from {revision}"
            yield Topic(title, items, severity=Severity.NOTE, standing=False)


def _commands(plan: Plan) -> Topic:
    locations_by_text = defaultdict(list)
    executables = []
    for command in new_commands(plan):
        if command.text:
            locations_by_text[command.text].append(command.where)
        else:
            executables.append(TopicItem(subject=command.path, remark="is executable"))

    items = [
        TopicItem(subject=text, locations=locations)
        for text, locations in locations_by_text.items()
    ]
    items += executables
    advice = ["Read each one: it runs with the rights of whoever starts the agent."]
    return Topic(f"{plural(len(items), 'command')} that will run", items, advice, standing=False)


def _gains(plan: Plan) -> Topic:
    gains = [note for note in plan.diagnostics if note.code == "gain"]
    items = [TopicItem(subject=gain.subject, remark=gain.cause) for gain in gains if gain.subject]
    return Topic("What each agent gains", items, severity=Severity.NOTE, standing=False)


def _from_now_on(plan: Plan) -> Topic:
    notes = [note for note in plan.diagnostics if note.code == "gain" and not note.subject]
    return Topic("From now on", _group_by_message(notes), severity=Severity.NOTE, standing=False)


def _own_texts(plan: Plan) -> Topic:
    items = _group_by_message(note for note in plan.diagnostics if note.code == "own")
    return Topic("What is not shared", items, severity=Severity.NOTE, standing=False)


def _over_budget(plan: Plan) -> Topic:
    items = _group_by_message(each for each in plan.diagnostics if each.code == "budget")
    return Topic("Over budget", items, severity=Severity.ERROR, standing=False)


def wider_access(plan: Plan) -> Topic:
    agents_by_change = defaultdict(list)
    for agent in plan.agents:
        for change in agent.wider_access:
            agents_by_change[change].append(agent.name)
    items = [
        TopicItem(subject=", ".join(names), remark=change)
        for change, names in agents_by_change.items()
    ]
    # A limit that goes is graver than a grant, which the agent's other limits still bound.
    items.sort(key=lambda item: item.remark.startswith("gains"))
    return Topic(f"{plural(len(items), 'case')} of wider access", items, standing=False)


def _lost_limits(plan: Plan) -> Topic:
    """People rely on a limit, so each that does not hold is named on every run."""
    losses = [loss for loss in plan.losses if loss.loss == "access-widens"]
    alike: dict[tuple[str, str], list[Diagnostic]] = defaultdict(list)
    for loss in losses:
        alike[loss.cause.removesuffix(f" ({loss.subject})"), loss.fix].append(loss)
    items = []
    for (cause, fix), group in alike.items():
        named = [loss.subject for loss in group if loss.cause != cause]
        subjects = ", ".join(dict.fromkeys(named))
        remark = join_nonempty("; ", f"{cause} ({subjects})" if subjects else cause, fix)
        items.append(_as_item(group)._replace(remark=remark))
    return Topic(
        f"{plural(len(losses), 'limit')} that an agent does not enforce",
        items,
        [_ACCEPT],
        standing=False,
    )


def _losses(plan: Plan) -> Topic:
    losses = [loss for loss in plan.losses if loss.loss != "access-widens"]
    items = [_as_item(group) for group in sorted(_groups(losses), key=_gravest_then_largest)]
    return Topic(f"{plural(len(losses), 'loss')} in conversion", items, [_ACCEPT])


def _gravest_then_largest(losses: list[Diagnostic]) -> tuple[int, int]:
    return _GRAVITY.get(losses[0].loss or "", len(_GRAVITY)), -len(losses)


def _other_warnings(plan: Plan) -> Topic:
    warnings = diagnostics_besides_losses(plan, Severity.WARNING)
    others = [warning for warning in warnings if warning.code not in _WITH_A_TOPIC]
    items = _group_by_message(others)
    return Topic(plural(len(items), "warning"), items)


def _unmapped(plan: Plan) -> Topic:
    among_the_losses = {loss.subject for loss in plan.losses if loss.loss == "unread"}
    items = []
    for job in plan.jobs:
        remark = f"in {job.name}" if len(plan.jobs) > 1 else ""
        for path in plan.unmapped(job):
            if FailOn.UNMAPPED in plan.fail_on or job.shown(path) not in among_the_losses:
                items.append(TopicItem(subject=path, remark=remark))
    advice = ['These stay behind. In a mapping, add a rule for each, or a "skip" with a reason.']
    return Topic(f"{plural(len(items), 'source file')} unmapped", items, advice)


def _unresolved_references(plan: Plan) -> Topic:
    locations_by_reference = defaultdict(list)
    for warning in plan.unresolved:
        locations_by_reference[warning.subject].append(warning.location)

    items = [
        TopicItem(subject=reference, locations=locations)
        for reference, locations in locations_by_reference.items()
    ]
    items.sort(key=lambda item: (-len(item.locations), item.subject))

    title = f"{plural(len(items), 'reference')} left as written"
    occurrences = sum(len(item.locations) for item in items)
    if occurrences > len(items):
        title += f", in {occurrences:,} places"
    advice = 'Correct each where it stands, or give its new path under "references" in a mapping.'
    in_full = "--format json lists every place."
    return Topic(title, items, [advice, in_full] if occurrences > len(items) else [advice])


def _follow_ups(plan: Plan) -> Topic:
    """List what is left to do by hand. It is said only once, when a job first writes."""
    jobs_that_create = {change.job for change in plan.having(Action.CREATE, Action.MOVE)}
    items = _group_by_message(each for each in plan.diagnostics if each.code == "other-tool")
    for job in plan.jobs:
        if job.is_first_run and job.name in jobs_that_create:
            for follow_up in job.follow_ups:
                unwrapped = " ".join(follow_up.split())
                items.append(TopicItem(remark=mask(unwrapped)))
    return Topic(f"{plural(len(items), 'thing')} to do by hand", items, standing=False)


def _group_by_message(diagnostics: Iterable[Diagnostic]) -> list[TopicItem]:
    return [_as_item(group) for group in _groups(diagnostics)]


def _groups(diagnostics: Iterable[Diagnostic]) -> Iterable[list[Diagnostic]]:
    by_message = defaultdict(list)
    for diagnostic in diagnostics:
        by_message[diagnostic.message].append(diagnostic)
    return by_message.values()


def _as_item(group: list[Diagnostic]) -> TopicItem:
    return TopicItem(
        remark=group[0].message,
        locations=list(dict.fromkeys(each.location for each in group if each.location)),
        id=covering_id([diagnostic.id for diagnostic in group]),
        listed=group[0].listed,
    )
