"""The test oracle: classifies each program by compiling it and running it against the real library."""

import hashlib
import os
import re
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .support import C_HEADERS, CPP_HEADERS
from .tasks import LATE_THREAD, delay_tasks
from .writer import Files

FIXTURES = Path(__file__).parents[2] / "fixtures"
_HARNESS = Path(__file__).with_name("harness.cpp")
_BATCH_SIZE = 200
_MEMORY_ERROR_STATUS, _LEAK_STATUS = 9, 10
_CRASH_STATUSES = (-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGBUS)
_REJECTED_COPY = re.compile(
    r"use of deleted function|must be constructible from|no matching function.*operator="
    r"|could not convert .* to 'std::tuple<"  # an argument of `std::async` or `std::thread`
)
_ASAN = ("-fsanitize=address", "-fsanitize-address-use-after-scope")
_ASAN_OPTIONS = f"detect_stack_use_after_return=1:detect_leaks=0:symbolize=0:exitcode={_MEMORY_ERROR_STATUS}"
_VALGRIND = (
    "valgrind",
    "--quiet",
    f"--error-exitcode={_MEMORY_ERROR_STATUS}",
    "--exit-on-first-error=yes",
    "--undef-value-errors=no",
    "--read-inline-info=no",
    "--leak-check=no",
    "--num-callers=8",
    "--vgdb=no",
    "--suppressions=ort.supp",
)


class OracleResult(StrEnum):
    CLEAN = "clean"
    MEMORY_ERROR = "memory error"
    LEAK = "leak"
    COPY = "copy"


class BenchmarkError(Exception):
    """The measurement failed."""


@dataclass(frozen=True)
class OracleInput:
    """A program that is run once for each argument in `range(mode_count)`.

    `compile_alone` compiles it separately, so that a compile error does not fail its batch. It does not affect the
    result.
    """

    files: Files
    mode_count: int = 1
    compile_alone: bool = False


class _Job(NamedTuple):
    source: str
    mode_count: int


