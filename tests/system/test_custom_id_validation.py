"""A `custom_id` is client input and grants no authorization."""

import asyncio
import inspect
from itertools import product

import pytest

from bot.app import COGS
from bot.views.component_ids import build_custom_id
from tests.support.fake_discord.user import Upload
from tests.system.environment import use_shared_loop

pytestmark = use_shared_loop

SECRET_ROUTE = Upload("secret.toml", b'name = "Secret Stair"\n[[pitches]]\nheight = 30\n')


def generate_custom_ids(numbers):
    """Yield a `custom_id` for each component that takes arguments, with combinations of `numbers`."""
    for cog in COGS:
        for _, handler in inspect.getmembers(cog, lambda member: hasattr(member, "component_name")):
            if argument_count := len(inspect.signature(handler).parameters) - 2:
                for first, rest in (
                    product(numbers, repeat=2) if argument_count > 1 else zip(numbers, numbers, strict=True)
                ):
                    yield build_custom_id(handler.component_name, first, *[rest] * (argument_count - 1))


def dump_user_tables(live_environment):
    with live_environment.connect_read_only() as connection:
        tables = ("climbs", "steps", "climbers", "routes")
        return [connection.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


@pytest.mark.parametrize("guild", [0, 1], ids=["another channel", "another server"])
async def test_no_component_accesses_another_users_climb_climber_or_route(live_environment, guild):
    party = await live_environment.start_climb()
    route = await party.gm.run_command("route import", file=SECRET_ROUTE).wait_for_reply()
    record, other_user = party.record, live_environment.create_user(guild=guild)._replace(manages_server=guild == 1)
    numbers = {
        record.id,
        record.revision,
        record.climb.climbers[0].saved_climber_id,
        int(route.custom_ids["Edit"].split(":")[1]),
    }
    own_message, before = (
        await other_user.run_command("roll", dice="d6").wait_for_reply(),
        dump_user_tables(live_environment),
    )

    clicks = [other_user.click_custom_id(own_message, forged) for forged in generate_custom_ids(numbers)]
    responses = str(await asyncio.gather(*(click.wait_for_response() for click in clicks)))

    assert dump_user_tables(live_environment) == before
    assert "Secret Stair" not in responses and record.climb.climbers[0].name not in responses


async def test_a_player_cannot_use_other_users_components(live_environment):
    party = await live_environment.start_climb(2)
    (owner, other_user), before = party.players, party.record
    gm_menu, own_menu = [await user.click(party.card, "More").wait_for_reply() for user in (party.gm, owner)]
    for label in ("5 rounds", "Undo", "End climb"):
        assert "Only this climb's GM" in (await other_user.click(gm_menu, label).wait_for_reply()).text
    moves = f"Player {owner.id} can…"
    error_reply = await other_user.select(own_menu, moves, own_menu.list_option_values(moves)[0]).wait_for_followup()
    assert "not your climber" in error_reply.text
    assert party.record == before


async def test_the_buttons_of_an_earlier_round_or_climb_change_nothing(live_environment):
    party = await live_environment.start_climb()
    card, buttons = party.card, party.card.custom_ids
    await party.play_round()
    for expected_text in ("nothing has changed", "another climb"):
        before = party.record
        assert expected_text in (await party.gm.click_custom_id(card, buttons["Next round"]).wait_for_followup()).text
        assert expected_text in (await party.players[0].click_custom_id(card, buttons["Roll"]).wait_for_followup()).text
        assert party.record == before
        await party.gm.run_command("climb end").wait_for_reply()
        await party.gm.run_command("climb start", dc=10, join=False).wait_for_reply()
        await party.wait_until_published()


async def test_a_custom_id_that_is_malformed_is_rejected(live_environment):
    party = await live_environment.start_climb()
    for forged in ("", "next", "next:1", "next:-1:1:1", f"join:{10**30}", "join:١", "nothing:1"):
        assert "out of date" in (await party.gm.click_custom_id(party.card, forged).wait_for_reply()).text
