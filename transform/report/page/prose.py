"""Markdown as HTML for a reviewer, who has to see every word that an agent will read.

No text from the file gets into an attribute, so nothing in the result runs, loads or leads away.
"""

import re
from collections.abc import Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock, table
from markdown_it.token import Token
from markdown_it.utils import EnvType, OptionsDict

from transform.core.secrets import MASK, mask
from transform.report.terminal import UNSAFE_CHARACTER, escape_unsafe

_DEEPEST_NESTING = 40
_PAGE_HEADING_LEVELS = 2
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_COMMENT_OR_TAG = re.compile(r"&lt;!--.*?(?:--&gt;|$)|&lt;/?[A-Za-z][\w-]*&gt;")


def to_html(markdown: str) -> str:
    """Render a text with its credentials masked. Each top block has its lines in `data-lines`."""
    text = mask(markdown).replace(MASK, "•" * len(MASK))  # asterisks would be read as emphasis
    tokens = _PARSER.parse(text)
    if any(token.level >= _DEEPEST_NESTING - 1 for token in tokens):
        html = f"<pre>{escape(text)}</pre>"  # the parser drops what lies deeper
    else:
        for token in tokens:
            _fit_into_the_page(token)
        html = _PARSER.renderer.render(tokens, _PARSER.options, {})
    return re.sub(UNSAFE_CHARACTER, _marked_escape, html)


def _fit_into_the_page(token: Token) -> None:
    if token.type in ("heading_open", "heading_close"):
        token.tag = f"h{min(int(token.tag[1]) + _PAGE_HEADING_LEVELS, 6)}"
    elif token.type in ("th_open", "td_open"):
        token.attrs.clear()  # the page's policy forbids the style that aligns a column
    elif token.type == "list_item_open" and token.info:
        token.attrSet("value", int(token.info))  # the number as written

    if token.level == 0 and token.map:
        start, end = token.map
        token.attrSet("data-lines", f"{start + 1} {end}")


def _marked_escape(character: re.Match[str]) -> str:
    return f'<mark class="unseen">{escape_unsafe(character.group())}</mark>'


class _Renderer(RendererHTML):
    """This renderer writes out what the usual one keeps in attributes."""

    def text(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        html = escape(tokens[idx].content, quote=False)
        return _COMMENT_OR_TAG.sub(r'<span class="markup">\g<0></span>', html)

    def link_open(
        self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType
    ) -> str:
        env["address"] = " ".join(str(value) for value in tokens[idx].attrs.values())
        return "<u>"

    def link_close(
        self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType
    ) -> str:
        return f'</u> <span class="address">({escape(env["address"])})</span>'

    def fence(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: EnvType) -> str:
        token = tokens[idx]
        info = f"<small>{escape(token.info)}</small>" if token.info else ""
        code = escape(token.content, quote=False)
        return f"<pre{self.renderAttrs(token)}>{info}<code>{code}</code></pre>\n"


class _Parser(MarkdownIt):
    """Addresses are only shown, so each is accepted, and stays as it was written."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


def _even_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """End a table at the first row of another width, since the parser drops extra cells."""
    is_table = table(state, start, end, silent=True)
    if silent or not is_table:
        return is_table
    width = _cell_count(state, start)
    stop = start + 2
    while stop < end and not state.isEmpty(stop) and _cell_count(state, stop) == width:
        stop += 1
    return table(state, start, stop, silent=False)


def _cell_count(state: StateBlock, line: int) -> int:
    row = state.src[state.bMarks[line] : state.eMarks[line]].strip(" \t")
    return len(_CELL_BORDER.split(row.removeprefix("|").removesuffix("|")))


def _parser() -> MarkdownIt:
    options = {"html": False, "breaks": True, "maxNesting": _DEEPEST_NESTING}
    parser = _Parser("js-default", options, renderer_cls=_Renderer)
    # An image would be fetched, a link's definition is never shown, and an entity may stand for a
    # hidden character. Without these rules, each stays in the text.
    parser.disable(["image", "reference", "entity", "autolink"])
    parser.block.ruler.at("table", _even_table, {"alt": ["paragraph"]})
    return parser


_PARSER = _parser()
