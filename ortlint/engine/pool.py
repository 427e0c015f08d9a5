"""Supervised worker processes: a crash or an exceeded CPU or memory limit fails only one task."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from ortlint.engine.worker import BLOCKED, OUT_OF_MEMORY, OUT_OF_TIME, TaskFailure, serve_tasks
from ortlint.errors import OrtlintError

CPU_LIMIT_SECONDS = 120.0
MEMORY_LIMIT_BYTES = 2 * 2**30

_MIN_PIPE_BUFFER_BYTES = 4000


class _Task(NamedTuple):
    work: Callable[[], Any]
    on_result: Callable[[Any], None]


class Pool:
    """Starts workers on demand and keeps them until `close`.

    Until a worker is ready, the parent writes no more than fits in the pipe buffer. A worker enforces its own limits.
    """

    def __init__(self, size: int, cpu_limit: float = CPU_LIMIT_SECONDS, memory_limit: int = MEMORY_LIMIT_BYTES) -> None:
        self._size, self._cpu_limit, self._memory_limit = size, cpu_limit, memory_limit
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, _Task] = {}
        self._queue: deque[_Task] = deque()

    def warm_up(self, prepare: Callable[[], object], worker_count: int = 1) -> None:
        """Start a worker that calls `prepare`, unless there are already `worker_count` workers."""
        if len(self._idle) + len(self._busy) < min(worker_count, self._size):
            self._idle.insert(0, _Worker(prepare, self._cpu_limit, self._memory_limit))

    def submit[R](self, work: Callable[[], R], on_result: Callable[[R | TaskFailure], None]) -> None:
        """Queue `work` without blocking. `on_result` is called during a later `submit`, `drain` or `finish`."""
        self._queue.append(_Task(work, on_result))
        self._poll_workers(block=False)

    def finish(self) -> None:
        while self._queue or self._busy:
            self._poll_workers(block=True)

    def drain(self) -> None:
        """Block until a worker has sent a message or exited and the task queue is empty.

        Tasks may still be running.
        """
        while self._busy:
            self._poll_workers(block=True)
            if not self._queue:
                break

    def cancel(self) -> None:
        """Discard the unfinished tasks, and kill the workers that are running one."""
        self._queue.clear()
        while self._busy:
            self._busy.popitem()[0].stop()

    def close(self) -> None:
        for worker in (*self._idle, *self._busy):
            worker.process.kill()
        self.cancel()
        while self._idle:
            self._idle.pop().stop()

    def _poll_workers(self, *, block: bool) -> None:
        self._dispatch_tasks()
        ready_connections = wait([worker.connection for worker in self._busy], None if block else 0)
        completed = []
        for worker, task in list(self._busy.items()):
            if worker.connection in ready_connections:
                result = self._receive_result(worker)
                if worker.is_ready:
                    del self._busy[worker]
                    completed.append((task, result))
                else:
                    self._handle_ready_message(worker, result)
        self._dispatch_tasks()
        for task, result in completed:
            task.on_result(result)

    def _dispatch_tasks(self) -> None:
        while self._queue and len(self._busy) < self._size:
            worker = self._acquire_worker()
            self._busy[worker] = task = self._queue.popleft()
            worker.pending_task = pickle.dumps(task.work)
            worker.send_pending_task()

    def _acquire_worker(self) -> _Worker:
        while self._idle:
            worker = self._idle.pop()  # most recently used
            if worker.process.is_alive():
                return worker
            worker.stop()
        return _Worker(None, self._cpu_limit, self._memory_limit)

    def _handle_ready_message(self, worker: _Worker, failure: TaskFailure | None) -> None:
        if failure:
            raise OrtlintError(f"a worker process could not start: it {failure.reason}")
        worker.is_ready = True
        worker.send_pending_task()

    def _receive_result(self, worker: _Worker) -> Any:
        try:
            result, should_recycle = worker.connection.recv()
        except EOFError, OSError:
            worker.process.join(1)
            worker.stop()
            return TaskFailure(self._describe_exit_status(worker.process.exitcode or 0))
        if should_recycle:
            worker.stop()
        elif worker.is_ready:
            self._idle.append(worker)
        return result

    def _describe_exit_status(self, status: int) -> str:
        if status == OUT_OF_TIME or (sys.platform != "win32" and status == -signal.SIGPROF):
            return f"needed more than the limit of {self._cpu_limit:g} s of CPU time"
        if status == BLOCKED:
            return f"was blocked for {self._cpu_limit:g} s without using the CPU"
        if status == OUT_OF_MEMORY:
            return f"needed more than the limit of {self._memory_limit >> 20} MB of memory"
        return f"crashed ({signal.strsignal(-status) if status < 0 else f'exit status {status}'})"


class _Worker:
    def __init__(self, prepare: Callable[[], object] | None, cpu_limit: float, memory_limit: int) -> None:
        self.is_ready = False
        self.pending_task = b""
        # Forking saves an interpreter's start-up, and is safe only on Linux and with one thread.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
        self.connection, child_connection = context.Pipe()
        self.process = context.Process(
            target=serve_tasks, args=(child_connection, prepare, cpu_limit, memory_limit), daemon=True
        )
        with _use_safe_module_path(), _defer_interrupts():
            self.process.start()
        child_connection.close()

    def send_pending_task(self) -> None:
        """Send `pending_task`.

        A small one is sent before the worker is ready, so that it starts while the parent is busy.
        """
        if self.pending_task and (self.is_ready or len(self.pending_task) <= _MIN_PIPE_BUFFER_BYTES):
            with suppress(OSError):  # its closed connection reports the crash
                self.connection.send_bytes(self.pending_task)
            self.pending_task = b""

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


@contextmanager
def _use_safe_module_path() -> Iterator[None]:
    """Stop a spawned interpreter from importing from the working directory, which is the checked repository."""
    was_set = bool(os.environ.get("PYTHONSAFEPATH"))
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if not was_set:
            del os.environ["PYTHONSAFEPATH"]


@contextmanager
def _defer_interrupts() -> Iterator[None]:
    """Block SIGINT. A worker inherits the mask, so that Ctrl-C during its start-up prints no traceback."""
    if sys.platform == "win32":
        yield
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
