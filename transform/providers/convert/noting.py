"""Have a generated document say where to edit it, wherever no model would see that."""

from transform.formats import notes
from transform.providers.convert.context import Conversion
from transform.providers.convert.routes import FileRoute
from transform.providers.profile.path_template import path_template
from transform.providers.profile.schema import DocumentKind


class Noting:
    def __init__(self, conversion: Conversion) -> None:
        self._conversion = conversion
        # Agents load each other's folders, so a note there has to be hidden from all of them.
        shown = {conversion.neutral_rules.path}  # the index has the model read these files
        for agent in conversion.agents:
            for kind in DocumentKind:
                fmt = agent.documents(kind)
                if fmt is not None and fmt.shows_header:
                    shown.update(fmt.own_paths if fmt.hidden_by else fmt.loaded_paths)
        self._shown_folders = tuple(f"{path_template(text).folder}/" for text in shown)

    def noted(self, route: FileRoute, text: str) -> str:
        conversion = self._conversion
        profile, fmt = route.recipients[0]
        is_hidden = fmt.header != "none" and not any(
            map(route.path.__contains__, self._shown_folders)
        )
        if not conversion.inputs.is_recorded or not conversion.is_agent(profile) or not is_hidden:
            return text
        source = conversion.source_name(route.document.path)
        if fmt.is_structured(route.path):
            return text if route.path.endswith(".json") else notes.comment(source) + text
        # Only a program that we have run is known to take front matter without a key.
        return notes.with_note(text, source, may_add_head=route.document.kind in profile.tested)
