"""The archive's own tables. A change here, or to a subject's `store/tables.py`, needs a migration."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    case,
    func,
    text,
)

from harvester.archive.db.public_ids import public_id

tables = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "ix": "ix_%(column_0_N_label)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
    }
)

# SQLite numbers rows by itself only in a column that is declared INTEGER.
Key = BigInteger().with_variant(Integer(), "sqlite")
# Text that sorts by code point in both databases.
Name = Text().with_variant(Text(collation="C"), "postgresql")

# Sorts after every timestamp.
LIVE = "live"


def pk_column() -> Column[int]:
    return Column("pk", Key, primary_key=True)


def link_column(name: str, table: str, **options: Any) -> Column[int]:
    return Column(name, Key, ForeignKey(f"{table}.pk", ondelete="CASCADE"), **options)


def _partial(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


# One row for each record, as it stands now. Members point to their top-level document.
documents = Table(
    "documents",
    tables,
    pk_column(),
    Column("id", Name, nullable=False, unique=True),
    link_column("root_pk", "documents"),
    Column("source", Name, nullable=False),
    Column("status", Name, nullable=False),
    Column("mime", Name),
    Column("language", Name),
    Column("date", Name),
    Column("size", BigInteger),
    Column("page_count", Integer, nullable=False, default=0),
    Column("words", BigInteger, nullable=False, default=0),
    Column("best_quality", Double),
    # The row of `versions` that this one shows, and its number.
    Column("version_pk", Key),
    Column("version", Integer),
    Column("fetched_at", Name),
    Column("added_at", Name),
    Column("sha256", Name),
    Column("md5", Text),
    Column("text_sha256", Name),
    Column("parent", Text),
    Column("url", Text),
    Column("name", Text),
    Column("reason", Text),
    Column("title", Text),
    Column("tags", JSON, nullable=False),
    Column("type_claims", JSON, nullable=False, default={}),
    Column("metadata", JSON, nullable=False),
    Column("links", JSON, nullable=False, default=[]),
    # What the file, the listing and the source each say; `title`, `date` and `metadata` are their merger.
    Column("layers", JSON, nullable=False),
    # Whether a web page is to be read as an article. Null leaves that to its source.
    Column("as_article", Boolean),
    Column("public_id", Name, index=True, default=lambda row: public_id(row.get_current_parameters()["id"])),
    _partial("ix_documents_members", "root_pk", where="root_pk IS NOT NULL"),
    _partial("ix_documents_troubled", "status", "root_pk", where="reason IS NOT NULL"),
    _partial("ix_documents_text", "text_sha256", where="text_sha256 IS NOT NULL"),
    Index("ix_documents_totals", "source", "status", "root_pk", "page_count", "words", "size"),
)

# Tags and short metadata values, folded, for the filters.
facets = Table(
    "facets",
    tables,
    Column("key", Name, primary_key=True),
    Column("value", Name, primary_key=True),
    link_column("document_pk", "documents", primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# A document's pages are inserted together and in order, so their keys are consecutive. Search relies on it.
pages = Table(
    "pages",
    tables,
    pk_column(),
    link_column("document_pk", "documents", nullable=False),
    Column("number", Integer, nullable=False),
    Column("label", Text),
    Column("method", Name, nullable=False),
    Column("quality", Double),
    Column("text", Text, nullable=False),
    Column("html", Text),
    # The metadata that the index reads besides `text`. Null for a page that is not searched.
    Column("search_extra", Text),
    Column("boxes", LargeBinary),
    UniqueConstraint("document_pk", "number"),
    Index("ix_pages_quality", "quality", "method", "document_pk"),
)

# What derivations find in a document that has a date and fields of its own. See `records.parts`.
parts = Table(
    "parts",
    tables,
    pk_column(),
    link_column("document_pk", "documents", nullable=False),
    Column("derivation", Name, nullable=False),
    Column("name", Name, nullable=False),
    Column("title", Text, nullable=False),
    Column("first_page", Integer, nullable=False),
    Column("last_page", Integer, nullable=False),
    Column("start", Integer),
    Column("stop", Integer),
    Column("date", Name),
    Index("ix_parts_pages", "document_pk", "start", "first_page"),
    _partial(
        "ix_parts_whole",
        "document_pk",
        "first_page",
        "last_page",
        "date",
        "name",
        "start",
        where="start IS NULL",
    ),
)

part_facets = Table(
    "part_facets",
    tables,
    Column("key", Name, primary_key=True),
    Column("value", Name, primary_key=True),
    link_column("part_pk", "parts", primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# Every capture that was kept. Only the good ones have a number.
versions = Table(
    "versions",
    tables,
    pk_column(),
    link_column("document_pk", "documents", nullable=False, index=True),
    Column("entry_pk", Key, nullable=False),
    Column("number", Integer),
    Column("status", Name, nullable=False),
    Column("reason", Text),
    Column("fingerprint", Text, nullable=False),
    Column("sha256", Name, nullable=False, index=True),
    Column("md5", Text, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("url", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("content_type", Text),
    Column("type_claims", JSON, nullable=False),
    Column("fetched_at", Name, nullable=False),
    Column("captured_at", Name, nullable=False),
    Column("metadata", JSON, nullable=False),
    # Of the response that brought it, if one did. The headers are pairs of name and value.
    Column("http_status", Integer),
    Column("http_headers", JSON, nullable=False, default=[]),
)

# Sort a document's versions by this, and then by number. Those fetched live tie, as a clock may be wrong.
# Without its Z, a whole second sorts before the same second with a fraction.
capture_order = case(
    (versions.c.captured_at != versions.c.fetched_at, func.rtrim(versions.c.captured_at, "Z")), else_=LIVE
)

version_members = Table(
    "version_members",
    tables,
    pk_column(),
    link_column("version_pk", "versions", nullable=False, index=True),
    Column("id", Text, nullable=False),
    Column("sha256", Name, nullable=False, index=True),
    Column("size", BigInteger, nullable=False),
)

# One row for each thing that was ever listed: a top-level document, or one dated capture of it.
ledger = Table(
    "ledger",
    tables,
    pk_column(),
    link_column("document_pk", "documents", nullable=False),
    Column("captured_at", Name, nullable=False),
    # The spider and selection that listed it last, and what is left to do, if anything.
    Column("scope", Name, nullable=False),
    Column("need", Name),
    # What waits behind the need `reread`. See `ledger.needs`.
    Column("later_reread", Boolean, nullable=False, default=False),
    Column("later_need", Name),
    # A person waits for it, so it does not rest after its last attempt.
    Column("is_urgent", Boolean, nullable=False, default=False),
    Column("claimed_by", Key),
    # Counts the moves that outrank a running job. See `ledger.transitions`.
    Column("revision", Integer, nullable=False, default=0),
    Column("attempts", Integer, nullable=False, default=0),
    Column("given_up", Boolean, nullable=False, default=False),
    Column("tried_at", Double),
    # How the last attempt ended, if not well.
    Column("trouble", Name),
    Column("reason", Text),
    # Rows of `versions`: the good one that it gave, a quarantined or failed one since, and one to read again.
    Column("held_pk", Key),
    Column("troubled_pk", Key),
    Column("reread_pk", Key),
    Column("host", Name, nullable=False),
    Column("url", Text, nullable=False),
    Column("name", Text),
    Column("expected_type", Text),
    Column("public_only", Boolean, nullable=False),
    Column("etag", Text),
    Column("last_modified", Text),
    # The address that gave those two, after redirects. They say nothing about any other.
    Column("validated_url", Text),
    Column("details", JSON, nullable=False),
    # What the download needs besides its address, such as the Referer and other headers. It holds no secret.
    Column("request", JSON, nullable=False, default={}),
    UniqueConstraint("document_pk", "captured_at"),
    _partial("ix_ledger_unfinished", "scope", where="need IS NOT NULL"),
    _partial("ix_ledger_claimed", "claimed_by", where="claimed_by IS NOT NULL"),
    _partial("ix_ledger_trouble", "trouble", where="trouble IS NOT NULL"),
)

runs = Table(
    "runs",
    tables,
    pk_column(),
    Column("spider", Name, nullable=False),
    Column("scope", Name, nullable=False, index=True),
    Column("arguments", JSON, nullable=False),
    Column("state", Name, nullable=False, index=True),
    Column("started_at", Name, nullable=False),
    Column("seen_at", Name, nullable=False),
    Column("exit_status", Integer),
    Column("job", Text),
    Column("code_version", Text, nullable=False),
    Column("machine", Text, nullable=False),
    Column("progress", JSON, nullable=False),
    # Run numbers name locks and folders, so one must never be used twice.
    sqlite_autoincrement=True,
)

alarms = Table(
    "alarms",
    tables,
    pk_column(),
    link_column("run_pk", "runs", nullable=False, index=True),
    Column("raised_at", Name, nullable=False),
    Column("message", Text, nullable=False),
)

# What each live run has on its list. A row with no action needed no work; one with no outcome is open.
tasks = Table(
    "tasks",
    tables,
    link_column("entry_pk", "ledger", primary_key=True),
    link_column("run_pk", "runs", primary_key=True),
    Column("lane", Name, nullable=False),
    Column("action", Name),
    Column("outcome", Name),
    # Whether the run goes on to a download that waits behind the action `reread`.
    Column("may_download", Boolean, nullable=False, default=False),
    _partial("ix_tasks_open", "run_pk", "lane", "entry_pk", where="outcome IS NULL"),
    sqlite_with_rowid=False,
)

# When each host may get its next request, for all processes. Times are seconds since the epoch.
hosts = Table(
    "hosts",
    tables,
    Column("host", Name, primary_key=True),
    Column("next_at", Double, nullable=False, default=0),
    Column("paused_until", Double, nullable=False, default=0),
    Column("closed_until", Double, nullable=False, default=0),
    Column("crawl_delay", Double, nullable=False, default=0),
    Column("asked_at", Double, nullable=False, default=0),
    # After a block, the gap is so many times as long.
    Column("slowdown", Double, nullable=False, default=1),
    Column("slowed_until", Double, nullable=False, default=0),
)

memos = Table(
    "memos",
    tables,
    Column("source", Name, primary_key=True),
    Column("key", Name, primary_key=True),
    Column("value", JSON, nullable=False),
)

# What people decided. Subjects are named by id, not by key, so that they outlive reprocessing.
decisions = Table(
    "decisions",
    tables,
    pk_column(),
    Column("made_at", Name, nullable=False),
    Column("kind", Name, nullable=False),
    Column("subject", Name, nullable=False, index=True),
    Column("root", Name, index=True),
    Column("value", JSON, nullable=False),
    Column("undone_at", Name),
)

# The top-level documents that are withdrawn. The hash and size let a local file be known after a move.
removals = Table(
    "removals",
    tables,
    link_column("document_pk", "documents", primary_key=True),
    Column("sha256", Name),
    Column("size", BigInteger),
    Column("is_erased", Boolean, nullable=False),
    # The rows that undoing it puts back. Erasing empties it.
    Column("kept", JSON, nullable=False),
)

# The originals of erased documents. Once swept, one is in the store only if another record has it.
erased_originals = Table(
    "erased_originals",
    tables,
    Column("sha256", Name, primary_key=True),
    Column("is_swept", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

audits = Table(
    "audits",
    tables,
    pk_column(),
    Column("started_at", Name, nullable=False),
    Column("ended_at", Name, nullable=False),
    Column("files", BigInteger, nullable=False),
    Column("bytes", BigInteger, nullable=False),
    Column("unsettled", BigInteger, nullable=False),
    Column("counts", JSON, nullable=False),
    Column("findings", JSON, nullable=False),
)

# The originals that the last audit found damaged or missing, until a crawl repairs them.
damage = Table("damage", tables, Column("sha256", Name, primary_key=True), sqlite_with_rowid=False)

# The held documents that their source has said it no longer has, and since when.
gone = Table(
    "gone",
    tables,
    link_column("document_pk", "documents", primary_key=True),
    Column("at", Name, nullable=False),
)

# Pages that do not bear out their headline, from any source. One text behind several is a wall.
suspects = Table(
    "wall_suspects",
    tables,
    link_column("document_pk", "documents", primary_key=True),
    Column("sha256", Name, nullable=False),
    Column("fingerprint", Name, nullable=False),
    Column("headline", Name, nullable=False),
    Index("ix_wall_suspects_text", "fingerprint", "headline"),
)

# The version of each derivation that last read a top-level document.
derivations = Table(
    "derivations",
    tables,
    link_column("document_pk", "documents", primary_key=True),
    Column("name", Name, primary_key=True),
    Column("version", Integer, nullable=False),
    sqlite_with_rowid=False,
)
