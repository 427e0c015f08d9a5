import os
import threading

import pytest

from ortlint import OrtlintError, version_digest
from ortlint.cache import DiskCache, compute_key, lock_record


def list_entries(directory):
    return [path for path in directory.rglob("*") if path.is_file()]


def test_corrupt_or_mismatched_entry_is_cache_miss(tmp_path):
    cache = DiskCache(tmp_path)
    cache.save(compute_key("a"), [1, 2])
    (entry,) = list_entries(tmp_path)
    valid_content = entry.read_bytes()
    assert cache.load(compute_key("a"), list[int]) == [1, 2]
    assert cache.load(compute_key("a"), str) is None
    for corrupt_content in (b"", valid_content[:-1], valid_content[:-1] + b"\x03"):
        entry.write_bytes(corrupt_content)
        assert cache.load(compute_key("a"), list[int]) is None
    cache.save(compute_key("b"), [3])
    (other,) = set(list_entries(tmp_path)) - {entry}
    other.write_bytes(valid_content)
    assert cache.load(compute_key("b"), list[int]) is None


def test_pruning_evicts_oldest_and_preserves_unrelated_files(tmp_path):
    cache = DiskCache(tmp_path)
    for age in range(4):
        cache.write(compute_key(age), bytes(1000))
        (entry,) = tmp_path.rglob(compute_key(age).hex())
        os.utime(entry, (1000 - age, 1000 - age))
    unrelated_file = tmp_path / "results" / "notes.txt"
    unrelated_file.write_text("not ortlint's")
    os.utime(unrelated_file, (0, 0))
    cache.prune(2500)
    assert [cache.read(compute_key(age)) is not None for age in range(4)] == [True, True, False, False]
    assert unrelated_file.exists()


def test_missing_code_component_is_error(tmp_path, monkeypatch):
    monkeypatch.setattr(version_digest, "_PACKAGE", str(tmp_path))
    with pytest.raises(OrtlintError, match="absent is missing or empty"):
        version_digest._hash_component("absent")


def test_lock_excludes_another_holder_until_its_timeout(tmp_path):
    record, order = tmp_path / "headers" / ("0" * 32), []

    def enter_lock():
        with lock_record(record):
            order.append("second")

    with lock_record(record):
        thread = threading.Thread(target=enter_lock)
        thread.start()
        with lock_record(record, timeout_seconds=0.05):
            order.append("timed out")
    thread.join()
    assert order == ["timed out", "second"]
