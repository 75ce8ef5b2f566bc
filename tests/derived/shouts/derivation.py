"""A derived structure for the tests: the words in capitals."""

import os

from harvester.derived.shouts.store.tables import shouts
from sqlalchemy import delete, insert, select

from harvester.archive.derivations import Derivation, Flag, Match


class Shouts(Derivation):
    name = "shouts"
    sources = ("files",)
    version = int(os.environ.get("SHOUTS_VERSION", "1"))
    gives = "the shouts"

    async def derive(self, job, pool, limits):
        pages = job.document.content.pages
        words = [(page.number, word) for page in pages for word in page.text.split()]
        job.derived[self.name] = [{"page": page, "word": word} for page, word in words if word.isupper()]

    def write(self, db, document_pk, derived):
        db.execute(delete(shouts).filter_by(document_pk=document_pk))
        for row in derived:
            db.execute(insert(shouts).values(document_pk=document_pk, **row))

    def flags(self, db, filters):
        return [Flag(word, "loud", "It is a shout.") for word in db.scalars(select(shouts.c.word))]

    def search(self, db, typed, filters, limit):
        found = db.scalars(select(shouts.c.word).filter_by(word=typed))
        return [Match(word, "a shout", "", "", {"shout": word}) for word in found]


DERIVATION = Shouts()
