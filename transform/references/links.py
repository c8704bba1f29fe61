"""Links, images and imports in Markdown, and `href` and `src` in HTML."""

from collections.abc import Iterator

from transform.core.paths import basename, suffix, without_suffix
from transform.formats import markdown
from transform.formats.markdown import Link
from transform.references.mentions import Mention
from transform.references.routes import Route, Routes, page_address

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")


def link_mentions(text: str, routes: Routes) -> Iterator[Mention]:
    """Yield a mention for every link, so that no looser reading of one is tried."""
    if markdown.is_markdown(routes.path):
        links = markdown.links(text, rooted=True)
    elif suffix(routes.path) in _HTML_SUFFIXES:
        links = markdown.html_links(text)
    else:
        return
    for link in links:
        yield Mention(link.start, link.end, _followed(link, routes))


def _followed(link: Link, routes: Routes) -> str | None:
    written = link.path
    route = _route(written, routes)
    if route is None:
        return None if _may_break(link, routes) else link.written
    new = routes.respelled(written, route)
    if new == written:
        return link.written
    return None if new is None else link.spelled(new)


def _route(written: str, routes: Routes) -> Route | None:
    if written.startswith("/"):
        roots = routes.site_roots
        route = routes.find(written, roots, relative=False)
        return route or routes.find_abridged(written, roots, relative=False)
    beside = [routes.folder]
    route = routes.find(written, beside) or routes.find_abridged(written, beside)
    if route:
        return route
    if written.startswith("../"):
        page = [page_address(routes.path)]
        route = routes.find(written, page) or routes.find_abridged(written, page)
        return route and route._replace(is_relative=True, is_from_the_page=True)
    # Texts for agents often link from the top of the project or of a skill.
    route = routes.find(written, routes.enclosing)
    return route._replace(is_relative=True) if route and routes.moves.are_copies else route


def _may_break(link: Link, routes: Routes) -> bool:
    """Tell whether a link that leads to no file may work on a site, and stop working."""
    written = link.path
    if routes.leads_somewhere(written):
        return False
    name = basename(written.rstrip("/"))
    if name in routes.moves.names or without_suffix(name) in routes.moves.names:
        return True
    return routes.changes_folder and not link.is_import and not written.startswith("/")
