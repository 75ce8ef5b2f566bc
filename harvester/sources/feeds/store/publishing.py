"""A private feed has its token in its address, and may repeat it in the addresses of its entries."""

from sqlalchemy import ColumnElement, Table, case, func, select

from harvester.archive.db.schema import documents, versions
from harvester.archive.publishing import Publication, View

_TOKEN = r"([A-Za-z0-9]{20}|[0-9a-f]{8}-[0-9a-f]{4}-)"
# A query, or what looks like a token in the path.
_MAY_HOLD_TOKEN = rf"[?;]|//[^/]*/.*{_TOKEN}"


def narrow(views: dict[Table, View], publication: Publication, *, is_sqlite: bool) -> None:
    if publication.shows("url"):
        return
    for source, document_pk in (
        (documents, func.coalesce(documents.c.root_pk, documents.c.pk)),
        (versions, versions.c.document_pk),
    ):
        is_private = _gives_away_a_feed(source, document_pk, is_sqlite=is_sqlite)
        views[source].hide(source.c.url, is_private)
        # A file is named after the end of its address.
        views[source].hide(source.c.name, source.c.name.regexp_match(_TOKEN) & is_private, "document")


def _gives_away_a_feed(
    source: Table, document_pk: ColumnElement[int], *, is_sqlite: bool
) -> ColumnElement[bool]:
    listed, address = documents.alias("listed"), source.c.url
    if is_sqlite:
        feeds = func.json_each(listed.c.metadata, "$.feed")
    else:
        # A sheet's column of this name is no list.
        addresses = func.json_extract_path(listed.c.metadata, "feed")
        feeds = func.json_array_elements_text(case((func.json_typeof(addresses) == "array", addresses)))
    feed = feeds.table_valued("value", joins_implicitly=True).alias("feed").c.value
    folder = func.rtrim(feed, func.replace(feed, "/", ""))
    is_in_its_folder = folder.like("%//%/%/") & (func.substr(address, 1, func.length(folder)) == folder)
    is_telling = (address == feed) | is_in_its_folder | address.regexp_match(_MAY_HOLD_TOKEN)
    return select(1).where(listed.c.pk == document_pk, is_telling).correlate(source).exists()
