"""Choose the folders for a skill. Many agents load each other's, so they share a copy."""

from collections.abc import Iterable, Sequence

from transform.providers.convert.context import Conversion
from transform.providers.convert.routes import FileRoute, Routes
from transform.providers.documents.skills import Recipient, folder_name
from transform.providers.model import Document
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import Activation, DocumentKind, Profile


def route_skill(
    conversion: Conversion, routes: Routes, document: Document, targets: Iterable[Profile]
) -> None:
    """Route a skill, or a rule or command that has to become one."""
    name = folder_name(document)
    recipients = []
    for target in targets:
        if target.skills and target.skills.path:
            recipients.append(Recipient(target, target.skills))
        else:
            report_no_place(conversion, document, [target])

    is_in_place = conversion.in_place and document.found_at in conversion.source_skill_paths
    source_template = document.found_at if is_in_place else None
    groups = _group_by_template(recipients, source_template)
    for template, group in groups.items():
        if document.kind is not DocumentKind.SKILL:
            # Each agent that finds it through a link has to learn that it may not start it.
            group += [linked for linked in conversion.linked_to(template) if linked not in group]
        path = path_template(template).path(name, document.project)
        if template == source_template or conversion.is_source_file(path, template, document.path):
            path = ""
        elif _source_agent_loads(conversion, template):
            routes.note_twice(conversion.source, path_template(template).folder, document.path)
        if group:
            routes.files.append(FileRoute(document, path, group, as_skill=True))

    if document.audience.providers or _is_for_the_user(document):
        intended = [recipient.profile for recipient in recipients]
        report_leaks(conversion, document, DocumentKind.SKILL, list(groups), intended)


def _group_by_template(
    recipients: list[Recipient], source_template: str | None
) -> dict[str, list[Recipient]]:
    """Give each recipient a folder that is in use already, if it loads one, or else its own."""
    groups: dict[str, list[Recipient]] = {}
    if source_template is not None:
        groups[source_template] = []
    least_choice_first = sorted(recipients, key=lambda recipient: len(recipient.format.loads))
    for recipient in least_choice_first:
        usable = [template for template in groups if template in recipient.format.loaded_paths]
        template = usable[0] if usable else recipient.format.path
        groups.setdefault(template, []).append(recipient)
    return groups


def _source_agent_loads(conversion: Conversion, template: str) -> bool:
    skills = conversion.source.skills
    return conversion.in_place and skills is not None and template in skills.loads


def _is_for_the_user(document: Document) -> bool:
    return document.kind is DocumentKind.COMMAND or document.activation is Activation.MANUAL


def report_no_place(
    conversion: Conversion, document: Document, targets: Iterable[Profile], detail: str = ""
) -> None:
    cause = f"there is no place for a {document.kind.noun}{detail}"
    for target in targets:
        conversion.losses.add(document.path, target, "left-out", cause, "it is left out")


def report_leaks(
    conversion: Conversion,
    document: Document,
    kind: DocumentKind,
    templates: Sequence[str],
    intended: Sequence[Profile],
) -> None:
    """Report the agents that load a skill or a subagent which was written for others."""
    for target in conversion.targets:
        fmt = target.documents(kind)
        if fmt is None or target in intended:
            continue
        loaded = [template for template in templates if template in fmt.loaded_paths]
        if not loaded:
            continue
        because = f"as the agent loads {path_template(loaded[0]).folder}"
        report_loss = conversion.losses.reporter(document.path, target)
        if not document.audience.includes(target):
            report_loss("audience", f"it cannot be hidden, {because}", "it gets it too")
        elif _is_for_the_user(document) and not fmt.has_manual_skills:
            cause = f"the {document.kind.noun} is also a skill, {because}"
            report_loss("activation", cause, "it may start that by itself")
