"""While a commit is blocked, every interaction is acknowledged, reads are served, and no step is announced."""

import asyncio

import pytest

from tests.support.fake_discord import slow_disk
from tests.support.fake_discord.models import wait_until
from tests.support.fake_discord.server import DEFERRED_EDIT, DEFERRED_POST
from tests.support.fake_discord.slow_disk import block_commits


@pytest.fixture(autouse=True)
async def bot(environment):
    async with environment.run_bot(module=slow_disk.__name__) as bot:
        yield bot
        assert "Traceback" not in bot.log and "WARNING" not in bot.log, bot.log


async def get_response_types(interactions):
    responses = await asyncio.gather(*(interaction.wait_for_response() for interaction in interactions))
    return {response["type"] for response in responses}


async def test_three_parties_of_six_are_acknowledged_before_their_rolls_are_committed(environment):
    parties = [await environment.start_climb(6) for _ in range(3)]
    cards = [party.card for party in parties]
    with block_commits(environment.directory):
        clicks = [player.click(party.card, "Roll") for party in parties for player in party.players]
        assert await get_response_types(clicks) == {DEFERRED_EDIT}
        assert "d20" in (await environment.create_user().run_command("roll", dice="d20").wait_for_reply()).text
        assert not any(click.messages for click in clicks)
        assert not any(climber.acted for party in parties for climber in party.record.climb.climbers)
    await wait_until(lambda: all(card.text.count(" climbs ") == 6 for card in cards))
    assert [party.card for party in parties] == cards


async def test_deferred_commands_keep_the_visibility_of_their_responses(environment):
    party, stranger = await environment.start_climb(), environment.create_user()
    starter = environment.create_user()
    with block_commits(environment.directory):
        commands = [
            party.gm.run_command("climb next"),
            starter.run_command("climb start", height=50, surface="ladder", join=False),
            party.players[0].run_command("climb end"),
            stranger.run_command("climber create", name="Ada"),
        ]
        assert await get_response_types(commands) == {DEFERRED_POST}
        assert not environment.discord.list_public_messages(stranger.channel)
    next_card, first_card, error, panel = [await command.wait_for_reply() for command in commands]
    assert not next_card.ephemeral and "Next round" in next_card.custom_ids
    assert not first_card.ephemeral and "Next round" in first_card.custom_ids
    assert error.ephemeral and "GM" in error.text
    assert panel.ephemeral and "Ada" in panel.text
    assert all(message.text for message in environment.discord.messages.values()), "a placeholder remains"
    await party.wait_until_published()
    await party.players[0].click(next_card, "Roll").wait_for_reply()
    assert party.card is next_card and party.record.climb.climbers[0].acted


async def test_an_error_after_a_deferred_click_is_ephemeral_and_leaves_the_card(environment):
    party = await environment.start_climb()
    card, card_text = party.card, party.card.text
    with block_commits(environment.directory):
        click = environment.create_user(party.gm.channel).click(card, "Next round")
        assert await get_response_types([click]) == {DEFERRED_EDIT}
    error = await click.wait_for_reply()
    assert error.ephemeral and error.text.startswith("⚠️") and card.text == card_text
