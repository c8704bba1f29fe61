"""The names that a new file may have, so that the project checks out on every system."""

import re
import unicodedata

from transform.core.diagnostics import user_error
from transform.core.lazy_regex import lazy_regex

_MAX_NAME_BYTES = 255
_WINDOWS_REFUSES = lazy_regex(
    r'(?P<sign>[<>:"|?*])|(?P<ending>[. ]$)'
    r"|^(?P<device>con|prn|aux|nul|(?:com|lpt)[1-9¹²³]) *(?:\.|$)",
    re.IGNORECASE,
)


def folded(name: str) -> str:
    """Return a form that is equal for all the names that macOS or Windows take for the same."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFD", name).casefold()


def refuse_unportable(name: str, path: str) -> None:
    """Refuse a name that some system cannot hold. The error is reported for `path`."""
    if cause := why_unportable(name):
        fix = "shorten it" if len(name.encode()) > _MAX_NAME_BYTES else "rename it"
        raise user_error(cause, fix, path)


def why_unportable(name: str) -> str:
    """Return why some system cannot hold a name, or "" if all can."""
    if len(name.encode()) > _MAX_NAME_BYTES:
        return f"has a name of more than {_MAX_NAME_BYTES} bytes"
    found = _WINDOWS_REFUSES.search(name)
    if found is None:
        return ""
    if found["sign"]:
        what = f"a name with the sign {found['sign']}"
    elif found["ending"]:
        what = "a name that ends in a dot or a space"
    else:
        what = f'the name "{found["device"]}", which it keeps for a device'
    return f"cannot be checked out on Windows, which refuses {what}"
