import asyncio
from random import Random

from tests.support.fake_discord.models import wait_until
from tests.system.environment import RUN_SLOW_TESTS, use_shared_loop

pytestmark = use_shared_loop


async def wait_for_responses(clicks):
    await asyncio.gather(*(click.wait_for_response() for click in clicks))


async def test_fifty_simultaneous_clicks_advance_one_round_and_are_all_answered(live_environment):
    party = await live_environment.start_climb()
    clicks = [party.click_next_round() for _ in range(50)]
    replies = await asyncio.gather(*(click.wait_for_reply() for click in clicks))
    assert (party.record.climb.rounds, party.count_announcements(1)) == (1, 1)
    assert sum(reply.ephemeral for reply in replies) == 49


async def test_four_simultaneous_rolls_all_count_and_appear_on_the_card(live_environment):
    party = await live_environment.start_climb(4)
    card, slow_edit = party.card, live_environment.discord.inject_fault("callback", blocked=True)
    first, *others = [player.click(card, "Roll") for player in party.players]
    await wait_until(lambda: sum(bool(click.callback) for click in (first, *others)) == 3)
    slow_edit.release.set()
    await party.wait_until_published()
    assert all(climber.acted for climber in party.record.climb.climbers)
    assert party.card is card and card.text.count(" climbs ") == 4


async def test_nearly_simultaneous_rolls_are_all_answered(live_environment):
    party, rng = await live_environment.start_climb(12), Random(1)
    for round_number in range(1, 101 if RUN_SLOW_TESTS else 3):
        clicks = []
        for player in party.players:
            clicks.append(player.click(party.card, "Roll"))
            await asyncio.sleep(rng.uniform(0, 0.004))
        await wait_for_responses(clicks)
        await party.wait_until_published()
        assert all(climber.acted for climber in party.record.climb.climbers)
        # A queued Roll may be the interaction that posts the new card.
        await party.click_next_round().wait_for_response()
        await party.wait_until_published()
        assert party.record.climb.rounds == round_number and party.count_announcements(round_number)
