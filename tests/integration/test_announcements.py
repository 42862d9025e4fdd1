"""Announcements match the events that the rules produced."""

import pytest

from tests.support.play_steps import FALL_ROLLS, TEN_FOOT_ROLL, create_route, join_as, read_log
from tests.support.simcord_harness import get_text


async def test_grants_add_up_until_an_empty_one_clears_them(party, gm):
    await gm("gm grant", climber="Ada", edge="advantage")
    assert "advantage and +2 on their next roll" in (await gm("gm grant", climber="Ada", bonus=2)).text
    assert "no edge or bonus" in (await gm("gm grant", climber="Ada")).text


async def test_a_non_participant_cannot_replace_a_climb_after_a_fall(server, gm, ann, bob):
    await gm("climb start", dc=15, join=False)
    await join_as(ann, "Ada")
    server.script_dice(*FALL_ROLLS)
    await gm("climb next")
    assert "under way" in (await bob("climb start", dc=10)).error_message


async def test_a_non_participant_cannot_replace_a_climb_while_the_belayer_is_at_the_foot(party, server, gm, bob):
    await bob("climb belay", other="Ada")
    await gm("climb next")
    await gm("gm set", climber="Ada", height=60)
    assert "under way" in (await server.create_member("cy")("climb start", dc=10)).error_message


async def test_an_auto_round_closes_when_its_last_player_leaves(server, gm, ann):
    await gm("climb start", dc=10, join=False, auto=True)
    await join_as(ann, "Ada")
    await gm("gm npc", name="Guide")
    server.script_dice(TEN_FOOT_ROLL)
    await ann("climb leave")
    assert server.get_climb_record().climb.rounds == 1


async def test_leaving_and_rejoining_grants_no_second_roll(party, ann):
    for command in ("climb roll", "climb leave", "climb join"):
        await ann(command)
    assert "has acted" in (await ann("climb roll")).error_message


async def test_a_rappel_has_one_dc_on_the_card_and_in_the_log(server, gm):
    await create_route(gm, "Drop", "40 rough | Wind", direction=["rappel"])
    await gm("climb start", route="Drop", join=False)
    await join_as(server.ann, "Ada")
    for output in (get_text(server.get_card()), await read_log(gm)):
        assert "DC 5" in output and "DC 15" not in output


@pytest.mark.parametrize(("ledge", "expected"), [("perch", "the ledge"), ("", "the end of the pitch")])
async def test_a_roll_reports_what_limited_its_distance(server, gm, ann, ledge, expected):
    await create_route(gm, "Steps", f"5 rough {ledge}\n50 rough")
    await gm("climb start", route="Steps", join=False)
    await join_as(ann, "Ada")
    server.script_dice(TEN_FOOT_ROLL)
    assert f"stopped by {expected}" in (await ann("climb roll")).text


async def test_a_rope_request_names_its_gap_and_a_fall_names_who_got_no_save(party, server, ann, bob):
    assert "asks to rope up with Ada, 20 ft of rope apart" in (await bob("climb rope", other="Ada")).text
    await ann.click_button("Ada: yes to Bo")
    server.script_dice(*FALL_ROLLS)
    assert "Bo is too low for the rope to come tight" in (await ann("climb roll")).text


async def test_a_changed_belay_says_who_is_left_unprotected(party, gm, bob):
    await gm("gm npc", name="Guide", dex=16)
    await bob("climb belay", other="Ada")
    assert "Ada has no belayer now" in (await bob("climb belay", other="Guide")).text


async def test_cancelling_fatal_fall_damage_reports_the_revival(party, server, gm, ann):
    await gm("gm set", climber="Ada", height=50)
    server.script_dice(*FALL_ROLLS, *[5] * 15)
    assert "dead" in (await ann("climb roll")).text
    assert "Ada is alive again" in (await gm("gm soften", climber="Ada")).text


async def test_the_log_names_the_new_gm(party, gm, ann):
    await gm("gm handover", to=ann)
    log_text = await read_log(ann)
    assert "GM hands the seat to ann" in log_text and str(ann.id) not in log_text


async def test_a_companion_is_not_reported_as_blocked_by_a_climber_who_falls_in_the_same_step(party, server, gm):
    await gm("gm act", climber="Bo", move="Rope up with", other="Ada")
    await gm("gm set", climber="Ada", height=5)
    await gm("gm set", climber="Bo", height=5)
    reply = await gm("gm hit", climber="Ada", damage="30")
    assert "Ada falls" in reply.text and "cannot move" not in reply.text


async def test_the_dmg_rules_say_that_dungeon_walls_are_damp(gm):
    assert "damp" in (await gm("climb start", surface="rough", rules="1e-dmg", join=False)).text


async def test_odds_name_the_obstacle_that_is_met_first(gm):
    await create_route(gm, "Long", "1500 slope wide\n120 rock damp")
    await gm("climber create", name="Ada", dex=12)
    assert "At pitch 1, Ada is too exhausted" in (await gm("climb odds", route="Long")).text


async def test_advice_gives_no_success_probability_past_a_hidden_pitch(gm):
    await create_route(gm, "Veiled", "40 rough\n40 rough hidden")
    await gm("climber create", name="Ada", dex=8)
    odds_text = (await gm("climb odds", route="Veiled")).text
    assert "a fixed rope" in odds_text and "to make it" not in odds_text


async def test_advice_prefers_a_belay_from_above_to_pitons(party, gm):
    await gm("gm set", climber="Bo", height=60)
    odds_text = (await gm("climb odds")).text
    assert "a belay from above" in odds_text and "piton" not in odds_text


async def test_forget_erases_the_name_that_a_handover_stored(party, server, gm):
    new_gm = server.create_member("zebedee")
    await gm("gm handover", to=new_gm)
    await new_gm.click_button("Delete my data", (await new_gm("forget")).message)
    assert "zebedee" not in str(server.dump_tables())
