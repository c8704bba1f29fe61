"""The plan as a patch. At the git root, `git apply` makes the same tree of it as `apply` does."""

import zlib
from base64 import b85encode
from collections.abc import Callable, Collection, Iterator
from functools import cache
from hashlib import sha1
from string import ascii_lowercase, ascii_uppercase

from transform.core.diagnostics import Findings
from transform.core.files import File
from transform.core.git import git_root
from transform.core.paths import inside, join
from transform.core.secrets import secret_lines_in_bytes
from transform.formats.lines import Lines
from transform.formats.structured import is_structured
from transform.formats.text import canonical
from transform.report.file_diff import file_data
from transform.report.hunks import find_hunks, unified_diff
from transform.report.style import Style
from transform.report.summary import with_renames
from transform.sync.plan import Plan, Role, Write

# Latin-1 carries every byte through `str` unchanged.
_RAW = "latin-1"
_NO_BLOB = "0" * 40
# Each line of a binary patch starts with a letter for its length: A is 1 byte, and z is 52.
_LENGTH_LETTERS = ascii_uppercase + ascii_lowercase
_BYTES_PER_LINE = len(_LENGTH_LETTERS)


def render(plan: Plan, style: Style) -> bytes:
    if plan.blocked:
        return b""
    writes = [write for write in plan.writes if write.role is not Role.LOCAL]
    if not style.allow_secrets:
        writes = [write for write in writes if not write.private]
    writes = with_renames(writes)
    if not style.allow_secrets:
        _refuse_secrets(writes)

    root = git_root(plan.target) or plan.target
    target_from_root = inside(root, plan.target) or ""
    pieces: list[str] = []
    for write in writes:
        pieces += _file_patch(write, target_from_root)
    return "".join(pieces).encode(_RAW)


def _file_patch(write: Write, folder: str) -> Iterator[str]:
    path = join(folder, write.path)
    old_path = join(folder, write.moved_from or write.path)
    old_name = _quote_name(f"a/{old_path}")
    new_name = _quote_name(f"b/{path}")
    yield f"diff --git {old_name} {new_name}\n"
    yield _mode_header(write)
    if write.moved_from:
        yield f"rename from {_quote_name(old_path)}\nrename to {_quote_name(path)}\n"

    old = file_data(write.before)
    new = file_data(write.after)
    if old == new:
        return
    if _is_binary(write):
        yield f"index {_blob_id(write.before)}..{_blob_id(write.after)}\n"
        yield from _binary_patch(new)
        return

    yield f"--- {old_name}\n" if write.before else "--- /dev/null\n"
    yield f"+++ {new_name}\n" if write.after else "+++ /dev/null\n"
    old_lines = Lines(old)
    new_lines = Lines(new)
    yield unified_diff(find_hunks(old_lines, new_lines), old_lines, new_lines).decode(_RAW)


def _quote_name(name: str) -> str:
    raw = name.encode().decode(_RAW)
    if '"' not in raw and " " not in raw:
        return raw
    escaped = raw.replace('"', '\\"')
    return f'"{escaped}"'


def _mode_header(write: Write) -> str:
    old_mode = _git_mode(write.before)
    new_mode = _git_mode(write.after)
    if write.before is None:
        return f"new file mode {new_mode}\n"
    if write.after is None:
        return f"deleted file mode {old_mode}\n"
    if old_mode != new_mode:
        return f"old mode {old_mode}\nnew mode {new_mode}\n"
    return ""


def _git_mode(file: File | None) -> str:
    return "100755" if file and file.executable else "100644"


def _is_binary(write: Write) -> bool:
    return b"\0" in file_data(write.before) or b"\0" in file_data(write.after)


def _blob_id(file: File | None) -> str:
    if file is None:
        return _NO_BLOB
    header = b"blob %d\0" % len(file.data)
    return sha1(header + file.data, usedforsecurity=False).hexdigest()


def _binary_patch(data: bytes) -> Iterator[str]:
    yield f"GIT binary patch\nliteral {len(data)}\n"
    compressed = zlib.compress(data)
    for start in range(0, len(compressed), _BYTES_PER_LINE):
        chunk = compressed[start : start + _BYTES_PER_LINE]
        yield _LENGTH_LETTERS[len(chunk) - 1] + b85encode(chunk, pad=True).decode() + "\n"
    yield "\n"


def _refuse_secrets(writes: list[Write]) -> None:
    findings = Findings()
    find_secrets = cache(secret_lines_in_bytes)  # several files often have the same text
    for write in writes:
        exposed = _exposed_secrets(write, find_secrets)
        if exposed:
            cause = "the patch would show a literal credential, and a patch cannot be masked"
            fix = "use another format, or --allow-secrets if the command has it"
            findings.error(cause, fix, write.path, exposed[0])
    findings.raise_errors()


def _exposed_secrets(write: Write, find_secrets: Callable[..., Collection[int]]) -> list[int]:
    """Return the numbers of the lines, old and then new, at which a patch shows a credential."""
    old = canonical(file_data(write.before))
    new = canonical(file_data(write.after))
    is_settings = is_structured(write.path)
    old_secrets = find_secrets(old, settings=is_settings)
    new_secrets = find_secrets(new, settings=is_settings)
    if not old_secrets and not new_secrets:
        return []
    if _is_binary(write):
        return [*old_secrets, *new_secrets]

    old_shown: set[int] = set()
    new_shown: set[int] = set()
    for hunk in find_hunks(Lines(old), Lines(new)):
        old_shown.update(index + 1 for index in hunk.old)
        new_shown.update(index + 1 for index in hunk.new)
    old_exposed = [line for line in old_secrets if line in old_shown]
    new_exposed = [line for line in new_secrets if line in new_shown]
    return old_exposed + new_exposed
