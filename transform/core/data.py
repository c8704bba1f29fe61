"""This module finds the built-in mappings and templates, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

MAPPINGS = _DATA / "mappings"
TEMPLATES = _DATA / "templates"
