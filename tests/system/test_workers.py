"""CPU-bound jobs run in worker processes. Tests suspend them with SIGSTOP to control a job's duration."""

import os
import signal
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from bot.workers.pool import PROCESSES, JobKind
from tests.support.fake_discord.models import wait_until
from tests.system.environment import list_child_pids, slow_test, use_shared_loop


def list_worker_pids(bot):
    return [pid for pid in list_child_pids(bot) if b"resource_tracker" not in Path(f"/proc/{pid}/cmdline").read_bytes()]


def signal_processes(processes, number):
    for process in processes:
        with suppress(ProcessLookupError):
            os.kill(process, number)


@asynccontextmanager
async def suspend_odds_request(environment, user):
    """Yield an odds request by `user` that stays pending until the context exits."""
    await user.run_command("climb odds", height=10, dc=10).wait_for_reply()  # starts a worker
    suspended_pids = list_worker_pids(environment.bot)
    signal_processes(suspended_pids, signal.SIGSTOP)
    try:
        odds = user.run_command("climb odds", height=500, dc=10)
        await odds.wait_for_response()
        yield odds
    finally:
        signal_processes(suspended_pids, signal.SIGCONT)


@use_shared_loop
async def test_one_users_odds_block_no_other_channel_and_cannot_be_queued_twice(live_environment):
    party, user = await live_environment.start_climb(), live_environment.create_user()
    async with suspend_odds_request(live_environment, user) as odds:
        await party.play_round()
        assert party.count_announcements(1) and not odds.messages
        assert "still being worked out" in (await user.run_command("climb odds", height=60).wait_for_reply()).text
    assert "%" in (await odds.wait_for_reply()).text


@use_shared_loop
async def test_many_users_at_once_share_a_fixed_worker_pool(live_environment):
    requests = [live_environment.create_user().run_command("climb compare", height=300) for _ in range(6)]
    for request in requests:
        assert "%" in (await request.wait_for_reply()).text
    assert PROCESSES <= len(list_worker_pids(live_environment.bot)) <= len(JobKind) * PROCESSES


@use_shared_loop
async def test_an_error_after_a_public_deferral_is_ephemeral(live_environment):
    user = live_environment.create_user()
    async with suspend_odds_request(live_environment, user) as odds:
        live_environment.discord.inject_fault("edit_original", 403, 50013)
    assert (await odds.wait_for_reply()).ephemeral
    assert all(message.text for message in live_environment.discord.list_public_messages(user.channel)), (
        "the deferred response was not deleted"
    )


@use_shared_loop
async def test_a_job_whose_worker_is_killed_is_retried_by_another(live_environment):
    async with suspend_odds_request(live_environment, live_environment.create_user()) as odds:
        signal_processes(list_worker_pids(live_environment.bot), signal.SIGKILL)
        assert "%" in (await odds.wait_for_reply()).text


async def test_a_signal_to_the_whole_group_lets_a_worker_finish(environment):
    """Signal the process group, as systemd does."""
    async with environment.run_bot() as bot:
        async with suspend_odds_request(environment, environment.create_user()) as odds:
            os.killpg(bot.pid, signal.SIGTERM)
        assert "%" in (await odds.wait_for_reply()).text
        assert await bot.wait_for_exit() == 0
        await wait_until(lambda: not list_child_pids(bot))
        assert "Traceback" not in bot.log, bot.log


@slow_test
async def test_a_job_that_never_ends_does_not_keep_the_bot_from_stopping(environment):
    async with environment.run_bot() as bot, suspend_odds_request(environment, environment.create_user()):
        assert await bot.stop() == 0
        assert "Traceback" not in bot.log, bot.log


async def test_the_workers_of_a_killed_bot_hold_no_lock_and_exit(environment):
    async with environment.run_bot() as killed:
        async with suspend_odds_request(environment, environment.create_user()):
            await killed.stop(signal.SIGKILL)
            async with environment.run_bot():
                assert list_child_pids(killed)
        await wait_until(lambda: not list_child_pids(killed))
