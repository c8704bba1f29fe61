"""This module reads dates as people write them, and never guesses which number is the month."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

from transform.core.diagnostics import user_error

# These are strings, so that only a run that reads a date compiles them.
_DAYS = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)? (?P<month>[a-z]{3,})\.?,? (?P<year>\d{4})",
    r"(?P<month>[a-z]{3,})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = r"""(?x:
    (?: T | ,?[ ] ) (?P<hour>\d\d?) (?P<clock> :\d\d (?: :\d\d (?:\.\d+)? )? )
    (?: [ ]? (?P<half>am|pm) )?
    (?: [ ]? (?: (?P<utc>Z|UTC|GMT) | (?P<sign>[-+]) (?P<hours>\d\d?) :? (?P<minutes>[0-5]\d)? ) )?
)?"""
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)


def read_date(text: str, form: str = "") -> date:
    """Return a date, with its time if the text has one. `form` is a format of `strptime`."""
    text = " ".join(text.split())
    if form:
        return _read_in_form(text, form)
    for day in _DAYS:
        if found := re.fullmatch(_WEEKDAY + day + _TIME, text, re.IGNORECASE | re.ASCII):
            try:
                return _moment(found)
            except ValueError as error:
                raise user_error(f'"{text}" is not a date: {error}', "correct it") from None
    if re.match(r"\d\d?[-/.]\d\d?[-/.]\d", text):
        cause = f'"{text}" does not say which number is the day'
    else:
        cause = f'"{text}" is not a date in a known form'
    raise user_error(cause, 'write it as 2020-01-31, or give its form: date(read="%d/%m/%Y")')


def date_or_text(text: str) -> date | str:
    """Return the date that a YAML timestamp means, or its text if there is no such day."""
    with suppress(ValueError):
        if found := re.fullmatch(_DAYS[0] + _TIME, text, re.IGNORECASE):
            return _moment(found)
    return str(text)


def iso_text(value: Any) -> str:
    """Write a date or a time for JSON, which has neither."""
    if isinstance(value, date | time):
        return value.isoformat()
    raise TypeError(f"JSON cannot hold {value!r}")


def _read_in_form(text: str, form: str) -> date:
    try:
        moment = datetime.strptime(text, form)
    except ValueError:
        cause = f'"{text}" is not a date of the form "{form}"'
        raise user_error(cause, "correct the date or the form") from None
    has_time = re.search(r"%[HIXc]", form) is not None
    return moment if has_time else moment.date()


def _moment(found: re.Match[str]) -> date:
    day = date(int(found["year"]), _month(found["month"]), int(found["day"]))
    if not found["hour"]:
        return day
    hour = int(found["hour"])
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"].lower() == "pm" else 0)
    offset = "Z" if found["utc"] else ""
    if found["sign"]:
        offset = f"{found['sign']}{found['hours']:0>2}:{found['minutes'] or '00'}"
    return datetime.combine(day, time.fromisoformat(f"{hour:02}{found['clock']}{offset}"))


def _month(written: str) -> int:
    if written.isdigit():
        return int(written)
    for number, name in enumerate(_MONTHS, start=1):
        if name.startswith(written.lower()):
            return number
    raise ValueError(f"there is no month {written}")
