"""An address in a listing may stand for a document that one of the sources knows better."""

from dataclasses import replace
from urllib.parse import urlsplit

from harvester.config import Config
from harvester.crawling.http.addresses import is_public
from harvester.crawling.registry import Sources
from harvester.items import ListedDocument
from harvester.values import is_web_address


def handed_over(
    sources: Sources, config: Config, listed: ListedDocument, *, public_only: bool = False
) -> ListedDocument:
    """The document as its own spider would list it, with what this listing says of it. Otherwise `listed`."""
    # A public listing must not move a source's document to an address on this network.
    if not is_web_address(listed.url) or (public_only and not is_public(urlsplit(listed.url).hostname or "")):
        return listed
    for name, source in sources.by_name.items():
        base_url = config.sections.get(name, {}).get("base_url")
        if own := source.recognise(listed.url, base_url if isinstance(base_url, str) else None):
            metadata = listed.metadata | own.metadata
            return replace(own, source=name, title=listed.title, date=listed.date, metadata=metadata)
    return listed
