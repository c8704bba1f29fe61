"""The names that a shell offers when the user presses Tab."""

from typer import Context

from transform.core.diagnostics import TransformError


def complete_mappings() -> list[str]:
    from transform.mapping.load import built_in_names

    return built_in_names()


def complete_jobs(context: Context) -> list[str]:
    from transform.api.target import locate
    from transform.jobs.config import read_jobs
    from transform.sync.workspace import Workspace

    try:
        workspace = Workspace(locate(context.params.get("target")))
        return list(read_jobs(workspace))
    except TransformError:
        return []  # the command itself says what is wrong
