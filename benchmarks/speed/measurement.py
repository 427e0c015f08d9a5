"""Measure the time and memory of a command and its child processes."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

_POLL_INTERVAL_SECONDS = 0.25
_CLOCK_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")


class Measurement(NamedTuple):
    """`megabytes` is the peak resident memory of the largest process, or 0 if only `seconds` was measured.

    If `was_stopped`, the times are lower bounds. `exit_status` is the highest of the measured commands.
    """

    seconds: float
    cpu_seconds: float
    megabytes: float
    was_stopped: bool = False
    exit_status: int = 0

    @property
    def failed(self) -> bool:
        return self.exit_status > 1  # 1 means findings


def measure_command(command: Sequence[str | Path], directory: Path, cpu_limit: float | None = None) -> Measurement:
    """Run `command` in `directory`, and kill it once its processes have used `cpu_limit` seconds."""
    with tempfile.TemporaryFile() as output:
        start_time = time.perf_counter()
        process = subprocess.Popen(command, cwd=directory, stdout=output, stderr=output, process_group=0)
        try:
            cpu_seconds_at_stop = _wait_for_cpu_limit(process.pid, cpu_limit) if cpu_limit else None
            if cpu_seconds_at_stop:
                os.killpg(process.pid, signal.SIGKILL)
            _, status, usage = os.wait4(process.pid, 0)
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            raise
        seconds, megabytes = time.perf_counter() - start_time, usage.ru_maxrss / 2**10
        process.returncode = exit_code = os.waitstatus_to_exitcode(status)
    if cpu_seconds_at_stop:
        return Measurement(seconds, cpu_seconds_at_stop, megabytes, was_stopped=True)
    exit_status = exit_code if exit_code >= 0 else 128 - exit_code
    return Measurement(seconds, usage.ru_utime + usage.ru_stime, megabytes, exit_status=exit_status)


def compute_median(measurements: Sequence[Measurement]) -> Measurement:
    seconds, cpu_seconds, megabytes, was_stopped, exit_statuses = zip(*measurements, strict=True)
    return Measurement(median(seconds), median(cpu_seconds), max(megabytes), any(was_stopped), max(exit_statuses))


def compute_total(measurements: Sequence[Measurement]) -> Measurement:
    seconds, cpu_seconds, megabytes, was_stopped, exit_statuses = zip(*measurements, strict=True)
    return Measurement(sum(seconds), sum(cpu_seconds), max(megabytes), any(was_stopped), max(exit_statuses))


def _wait_for_cpu_limit(process_id: int, cpu_limit: float) -> float | None:
    """Return the CPU seconds of the process group once they exceed `cpu_limit`, or None if the process exits first."""
    while not os.waitid(os.P_PID, process_id, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        if (cpu_seconds := _get_group_cpu_seconds(process_id)) > cpu_limit:
            return cpu_seconds
        time.sleep(_POLL_INTERVAL_SECONDS)
    return None


def _get_group_cpu_seconds(group_id: int) -> float:
    """Sum utime, stime, cutime and cstime, which proc_pid_stat(5) describes, over the processes of `group_id`."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # the process has exited
            fields = path.read_bytes().rpartition(b")")[2].split()
            if int(fields[2]) == group_id:
                ticks += sum(map(int, fields[11:15]))
    return ticks / _CLOCK_TICKS_PER_SECOND
