"""Tasks are library functions, so that spawned workers can import them."""

import importlib
import multiprocessing
import operator
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from functools import partial

import pytest

from ortlint import OrtlintError
from ortlint.engine.pool import Pool
from ortlint.engine.worker import TaskFailure

requires_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and resource usage")


def run_tasks(tasks, prepare=(), **limits):
    results_by_index = {}
    with closing(Pool(2, **limits)) as pool:
        for warm_up_task in prepare:
            pool.warm_up(warm_up_task)
        for index, task in enumerate(tasks):
            pool.submit(task, partial(operator.setitem, results_by_index, index))
        pool.finish()
    return [results_by_index[index] for index in range(len(tasks))]


class Unloadable:
    def __reduce__(self):
        return importlib.import_module, ("no_such_module",)


@pytest.mark.parametrize(
    ("task", "limits", "reason"),
    [
        pytest.param(partial(signal.raise_signal, signal.SIGTERM), {}, "crashed (Terminated", marks=requires_posix),
        (partial(os._exit, 3), {}, "crashed (exit status 3)"),
        (partial(int, "x"), {}, "internal error: ValueError"),
        (Unloadable(), {}, "internal error: ModuleNotFoundError"),
        (partial(time.sleep, 600), {"cpu_limit": 2}, "was blocked for 2 s"),
        (partial(exec, "while True: pass", {}), {"cpu_limit": 0.3}, "the limit of 0.3 s of CPU time"),
        pytest.param(partial(sum, range(10**15)), {"cpu_limit": 0.3}, "0.3 s of CPU time", marks=requires_posix),
    ],
)
def test_fault_fails_only_one_task(task, limits, reason):
    first, failure, *others = run_tasks([partial(abs, -1), task, partial(abs, -2), partial(abs, -3)], **limits)
    assert (first, others) == (1, [2, 3])
    assert reason in failure.reason
    assert not multiprocessing.active_children()


def test_waiting_does_not_count_towards_cpu_limit():
    program = "import time\nfor _ in range(8): time.sleep(0.25); sum(range(300_000))"
    assert run_tasks([partial(exec, program, {})], cpu_limit=1) == [None]


@requires_posix
def test_worker_over_memory_limit_is_terminated():
    reason = "needed more than the limit of 64 MB of memory"
    allocating_task = partial(exec, "import time; kept = b'x' * 2**27; time.sleep(600)", {})
    assert run_tasks([allocating_task], memory_limit=2**26) == [TaskFailure(reason)]


@pytest.mark.parametrize("prepare", ["import os, time; time.sleep(1); os._exit(3)", "import time; time.sleep(600)"])
def test_worker_startup_failure_aborts_run(prepare):
    oversized_task = partial(len, bytes(2**22))
    with pytest.raises(OrtlintError, match="a worker process could not start"):
        run_tasks([oversized_task], prepare=[partial(exec, prepare, {})], cpu_limit=3)
    assert not multiprocessing.active_children()


def test_failed_warm_up_does_not_affect_tasks():
    assert run_tasks([partial(abs, -1)], prepare=[partial(importlib.import_module, "no_such_module")]) == [1]


def test_spawned_worker_does_not_import_from_working_directory(tmp_path, monkeypatch):
    (tmp_path / "multiprocessing.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    task_results = []
    thread = threading.Thread(target=lambda: task_results.extend(run_tasks([partial(abs, -1)])))
    thread.start()
    thread.join()
    assert task_results == [1]


@requires_posix
def test_workers_exit_when_parent_is_killed():
    script = """if True:
        import os, time
        from functools import partial
        from ortlint.engine.pool import Pool
        pool = Pool(2)
        pool.submit(partial(time.sleep, 600), print)
        pool.submit(partial(int, 7), os._exit)
        pool.finish()
    """
    # The workers inherit the stderr pipe, so `run` returns only after they exit.
    assert subprocess.run([sys.executable, "-c", script], stderr=subprocess.PIPE, timeout=60).returncode == 7
