"""A file's size, SHA-256 and MD5, taken in one pass."""

from pathlib import Path

from extractors.model import Digest

_CHUNK = 256 * 1024


class Hasher:
    def __init__(self) -> None:
        # It loads OpenSSL, which printing a file's text does not need.
        import hashlib

        self.size = 0
        self._sha256 = hashlib.sha256()
        self._md5 = hashlib.md5(usedforsecurity=False)

    def update(self, data: bytes) -> None:
        self.size += len(data)
        self._sha256.update(data)
        self._md5.update(data)

    def digest(self) -> Digest:
        return Digest(self.size, self._sha256.hexdigest(), self._md5.hexdigest())


def digest_file(path: Path) -> Digest:
    hasher = Hasher()
    with path.open("rb", buffering=0) as stream:
        while chunk := stream.read(_CHUNK):
            hasher.update(chunk)
    return hasher.digest()
