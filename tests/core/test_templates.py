from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from transform import TransformError
from transform.core.templates import Templates
from transform.formats.text import decode
from transform.mapping.filters import FILTERS

NAMES = "a", "true", "none", "not", "self"
PIECES = ["x", " ", "\n", "\r\n", "{", "}", "{{ a | kebab }}", *(f"{{{{ {n} }}}}" for n in NAMES)]


def rendered(template):
    with suppress(TransformError):
        return Templates([], FILTERS, decode).inline(template, dict.fromkeys(NAMES, "Two words"))
    return None


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=5).map("".join))
def test_the_shortcut_for_plain_names_agrees_with_jinja(template):
    assert rendered(template) == rendered("{{ '' }}" + template)
