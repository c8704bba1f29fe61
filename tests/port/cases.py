"""Random arguments for each function of fixtures/port/programs/probe.py."""

import json
import re
import struct

LETTERS = [*"abAB01_ -+.\n\t\r'\"\\ßéЖ中😀～²٤", "\x1c", "\xa0", "\ufeff", "\u2028", "\x7f"]
_PIECES = (
    r"a b A é 中 😀 - . \. \w \W \d \D \s \S [ab] [^a\s] [\w-] [^\W\d] [\Sb] [0-9a] [\]^] \n { ]"
)
_ANCHORS = ["^", "$", r"\A", r"\Z", r"\b", r"\B", "(?=a)", "(?<!b)"]


def _text(random, longest=8, letters=LETTERS):
    return "".join(random.choices(letters, k=random.randint(0, longest)))


def _spec(random, types, precisions):
    align = random.choice(["", "", "<", ">", "^", "*^", "=", "😀>"])
    sign = random.choice(["", "", "+", " "])
    width = random.choice(["", "", "9", "012"])
    kind = random.choice(types)
    grouping = random.choice(["", "", ",", "_"]) if kind in "df%" else ""
    return align + sign + width + grouping + random.choice(precisions) + kind


def _float(random):
    exact = random.randint(-4000, 4000) / random.choice([1, 2, 8, 10, 100, 1000])
    # The last byte holds the sign and most of the exponent, which is kept moderate.
    (anything,) = struct.unpack("d", random.randbytes(7) + bytes([random.randrange(0x30, 0x50)]))
    return random.choice([exact, exact, exact * 10.0 ** random.randint(-9, 20), anything])


def floats(random):
    spec = _spec(random, ["", *"feEgG%"], ["", ".0", ".1", ".2", ".7"])
    return [_float(random), random.randint(-2, 4), spec, random.choice([0.5, -3.0, 0.1, 7.0])]


def ints(random):
    value = random.randint(-(10 ** random.randint(0, 14)), 10 ** random.randint(0, 14))
    return [
        value,
        random.randint(0, 3),
        _spec(random, ["", *"dxXbof"], [""]),
        random.randint(-9, 9),
    ]


def parsed(random):
    values = [0, 1, -3, 7, 0.0, -0.0, 2.0, -3.0, 0.5, True, None, "ab", [1, 2.0]]
    return [random.choice(values), random.choice(values), random.randrange(8)]


def numerals(random):
    return [_text(random, 5, [*"0123_-+.e ٤", "inf", "nan", "0x", "\n"])]


def texts(random):
    return [_text(random), _text(random, 2) or "a", random.randint(-4, 4), random.randint(-9, 9)]


def lists(random):
    items = [random.randrange(9) for _ in range(random.randrange(7))]
    return [items, random.randint(-8, 8), random.randint(-8, 8), random.randint(-3, 3)]


def _sequence(random):
    repeats = ["", "", "", "+", "*", "?", "{2}", "{,2}", "+?"]
    parts = [random.choice(_PIECES.split()) + random.choice(repeats) for _ in range(3)]
    return "".join(parts[: random.randint(1, 3)])


def patterns(random):
    forms = ["{}", "({})", "{}|{}", "({})({})", "(?P<n>{})(?P=n)", "(?:{}|{}) ", "(a)?{}"]
    pattern = random.choice(forms).format(_sequence(random), _sequence(random))
    pattern = random.choice(["", "", *_ANCHORS]) + pattern + random.choice(["", "", *_ANCHORS])
    flags = random.choice([0, 0, re.I, re.M, re.S, re.A, re.X, re.M | re.S])
    return [pattern, int(flags), _text(random, letters=[*"aabbAé中😀1٤ .-\n\r_]{"])]


def _value(random, depth=0):
    if depth > 2 or (depth and random.random() < 0.6):
        return random.choice([None, True, random.randint(-9, 9), _float(random), _text(random)])
    items = [_value(random, depth + 1) for _ in range(random.randrange(4))]
    return random.choice([items, {_text(random, 2, "ab12é😀～"): item for item in items}])


def documents(random):
    text = json.dumps(_value(random), ensure_ascii=random.random() < 0.5)
    cut = random.randrange(len(text))
    damaged = text[:cut] + random.choice(',]}":') + text[cut:]
    return [
        random.choice([text, text, damaged]),
        random.choice([None, 0, 2]),
        random.random() < 0.5,
    ]


def dates(random):
    day = f"{random.randint(1972, 2100)}-{random.randint(1, 12):02}-{random.randint(1, 31):02}"
    time = random.choice(["", "T23:59", " 01:02:03", "T12:00:00.5", "T08:30:00Z", "T08:30-05:30"])
    return [day + time, random.randint(-400, 400), random.randint(-200_000, 200_000)]


def _path(random):
    names = ["a", "b.md", ".", "..", ".rc", "c.tar.gz", "中", "/"]
    path = "/".join(random.choices(names, k=random.randrange(4)))
    return re.sub("^/+", "/", path)


def paths(random):
    return [_path(random), _path(random)]
