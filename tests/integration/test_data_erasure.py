"""Deleting a user's data on request, and a server's after the bot's removal."""

import sqlite3
from contextlib import closing, contextmanager

import pytest

from bot.services.permissions import Caller
from rules.actions import SetPlan
from rules.plan import Plan
from tests.support.play_steps import (
    FALL_ROLLS,
    TEN_FOOT_ROLL,
    create_route,
    get_heights,
    join_as,
    read_log,
    select_action,
    start_with_party,
)
from tests.support.stored_data import find_traces


async def forget_user(user):
    return await user.click_button("Delete my data", (await user("forget")).message)


def find_stored_values(server, *identifiers):
    return find_traces(server.database, *identifiers)


@contextmanager
def hold_read_transaction(server):
    with closing(sqlite3.connect(server.database, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM steps").fetchall()
        yield


async def test_forget_requires_confirmation(party, ann):
    prompt = await ann("forget")
    assert prompt.ephemeral and not prompt.changed and "cannot be undone" in prompt.text


async def test_forget_erases_all_identifiers(party, server, gm, bob):
    zed = server.create_member("zed")
    await join_as(zed, "Zebedee")
    await join_as(zed, "Zillah")
    await gm("gm handover", to=zed)
    await zed("climb rope", other="Zebedee")
    await zed("climb next")
    await zed("climb undo")
    await zed("climb untie")
    await bob("climb rope", other="Zillah")
    await zed("gm set", climber="Zebedee", height=60)
    await zed("climb haul", climber="Zebedee", other="Ada")
    await zed("climb belay", climber="Zillah", other="Ada")
    await zed("climb next")
    await zed("climb end")
    await zed.click_button("Keep")
    await create_route(zed, "Zenith", "10 rock")
    await create_route(zed, "Zigzag", "no height")
    await server.open_dm(zed)("settings", rules="bx")
    await server.open_dm(zed)("climb start", surface="rock")
    await bob("climb start", gm=zed)  # leaves a draft that contains the user's id
    identifiers = [zed.id, "Zebedee", "Zillah", "Zenith", "Zigzag"]
    assert find_stored_values(server, *identifiers) == identifiers
    assert "holds nothing on you" in (await forget_user(zed)).text
    assert find_stored_values(server, *identifiers) == []


async def test_forget_reaches_a_plan_effects_and_a_suspended_step(party, server, gm, ann, bob):
    zed = server.create_member("zed")
    await join_as(zed, "Zebedee")
    await zed("effect add", effect="guidance", climber="Bo")
    await zed("effect add", effect="rage")
    await select_action(zed, "Ready Feather Fall")
    await gm("gm set", climber="Ada", height=30)
    caller = Caller(gm.id, server.guild.id, server.channel.id, is_server_gm=True, can_manage_server=False)
    await server.bot.services.climbs.apply_action(caller, SetPlan(Plan("Ada", "Zebedee")))
    server.script_dice(*FALL_ROLLS)
    await ann.click_button("Roll")
    climb = server.get_climb_record().climb
    assert climb.suspension.prompt.climber_name == climb.plan.belayer == "Zebedee"
    assert find_stored_values(server, zed.id, "Zebedee") == [zed.id, "Zebedee"]
    await forget_user(zed)
    assert find_stored_values(server, zed.id, "Zebedee") == []
    server.seed_dice(0)
    await gm("climb next")
    climb = server.get_climb_record().climb
    assert (climb.suspension, climb.plan.belayer) == (None, "Climber 1")


@pytest.mark.parametrize("restarts", [False, True])
async def test_forget_with_a_reader_open_is_completed_once_it_closes(party, server, ann, restarts):
    with hold_read_transaction(server):
        assert "as soon as it can" in (await forget_user(ann)).text
        if restarts:
            await server.restart_bot()
        await server.env.advance_time(120)
        assert find_stored_values(server, ann.id) == [ann.id]
    await server.env.advance_time(120)
    assert find_stored_values(server, ann.id) == []


async def test_other_users_can_play_and_undo_after_forget(party, server, gm, ann, bob):
    await bob("climb belay", other="Ada")
    server.script_dice(TEN_FOOT_ROLL, TEN_FOOT_ROLL)
    await gm("climb next")
    await forget_user(ann)
    assert "Climber 1 climbs 10 ft to 20 ft" in (await gm.click_button("Next round")).text
    await gm("climb undo")
    assert "belayed by Bo" in (await gm("climb undo")).text
    assert get_heights(server) == [0, 0] and "Ada" not in await read_log(bob)
    assert list(server.get_saved_profiles(bob)) == ["Bo"]


async def test_players_get_gm_permission_after_the_gm_is_erased(party, server, gm, ann):
    await forget_user(gm)
    assert "Only this climb's GM" in (await server.create_member("cat")("climb end")).error_message
    assert "The climb ends" in (await ann("climb end")).text


async def test_a_servers_data_is_erased_30_days_after_removal_but_climbers_remain(party, server, gm, ann):
    await create_route(gm, "Zenith", "10 rock")
    await server.admin("settings", rules="bx")
    other_server = server.create_server()
    await other_server.gm("climb start", dc=10, join=False)
    identifiers = [server.guild.id, server.channel.id, "Zenith"]
    await server.kick_bot()
    await server.advance_time(days=29.5)
    await server.restart_bot()
    assert find_stored_values(server, *identifiers) == identifiers
    await server.advance_time(days=1)
    assert find_stored_values(server, *identifiers) == []
    assert list(server.get_saved_profiles(ann)) == ["Ada"] and other_server.get_climb_record()


async def test_an_outage_is_not_a_removal(party, server):
    await server.simulate_outage()
    await server.advance_time(days=31)
    assert get_heights(server) == [0, 0]


async def test_reinviting_the_bot_cancels_the_scheduled_erasure(party, server):
    await server.kick_bot()
    await server.advance_time(days=20)
    await server.reinvite_bot()
    await server.advance_time(days=0.25)  # until the next listing
    await server.kick_bot()
    await server.advance_time(days=20)
    assert get_heights(server) == [0, 0]


async def test_another_players_climber_of_the_same_name_keeps_it(server, gm, ann, bob):
    await gm("climb start", dc=15, join=False)
    await ann("climb join", climber="Mira")
    await ann("climb leave")
    await bob("climb join", climber="Mira")
    await forget_user(ann)
    assert server.get_climber("Mira").owner_id == bob.id and not find_stored_values(server, ann.id)
    assert "**Climber 1** leaves the climb\n\n**Mira** joins" in await read_log(gm)


async def test_forget_by_the_last_pending_player_closes_an_auto_round(server, ann, bob):
    await start_with_party(server, height=60, dc=15, auto=True)
    server.script_dice(TEN_FOOT_ROLL, TEN_FOOT_ROLL)
    await ann.click_button("Roll")
    await forget_user(bob)
    assert (server.get_climb_record().climb.rounds, get_heights(server)) == (1, [10, 10])
    assert "Climber 1 climbs 10 ft" in (await ann("climb status")).text
    assert not find_stored_values(server, bob.id)


async def test_forget_leaves_an_auto_round_open_while_another_player_is_pending(server, bob):
    await start_with_party(server, height=60, dc=15, auto=True)
    await forget_user(bob)
    assert (server.get_climb_record().climb.rounds, get_heights(server)) == (0, [0, 0])
