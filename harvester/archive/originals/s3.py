"""Originals in an S3 bucket, laid out as in the folder. Keys and endpoint come from AWS's usual places."""

import errno
import io
import logging
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import boto3
from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import (
    BotoCoreError,
    ClientError,
    IncompleteReadError,
    ReadTimeoutError,
    ResponseStreamingError,
)

from harvester.archive.originals.store import UnreadableOriginalError
from harvester.errors import StorageError, UsageError

_ADDRESS = re.compile(r"s3://(?P<bucket>[\w.-]+)(?:/+(?P<prefix>[^?#@]*?))?/*", re.IGNORECASE)
_CONFIG = Config(connect_timeout=10, max_pool_connections=64, retries={"mode": "standard"})
_BUFFER_BYTES = 256 * 1024
_TRIES_WITHOUT_PROGRESS = 4

# At the level DEBUG these would log each request's headers, with the key's id and the session's token.
for _library in ("boto3", "botocore", "s3transfer"):
    logging.getLogger(_library).setLevel(logging.WARNING)


class S3Store:
    def __init__(self, address: str) -> None:
        parts = _ADDRESS.fullmatch(address)
        if parts is None:
            # The address is not repeated, as it may hold a key.
            raise UsageError(
                "HARVESTER_STORE_URL must be a folder, or have the form s3://BUCKET/PREFIX. Give the keys in "
                "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and the service in AWS_ENDPOINT_URL."
            )
        self._bucket = parts["bucket"]
        self._prefix = f"{parts['prefix']}/" if parts["prefix"] else ""
        self._bucket_is_seen = False

    def put(self, file: Path, sha256: str) -> None:
        # An object appears whole or not at all, and the service checks each part against its checksum.
        with self._explained():
            self._client.upload_file(str(file), **self._object(sha256))

    def has(self, sha256: str) -> bool:
        return self._size(sha256) is not None

    def delete(self, sha256: str) -> None:
        key = self._object(sha256)["Key"]
        with self._explained():
            deleted = self._client.delete_object(**self._object(sha256))
            # A bucket that keeps versions has only hidden it.
            if deleted.get("DeleteMarker"):
                listing = self._client.get_paginator("list_object_versions")
                for page in listing.paginate(Bucket=self._bucket, Prefix=key):
                    for each in (*page.get("Versions", []), *page.get("DeleteMarkers", [])):
                        if each["Key"] == key:
                            self._client.delete_object(**self._object(sha256), VersionId=each["VersionId"])

    def open(self, sha256: str) -> BinaryIO:
        size = self._size(sha256)
        if size is None:
            raise FileNotFoundError(errno.ENOENT, "No such original", sha256)
        return io.BufferedReader(_Object(sha256, size, self._body_from), _BUFFER_BYTES)

    def local_file(self, sha256: str, scratch: Path) -> Path:
        with self.open(sha256) as original:
            scratch.mkdir(parents=True, exist_ok=True)
            with (scratch / sha256).open("wb") as copy:
                shutil.copyfileobj(original, copy)
        return scratch / sha256

    def names(self) -> Iterator[str]:
        with self._explained():
            listing = self._client.get_paginator("list_objects_v2")
            for page in listing.paginate(Bucket=self._bucket, Prefix=self._prefix):
                for key in (each["Key"] for each in page.get("Contents", [])):
                    # Web consoles make an empty object that ends in a slash for each "folder".
                    if name := key.rpartition("/")[2]:
                        yield name if key == self._object(name)["Key"] else key.removeprefix(self._prefix)

    @cached_property
    def _client(self) -> Any:
        try:
            return boto3.Session().client("s3", config=_CONFIG)
        except ValueError:
            raise UsageError("AWS_ENDPOINT_URL must have the form https://HOST:PORT.") from None

    def _object(self, sha256: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": f"{self._prefix}{sha256[:2]}/{sha256}"}

    def _size(self, sha256: str) -> int | None:
        """None if there is no such object."""
        with self._explained():
            try:
                return int(self._client.head_object(**self._object(sha256))["ContentLength"])
            except ClientError as error:
                status = _status(error)
                if status not in (403, 404):
                    raise
            if status == 404 and self._bucket_is_seen:
                return None
            # These answers give no reason. A 404 may be a mistyped bucket, and a key that is limited to the
            # prefix gets 403 for what is missing. A listing tells them apart.
            key = self._object(sha256)["Key"]
            listed = self._client.list_objects_v2(Bucket=self._bucket, Prefix=key, MaxKeys=1)
        self._bucket_is_seen = True
        return next((each["Size"] for each in listed.get("Contents", []) if each["Key"] == key), None)

    def _body_from(self, sha256: str, start: int) -> Any:
        with self._explained():
            try:
                return self._client.get_object(**self._object(sha256), Range=f"bytes={start}-")["Body"]
            except ClientError as error:
                # Such as an object in Glacier. The key and the bucket are good, as its size was found.
                if _status(error) >= 500 or error.response["Error"].get("Code") == "ExpiredToken":
                    raise
                raise UnreadableOriginalError(errno.EACCES, str(error).rstrip("."), sha256) from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (Boto3Error, BotoCoreError, ClientError) as error:
            raise StorageError(
                f"The store at s3://{self._bucket}/{self._prefix} cannot be used: {str(error).rstrip('.')}. "
                "Check that the bucket exists, and AWS_ENDPOINT_URL and the keys. Then run the command again."
            ) from None


def _status(error: ClientError) -> int:
    return int(error.response["ResponseMetadata"]["HTTPStatusCode"])


class _Object(io.RawIOBase):
    """Reads in one request from wherever it has been moved to, and asks again for the rest of a cut body."""

    def __init__(self, sha256: str, size: int, body_from: Callable[[str, int], Any]) -> None:
        self._sha256 = sha256
        self._size = size
        self._body_from = body_from
        self._body: Any = None
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        if position != self._position:
            self._hang_up()
            self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        for _ in range(_TRIES_WITHOUT_PROGRESS):
            if self._body is None:
                self._body = self._body_from(self._sha256, self._position)
            with suppress(IncompleteReadError, ReadTimeoutError, ResponseStreamingError):
                if chunk := self._body.read(len(buffer)):
                    buffer[: len(chunk)] = chunk
                    self._position += len(chunk)
                    return len(chunk)
            self._hang_up()
        reason = f"The store's answer breaks off at byte {self._position:,} every time"
        raise UnreadableOriginalError(errno.ECONNRESET, reason, self._sha256)

    def close(self) -> None:
        self._hang_up()
        super().close()

    def _hang_up(self) -> None:
        if self._body is not None:
            self._body.close()
            self._body = None
