import pytest

from transform import TransformError
from transform.formats.text import Text, canonical

CONTENT = "é 日本 😀\nsecond\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bom", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")],
)
def test_a_text_is_saved_the_way_it_came(bom, encoding, line_end):
    def saved(content):
        return (bom + content.replace("\n", line_end)).encode(encoding)

    text = Text.decode(saved(CONTENT))
    assert text.content == CONTENT
    assert text.encode(CONTENT + "third\n") == saved(CONTENT + "third\n")
    assert canonical(saved(CONTENT)) == CONTENT.encode()


def test_only_the_first_bom_is_no_content():
    assert Text.decode("\ufeff\ufeffa".encode()).content == "\ufeffa"


@pytest.mark.parametrize(
    ("data", "cause", "line"),
    [
        (b"a\n\xe9\n", "is not UTF-8 text", 2),
        (b"\xef\xbb\xbfa\nb\n\xe9", "is not UTF-8 text", 3),
        (b"\xff\xfea\x00\n\x00b", "is not UTF-8 text", 2),
        ("a\nb".encode("utf-16-le"), "holds NUL bytes, so it is not text", 1),
        ("\ufeffa".encode("utf-32-le"), "holds NUL bytes, so it is not text", 1),
    ],
)
def test_other_encodings_are_refused(data, cause, line):
    with pytest.raises(TransformError) as raised:
        Text.decode(data)
    (diagnostic,) = raised.value.diagnostics
    assert (diagnostic.cause, diagnostic.line) == (cause, line)
