"""Links, images and imports in Markdown, and `href` and `src` in HTML."""

from collections.abc import Iterator

from transform.core.paths import basename, suffix, without_suffix
from transform.formats import markdown
from transform.formats.markdown import Link
from transform.references.mentions import Mention
from transform.references.routes import Navigator, Route, page_address

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")


def link_mentions(text: str, navigator: Navigator) -> Iterator[Mention]:
    """Yield a mention for every link, so that no looser reading of one is tried."""
    if markdown.is_markdown(navigator.path):
        links = markdown.links(text, rooted=True)
    elif suffix(navigator.path) in _HTML_SUFFIXES:
        links = markdown.html_links(text)
    else:
        return
    for link in links:
        yield Mention(link.start, link.end, _followed(link, navigator))


def _followed(link: Link, navigator: Navigator) -> str | None:
    written = link.path
    route = _route(written, navigator)
    if route is None:
        return None if _may_break(link, navigator) else link.written
    new = navigator.respelled(written, route)
    if new == written:
        return link.written
    return None if new is None else link.spelled(new)


def _route(written: str, navigator: Navigator) -> Route | None:
    if written.startswith("/"):
        return navigator.find_page_or_module(written, navigator.site_roots, relative=False)
    if route := navigator.find_page_or_module(written, [navigator.folder]):
        return route
    if written.startswith("../"):
        route = navigator.find_page_or_module(written, [page_address(navigator.path)])
        return route and route._replace(is_relative=True, is_from_the_page=True)
    # Texts for agents often link from the top of the project or of a skill.
    route = navigator.find(written, navigator.enclosing)
    return route._replace(is_relative=True) if route and navigator.moves.are_copies else route


def _may_break(link: Link, navigator: Navigator) -> bool:
    """Tell whether a link that leads to no file may work on a site, and stop working."""
    written = link.path
    if navigator.leads_somewhere(written):
        return False
    name = basename(written.rstrip("/"))
    if name in navigator.moves.names or without_suffix(name) in navigator.moves.names:
        return True
    if link.is_import or written.startswith("/"):
        return False
    return navigator.moves.are_copies or navigator.would_lead_elsewhere(written)
