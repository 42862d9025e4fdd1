"""Light jobs bypass heavy ones, and a hung or killed worker is replaced."""

import asyncio
import os
import time
from contextlib import closing
from functools import partial

import pytest

from bot.workers.pool import PROCESSES, JobKind, JobQueue, WorkerPool
from rules.errors import UserError

HUNG_JOB = partial(time.sleep, 3600)


@pytest.mark.parametrize("busy_kind, kind", [(JobKind.EXACT, JobKind.LIGHT), (JobKind.SIMULATION, JobKind.EXACT)])
async def test_a_job_runs_while_every_worker_of_a_slower_kind_is_busy(busy_kind, kind):
    with closing(WorkerPool()) as pool:
        heavy_tasks = [
            asyncio.create_task(pool.run_job(user_id, HUNG_JOB, busy_kind)) for user_id in range(PROCESSES + 1)
        ]
        await asyncio.sleep(0)
        assert await pool.run_job(0, partial(pow, 2, 3), kind) == 8
        assert not any(task.done() for task in heavy_tasks)
        for task in heavy_tasks:
            task.cancel()


async def test_a_hung_worker_is_killed_and_replaced(monkeypatch):
    with closing(JobQueue(timeout_seconds=60, niceness=0)) as queue:
        hung_pid = await queue.run_job(1, os.getpid)
        with monkeypatch.context() as patch, pytest.raises(UserError, match="took too long"):
            patch.setattr(queue, "_timeout_seconds", 0.1)
            await queue.run_job(1, HUNG_JOB)
        assert await queue.run_job(1, os.getpid) != hung_pid
        if os.name == "posix":
            with pytest.raises(ProcessLookupError):
                os.kill(hung_pid, 0)


async def test_a_job_that_crashes_its_workers_is_refused_and_the_next_succeeds():
    with closing(JobQueue(timeout_seconds=60, niceness=0)) as queue:
        with pytest.raises(UserError, match="too much"):
            await queue.run_job(1, partial(os._exit, 1))
        assert await queue.run_job(1, partial(pow, 2, 3)) == 8
