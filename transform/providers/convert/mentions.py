"""Keep the mentions of a command right, where an agent calls it by another name."""

from collections import defaultdict

from transform.core.lazy_regex import lazy_regex
from transform.providers.convert.routes import FileRoute, Routes
from transform.providers.documents.skills import folder_name
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import DocumentKind, Profile

_CALL = lazy_regex(r"(?<![\w/.:~-])/([\w-]+(?:[:/.][\w-]+)*)(?!/)")


class Mentions:
    def __init__(self, source: Profile, routes: Routes) -> None:
        self._new_names: dict[str, dict[str, str]] = defaultdict(dict)
        separator = source.commands.separator if source.commands else ":"
        for route in routes.files:
            if route.document.kind is not DocumentKind.COMMAND:
                continue
            old_name = route.document.name.replace("/", separator)
            new_name = _call_name(route)
            if new_name != old_name:
                for recipient in route.recipients:
                    self._new_names[recipient.profile.name][old_name] = new_name

    def renamed(self, text: str, reader: Profile) -> str:
        new_names = self._new_names.get(reader.name)
        if not new_names:
            return text
        return _CALL.sub(lambda call: "/" + new_names.get(call[1], call[1]), text)


def _call_name(route: FileRoute) -> str:
    if route.as_skill:
        return folder_name(route.document)
    fmt = route.recipients[0].format
    separator = fmt.separator if path_template(fmt.own_paths[0]).allows_subfolders else "-"
    return route.document.name.replace("/", separator)
