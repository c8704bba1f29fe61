"""This module makes identifiers from free text. Letters of every script are kept."""

import re


def words(text: str) -> list[str]:
    """Split a text into words, also where camel case joins them."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", text)
    return re.findall(r"[^\W_]+", spaced)


def kebab(text: str) -> str:
    return "-".join(words(text)).lower()


def snake(text: str) -> str:
    return "_".join(words(text)).lower()


def is_job_name(name: str) -> bool:
    """Tell whether a name is fit for a job, and so for a folder and for an HTML comment."""
    return re.fullmatch(r"[^\W_](?:[\w.-]{0,62}\w)?", name) is not None and "--" not in name
