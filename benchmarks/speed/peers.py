"""Time the tools that ortlint is compared with."""

import json
import shutil
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import perf_counter

from benchmarks.speed.measurement import Measurement, compute_total, measure_command

_TIDY_CHECKS = "--checks=-*,bugprone-dangling-handle,bugprone-use-after-move,clang-diagnostic-*"
_TIDY_WARNINGS = ("-Wno-everything", "-Wdangling", "-Wlifetime-safety")


class PeerTimes:
    """Measures each workload of another tool once. The times are kept in the JSON file `path`, if there is one."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        saved = json.loads(path.read_text()) if path and path.exists() else {}
        self._times = {key: Measurement(*fields) for key, fields in saved.items()}

    def get_time(self, key: str, measure: Callable[[], Measurement], min_cpu_seconds: float = 0) -> Measurement:
        """Return the time of the workload `key`. One that was stopped before `min_cpu_seconds` is measured again."""
        saved = self._times.get(key)
        if saved is None or (saved.was_stopped and saved.cpu_seconds < min_cpu_seconds):
            self._times[key] = measure()
            if self._path:
                self._path.write_text(json.dumps(self._times, indent=1))
        return self._times[key]


def measure_clang_tidy(directory: Path, files: Sequence[str], flags: Sequence[str], job_count: int) -> Measurement:
    """Run one process for each of `files`, `job_count` at once."""
    executable = _find_executable("clang-tidy")

    def measure_file(file: str) -> Measurement:
        return measure_command([executable, "--quiet", _TIDY_CHECKS, file, "--", *flags, *_TIDY_WARNINGS], directory)

    start_time = perf_counter()
    with ThreadPoolExecutor(job_count) as pool:
        total = compute_total(list(pool.map(measure_file, files)))
    return total._replace(seconds=perf_counter() - start_time)


def measure_cppcheck(directory: Path, *arguments: str) -> Measurement:
    return measure_command([_find_executable("cppcheck"), "-q", "--enable=warning", *arguments], directory)


def _find_executable(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is not on PATH; install it or pass --ortlint-only")
