"""Prepare text for SQLite's tokenizer, which knows only words between spaces.

Chinese, Japanese and Korean do not put spaces around words. A stretch of such text is called a
run, and it is indexed by its bigrams: each character together with the next.
"""

import re
import unicodedata
from array import array
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_letters, digits

TOKENIZER = "porter unicode61 remove_diacritics 0"  # `fold` has already removed the diacritics

# Han, kana and Hangul, for use in a character class.
UNSPACED = (
    "\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
)
LINE_WRAP = r"\n[ \t]*"
# A line may be wrapped in the middle of a word, so a run goes on after a line break.
RUN = re.compile(f"([{UNSPACED}]+(?:{LINE_WRAP}[{UNSPACED}]+)*)")

_ACCENTS = "\u0300-\u036f"
_COMBINING_MARKS = f"{_ACCENTS}\u3099\u309a\uff9e\uff9f"
_HANGUL_JAMO = "\u1100-\u11ff"
_EMOJI = "\U0001f000-\U0001faff"  # SQLite takes the newer ones for letters
# Accented letters, ligatures, and full-width and half-width forms.
_VARIANTS = (
    f"\xc0-\xd6\xd8-\xf6\xf8-\u024f{_HANGUL_JAMO}\u1e00-\u1eff\uf900-\ufb06"
    f"\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uff9d{_EMOJI}"
)
_MARK_OR_VARIANT = re.compile(f"[{_COMBINING_MARKS}{_VARIANTS}]")
# It is slow to compile and most texts never need it, so that is left to the first use.
_FOLDABLE = rf"\\u[0-9a-fA-F]{{4}}|[{_HANGUL_JAMO}]+|.[{_COMBINING_MARKS}]+|[{_VARIANTS}]"

# All but the first part of a camelCase word. To look for the rare capital first is much faster.
_CAMEL_CASE_TAIL = re.compile(r"[A-Z](?<=[a-z0-9].)[A-Za-z]+")
_LONGEST_FIRST_PART = 30
_ALPHANUMERIC = ascii_letters + digits


def fold(text: str) -> str:
    """Return the text without accents, ligatures, width variants and JSON's Unicode escapes."""
    has_variants = not text.isascii() and _MARK_OR_VARIANT.search(text) is not None
    if not has_variants and "\\u" not in text:
        return text
    return re.sub(_FOLDABLE, lambda found: _fold_piece(found[0]), text)


@lru_cache(maxsize=10_000)
def _fold_piece(piece: str) -> str:
    if piece.startswith("\\u"):
        piece = chr(int(piece.removeprefix("\\u"), 16))
    decomposed = unicodedata.normalize("NFKD", piece)
    unaccented = re.sub(f"[{_ACCENTS}]", "", decomposed)
    composed = unicodedata.normalize("NFC", unaccented)
    return re.sub(f"[\0\ud800-\udfff{_EMOJI}]", " ", composed)


def original_offsets(text: str, offsets: list[int]) -> list[int]:
    """Translate ascending offsets into `fold(text)` to offsets into `text`."""
    pieces = re.finditer(_FOLDABLE, text)
    piece = next(pieces, None)
    shift = 0
    originals = []
    for offset in offsets:
        while piece and piece.start() < offset + shift:
            shift += len(piece[0]) - len(_fold_piece(piece[0]))
            piece = next(pieces, None)
        originals.append(offset + shift)
    return originals


def indexable(text: str) -> str:
    """Return the words of a text, the parts of its camelCase words and the bigrams of its runs."""
    spaced_pieces, wrapped_runs = split_runs(fold(text))
    spaced = " ".join(spaced_pieces)
    # One substitution for all runs is faster than one for each.
    runs = re.sub(LINE_WRAP, "", " ".join(wrapped_runs)).split()
    return " ".join([spaced, *_all_camel_case_parts(spaced), bigrams(runs)])


def split_runs(text: str) -> tuple[list[str], list[str]]:
    """Return the pieces of a text that stand between its runs, and the runs."""
    pieces = RUN.split(text)
    return pieces[0::2], pieces[1::2]


def camel_case_parts(word: str) -> list[str]:
    return re.split(r"(?<=[a-z0-9])(?=[A-Z])", word)


def _all_camel_case_parts(text: str) -> list[str]:
    parts = []
    for tail in _CAMEL_CASE_TAIL.finditer(text):
        before = text[max(0, tail.start() - _LONGEST_FIRST_PART) : tail.start()]
        word_start = len(before.rstrip(_ALPHANUMERIC))
        parts.append(before[word_start:])
        parts.extend(camel_case_parts(tail[0]))
    return parts


def bigrams(runs: Sequence[str]) -> str:
    """Pair each character with the next in its run, so that "abc" becomes "ab bc c"."""
    firsts = "".join(runs)
    seconds = "".join([run[1:] + " " for run in runs])
    # Each bigram takes three slots: first, second and a space. Slice assignment fills them in C.
    slots = _code_points(" ") * (3 * len(firsts))
    slots[0::3] = _code_points(firsts)
    slots[1::3] = _code_points(seconds)
    return slots.tobytes().decode("utf-32-le")


def _code_points(text: str) -> "array[int]":
    return array("I", text.encode("utf-32-le"))
