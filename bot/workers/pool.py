"""The worker processes, which keep CPU-bound jobs from blocking the event loop."""

import asyncio
import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from enum import Enum
from typing import Any, TypeVar

from rules.errors import UserError
from rules.state import Climb

T = TypeVar("T")

log = logging.getLogger(__name__)

PROCESSES = 2  # for each queue; a process starts only when a job needs it
IDLE_TIMEOUT_SECONDS = 600
# A job is retried once, because its worker may have been killed for an unrelated reason.
MAX_ATTEMPTS = 2


class JobKind(Enum):
    """Each value is the timeout in seconds and the niceness of the kind's workers."""

    LIGHT = 30, 2  # a fall, a log or an import
    EXACT = 60, 5
    SIMULATION = 60, 10

    @classmethod
    def from_climb(cls, climb: Climb) -> "JobKind":
        """Return the kind of a job that calculates odds on `climb`. Only rope teams are simulated."""
        return cls.SIMULATION if climb.ropes else cls.EXACT


class WorkerPool:
    """A queue with its own processes for each `JobKind`, so that no job waits behind one of a slower kind."""

    def __init__(self) -> None:
        self._queues = {kind: JobQueue(*kind.value) for kind in JobKind}

    async def run_job(self, user_id: int, job: Callable[[], T], kind: JobKind) -> T:
        return await self._queues[kind].run_job(user_id, job)

    def close(self) -> None:
        for queue in self._queues.values():
            queue.close()


class JobQueue:
    """Runs jobs in order. Each of its threads supervises one process, so a failed job affects no other."""

    def __init__(self, timeout_seconds: float, niceness: int) -> None:
        self._timeout_seconds, self._niceness = timeout_seconds, niceness
        self._supervisors = ThreadPoolExecutor(PROCESSES, "piton-supervisor")
        self._executors_by_thread_id: dict[int, Any] = {}
        self._busy_user_ids: set[int] = set()
        self._lock = threading.Lock()  # keeps a process from starting during `close`
        self._is_closed = False

    async def run_job(self, user_id: int, job: Callable[[], T]) -> T:
        """Return the result of `job`. Raise `UserError` if `user_id` has a pending job, or it crashes or times out."""
        if user_id in self._busy_user_ids:
            raise UserError("Your last request is still being worked out. Ask again when it is done.")
        self._busy_user_ids.add(user_id)
        try:
            return await asyncio.get_running_loop().run_in_executor(self._supervisors, self._supervise_job, job)
        finally:
            self._busy_user_ids.discard(user_id)

    def close(self) -> None:
        """Discard the queued jobs and kill the workers."""
        self._supervisors.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._is_closed = True
        for thread_id in list(self._executors_by_thread_id):
            self._kill_worker(thread_id)

    def _supervise_job(self, job: Callable[[], T]) -> T:
        for _ in range(MAX_ATTEMPTS):
            try:
                result: T = self._submit_job(job).result(self._timeout_seconds)
                return result
            except TimeoutError:
                log.warning("Killing a worker whose job exceeded the timeout of %s seconds", self._timeout_seconds)
                self._kill_worker(threading.get_ident())
                raise UserError("That took too long to work out, so it was stopped. Try something smaller.") from None
            except (BrokenExecutor, MemoryError) as error:
                log.warning("A worker died or ran out of memory: %s", type(error).__name__)
                self._kill_worker(threading.get_ident())
        raise UserError("That was too much for this bot's machine to work out. Try something smaller.")

    def _submit_job(self, job: Callable[[], T]) -> Any:
        """Submit `job` to the calling thread's worker, starting one if needed, and return its future."""
        from loky import ProcessPoolExecutor

        thread_id = threading.get_ident()
        with self._lock:
            if self._is_closed:
                raise RuntimeError("Cannot submit a job to a closed JobQueue")
            if thread_id not in self._executors_by_thread_id:
                # loky terminates an idle process to free its memory, and restarts it for the next job.
                self._executors_by_thread_id[thread_id] = ProcessPoolExecutor(
                    1,
                    timeout=IDLE_TIMEOUT_SECONDS,
                    initializer=_initialize_worker,
                    initargs=(os.getpid(), self._niceness),
                    env={"OPENBLAS_NUM_THREADS": "1"},
                )
            return self._executors_by_thread_id[thread_id].submit(job)

    def _kill_worker(self, thread_id: int) -> None:
        if executor := self._executors_by_thread_id.pop(thread_id, None):
            executor.shutdown(kill_workers=True)


def _initialize_worker(parent_pid: int, niceness: int) -> None:
    # Ctrl+C and service managers signal every process, but workers must complete their pending jobs.
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, signal.SIG_IGN)
    if os.name == "posix":
        os.nice(niceness)
        threading.Thread(target=_exit_with_parent, args=(parent_pid,), daemon=True).start()


def _exit_with_parent(parent_pid: int) -> None:
    """Exit when the process `parent_pid` ends, because a killed parent cannot shut down its workers."""
    while os.getppid() == parent_pid:
        time.sleep(0.5)
    os._exit(0)
