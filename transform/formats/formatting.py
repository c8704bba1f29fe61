"""This module tells a formatter's changes to a text from a person's."""

import re
from html import unescape
from urllib.parse import unquote

from transform.core.diagnostics import TransformError
from transform.formats import markdown
from transform.formats.front_matter import Page
from transform.formats.normal_form import NormalForm, normal_form


def same_but_for_formatting(path: str, original: str, other: str) -> bool:
    """Tell whether a formatter or a white-space fixer could have made `other` from `original`."""
    if not markdown.is_markdown(path):
        return _stripped_lines(original) == _stripped_lines(other)
    old_page = Page.split(original)
    new_page = Page.split(other)
    old_body = normal_form(old_page.body)
    new_body = normal_form(new_page.body)
    # Formatters sort link definitions, move them to the end of the file, and drop unused ones.
    if not new_body.definitions <= old_body.definitions:
        return False
    if old_page.head and not new_page.head:
        return _has_only_ruined_the_front_matter(old_page.head, old_body, new_body)
    return (
        new_body.words == old_body.words
        and new_body.list_depths == old_body.list_depths
        and _same_front_matter(old_page, new_page)
    )


def lost_front_matter(path: str, original: str, other: str) -> bool:
    """Tell whether `original` is Markdown with front matter, and `other` has none."""
    if not markdown.is_markdown(path):
        return False
    return bool(Page.split(original).head) and not Page.split(other).head


def _stripped_lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def _has_only_ruined_the_front_matter(head: str, body: NormalForm, new: NormalForm) -> bool:
    """Tell whether `new` is the same body, below the words of the old front matter.

    A formatter that does not know front matter takes it for a rule, a heading and a list.
    """
    items_in_the_ruins = len(new.list_depths) - len(body.list_depths)
    if new.list_depths[items_in_the_ruins:] != body.list_depths:
        return False
    if not new.words.endswith(body.words):
        return False
    ruins = new.words.removesuffix(body.words)
    return _letters_and_digits(ruins) == _letters_and_digits(head)


def _letters_and_digits(text: str) -> str:
    return re.sub(r"[\W_]+", "", unquote(unescape(text))).lower()


def _same_front_matter(old: Page, new: Page) -> bool:
    if _stripped_lines(old.head) == _stripped_lines(new.head):
        return True
    try:
        return old.meta() == new.meta() and _comments(old.head) == _comments(new.head)
    except TransformError:
        return False


def _comments(head: str) -> list[str]:
    return [comment.strip() for comment in re.findall(r"(?:^|\s)#(.*)", head)]
