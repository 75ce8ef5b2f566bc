"""Puts documents into an archive as the `record` stage does, without a crawl."""

from pathlib import Path

from sqlalchemy import insert

from extractors.model import Content, Digest, Document, Page, TypeClaims
from harvester.archive import derivations
from harvester.archive.db.schema import documents
from harvester.archive.records import contents, parts
from harvester.items import Description


def stock(db, record_id, texts, *, title=None, date=None, metadata=None, tags=(), its_parts=()):
    """Gives the document's key."""
    row = {"id": record_id, "source": record_id.partition("/")[0], "status": "pending", "tags": list(tags)}
    row |= {"metadata": {}, "layers": {"listed": {}}}
    pk = db.execute(insert(documents).returning(documents.c.pk), row).scalar_one()
    pages = [Page(number, text, quality=0.9) for number, text in enumerate(texts, 1)]
    content = Content(pages, len(pages), title, date, metadata or {})
    document = Document(record_id, Path(), Digest(1, "0" * 64, "0" * 32), TypeClaims(), content=content)
    contents.show(db, pk, contents.Rendering(record_id, document, {record_id: Description()}), {})
    parts.replace(db, pk, "stocked", its_parts)
    derivations.write(db, pk, row["source"], {})
    return pk
