"""Fills the scratch home of a run."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from conformance import probes
from conformance.errors import HarnessError

_CHECKOUT = Path(__file__).parent.parent


def write_files(home: Path, files: Mapping[str, object]) -> None:
    """Write text as it is, and any other value as JSON."""
    for path, content in files.items():
        file = home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=2)
        file.write_text(text, encoding="utf-8")


def write_probes(folder: Path) -> None:
    """Make the commands `probe-server` and `probe-hook`, so that projects need no local path."""
    for role in ("server", "hook"):
        command = shlex.join([sys.executable, "-I", "-S", probes.__file__, role])
        write_files(folder, {f"probe-{role}": f'#!/bin/sh\nexec {command} "$@"\n'})
        (folder / f"probe-{role}").chmod(0o755)


def in_home(home: Path, *arguments: str) -> list[dict[str, Any]]:
    """Run transform with `--user` in a scratch home, and return its diagnostics."""
    command = [sys.executable, "-m", "transform", *arguments, "--user", "--format", "json"]
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "PYTHONPATH": str(_CHECKOUT)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise HarnessError(f"transform failed in the scratch home:\n{done.stdout}{done.stderr}")
    diagnostics: list[dict[str, Any]] = json.loads(done.stdout)["diagnostics"]
    return diagnostics


def gemini_acknowledgments(folder: Path) -> dict[str, object]:
    """Return the file that Gemini CLI saves once the user accepts each subagent of a folder."""
    checksums = {}
    for file in sorted(folder.glob(".gemini/agents/*.md")):
        content = file.read_bytes()
        if name := re.search(rb"""^name: *["']?([\w-]+)""", content, re.MULTILINE):
            checksums[name[1].decode()] = hashlib.sha256(content).hexdigest()
    return {".gemini/acknowledgments/agents.json": {str(folder): checksums}}