class Oracle:
    def __init__(self, sdk: Path, work_directory: Path, cache_directory: Path) -> None:
        header = next((sdk / "include").rglob("onnxruntime_cxx_api.h"), None)
        library = sdk / "lib" / "libonnxruntime.so"
        if not header or not library.exists():
            raise BenchmarkError(f"{sdk} does not contain ONNX Runtime's headers and lib/libonnxruntime.so")
        self.include_directory, self._library = header.parent.resolve(), library.resolve()
        self._work_directory, self._cache_directory = work_directory, cache_directory
        self._configuration_key = self._library.name + _HARNESS.read_text() + repr((_VALGRIND, _ASAN, _ASAN_OPTIONS))
        self._get_compiler_command = cache(self._precompile_headers)
        cache_directory.mkdir(parents=True, exist_ok=True)

    def classify_programs(self, oracle_inputs: Sequence[OracleInput]) -> list[OracleResult]:
        jobs = [_Job(_concatenate_files(oracle_input.files), oracle_input.mode_count) for oracle_input in oracle_inputs]
        to_run = []
        for job, oracle_input in dict(zip(jobs, oracle_inputs, strict=True)).items():
            if self._get_cache_path(job).exists():
                continue
            if oracle_input.compile_alone and self._has_rejected_copy(job.source):
                self._get_cache_path(job).write_text(OracleResult.COPY)
            else:
                to_run.append(job)
        for start in range(0, len(to_run), _BATCH_SIZE):
            for job, result in self._classify_batch(to_run[start : start + _BATCH_SIZE]).items():
                self._get_cache_path(job).write_text(result)
        return [OracleResult(self._get_cache_path(job).read_text()) for job in jobs]

    def _get_cache_path(self, job: _Job) -> Path:
        return (
            self._cache_directory
            / hashlib.sha256(f"{self._configuration_key}{job.mode_count}{job.source}".encode()).hexdigest()
        )

    def _classify_batch(self, jobs: list[_Job]) -> dict[_Job, OracleResult]:
        results = self._run_batch(jobs, (), _VALGRIND)
        # Valgrind does not detect a read of an out-of-scope stack buffer.
        if remaining := [job for job in jobs if results[job] is not OracleResult.MEMORY_ERROR]:
            sanitized = self._run_batch(remaining, _ASAN, ())
            results |= {job: result for job, result in sanitized.items() if result is not OracleResult.CLEAN}
        return results

    def _precompile_headers(self, flags: tuple[str, ...]) -> list[str]:
        """Precompile all headers with `flags`, and return the compiler command that includes them."""
        header = self._work_directory / f"headers{len(flags)}.h"
        headers = ("onnxruntime_cxx_api.h", *C_HEADERS, *CPP_HEADERS)
        header.write_text("".join(f"#include <{name}>\n" for name in headers) + LATE_THREAD)
        command = ["g++", "-std=c++23", "-O0", "-w", f"-I{self.include_directory}", *flags]
        _run_checked([*command, "-x", "c++-header", str(header)])
        return [*command, "-include", str(header)]

    def _has_rejected_copy(self, source: str) -> bool:
        command = [*self._get_compiler_command(()), "-fsyntax-only", "-x", "c++", "-"]
        result = subprocess.run(
            command, input=source, capture_output=True, text=True, env={**os.environ, "LC_ALL": "C"}
        )
        if result.returncode and not _REJECTED_COPY.search(result.stderr):
            raise BenchmarkError(f"a program does not compile:\n{source}\n{result.stderr}")
        return bool(result.returncode)

    def _run_batch(self, jobs: list[_Job], flags: tuple[str, ...], checker: Sequence[str]) -> dict[_Job, OracleResult]:
        batch, binary = self._work_directory / "batch.cpp", self._work_directory / "batch"
        mains = ", ".join(f"{{p{index}::main, {job.mode_count}}}" for index, job in enumerate(jobs))
        batch.write_text(
            "".join(f"namespace p{index} {{\n{job.source}}}\n" for index, job in enumerate(jobs))
            + f"const std::pair<int (*)(int, char**), int> kPrograms[] = {{{mains}}};\n"
            + _HARNESS.read_text()
        )
        link = [f"-L{self._library.parent}", "-lonnxruntime", f"-Wl,-rpath,{self._library.parent}"]
        link += ["-Wl,--wrap=OrtGetApiBase"] if flags else []
        _run_checked([*self._get_compiler_command(flags), str(batch), *link, "-o", str(binary)])
        statuses = _run_checked([*checker, str(binary)]).split()
        return {job: _classify_exit_status(int(status), job.source) for job, status in zip(jobs, statuses, strict=True)}


def _run_checked(command: list[str]) -> str:
    environment = {**os.environ, "ASAN_OPTIONS": _ASAN_OPTIONS, "ORT_DISABLE_TELEMETRY": "1"}
    result = subprocess.run(command, cwd=FIXTURES, env=environment, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise BenchmarkError(f"{' '.join(command)} failed:\n{result.stderr[:5000]}")
    return result.stdout


def _classify_exit_status(status: int, source: str) -> OracleResult:
    if status == _MEMORY_ERROR_STATUS or status in _CRASH_STATUSES:
        return OracleResult.MEMORY_ERROR
    if status not in (0, _LEAK_STATUS):
        raise BenchmarkError(f"a program exited with the unexpected status {status}:\n{source}")
    return OracleResult.LEAK if status else OracleResult.CLEAN


def _concatenate_files(files: Files) -> str:
    """Concatenate `files`, header first, without includes. The C programs are also valid C++."""
    text = "".join(files[name] for name in sorted(files, key=lambda name: not name.endswith(".h")))
    return delay_tasks(re.sub(r"^#(include|pragma once).*\n", "", text, flags=re.MULTILINE))
