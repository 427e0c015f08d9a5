"""Joins the batches into which pre-commit splits a long list of files, so that a report file covers all of them."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ortlint.cache import DiskCache, StatSignature, compute_key, get_stat_signature, get_user_cache_directory


class _BatchRecord(Struct, frozen=True):
    """`signatures` identify the report files that cover `paths`."""

    paths: list[bytes]
    signatures: list[StatSignature]


class BatchHistory:
    """The batches of one hook run are consecutive children of one process, and write the same `report_files`."""

    def __init__(self, report_files: Sequence[Path]) -> None:
        self._report_files = list(map(os.path.abspath, report_files))
        self._disk_cache = DiskCache(get_user_cache_directory())
        self._key = compute_key("hook batches", os.getppid(), list(map(os.fsencode, self._report_files)))

    def load_paths(self) -> list[str]:
        """Return the files of the earlier batches."""
        record = self._disk_cache.load(self._key, _BatchRecord)
        if record is None or record.signatures != self._get_signatures():
            return []
        return [os.fsdecode(path) for path in record.paths if os.path.exists(path)]

    def save_paths(self, paths: Sequence[str]) -> None:
        self._disk_cache.save(self._key, _BatchRecord(list(map(os.fsencode, paths)), self._get_signatures()))

    def _get_signatures(self) -> list[StatSignature]:
        return list(map(get_stat_signature, self._report_files))
