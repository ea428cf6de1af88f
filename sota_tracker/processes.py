"""The worker pool that parses documents and renders pages.

Workers are child interpreters fed through pipes. Unlike those of `multiprocessing`, they do not
import the caller's script, inherit no lock, exit when the parent dies, and fail one at a time.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue

from sota_tracker.errors import SotaError

CALL_TIMEOUT_SECONDS = 1800


class WorkerDiedError(Exception):
    """The worker process exited without a result."""


def count_cores() -> int:
    return os.process_cpu_count() or 1


class WorkerPool:
    """Starts processes on demand, up to `max_workers` and the number of cores.

    `initializer` runs in each new process. A call whose process dies is made up to `max_attempts`
    times. Functions and their arguments and results must be picklable.
    """

    def __init__(
        self,
        max_workers: int,
        *,
        initializer: Callable[[], None] | None = None,
        max_attempts: int = 1,
    ) -> None:
        self.size = min(count_cores(), max_workers)
        self._max_attempts = max_attempts
        self._workers = [_WorkerProcess(initializer) for _ in range(self.size)]
        self._threads = ThreadPoolExecutor(self.size)
        self._idle: LifoQueue[_WorkerProcess] = LifoQueue()  # reuses started processes first
        for worker in self._workers:
            self._idle.put(worker)

    def submit[Result](self, function: Callable[[], Result]) -> Future[Result]:
        """The future raises `WorkerDiedError`, or the `OSError` or `SotaError` of `function`."""
        return self._threads.submit(self._call, function)

    def close(self) -> None:
        """Kills the processes and cancels the pending calls."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.stop()
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()

    def _call[Result](self, function: Callable[[], Result]) -> Result:
        worker = self._idle.get()
        try:
            for _ in range(self._max_attempts - 1):
                with suppress(WorkerDiedError):
                    return worker.call(function)
            return worker.call(function)
        finally:
            self._idle.put(worker)


class _WorkerProcess:
    """Starts at the first call, and again after a death. One thread calls; any may stop it."""

    def __init__(self, initializer: Callable[[], None] | None) -> None:
        self._initializer = initializer
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._is_stopped = False

    def call[Result](self, function: Callable[[], Result]) -> Result:
        try:
            with self._lock:
                if self._is_stopped:
                    raise WorkerDiedError
                is_new = self._process is None
                process = self._process = self._process or _start_process()
            if is_new and self._initializer:
                _exchange(process, self._initializer)
            result, error = _exchange(process, function)
        except Exception as cause:  # a broken pipe, a truncated pickle or a failed start
            self.close()
            raise WorkerDiedError from cause
        if error:
            raise error
        return result

    def stop(self) -> None:
        """Kills the process, interrupting any call, and refuses further calls."""
        with self._lock:
            self._is_stopped = True
            if self._process:
                self._process.kill()
                self._process.wait()

    def close(self) -> None:
        """Frees the process and its pipes. No call may be in progress on another thread."""
        with self._lock:
            process, self._process = self._process, None
        if process:
            with suppress(BrokenPipeError), process:
                process.kill()


def _start_process() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        start_new_session=True,  # Ctrl-C goes to the parent alone, which stops its workers
    )


def _exchange[Result](
    process: subprocess.Popen[bytes], function: Callable[[], Result]
) -> tuple[Result, Exception | None]:
    assert process.stdin and process.stdout
    process.stdin.write(pickle.dumps(function))
    process.stdin.flush()
    result, error = pickle.load(process.stdout)
    return result, error


def _serve_calls() -> None:
    gc.set_threshold(50_000)  # cells are many and short-lived; collecting less saves a tenth
    results = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a scraper's prints must not reach the pipe
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), results:
        while True:
            pickle.dump(_run_with_timeout(pickle.load(sys.stdin.buffer)), results)
            results.flush()


def _run_with_timeout(function: Callable[[], object]) -> tuple[object, Exception | None]:
    _set_alarm(CALL_TIMEOUT_SECONDS)
    try:
        return function(), None
    except (OSError, SotaError) as error:
        return None, error
    finally:
        _set_alarm(0)


def _set_alarm(seconds: int) -> None:
    if sys.platform != "win32":
        signal.alarm(seconds)


if __name__ == "__main__":
    _serve_calls()
