"""Reads a file with all that is nested in it. Crawls and `harvester extract` share this one way in."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from extractors import tasks
from extractors.digests import digest_file
from extractors.errors import LimitError, WorkerError
from extractors.formats import paged_types
from extractors.model import Digest, Document, Member, PagePlan, TypeClaims
from extractors.options import MIB, Limits, ReadOptions
from extractors.paging import PageReader
from extractors.text.cleaning import clean_line
from extractors.types.mimes import PDF
from extractors.workers.ordering import map_in_order
from extractors.workers.pool import Pool

# A trip to a worker costs about as much as reading a small file, so those travel in batches.
SMALL_BYTES = 128 * 1024
_LONGEST_NAME = 500
# From this size, a PDF is likely to have pages for a second worker.
_LONG_PDF = MIB
# From this size, one worker hashes a file while another opens it.
_HASHED_APART = 16 * MIB


def read_document(
    file: Path,
    name: str,
    *,
    pool: Pool,
    options: ReadOptions,
    scratch: Path,
    claims: TypeClaims | None = None,
    digest: Digest | None = None,
    plans: Mapping[str, PagePlan] | None = None,
) -> Document:
    """Blocks until the workers are done, and may be called from many threads at once.

    A bad file gives a document with a status and a reason. Only what is not the file's fault is raised:
    a full disk, or a closed pool. Members lie under `scratch`, which the caller removes. `plans` are
    found by SHA-256. A file that could not or may not be hashed has empty hashes.
    """
    tree = _Tree(pool, options, scratch.absolute(), plans)
    unread = Document(clean_line(name), file.absolute(), digest or Digest(0, "", ""), claims or TypeClaims())
    return tree.read(unread, depth=0, spread=True)


def read_small_documents(
    files: Sequence[tuple[Path, str]], *, pool: Pool, options: ReadOptions, scratch: Path
) -> list[Document]:
    """As `read_document` on each file and its name, but with one trip to a worker for them all.

    The caller has checked their sizes. If the trip fails, they go one by one, so that only the culprit fails.
    """
    named, scratch = [(file.absolute(), clean_line(name)) for file, name in files], scratch.absolute()
    calls = [(*file, None, None, options, scratch, False, True) for file in named]
    try:
        opened: list[tuple[Document, int]] = pool.submit(tasks.call_each, tasks.open_document, calls).result()
    except (WorkerError, OSError):
        return [read_document(*file, pool=pool, options=options, scratch=scratch) for file in files]

    def finish(begun: tuple[Document, int]) -> Document:
        return _Tree(pool, options, scratch, None).read(begun[0], depth=0, spread=True, unpacked=begun[1])

    more_work = any(_may_need_workers(document) for document, _ in opened)
    return list(map_in_order(finish, opened, pool.workers) if more_work else map(finish, opened))


def identify_type(file: Path, name: str, *, pool: Pool) -> tuple[TypeClaims, str | None]:
    """What the name and the content say, or the reason why that cannot be told."""
    try:
        return pool.submit(tasks.identify, file.absolute(), name).result(), None
    except Exception as error:
        return TypeClaims(), tasks.explain(error)


class _Tree:
    """One top-level document and its members, which share one budget."""

    def __init__(
        self, pool: Pool, options: ReadOptions, scratch: Path, plans: Mapping[str, PagePlan] | None
    ) -> None:
        self._pool = pool
        self._options = options
        self._scratch = scratch
        self._plans = {} if plans is None else plans
        self._budget = _Budget(options.limits)

    def read(self, document: Document, depth: int, spread: bool, unpacked: int | None = None) -> Document:
        """`unpacked` is given for a document that a worker has already opened."""
        try:
            if unpacked is None:
                self._check_size(document)
                document, unpacked = self._open(document, depth)
            self._budget.spend(document, unpacked, depth)
            if self._has_pages_to_complete(document):
                plan = self._plans.get(document.digest.sha256) or PagePlan()
                PageReader(document, self._pool, self._options).complete(plan)
        except ImportError:
            raise
        except Exception as error:
            tasks.record_error(document, error)
            document.content.members = []
            return self._identified(document) if isinstance(error, WorkerError) else document
        if document.content.members:
            document.members = self._read_members(document.content.members, depth + 1, spread)
        return document

    def _check_size(self, document: Document) -> None:
        size = document.file.stat().st_size
        document.digest = replace(document.digest, size=size)
        if size > self._options.limits.max_file_size:
            raise LimitError(f"The file has {size:,} bytes. Raise HARVESTER_MAX_FILE_SIZE to have it read.")

    def _open(self, document: Document, depth: int) -> tuple[Document, int]:
        options = self._options
        if depth:
            # What the server said was about the top-level file alone.
            options = replace(options, charset=None, base_url=None, article=False, limits=self._budget.left)
        verify = depth > 0 and options.verify_members

        def attempt(with_pages: bool) -> tuple[Document, int]:
            file, name, claims, digest = _known_about(document)
            apart = not digest and not depth and document.digest.size >= _HASHED_APART
            known = file, name, claims, document.digest if apart else digest
            opening = self._pool.submit(
                tasks.open_document, *known, options, self._scratch, verify, with_pages
            )
            if not digest and not depth and _is_long_pdf(document):
                self._pool.submit(tasks.get_ready, PDF)
            digest = self._pool.submit(digest_file, file).result() if apart else None
            opened, unpacked = opening.result()
            return replace(opened, digest=digest or opened.digest), unpacked

        try:
            return attempt(with_pages=True)
        except WorkerError:
            # One page may be to blame, and then the others can still be had.
            if self._identified(document).claims.content not in paged_types():
                raise
            return attempt(with_pages=False)

    def _identified(self, document: Document) -> Document:
        """Fills in the hashes and the type, which are lost with a worker."""
        with suppress(WorkerError):
            if not document.digest.sha256:
                document.digest = self._pool.submit(digest_file, document.file).result()
            if not document.claims.content:
                document.claims = self._pool.submit(tasks.identify, document.file, document.name).result()
        return document

    def _has_pages_to_complete(self, document: Document) -> bool:
        paged = document.claims.content in paged_types() and document.content.page_count > 0
        return paged and document.status == "stored" and not self._options.metadata_only

    def _read_members(self, members: Sequence[Member], depth: int, spread: bool) -> list[Document]:
        # Only the first level with several members gets threads, or they would multiply with the depth.
        threaded = spread and len(members) > 1

        def read(named: tuple[str, Member]) -> Document:
            name, member = named
            document = Document(name, member.file, Digest(0, "", ""), TypeClaims())
            if member.problem is None:
                return self.read(document, depth, spread and not threaded)
            document.digest = digest_file(member.file)
            tasks.record_error(document, member.problem)
            return document

        named = zip(_unique_names(members), members, strict=True)
        return list(map_in_order(read, named, self._pool.workers + 1) if threaded else map(read, named))


class _Budget:
    """What is left of the limits on members."""

    def __init__(self, limits: Limits) -> None:
        self.left = limits
        self._limits = limits
        self._lock = threading.Lock()

    def spend(self, document: Document, size: int, depth: int) -> None:
        """Bytes count even when their container was refused, so that many bombs cost no more than one."""
        count = len(document.content.members)
        if not count and not size:
            return
        with self._lock:
            before = self.left
            self.left = replace(before, max_expanded_size=max(before.max_expanded_size - size, 0))
            if not count:
                return
            if depth >= self._limits.max_nesting:
                raise self._refusal("are nested more than {:,} deep", "max_nesting")
            if count > before.max_members:
                raise self._refusal("number more than {:,}", "max_members")
            if size > before.max_expanded_size:
                raise self._refusal("unpack to more than {:,} bytes", "max_expanded_size")
            self.left = replace(self.left, max_members=before.max_members - count)

    def _refusal(self, fault: str, limit: str) -> LimitError:
        fault = fault.format(getattr(self._limits, limit))
        return LimitError(f"The members {fault}. Raise HARVESTER_{limit.upper()} to have them read.")


def _may_need_workers(opened: Document) -> bool:
    return opened.claims.content in paged_types() or any(not each.problem for each in opened.content.members)


def _is_long_pdf(document: Document) -> bool:
    """A guess, which only decides when a worker starts."""
    return document.digest.size >= _LONG_PDF and document.name.lower().endswith(".pdf")


def _known_about(document: Document) -> tuple[Path, str, TypeClaims | None, Digest | None]:
    claims = document.claims if document.claims.content else None
    return document.file, document.name, claims, document.digest if document.digest.sha256 else None


def _unique_names(members: Sequence[Member]) -> Iterator[str]:
    taken: set[str] = set()
    copies: dict[str, int] = {}
    for member in members:
        name = wanted = _clean_name(member.path)
        while name in taken:
            copies[wanted] = copies.get(wanted, 1) + 1
            suffix = PurePosixPath(wanted).suffix
            name = f"{wanted.removesuffix(suffix)} ({copies[wanted]}){suffix}"
        taken.add(name)
        yield name


def _clean_name(path: str) -> str:
    """A relative path that does not climb, and lacks the "!/" that parts an id from its parent's."""
    parts = clean_line(path)[-_LONGEST_NAME:].replace("\\", "/").split("/")
    return "/".join(part for part in parts if part.strip(". ")).replace("!/", "_/") or "unnamed"
