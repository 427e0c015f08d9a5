"""Run ortlint on copies of projects, with a private cache."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.speed.measurement import Measurement, compute_median, measure_command

ORTLINT = (sys.executable, "-m", "ortlint")
EXAMPLE_PROJECT = Path(__file__).resolve().parents[2] / "fixtures" / "example"

# ortlint rereads a file, regardless of its timestamp, until the file is this old.
_MIN_FILE_AGE_SECONDS = 2.1
_BINARY_SUFFIXES = ["onnx", "bin", "pt", "pth", "jpg", "jpeg", "png", "gif", "mp4", "wav", "pdf", "zip"]


@dataclass
class Runner:
    """Each median is over `run_count` runs, or `cold_run_count` if they start from an empty cache."""

    temporary_directory: Path
    job_count: int
    run_count: int
    cold_run_count: int
    last_write_time: float = 0

    def __post_init__(self) -> None:
        # An installed package has bytecode, but a source checkout may not. `compile_bytecode` writes it here.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(self.temporary_directory / "bytecode")
        os.environ["ORTLINT_CACHE_DIR"] = str(self.temporary_directory / "cache")

    @contextmanager
    def use_cache(self, name: str) -> Iterator[None]:
        previous = os.environ["ORTLINT_CACHE_DIR"]
        os.environ["ORTLINT_CACHE_DIR"] = f"{previous}-{name}"
        try:
            yield
        finally:
            os.environ["ORTLINT_CACHE_DIR"] = previous

    def compile_bytecode(self, executable: Sequence[str]) -> None:
        measure_command([*executable, "check", "--no-cache"], self.copy_project(EXAMPLE_PROJECT))

    def copy_project(self, directory: Path) -> Path:
        """Return a writable copy of `directory`, without its history, models and media."""
        copy = Path(mkdtemp(dir=self.temporary_directory), directory.name)
        ignore = shutil.ignore_patterns(".git", *(f"*.{suffix}" for suffix in _BINARY_SUFFIXES))
        shutil.copytree(directory, copy, symlinks=True, ignore=ignore, copy_function=shutil.copyfile)
        (copy / ".git").mkdir()
        self.last_write_time = time.monotonic()
        return copy

    def measure_ortlint(self, directory: Path, *arguments: str | Path, command: str = "check") -> Measurement:
        return measure_command([*ORTLINT, command, f"-j{self.job_count}", *arguments], directory)

    def measure_cold(self, directory: Path, *arguments: str) -> Measurement:
        return compute_median(
            [self.measure_cold_once(ORTLINT, directory, arguments) for _ in range(self.cold_run_count)]
        )

    def measure_cold_once(
        self, executable: Sequence[str], directory: Path, arguments: Sequence[str], cpu_limit: float | None = None
    ) -> Measurement:
        shutil.rmtree(os.environ["ORTLINT_CACHE_DIR"], ignore_errors=True)
        return measure_command([*executable, "check", f"-j{self.job_count}", *arguments], directory, cpu_limit)

    def measure_warm(self, workload: Callable[[], Measurement]) -> Measurement:
        self._wait_for_file_age()
        workload()
        return compute_median([workload() for _ in range(self.run_count)])

    def measure_after_edits(self, workload: Callable[[Path], Measurement], files: Sequence[Path]) -> Measurement:
        """Time `workload` after prepending a line to each of `files`, which invalidates all its cached results."""
        self._wait_for_file_age()
        measurements = []
        for index, file in enumerate(files):
            if file not in files[:index]:
                workload(file)
            file.write_bytes(b"\n" + file.read_bytes())
            self.last_write_time = time.monotonic()
            measurements.append(workload(file))
        return compute_median(measurements)

    def _wait_for_file_age(self) -> None:
        time.sleep(max(0, self.last_write_time + _MIN_FILE_AGE_SECONDS - time.monotonic()))
