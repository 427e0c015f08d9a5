"""The tasks of one check."""

from collections.abc import Callable

from ortlint.engine.pool import Pool
from ortlint.engine.worker import TaskFailure

type Progress = Callable[[int, int], None]


class ProgressTracker:
    """Submits tasks and counts them for `progress`. The total grows as parsing discovers dependencies."""

    def __init__(self, pool: Pool, progress: Progress | None) -> None:
        self._pool, self._progress = pool, progress
        self.completed_count = self._total_count = 0
        self.drain = pool.drain

    def submit[R](self, work: Callable[[], R], on_result: Callable[[R | TaskFailure], None]) -> None:
        def handle_result(result: R | TaskFailure) -> None:
            on_result(result)
            self.completed_count += 1
            if self._progress:
                self._progress(self.completed_count, self._total_count)

        self._total_count += 1
        self._pool.submit(work, handle_result)
