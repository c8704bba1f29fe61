"""Links, images and imports in Markdown, and `href` and `src` in HTML."""

from collections.abc import Iterator

from transform.core.paths import basename, suffix, without_suffix
from transform.formats import markdown
from transform.formats.markdown import Link
from transform.references.mentions import Mention
from transform.references.routes import Route, Router, page_address

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")


def link_mentions(text: str, router: Router) -> Iterator[Mention]:
    """Yield a mention for every link, so that no looser reading of one is tried."""
    if markdown.is_markdown(router.path):
        links = markdown.links(text, rooted=True)
    elif suffix(router.path) in _HTML_SUFFIXES:
        links = markdown.html_links(text)
    else:
        return
    for link in links:
        yield Mention(link.start, link.end, _followed(link, router))


def _followed(link: Link, router: Router) -> str | None:
    written = link.path
    route = _route(written, router)
    if route is None:
        return None if _may_break(link, router) else link.written
    new = router.respelled(written, route)
    if new == written:
        return link.written
    return None if new is None else link.spelled(new)


def _route(written: str, router: Router) -> Route | None:
    if written.startswith("/"):
        roots = router.site_roots
        route = router.find(written, roots, relative=False)
        return route or router.find_abridged(written, roots, relative=False)
    beside = [router.folder]
    route = router.find(written, beside) or router.find_abridged(written, beside)
    if route:
        return route
    if written.startswith("../"):
        page = [page_address(router.path)]
        route = router.find(written, page) or router.find_abridged(written, page)
        return route and route._replace(is_relative=True, is_from_the_page=True)
    # Texts for agents often link from the top of the project or of a skill.
    route = router.find(written, router.enclosing)
    return route._replace(is_relative=True) if route and router.moves.are_copies else route


def _may_break(link: Link, router: Router) -> bool:
    """Tell whether a link that leads to no file may work on a site, and stop working."""
    written = link.path
    if router.leads_somewhere(written):
        return False
    name = basename(written.rstrip("/"))
    if name in router.moves.names or without_suffix(name) in router.moves.names:
        return True
    return router.changes_folder and not link.is_import and not written.startswith("/")
