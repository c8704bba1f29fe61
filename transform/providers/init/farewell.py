"""Say what is left to do about another tool, once its sources are gathered."""

from transform.formats.markdown import is_markdown
from transform.providers.init.references import files_that_mention, may_run_a_tool
from transform.providers.init.state import InitState
from transform.providers.losses import short_list
from transform.providers.model import AgentConfig
from transform.providers.values import without_repeats


def say_farewell(state: InitState) -> None:
    for config in state.found:
        layout = config.profile
        if not layout.is_layout:
            continue
        cause, removal = "is no longer the source", "remove it"
        if left := _not_gathered(state, config):
            cause += f", but {short_list(left)} could not be gathered"
            removal = "keep what is named, remove the rest"
        callers = short_list(_callers(state, config)) or "whatever runs it"
        fix = f"{removal}, and take {layout.title} out of {callers}"
        state.inputs.findings.warn("other-tool", cause, fix, layout.signs[0])


def _not_gathered(state: InitState, config: AgentConfig) -> list[str]:
    paths = {each.path for each in config.instructions} | {each.path for each in config.documents}
    paths -= state.output.coverage.mapped
    return sorted(paths | (state.entries_left & config.coverage.mapped))


def _callers(state: InitState, config: AgentConfig) -> tuple[str, ...]:
    """Return what runs the tool, and the shared texts that send agents to it."""
    layout = config.profile
    files = files_that_mention(state, {layout.name})
    programs = [
        path for path in files if may_run_a_tool(path) and not path.startswith(layout.signs)
    ]
    sign = layout.signs[0]
    texts = [unit.path for unit in state.output.units if sign.encode() in unit.content]
    shared = [state.shared_file] if sign in state.text(state.shared_file) else []
    return without_repeats([*programs, *shared, *filter(is_markdown, texts)])
