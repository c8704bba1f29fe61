"""Arbitrary text as a TypeScript string, property key or comment."""

import re

_UNPRINTABLE = "\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff"
_SPECIAL_INSIDE = {
    '"': re.compile(rf'[\\{_UNPRINTABLE}"]'),
    "'": re.compile(rf"[\\{_UNPRINTABLE}']"),
    "`": re.compile(rf"[\\{_UNPRINTABLE}`]|\$(?=\{{)"),
}
_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}


def escaped(text: str, quote: str) -> str:
    return _SPECIAL_INSIDE[quote].sub(_escape, text)


def _escape(found: re.Match[str]) -> str:
    character = found[0]
    if character.isprintable():
        return "\\" + character
    return _ESCAPES.get(character, f"\\u{ord(character):04x}")


def quoted(text: str) -> str:
    quote = "'" if '"' in text and "'" not in text else '"'
    return quote + escaped(text, quote) + quote


def is_identifier(name: str) -> bool:
    return name.isascii() and name.isidentifier()


def property_key(name: str) -> str:
    return name if is_identifier(name) else quoted(name)


def object_entry(name: str, value: str) -> str:
    return name if name == value else f"{property_key(name)}: {value}"


def line_comment(text: str) -> str:
    # "/" would start a directive, and "@ts-" an order to the compiler.
    return "//" + re.sub(r"^/|(?<=@)(?=ts-)", r" \g<0>", _printable(text))


def doc_comment(text: str) -> str:
    lines = [_printable(line).replace("*/", "*\\/").rstrip() for line in text.strip().split("\n")]
    if len(lines) == 1:
        return f"/** {lines[0]} */"
    body = "".join(f" * {line}\n" for line in lines)
    return f"/**\n{body} */"


def _printable(text: str) -> str:
    return re.sub(f"[{_UNPRINTABLE}]", " ", text)
