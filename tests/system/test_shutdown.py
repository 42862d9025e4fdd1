import signal

import pytest

from tests.support.fake_discord.models import wait_until


@pytest.mark.parametrize(
    ("signal_number", "module"), [(signal.SIGTERM, "bot.cli"), (signal.SIGINT, "tests.system.windows_event_loop")]
)
async def test_a_signal_finishes_the_pending_action_and_rejects_new_ones(environment, signal_number, module):
    async with environment.run_bot(module=module) as bot:
        party = await environment.start_climb()
        slow = environment.discord.inject_fault("callback", blocked=True)
        party.click_next_round()
        await slow.triggered.wait()
        bot.send_signal(signal_number)
        await bot.wait_for_log("Stopping")
        assert "restarting" in (await party.gm.run_command("climb next").wait_for_reply()).text
        slow.release.set()
        assert await bot.wait_for_exit() == 0
    record = party.record
    assert (record.climb.rounds, party.count_announcements(1), record.published_revision) == (1, 1, record.revision)


async def wait_for_database_open(environment, bot):
    await bot.wait_for_log("Using the database")


async def wait_for_login(environment, _bot):
    await environment.discord.inject_fault("login", blocked=True).triggered.wait()


async def wait_for_gateway_connect(environment, _bot):
    environment.discord.gateway.silent = True
    await wait_until(lambda: environment.discord.gateway.counts["connect"])


@pytest.mark.parametrize("wait_for_phase", [wait_for_database_open, wait_for_login, wait_for_gateway_connect])
async def test_sigterm_while_starting_exits_cleanly(environment, wait_for_phase):
    async with environment.create_process() as bot:
        await wait_for_phase(environment, bot)
        assert await bot.stop() == 0
        assert "Traceback" not in bot.log and "ERROR" not in bot.log, bot.log


async def test_sigint_before_the_event_loop_starts_exits_cleanly(environment):
    async with environment.create_process() as bot:
        await wait_for_database_open(environment, bot)
        assert await bot.stop(signal.SIGINT) == 0
