"""Runs write operations one at a time, so that no two interleave."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from sqlite_utils import Database

T = TypeVar("T")

# No result of a batch is released until all of its operations have run, so its size bounds their latency.
MAX_BATCH_SIZE = 50


class Writer:
    """Runs operations on the calling thread. It suits a script, or an in-memory database, which has one connection."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def is_current_thread(self) -> bool:
        """Return whether the calling thread is the one that runs the operations."""
        return True

    async def run_operation(self, operation: Callable[[], T]) -> T:
        """Return the result of `operation`, which runs outside any transaction."""
        return operation()

    async def run_transaction(self, operation: Callable[[], T]) -> T:
        """Return the result of `operation` once its changes are committed. Roll them back if it raises."""
        with self._db.atomic():
            return operation()

    def close(self) -> None:
        self._db.close()


class _QueuedTransaction(NamedTuple):
    operation: Callable[[], Any]
    future: Future[Any]


class ThreadedWriter(Writer):
    """Runs operations on a dedicated thread. Queued transactions share one commit, each in its own savepoint."""

    def __init__(self, db: Database) -> None:
        super().__init__(db)
        self._thread: threading.Thread | None = None
        self._executor = ThreadPoolExecutor(1, "piton-writer", initializer=self._record_thread)
        self._queue: deque[_QueuedTransaction] = deque()

    def is_current_thread(self) -> bool:
        return threading.current_thread() is self._thread

    async def run_operation(self, operation: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._executor, operation)

    async def run_transaction(self, operation: Callable[[], T]) -> T:
        future: Future[T] = Future()
        self._queue.append(_QueuedTransaction(operation, future))
        try:
            await self.run_operation(lambda: self._commit_until_done(future))
        finally:
            future.cancel()  # if this task was cancelled before `operation` started, no later batch runs it
        return future.result()

    def close(self) -> None:
        """Wait for the running operation, discard the queued ones, and close the connection."""
        self._executor.shutdown(cancel_futures=True)
        super().close()

    def _record_thread(self) -> None:
        self._thread = threading.current_thread()

    def _commit_until_done(self, future: Future[Any]) -> None:
        """Commit batches from the queue until `future` is done. An earlier batch may already have included it."""
        while not future.done():
            dequeued = [self._queue.popleft() for _ in range(min(len(self._queue), MAX_BATCH_SIZE))]
            self._commit_batch([queued for queued in dequeued if queued.future.set_running_or_notify_cancel()])

    def _commit_batch(self, batch: list[_QueuedTransaction]) -> None:
        try:
            self._db.execute("BEGIN IMMEDIATE")
            try:
                outcomes = [self._run_in_savepoint(queued.operation) for queued in batch]
                self._db.execute("COMMIT")
            finally:
                self._db.rollback()  # does nothing after a commit
        except Exception as batch_error:
            outcomes = [(None, batch_error)] * len(batch)
        for queued, (result, error) in zip(batch, outcomes, strict=True):
            if error:
                queued.future.set_exception(error)
            else:
                queued.future.set_result(result)

    def _run_in_savepoint(self, operation: Callable[[], Any]) -> tuple[Any, Exception | None]:
        """Return the result or the exception of `operation`. Raise it if SQLite rolled back the whole transaction."""
        connection = self._db.conn
        connection.execute("SAVEPOINT operation")  # `atomic` uses random names, which defeat the statement cache
        try:
            result = operation()
        except Exception as error:
            if not connection.in_transaction:
                raise
            connection.execute("ROLLBACK TO operation")
            connection.execute("RELEASE operation")
            return None, error
        connection.execute("RELEASE operation")
        return result, None
