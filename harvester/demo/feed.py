"""A sample news feed with its articles. The town and its news are made up."""

_ARTICLES = {
    "logbooks": (
        "Sample article: Lighthouse logbooks come out of the cellar",
        "Tue, 03 Mar 2026 09:00:00 GMT",
        "The town library has carried forty lighthouse logbooks up from its cellar. They record the wind, "
        "the passing ships and the oil that the lamp burned on each night of half a century.",
        "Every page will be scanned this spring, so that a reader far away can search the books and cite "
        "the very page on which a storm was noted.",
    ),
    "ferry": (
        "Sample article: The ferry keeps its winter timetable",
        "Wed, 04 Mar 2026 09:00:00 GMT",
        "The island ferry will sail twice a day until the end of April, because the new landing stage is "
        "not ready and the old one cannot be used at low water.",
        "Passengers who hold a summer ticket may use it on either sailing, and bicycles travel free.",
    ),
}
FEED_PATH = "/news/feed.xml"


def sample_pages(base_url: str) -> dict[str, tuple[str, bytes]]:
    """By path: the type and the body."""
    pages, items = {}, ""
    for name, (title, published, *paragraphs) in _ARTICLES.items():
        pages[f"/news/{name}"] = ("text/html; charset=utf-8", _page(title, paragraphs).encode())
        items += (
            f"<item><title>{title}</title><link>{base_url}/news/{name}</link>"
            f"<pubDate>{published}</pubDate></item>"
        )
    feed = (
        f'<?xml version="1.0"?><rss version="2.0"><channel><title>Sample news</title>{items}</channel></rss>'
    )
    return pages | {FEED_PATH: ("application/rss+xml", feed.encode())}


def _page(title: str, paragraphs: list[str]) -> str:
    notice = "SAMPLE. This article was written for Harvester's demo, and reports nothing real."
    body = "".join(f"<p>{paragraph}</p>" for paragraph in [*paragraphs, notice])
    return (
        f'<!DOCTYPE html><html lang="en"><head><title>{title}</title></head><body>'
        f'<nav><a href="/">Home</a></nav><article><h1>{title}</h1>{body}</article></body></html>'
    )
