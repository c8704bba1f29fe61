"""The names that a new file may have, so that the project checks out on every system."""

import re
import unicodedata

from transform.core.diagnostics import user_error

_LONGEST = 255
_WINDOWS_REFUSES = re.compile(
    r'(?P<sign>[<>:"|?*])|(?P<ending>[. ]$)'
    r"|^(?P<device>con|prn|aux|nul|(?:com|lpt)[1-9¹²³]) *(?:\.|$)",
    re.IGNORECASE,
)
_WHY = {
    "sign": "a name with the sign {}",
    "ending": "a name that ends in a dot or a space",
    "device": 'the name "{}", which it keeps for a device',
}


def folded(name: str) -> str:
    """Equal for names that macOS or Windows take for the same."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFD", name).casefold()


def refuse_unportable(name: str, path: str) -> None:
    if len(name.encode()) > _LONGEST:
        raise user_error(f"has a name of more than {_LONGEST} bytes", "shorten it", path)
    found = _WINDOWS_REFUSES.search(name)
    if found and found.lastgroup:
        why = _WHY[found.lastgroup].format(found[found.lastgroup])
        raise user_error(
            f"cannot be checked out on Windows, which refuses {why}", "rename it", path
        )
