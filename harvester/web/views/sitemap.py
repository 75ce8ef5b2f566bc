"""What search engines are told: robots.txt, and a sitemap of a published collection."""

from flask import Blueprint, Response, abort, render_template, url_for

from harvester.archive.records import browsing
from harvester.web.console import console, snapshot
from harvester.web.subject import subjects

blueprint = Blueprint("sitemap", __name__)

# The protocol allows 50,000 addresses and 50 MB to a file.
_ADDRESSES = 20_000
_COSTLY = ("/search", "/pictures/")


@blueprint.get("/robots.txt")
def robots() -> Response:
    rules = ["Disallow: /"]
    if console().access.is_public:
        rules = [*(f"Disallow: {path}" for path in _COSTLY), f"Sitemap: {url_for('.index', _external=True)}"]
    return Response("\n".join(["User-agent: *", *rules, ""]), mimetype="text/plain")


@blueprint.get("/sitemap.xml")
def index() -> Response:
    """All addresses if one file holds them, and else the files that do."""
    if not _addresses(2):
        return part(1)
    count = browsing.count_readable(snapshot()) + sum(each.count_addresses() for each in subjects())
    numbers = range(1, (count - 1) // _ADDRESSES + 2)
    return _xml(
        "sitemapindex", "sitemap", [url_for(".part", number=each, _external=True) for each in numbers]
    )


@blueprint.get("/sitemap-<int(min=1, max=50000):number>.xml")
def part(number: int) -> Response:
    addresses = _addresses(number)
    if number > 1 and not addresses:
        abort(404)
    return _xml("urlset", "url", addresses)


def _addresses(number: int) -> list[str]:
    """Documents come first, and then the pages of each subject."""
    start = (number - 1) * _ADDRESSES
    ids = browsing.readable_ids(snapshot(), _ADDRESSES, start)
    addresses = [url_for("documents.read", record_id=each, _external=True) for each in ids]
    start -= browsing.count_readable(snapshot())
    for subject in subjects():
        addresses += subject.addresses(_ADDRESSES - len(addresses), max(start, 0))
        start -= subject.count_addresses()
    return addresses


def _xml(root: str, element: str, addresses: list[str]) -> Response:
    text = render_template("sitemap.xml", root=root, element=element, addresses=addresses)
    return Response(text, mimetype="application/xml")
