from harvester.derived.shouts.store.tables import shouts
from sqlalchemy import select

from harvester.archive.db.schema import documents, pages
from harvester.archive.db.subjects import SubjectFilter


def having(word):
    return select(shouts).where(shouts.c.word == word, shouts.c.document_pk == documents.c.pk)


FILTERS = [
    SubjectFilter(
        "shout",
        "Only pages that shout this word.",
        lambda word: having(word).exists(),
        lambda word: having(word).where(shouts.c.page == pages.c.number).exists(),
    )
]
