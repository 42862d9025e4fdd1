"""The threaded writer: shared commits, isolation of failures, and cancellation."""

import asyncio
import sqlite3
import threading
from contextlib import asynccontextmanager, closing
from functools import partial

import pytest

from bot.storage.database import open_connection
from bot.storage.writer import MAX_BATCH_SIZE, ThreadedWriter


@pytest.fixture
def writer(db):
    with closing(ThreadedWriter(db)) as writer:
        yield writer


@pytest.fixture
def list_committed_ids(db, tmp_path):
    with closing(open_connection(tmp_path / "piton.db")) as read_db:
        yield lambda: [scope_id for (scope_id,) in read_db.execute("SELECT scope_id FROM servers ORDER BY 1")]


def insert_server(db, scope_id):
    db.execute("INSERT INTO servers (scope_id) VALUES (?)", (scope_id,))
    return scope_id


@asynccontextmanager
async def queue_transactions(writer, *operations):
    """Yield a task for each of `operations`, all queued behind an operation that blocks until the context exits."""
    release = threading.Event()
    blocker = asyncio.create_task(writer.run_operation(release.wait))
    tasks = [asyncio.create_task(writer.run_transaction(operation)) for operation in operations]
    await asyncio.sleep(0)
    try:
        yield tasks
    finally:
        release.set()
    await asyncio.wait([blocker, *tasks])


@pytest.mark.parametrize(("operation_count", "commit_count"), [(18, 1), (MAX_BATCH_SIZE + 1, 2)])
async def test_a_burst_shares_a_commit(db, writer, list_committed_ids, operation_count, commit_count):
    statements, scope_ids = [], list(range(operation_count))
    db.conn.set_trace_callback(statements.append)
    async with queue_transactions(writer, *(partial(insert_server, db, each) for each in scope_ids)) as tasks:
        pass
    assert [task.result() for task in tasks] == list_committed_ids() == scope_ids
    assert statements.count("BEGIN IMMEDIATE") == statements.count("COMMIT") == commit_count


async def test_a_failed_operation_is_rolled_back_alone(db, writer, list_committed_ids):
    operations = (lambda: insert_server(db, 1), lambda: insert_server(db, 2) / 0, lambda: insert_server(db, 3))
    async with queue_transactions(writer, *operations) as tasks:
        pass
    assert [type(task.exception()) for task in tasks] == [type(None), ZeroDivisionError, type(None)]
    assert list_committed_ids() == [1, 3]


@pytest.mark.parametrize(
    "failing_sql",
    [
        pytest.param("INSERT OR ROLLBACK INTO servers (scope_id) VALUES (1)", id="rollback by SQLite"),
        pytest.param("INSERT INTO participants (user_id, climb_id) VALUES (1, 404)", id="failed commit"),
    ],
)
async def test_a_lost_transaction_fails_every_operation_in_it(db, writer, list_committed_ids, failing_sql):
    def execute_failing_sql():
        db.execute("PRAGMA defer_foreign_keys = ON")
        db.execute(failing_sql)

    operations = (lambda: insert_server(db, 1), execute_failing_sql, lambda: insert_server(db, 3))
    async with queue_transactions(writer, *operations) as tasks:
        pass
    assert all(isinstance(task.exception(), sqlite3.IntegrityError) for task in tasks)
    await writer.run_transaction(lambda: insert_server(db, 4))
    assert list_committed_ids() == [4]


async def test_a_cancelled_operation_never_runs(db, writer, list_committed_ids):
    async with queue_transactions(writer, lambda: insert_server(db, 1), lambda: insert_server(db, 2)) as tasks:
        tasks[0].cancel()
        await asyncio.wait(tasks[:1])
    assert list_committed_ids() == [2]
