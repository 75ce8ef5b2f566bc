"""Format version 1."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

Key = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Name = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    _create_tables()
    if op.get_bind().dialect.name == "sqlite":
        _create_sqlite_search()
    else:
        _create_postgresql_search()
        op.execute("CREATE TABLE arrival (digest text PRIMARY KEY, is_complete boolean NOT NULL)")


def _create_sqlite_search() -> None:
    op.execute(
        "CREATE VIEW search_source AS "
        "SELECT pk, coalesce(search_text, text) AS body, search_extra AS extra FROM pages"
    )
    op.execute(
        "CREATE VIRTUAL TABLE search USING fts5(body, extra, content = search_source, content_rowid = pk, "
        "tokenize = 'porter unicode61 remove_diacritics 2')"
    )


def _create_postgresql_search() -> None:
    op.execute(
        "CREATE TABLE search (page_pk bigint PRIMARY KEY REFERENCES pages ON DELETE CASCADE, "
        'digest bytea NOT NULL, words integer NOT NULL, terms text[] COLLATE "C" NOT NULL, '
        'stems text COLLATE "C" NOT NULL)'
    )
    op.execute("CREATE INDEX ix_search_terms ON search USING gin (terms)")


def _create_tables() -> None:
    op.create_table(
        "audits",
        sa.Column("pk", Key, nullable=False),
        sa.Column("started_at", Name, nullable=False),
        sa.Column("ended_at", Name, nullable=False),
        sa.Column("files", sa.BigInteger(), nullable=False),
        sa.Column("bytes", sa.BigInteger(), nullable=False),
        sa.Column("unsettled", sa.BigInteger(), nullable=False),
        sa.Column("counts", sa.JSON(), nullable=False),
        sa.Column("findings", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("pk", name="pk_audits"),
    )
    op.create_table(
        "damage",
        sa.Column("sha256", Name, nullable=False),
        sa.PrimaryKeyConstraint("sha256", name="pk_damage"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "decisions",
        sa.Column("pk", Key, nullable=False),
        sa.Column("made_at", Name, nullable=False),
        sa.Column("kind", Name, nullable=False),
        sa.Column("subject", Name, nullable=False),
        sa.Column("root", Name),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.Column("undone_at", Name),
        sa.PrimaryKeyConstraint("pk", name="pk_decisions"),
    )
    op.create_index("ix_decisions_root", "decisions", ["root"])
    op.create_index("ix_decisions_subject", "decisions", ["subject"])
    op.create_table(
        "documents",
        sa.Column("pk", Key, nullable=False),
        sa.Column("id", Name, nullable=False),
        sa.Column("root_pk", Key),
        sa.Column("source", Name, nullable=False),
        sa.Column("status", Name, nullable=False),
        sa.Column("mime", Name),
        sa.Column("language", Name),
        sa.Column("date", Name),
        sa.Column("size", sa.BigInteger()),
        sa.Column("page_count", sa.Integer(), nullable=False),
        sa.Column("words", sa.BigInteger(), nullable=False),
        sa.Column("best_quality", sa.Double()),
        sa.Column("version_pk", Key),
        sa.Column("version", sa.Integer()),
        sa.Column("fetched_at", Name),
        sa.Column("added_at", Name),
        sa.Column("sha256", Name),
        sa.Column("md5", sa.Text()),
        sa.Column("text_sha256", Name),
        sa.Column("parent", sa.Text()),
        sa.Column("url", sa.Text()),
        sa.Column("name", sa.Text()),
        sa.Column("reason", sa.Text()),
        sa.Column("title", sa.Text()),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("type_claims", sa.JSON(), nullable=False),
        sa.Column("metadata", sa.JSON(), nullable=False),
        sa.Column("links", sa.JSON(), nullable=False),
        sa.Column("layers", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["root_pk"], ["documents.pk"], name="fk_documents_root_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_documents"),
        sa.UniqueConstraint("id", name="uq_documents_id"),
    )
    op.create_index(
        "ix_documents_members",
        "documents",
        ["root_pk"],
        sqlite_where=sa.text("root_pk IS NOT NULL"),
        postgresql_where=sa.text("root_pk IS NOT NULL"),
    )
    op.create_index(
        "ix_documents_text",
        "documents",
        ["text_sha256"],
        sqlite_where=sa.text("text_sha256 IS NOT NULL"),
        postgresql_where=sa.text("text_sha256 IS NOT NULL"),
    )
    op.create_index(
        "ix_documents_totals", "documents", ["source", "status", "root_pk", "page_count", "words", "size"]
    )
    op.create_index(
        "ix_documents_troubled",
        "documents",
        ["status", "root_pk"],
        sqlite_where=sa.text("reason IS NOT NULL"),
        postgresql_where=sa.text("reason IS NOT NULL"),
    )
    op.create_table(
        "feeds",
        sa.Column("pk", Key, nullable=False),
        sa.Column("url", Name, nullable=False),
        sa.Column("moved_from", Name),
        sa.Column("title", sa.Text()),
        sa.Column("home_page", sa.Text()),
        sa.Column("state", Name, nullable=False),
        sa.Column("added_at", Name, nullable=False),
        sa.Column("polled_at", Name),
        sa.Column("succeeded_at", Name),
        sa.Column("changed_at", Name),
        sa.Column("due_at", sa.Double(), nullable=False),
        sa.Column("read_at", sa.Double(), nullable=False),
        sa.Column("interval", sa.Double()),
        sa.Column("ttl", sa.BigInteger()),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("problem", sa.Text()),
        sa.Column("entries", sa.BigInteger(), nullable=False),
        sa.Column("etag", sa.Text()),
        sa.Column("last_modified", sa.Text()),
        sa.PrimaryKeyConstraint("pk", name="pk_feeds"),
        sa.UniqueConstraint("url", name="uq_feeds_url"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_feeds_due_at", "feeds", ["due_at"])
    op.create_index("ix_feeds_moved_from", "feeds", ["moved_from"])
    op.create_table(
        "hosts",
        sa.Column("host", Name, nullable=False),
        sa.Column("next_at", sa.Double(), nullable=False),
        sa.Column("paused_until", sa.Double(), nullable=False),
        sa.Column("closed_until", sa.Double(), nullable=False),
        sa.Column("crawl_delay", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("host", name="pk_hosts"),
    )
    op.create_table(
        "memos",
        sa.Column("source", Name, nullable=False),
        sa.Column("key", Name, nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("source", "key", name="pk_memos"),
    )
    op.create_table(
        "runs",
        sa.Column("pk", Key, nullable=False),
        sa.Column("spider", Name, nullable=False),
        sa.Column("scope", Name, nullable=False),
        sa.Column("arguments", sa.JSON(), nullable=False),
        sa.Column("state", Name, nullable=False),
        sa.Column("started_at", Name, nullable=False),
        sa.Column("seen_at", Name, nullable=False),
        sa.Column("exit_status", sa.Integer()),
        sa.Column("job", sa.Text()),
        sa.Column("code_version", sa.Text(), nullable=False),
        sa.Column("machine", sa.Text(), nullable=False),
        sa.Column("progress", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("pk", name="pk_runs"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_runs_scope", "runs", ["scope"])
    op.create_index("ix_runs_state", "runs", ["state"])
    op.create_table(
        "alarms",
        sa.Column("pk", Key, nullable=False),
        sa.Column("run_pk", Key, nullable=False),
        sa.Column("raised_at", Name, nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["run_pk"], ["runs.pk"], name="fk_alarms_run_pk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("pk", name="pk_alarms"),
    )
    op.create_index("ix_alarms_run_pk", "alarms", ["run_pk"])
    op.create_table(
        "case_pages",
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("pdf_page", sa.Integer(), nullable=False),
        sa.Column("page", sa.Integer()),
        sa.Column("leaf", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_case_pages_document_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("document_pk", "pdf_page", name="pk_case_pages"),
    )
    op.create_index("ix_case_pages_page", "case_pages", ["document_pk", "page", "pdf_page"])
    op.create_table(
        "case_prints",
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("volume", sa.Integer()),
        sa.Column("problem", sa.Text()),
        sa.Column("findings", sa.JSON()),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_case_prints_document_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("document_pk", name="pk_case_prints"),
    )
    op.create_index("ix_case_prints_volume", "case_prints", ["volume"])
    op.create_table(
        "cases",
        sa.Column("pk", Key, nullable=False),
        sa.Column("id", Name, nullable=False),
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("volume", sa.Integer(), nullable=False),
        sa.Column("first_page", sa.Integer(), nullable=False),
        sa.Column("last_page", sa.Integer(), nullable=False),
        sa.Column("is_order", sa.Boolean(), nullable=False),
        sa.Column("decided", Name),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_cases_document_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_cases"),
        sa.UniqueConstraint("id", name="uq_cases_id"),
    )
    op.create_index("ix_cases_decided", "cases", ["decided"])
    op.create_index("ix_cases_document_pk", "cases", ["document_pk"])
    op.create_index("ix_cases_flagged", "cases", ["flagged", "volume"])
    op.create_index("ix_cases_listed", "cases", ["is_order", "volume", "first_page"])
    op.create_index("ix_cases_pages", "cases", ["volume", "first_page", "last_page"])
    op.create_table(
        "facets",
        sa.Column("key", Name, nullable=False),
        sa.Column("value", Name, nullable=False),
        sa.Column("document_pk", Key, nullable=False),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_facets_document_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", "value", "document_pk", name="pk_facets"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_facets_document_pk", "facets", ["document_pk"])
    op.create_table(
        "feed_entries",
        sa.Column("pk", Key, nullable=False),
        sa.Column("feed_pk", Key, nullable=False),
        sa.Column("key", Name, nullable=False),
        sa.Column("marks", sa.Text(), nullable=False),
        sa.Column("record", Name, nullable=False),
        sa.Column("seen_at", Name, nullable=False),
        sa.ForeignKeyConstraint(
            ["feed_pk"], ["feeds.pk"], name="fk_feed_entries_feed_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_feed_entries"),
    )
    op.create_index("ix_feed_entries_feed_pk", "feed_entries", ["feed_pk"])
    op.create_table(
        "feed_suspects",
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("sha256", Name, nullable=False),
        sa.Column("fingerprint", Name, nullable=False),
        sa.Column("headline", Name, nullable=False),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_feed_suspects_document_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("document_pk", name="pk_feed_suspects"),
    )
    op.create_index("ix_feed_suspects_text", "feed_suspects", ["fingerprint", "headline"])
    op.create_table(
        "ledger",
        sa.Column("pk", Key, nullable=False),
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("captured_at", Name, nullable=False),
        sa.Column("scope", Name, nullable=False),
        sa.Column("need", Name),
        sa.Column("claimed_by", Key),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("given_up", sa.Boolean(), nullable=False),
        sa.Column("tried_at", sa.Double()),
        sa.Column("trouble", Name),
        sa.Column("reason", sa.Text()),
        sa.Column("held_pk", Key),
        sa.Column("doubted_pk", Key),
        sa.Column("reread_pk", Key),
        sa.Column("host", Name, nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("expected_type", sa.Text()),
        sa.Column("public_only", sa.Boolean(), nullable=False),
        sa.Column("etag", sa.Text()),
        sa.Column("last_modified", sa.Text()),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_ledger_document_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_ledger"),
        sa.UniqueConstraint("document_pk", "captured_at", name="uq_ledger_document_pk_captured_at"),
    )
    op.create_index(
        "ix_ledger_claimed",
        "ledger",
        ["claimed_by"],
        sqlite_where=sa.text("claimed_by IS NOT NULL"),
        postgresql_where=sa.text("claimed_by IS NOT NULL"),
    )
    op.create_index(
        "ix_ledger_trouble",
        "ledger",
        ["trouble"],
        sqlite_where=sa.text("trouble IS NOT NULL"),
        postgresql_where=sa.text("trouble IS NOT NULL"),
    )
    op.create_index(
        "ix_ledger_unfinished",
        "ledger",
        ["scope"],
        sqlite_where=sa.text("need IS NOT NULL"),
        postgresql_where=sa.text("need IS NOT NULL"),
    )
    op.create_table(
        "pages",
        sa.Column("pk", Key, nullable=False),
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("label", sa.Text()),
        sa.Column("method", Name, nullable=False),
        sa.Column("quality", sa.Double()),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("html", sa.Text()),
        sa.Column("search_text", sa.Text()),
        sa.Column("search_extra", sa.Text()),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_pages_document_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_pages"),
        sa.UniqueConstraint("document_pk", "number", name="uq_pages_document_pk_number"),
    )
    op.create_index("ix_pages_quality", "pages", ["quality", "method", "document_pk"])
    op.create_table(
        "versions",
        sa.Column("pk", Key, nullable=False),
        sa.Column("document_pk", Key, nullable=False),
        sa.Column("entry_pk", Key, nullable=False),
        sa.Column("number", sa.Integer()),
        sa.Column("status", Name, nullable=False),
        sa.Column("reason", sa.Text()),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("sha256", Name, nullable=False),
        sa.Column("md5", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("content_type", sa.Text()),
        sa.Column("type_claims", sa.JSON(), nullable=False),
        sa.Column("fetched_at", Name, nullable=False),
        sa.Column("captured_at", Name, nullable=False),
        sa.Column("metadata", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_pk"], ["documents.pk"], name="fk_versions_document_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_versions"),
    )
    op.create_index("ix_versions_document_pk", "versions", ["document_pk"])
    op.create_table(
        "case_terms",
        sa.Column("term", Name, nullable=False),
        sa.Column("case_pk", Key, nullable=False),
        sa.ForeignKeyConstraint(["case_pk"], ["cases.pk"], name="fk_case_terms_case_pk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("term", "case_pk", name="pk_case_terms"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_case_terms_case_pk", "case_terms", ["case_pk"])
    op.create_table(
        "tasks",
        sa.Column("entry_pk", Key, nullable=False),
        sa.Column("run_pk", Key, nullable=False),
        sa.Column("lane", Name, nullable=False),
        sa.Column("action", Name),
        sa.Column("outcome", Name),
        sa.ForeignKeyConstraint(["entry_pk"], ["ledger.pk"], name="fk_tasks_entry_pk", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["run_pk"], ["runs.pk"], name="fk_tasks_run_pk", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("entry_pk", "run_pk", name="pk_tasks"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_tasks_open",
        "tasks",
        ["run_pk", "lane", "entry_pk"],
        sqlite_where=sa.text("outcome IS NULL"),
        postgresql_where=sa.text("outcome IS NULL"),
    )
    op.create_table(
        "version_members",
        sa.Column("pk", Key, nullable=False),
        sa.Column("version_pk", Key, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("sha256", Name, nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version_pk"], ["versions.pk"], name="fk_version_members_version_pk", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pk", name="pk_version_members"),
    )
    op.create_index("ix_version_members_version_pk", "version_members", ["version_pk"])
