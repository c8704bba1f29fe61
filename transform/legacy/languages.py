"""Tell the language of a text, as far as its script shows it."""

import unicodedata
from collections import Counter

LATIN = "Latin script"
CHINESE = "Chinese"
JAPANESE = "Japanese"

_LANGUAGES = {"CJK": CHINESE, "HIRAGANA": JAPANESE, "KATAKANA": JAPANESE, "HANGUL": "Korean"}
# Technical text in any language is full of Latin names, and Japanese is full of Han characters.
_MIN_SHARE = 0.1


def language_of(text: str) -> str:
    """Return a language or a script, or "" if the text has no letters."""
    letters: Counter[str] = Counter()
    for character, count in Counter(text).items():
        if character.isalpha():
            script, _, _ = unicodedata.name(character, "LATIN").partition(" ")
            letters[_LANGUAGES.get(script, f"{script.title()} script")] += count

    if letters[JAPANESE] > _MIN_SHARE * letters[CHINESE]:
        letters[JAPANESE] += letters.pop(CHINESE, 0)
    for language, count in letters.most_common():
        if language != LATIN and count > _MIN_SHARE * letters.total():
            return language
    return LATIN if letters else ""


def is_foreign(query_language: str, document_language: str) -> bool:
    if (query_language, document_language) == (CHINESE, JAPANESE):
        return False  # Japanese keywords are often all Han characters
    return bool(query_language and document_language) and query_language != document_language
