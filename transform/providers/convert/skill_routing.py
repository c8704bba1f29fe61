"""Choose the folders for a skill. Many agents load each other's, so they share a copy."""

from collections.abc import Iterable

from transform.providers.convert.claims import Claims
from transform.providers.convert.context import Conversion
from transform.providers.convert.routes import FileRoute, HiddenSkill
from transform.providers.documents.skills import Recipient, folder_name
from transform.providers.model import Document
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import Activation, DocumentFormat, DocumentKind, Profile
from transform.providers.profile.tiers import Tier


def route_skill(
    conversion: Conversion, claims: Claims, document: Document, targets: Iterable[Profile]
) -> None:
    """Route a skill, or a rule or command that has to become one."""
    name = folder_name(document)
    recipients = []
    for target in targets:
        if target.skills and target.skills.path:
            recipients.append(Recipient(target, target.skills))
        else:
            report_no_place(conversion, document, [target])

    unintended = _unintended(conversion, document, recipients)
    is_in_place = conversion.in_place and document.found_at in conversion.source_skill_paths
    source_template = document.found_at if is_in_place else None
    cannot_be_told = [each.format for each in unintended if each.format.disabled_in is None]
    groups = _group_by_template(recipients, source_template, cannot_be_told)
    for template, group in groups.items():
        if document.kind is not DocumentKind.SKILL:
            # Each agent that finds it through a link has to learn that it may not start it.
            group += [linked for linked in conversion.linked_to(template) if linked not in group]
        path = path_template(template).path(name, document.project)
        is_there_already = conversion.is_source_folder(template, source_template)
        if is_there_already or conversion.is_source_file(path, template, document.path):
            path = ""
        if group:
            claims.add_file(FileRoute(document, path, group, as_skill=True), template)

    for agent in unintended:
        finds_it = any(template in agent.format.loaded_paths for template in groups)
        if finds_it and agent.format.disabled_in is not None:
            claims.routes.hidden_skills.append(HiddenSkill(document, agent))


def _unintended(
    conversion: Conversion, document: Document, recipients: list[Recipient]
) -> list[Recipient]:
    """Return the agents whose model must not be offered this skill."""
    is_for_the_user = (
        document.kind is DocumentKind.COMMAND
        or document.activation is Activation.MANUAL
        or conversion.is_user_only(document)
    )
    if not is_for_the_user and not document.audience.providers:
        return []
    intended = {recipient.profile.name for recipient in recipients}
    found = []
    for agent in conversion.agents:
        if agent.skills is None:
            continue
        would_be_offered_it = is_for_the_user and not agent.skills.has_manual_skills
        # A skill would hide the command of the same name, which does more.
        gives_way = agent.commands is not None and agent.commands.gives_way_to_skills
        gives_way = gives_way or conversion.adopted.serves(document, agent)
        has_a_command = gives_way and agent.name not in intended
        if would_be_offered_it or has_a_command or not document.audience.includes(agent):
            found.append(Recipient(agent, agent.skills))
    return found


def _group_by_template(
    recipients: list[Recipient], source_template: str | None, unintended: list[DocumentFormat]
) -> dict[str, list[Recipient]]:
    """Give each recipient a folder that is in use already, if it loads one, or else its own."""
    groups: dict[str, list[Recipient]] = {}
    if source_template is not None:
        groups[source_template] = []
    least_choice_first = sorted(recipients, key=_choices)
    for recipient in least_choice_first:
        usable = [template for template in groups if template in recipient.format.loaded_paths]
        template = usable[0] if usable else _own_template(recipient.format, unintended)
        groups.setdefault(template, []).append(recipient)
    return groups


def _choices(recipient: Recipient) -> tuple[int, bool]:
    return len(recipient.format.loads), bool(recipient.format.aside)


def _own_template(fmt: DocumentFormat, unintended: list[DocumentFormat]) -> str:
    """Return the agent's usual folder, unless fewer of the wrong agents load its other one."""

    def wrong_readers(template: str) -> int:
        return sum(1 for other in unintended if template in other.loaded_paths)

    if fmt.aside and wrong_readers(fmt.aside) < wrong_readers(fmt.path):
        return fmt.aside
    return fmt.path


def report_no_place(
    conversion: Conversion, document: Document, targets: Iterable[Profile], detail: str = ""
) -> None:
    noun = document.kind.noun
    private = "private " if conversion.profiles.tier is Tier.PERSONAL else ""
    for target in targets:
        cause = f"there is no {private}place for a {noun}{detail}"
        conversion.reporter(document, target)("left-out", cause, f"the whole {noun} is left out")
