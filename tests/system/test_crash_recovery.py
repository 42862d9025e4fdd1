import asyncio
import signal
from itertools import cycle
from random import Random

from tests.support.fake_discord.models import wait_until
from tests.system.environment import RUN_SLOW_TESTS, slow_test

KILL_COUNT, CLIMB_COUNT = (200 if RUN_SLOW_TESTS else 2), 3


class ClickLoop:
    """Clicks Roll and Next round alternately, as fast as the bot responds."""

    def __init__(self, party):
        self.party, self.revision = party, party.record.revision
        self._turns = cycle([(party.players[0], "Roll"), (party.gm, "Next round")])
        self._click()

    def _click(self):
        (self._user, label), self._card = next(self._turns), self.party.card
        self._button = self._card.custom_ids[label]
        self._last_interaction = self._user.click_custom_id(self._card, self._button)
        self.revision += 1

    async def click_forever(self):
        while True:
            await self._last_interaction.wait_for_reply()
            self._click()

    async def recover(self):
        """Repeat the last click if it got no reply, and assert that each click was applied exactly once."""
        assert self.party.record.revision >= self.revision - (not self._last_interaction.messages), (
            "an announced step was lost"
        )
        if not self._last_interaction.messages:
            await self._user.click_custom_id(self._card, self._button).wait_for_reply()
            # After a restart, the first reply may only retire the old card. The new card is a follow-up.
            await self.party.wait_until_published()
        record = self.party.record
        assert record.revision == self.revision
        assert [
            number for number in range(1, record.climb.rounds + 1) if not self.party.count_announcements(number)
        ] == []


async def test_no_kill_loses_an_announced_step_or_applies_one_twice(environment):
    rng, click_loops = Random(1), []
    for kills_left in range(KILL_COUNT, -1, -1):
        async with environment.run_bot() as bot:
            assert environment.passes_integrity_check()
            for click_loop in click_loops:
                await click_loop.recover()
            if kills_left:
                click_loops = [
                    ClickLoop(party)
                    for party in await asyncio.gather(*(environment.start_climb() for _ in range(CLIMB_COUNT)))
                ]
                clicking = asyncio.gather(
                    *(click_loop.click_forever() for click_loop in click_loops), return_exceptions=True
                )
                await asyncio.wait([clicking], timeout=rng.uniform(0, 0.3))
                clicking.cancel()
                await bot.stop(signal.SIGKILL)
                await asyncio.gather(clicking, return_exceptions=True)
            assert "Traceback" not in bot.log, bot.log


async def test_a_round_saved_just_before_a_kill_is_shown_by_the_next_click(environment):
    async with environment.run_bot() as bot:
        party = await environment.start_climb()
        lost = environment.discord.inject_fault("callback", 500, blocked=True)
        party.click_next_round()
        await lost.triggered.wait()
        await bot.stop(signal.SIGKILL)
    async with environment.run_bot():
        assert (party.record.climb.rounds, party.count_announcements(1)) == (1, 0)
        await party.play_round()
        assert (party.record.climb.rounds, party.count_announcements(1)) == (1, 1)


async def test_a_suspended_step_and_its_queue_survive_a_kill_and_resume_once(environment):
    async with environment.run_bot() as bot:
        party = await environment.start_climb(2)
        for command, options in (
            ("gm set", {"climber": "1", "height": 50, "hp": 1}),
            ("gm npc", {"name": "Guide"}),
            ("gm act", {"climber": "Guide", "move": "Ready Feather Fall"}),
            ("gm hit", {"climber": "1", "damage": "1"}),  # an unconscious climber falls without a roll
        ):
            await party.gm.run_command(command, **options).wait_for_reply()
        await party.players[1].run_command("climb roll").wait_for_reply()
        await party.wait_until_published()
        suspended = party.record
        await bot.stop(signal.SIGKILL)
    async with environment.run_bot():
        assert party.record == suspended
        clicks = [party.gm.click(party.card, "Feather Fall") for _ in range(2)]
        await asyncio.gather(*(click.wait_for_reply() for click in clicks))
        climb = party.record.climb
        faller, other_climber, guide = climb.climbers
        assert (party.record.revision, climb.suspension) == (suspended.revision + 1, None)
        assert (faller.position, faller.dead, guide.used_reactions) == (0, False, ("feather-fall",))
        assert other_climber.position > 0


@slow_test
async def test_a_kill_while_the_database_is_being_created_leaves_one_that_opens(environment):
    rng = Random(1)
    for attempt in range(20):
        environment.database = environment.directory / f"{attempt}.db"
        async with environment.create_process(PITON_DATABASE=str(environment.database)) as bot:
            await wait_until(environment.database.exists)
            await asyncio.sleep(rng.uniform(0, 0.03))
            await bot.stop(signal.SIGKILL)
        async with environment.run_bot(PITON_DATABASE=str(environment.database)):
            assert (await environment.start_climb()).record.climb.climbers
