"""`harvester.detect` and `harvester.extract`. Both obey harvester.toml and the HARVESTER_* variables."""

import atexit
import io
import os
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from extractors.options import OcrMode
from extractors.workers.pool import Pool
from harvester.config import Config, load_config
from harvester.local.files import detect_inputs, extract_inputs
from harvester.local.inputs import find_inputs
from harvester.local.streams import saved
from harvester.records import Record

_pools: dict[object, Pool] = {}
_lock = threading.Lock()


def detect(path: str | os.PathLike[str]) -> Record:
    """One file's record, with its `name`, `mime` and `type_claims`. The file is not parsed."""
    if os.path.isdir(path):  # noqa: PTH112
        raise IsADirectoryError(f"{os.fspath(path)} is a folder. Call detect() for each file in it.")
    (record,) = detect_inputs(find_inputs([os.fspath(path)]), _pool_for(load_config()))
    return record


def extract(
    path: str | os.PathLike[str] | bytes | bytearray | memoryview,
    *,
    ocr: OcrMode | None = None,
    ocr_languages: str | Sequence[str] | None = None,
    layout: bool = False,
    tables: bool = False,
    metadata_only: bool = False,
) -> list[Record]:
    """The records of a file, or of a folder's files, each followed by those of its members.

    Bytes are taken for a file's content, and get the id "bytes".
    A file that cannot be read raises nothing: its record has a `status` and a `reason`.
    """
    config = load_config(overrides={"HARVESTER_OCR": ocr, "HARVESTER_OCR_LANGUAGES": ocr_languages})
    options = replace(config.read_options, layout=layout, tables=tables, metadata_only=metadata_only)
    with ExitStack() as stack:
        if isinstance(path, bytes | bytearray | memoryview):
            inputs = [stack.enter_context(saved(io.BytesIO(path), "bytes"))]
        else:
            inputs = list(find_inputs([os.fspath(path)]))
        results = extract_inputs(inputs, _pool_for(config), options)
        return [record for _, records in results for record in records]


def _pool_for(config: Config) -> Pool:
    """Workers outlive a call, so that a loop over many files starts them once. A fork needs its own."""
    key = (os.getpid(), config.workers, config.limits, config.dask_address)
    with _lock:
        if key not in _pools:
            _pools[key] = config.open_pool()
            atexit.register(_pools[key].close)
        return _pools[key]
