"""Writes a container's members to disk, within the operator's limits and under names of our own."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

from extractors.errors import ExtractionError, LimitError, UnsupportedError
from extractors.model import Member
from extractors.options import MIB, Limits

LOCKED = "The file is locked with a password. Supply an unlocked copy."


class Unpacker:
    def __init__(self, scratch: Path, limits: Limits) -> None:
        self.members: list[Member] = []
        self._scratch = scratch
        self._limits = limits
        self._written = 0
        # Several may write to one folder.
        self._prefix = os.urandom(8).hex()

    def expect(self, count: int, size: int) -> None:
        """Refuse a container whose members, by its own account, are too many or too large."""
        if count > self._limits.max_members:
            raise LimitError("The file holds more members than HARVESTER_MAX_MEMBERS allows.")
        if size > self._limits.max_expanded_size:
            raise LimitError("The file expands to more than HARVESTER_MAX_EXPANDED_SIZE allows.")

    def add_bytes(self, path: str, data: bytes) -> None:
        self.add_stream(path, lambda: io.BytesIO(data))

    def add_stream(self, path: str, open_stream: Callable[[], IO[bytes]], size: int = 0) -> None:
        self.add(path, _chunks(open_stream), size)

    def add(self, path: str, chunks: Iterable[bytes], size: int = 0) -> None:
        """Write one member, whose declared `size` may be false. One that cannot be read costs only itself."""
        file = self._next_file()
        with file.open("wb") as target:
            problem = self._too_large(size) or self._copy(iter(chunks), target)
            if problem:
                target.truncate(0)
        self.members.append(Member(path, file, problem))

    def add_locked(self, path: str) -> None:
        self.add_problem(path, UnsupportedError(LOCKED))

    def add_problem(self, path: str, problem: Exception) -> None:
        file = self._next_file()
        file.touch()
        self.members.append(Member(path, file, problem))

    def add_lost_rest(self) -> None:
        """The container broke off. What came before is kept, and the loss is a member that failed."""
        damage = ExtractionError("The archive is damaged or cut off, and members may be missing.")
        if not self.members:
            raise damage
        if self.members[-1].problem is None or isinstance(self.members[-1].problem, UnsupportedError):
            self.add_problem("rest of the archive", damage)

    def _next_file(self) -> Path:
        self.expect(len(self.members) + 1, self._written)
        if not self.members:
            # Most files have no members, and a folder costs more than reading a short one does.
            self._scratch.mkdir(parents=True, exist_ok=True)
        return self._scratch / f"{self._prefix}-{len(self.members)}"

    def _copy(self, chunks: Iterator[bytes], target: IO[bytes]) -> Exception | None:
        while True:
            # Only reading is guarded: a full disk is not the member's fault.
            try:
                chunk = next(chunks, None)
            except MemoryError:
                raise
            except Exception as error:
                return _explain(error)
            if chunk is None:
                return None
            self._written += len(chunk)
            self.expect(0, self._written)
            if problem := self._too_large(target.tell() + len(chunk)):
                return problem
            target.write(chunk)

    def _too_large(self, size: int) -> LimitError | None:
        if size > self._limits.max_file_size:
            return LimitError("The file is larger than HARVESTER_MAX_FILE_SIZE allows.")
        return None


def _chunks(open_stream: Callable[[], IO[bytes]]) -> Iterator[bytes]:
    with open_stream() as stream:
        while chunk := stream.read(MIB):
            yield chunk


def _explain(error: Exception) -> ExtractionError:
    if isinstance(error, ExtractionError):
        return error
    if isinstance(error, NotImplementedError):
        return UnsupportedError("The member is compressed by a method that cannot be read. Repack it.")
    return ExtractionError("The member is damaged or cut off. Fetch its container again.")
