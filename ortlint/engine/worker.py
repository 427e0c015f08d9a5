"""The main loop of a worker process."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any
lazy import resource

from msgspec import Struct

from ortlint.errors import OrtlintError, format_internal_error

OUT_OF_MEMORY, OUT_OF_TIME, BLOCKED = 77, 78, 79

_RECYCLE_THRESHOLD_BYTES = 300 * 2**20
_MIN_GROWTH_BYTES = 150 * 2**20
_WATCH_INTERVAL_SECONDS = 0.25
_MIN_CPU_SHARE = 0.003  # well above the share of the watchdog itself


class TaskFailure(Struct, frozen=True):
    """Returned instead of the result of a task that failed."""

    reason: str


class _CpuTimer:
    """Limits the CPU time of each task, so that the result does not depend on the load of the machine."""

    def __init__(self, limit_seconds: float) -> None:
        self.limit_seconds = limit_seconds
        self.start_time: float | None = None

    def __enter__(self) -> None:
        self.start_time = time.process_time()
        if sys.platform != "win32":  # SIGPROF terminates the process even while a long call holds the GIL
            signal.setitimer(signal.ITIMER_PROF, self.limit_seconds + 1)

    def __exit__(self, *_: object) -> None:
        self.start_time = None
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, 0)


def serve_tasks(connection: Any, prepare: Callable[[], object] | None, cpu_limit: float, memory_limit: int) -> None:
    """Send a ready message, then for each task its result and whether the worker should be recycled."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent kills its workers
    os.dup2(2, 1)  # stdout is for findings, or for the language server's protocol
    gc.freeze()
    gc.set_threshold(100_000)
    inherited = _get_peak_memory()  # from a parent that may be large
    timer = _CpuTimer(cpu_limit)
    threading.Thread(target=_run_watchdog, args=(timer, inherited + memory_limit), daemon=True).start()
    if prepare:
        with timer, suppress(Exception):  # the task that depends on it will fail and report the error
            prepare()
    with suppress(EOFError, OSError):
        connection.send((None, False))
        while True:
            task = connection.recv_bytes()
            with timer:
                result = _run_task(task)
            connection.send((result, _get_peak_memory() > max(_RECYCLE_THRESHOLD_BYTES, inherited + _MIN_GROWTH_BYTES)))


def _run_task(task: bytes) -> object:
    try:
        return pickle.loads(task)()
    except OrtlintError as error:
        return TaskFailure(str(error))
    except RecursionError:
        return TaskFailure("is nested too deeply")
    except Exception as error:
        if os.environ.get("ORTLINT_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        return TaskFailure(format_internal_error(error))


def _run_watchdog(timer: _CpuTimer, memory_limit: int) -> None:
    """Exit if the parent has exited or a limit is exceeded, even during a call into libclang.

    A task that uses almost no CPU for as long as its limit is blocked, for example on a named pipe.
    """
    parent = multiprocessing.parent_process()
    samples = deque[float](maxlen=int(timer.limit_seconds / _WATCH_INTERVAL_SECONDS) + 1)
    while parent is not None and not wait([parent.sentinel], _WATCH_INTERVAL_SECONDS):
        if _get_peak_memory() > memory_limit:
            os._exit(OUT_OF_MEMORY)
        if (start_time := timer.start_time) is None:
            samples.clear()
            continue
        samples.append(time.process_time())
        if samples[-1] - start_time > timer.limit_seconds:
            os._exit(OUT_OF_TIME)
        if len(samples) == samples.maxlen and samples[-1] - samples[0] < _MIN_CPU_SHARE * timer.limit_seconds:
            os._exit(BLOCKED)
    os._exit(1)


def _get_peak_memory() -> int:
    if sys.platform == "win32":
        return 0

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
