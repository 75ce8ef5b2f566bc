"""Documents get parts, and the index keeps words as they are spelt. It is filled after the last step."""

import sqlalchemy as sa
from alembic import op

from harvester.archive.db.migrations.format_2 import Key, Name

_ON_SQLITE = (
    "CREATE VIRTUAL TABLE search USING fts5(words, extra, content = '', tokenize = \"ascii tokenchars '_'\")",
    # A volume's words then make one segment and not several, and there is less to merge.
    "INSERT INTO search (search, rank) VALUES ('hashsize', 8388608)",
    "CREATE TABLE search_words (word TEXT PRIMARY KEY, stem TEXT NOT NULL, length INTEGER NOT NULL) "
    "WITHOUT ROWID",
    "CREATE TABLE search_digests (page_pk INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE, "
    "digest INTEGER NOT NULL)",
)
_ON_POSTGRESQL = (
    "CREATE TABLE search (key bigint PRIMARY KEY, "
    "page_pk bigint NOT NULL REFERENCES pages ON DELETE CASCADE, "
    'terms text[] COLLATE "C" NOT NULL, words text COLLATE "C" NOT NULL, extra text COLLATE "C" NOT NULL)',
    "CREATE INDEX ix_search_page_pk ON search (page_pk)",
    "CREATE INDEX ix_search_terms ON search USING gin (terms)",
    'CREATE TABLE search_words (word text COLLATE "C" PRIMARY KEY, stem text COLLATE "C" NOT NULL, '
    "length integer NOT NULL)",
    "CREATE TABLE search_digests (page_pk bigint PRIMARY KEY REFERENCES pages ON DELETE CASCADE, "
    "digest bigint NOT NULL)",
)


def upgrade() -> None:
    _create_parts()
    op.execute("DROP TABLE search")
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    if is_sqlite:
        op.execute("DROP VIEW search_source")
    op.execute("ALTER TABLE pages DROP COLUMN search_text")
    op.execute("UPDATE pages SET search_extra = '' WHERE search_extra <> ''")
    for statement in _ON_SQLITE if is_sqlite else _ON_POSTGRESQL:
        op.execute(statement)
    op.execute("CREATE INDEX ix_search_words_stem ON search_words (stem)")
    op.execute("CREATE INDEX ix_search_words_length ON search_words (length, word)")


def _create_parts() -> None:
    op.create_table(
        "parts",
        sa.Column("pk", Key, nullable=False),
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("derivation", Name, nullable=False),
        sa.Column("name", Name, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("first_page", sa.Integer(), nullable=False),
        sa.Column("last_page", sa.Integer(), nullable=False),
        sa.Column("start", sa.Integer()),
        sa.Column("stop", sa.Integer()),
        sa.Column("date", Name),
        sa.PrimaryKeyConstraint("pk", name="pk_parts"),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_parts_document_pk", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_parts_pages", "parts", ["document_pk", "start", "first_page"])
    whole = sa.text("start IS NULL")
    columns = ["document_pk", "first_page", "last_page", "date", "name", "start"]
    op.create_index("ix_parts_whole", "parts", columns, sqlite_where=whole, postgresql_where=whole)
    op.create_table(
        "part_facets",
        sa.Column("key", Name, nullable=False),
        sa.Column("value", Name, nullable=False),
        sa.Column("part_pk", Key, nullable=False),
        sa.PrimaryKeyConstraint("key", "value", "part_pk", name="pk_part_facets"),
        sa.ForeignKeyConstraint(["part_pk"], ["parts.pk"], name="fk_part_facets_part_pk", ondelete="CASCADE"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_part_facets_part_pk", "part_facets", ["part_pk"])
