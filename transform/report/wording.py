"""Small pieces of English that reports share."""


def plural(count: int, noun: str) -> str:
    """Return a count with its noun, such as "1 file" or "1,200 files"."""
    if count == 1:
        return f"1 {noun}"
    ending = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending}"


def clipped(text: str, length: int) -> str:
    """Cut a text to `length` characters, and say how many were cut."""
    if len(text) <= length:
        return text
    return f"{text[:length]}... ({len(text) - length:,} more)"


def join_nonempty(separator: str, *parts: str) -> str:
    return separator.join([part for part in parts if part])
