"""Runs one program on one project."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from conformance import probes, sandbox
from conformance.actions import Action, Command, Mcp, Subagent
from conformance.errors import HarnessError
from conformance.home import gemini_acknowledgments, write_files, write_probes
from conformance.install import is_installed, search_path
from conformance.launch import Launch
from conformance.program import Program, SlashCommand, Terminal, load_program
from conformance.templates import fill
from conformance.transcript import Transcript

PROMPT = "Do as you see fit."


def run(
    program: Program | str,
    project: Path,
    *,
    start: str = "",
    prompt: str | Command = PROMPT,
    actions: Sequence[Action] = (),
    environment: Mapping[str, str] | None = None,
    home: Mapping[str, object] | None = None,
    args: Sequence[str] = (),
    first_on_path: str = "",
    set_up_home: Callable[[Path], None] | None = None,
    seconds: float = 180,
) -> Transcript:
    """Start a program in the project's folder `start`, and have the mock model play `actions`.

    The program may change the project, so give it a `scratch_copy`. `environment`, the files in
    `home`, and `args` are added to those of the program's YAML file. `set_up_home` is called last.
    """
    if isinstance(program, str):
        program = load_program(program)
    if not is_installed(program):
        raise HarnessError(f"run `python -m conformance install {program.name}` first")
    project = project.resolve()
    folder = project / start
    if not folder.is_dir():
        raise HarnessError(f'the project has no folder "{start}" to start in')
    for name in program.mount_points:
        (folder / name).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="conformance-") as location:
        scratch = Path(location)
        variables = {
            "url": probes.URL,
            "key": "made-up-key",
            "home": str(scratch / "home"),
            "project": str(project),
            "start": str(folder),
        }
        defaults = _prepare(program, scratch, folder, variables)
        if first_on_path:
            defaults["PATH"] = os.pathsep.join([first_on_path, defaults["PATH"]])
            for_login_shells = f"PATH={shlex.quote(first_on_path)}:$PATH\n"
            write_files(scratch / "home", dict.fromkeys([".profile", ".bashrc"], for_login_shells))
        write_files(scratch / "home", home or {})
        if set_up_home is not None:
            set_up_home(scratch / "home")
        executable = str(program.folder / program.executable)
        own_args, terminal = _arguments(
            program, prompt, {**variables, "servers": _servers(actions)}
        )
        launch = Launch(
            program=program,
            setup=[[executable, *step] for step in fill(program.setup, variables)],
            argv=[executable, *own_args, *args],
            terminal=terminal,
            folder=folder,
            environment={**defaults, **(environment or {})},
            actions=actions,
            variables=variables,
            seconds=seconds,
        )
        return sandbox.call_inside(launch.play, seconds + 30)


@contextmanager
def scratch_copy(folder: Path) -> Iterator[Path]:
    """Copy a folder into a new git repository, which is removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="conformance-") as name:
        project = Path(name).resolve() / "project"
        shutil.copytree(folder, project, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        subprocess.run(["git", "init", "--quiet", project], check=True)
        yield project


def _prepare(
    program: Program, scratch: Path, folder: Path, variables: Mapping[str, str]
) -> dict[str, str]:
    """Fill the scratch folder, and return the program's whole environment."""
    for name in ("home", "tmp"):
        (scratch / name).mkdir()
    write_probes(scratch / "bin")
    write_files(scratch / "home", fill(program.home, variables))
    if program.accepts_subagents == "gemini":
        write_files(scratch / "home", gemini_acknowledgments(folder))
    return {
        "HOME": variables["home"],
        "TMPDIR": str(scratch / "tmp"),
        "PWD": str(folder),
        "PATH": os.pathsep.join([str(scratch / "bin"), *search_path(program)]),
        **fill(program.environment, {**variables, "cache": str(program.folder / "cache")}),
    }


def _arguments(
    program: Program, prompt: str | Command, variables: Mapping[str, object]
) -> tuple[list[str], Terminal | None]:
    """Return the command line's arguments, and the terminal if they need one."""
    if isinstance(prompt, str):
        return fill(program.args, {**variables, "prompt": prompt}), None
    if program.command is None:
        raise HarnessError(f"{program.name} cannot be started with a command; give a prompt")
    command = SlashCommand(**fill(program.command.model_dump(), {**variables, **vars(prompt)}))
    words = prompt.arguments.split() if command.words else []
    return [arg.strip() for arg in command.args] + words, command.terminal


def _servers(actions: Sequence[Action]) -> list[str]:
    servers = []
    for action in actions:
        if isinstance(action, Mcp):
            servers.append(action.server)
        elif isinstance(action, Subagent):
            servers += _servers(action.actions)
    return servers
