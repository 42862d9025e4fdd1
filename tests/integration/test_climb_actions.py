"""Climber actions, through slash commands and the More menu."""

from tests.support.play_steps import (
    FALL_ROLLS,
    TEN_FOOT_ROLL,
    create_route,
    get_heights,
    join_as,
    select_action,
    start_with_party,
)
from tests.support.simcord_harness import get_buttons, get_text


async def test_a_climber_who_holds_still_is_skipped_until_they_resume(party, server, gm, ann):
    assert "Ada holds still" in (await ann("climb hold")).text
    server.script_dice(TEN_FOOT_ROLL)
    await gm("climb next")
    assert get_heights(server) == [0, 10]
    assert "Ada climbs on" in (await ann("climb hold")).text


async def test_pitons_are_driven_manually_or_at_an_interval(party, server, gm, ann, bob):
    await gm("gm set", climber="Ada", height=15)
    assert "a piton at 15 ft (9 left) · without a belayer" in (await ann("climb piton")).text
    await bob("climb piton", piton_every=10)
    server.script_dice(TEN_FOOT_ROLL, 17)
    await gm("climb next")
    assert server.get_climb_record().climb.pitons == (10, 15, 20)
    assert "Bo stops driving pitons" in (await bob("climb piton", piton_every=0)).text


async def test_a_belayer_cannot_climb_until_they_release(party, server, bob):
    assert "belayed by Bo" in (await bob("climb belay", other="ada")).text
    assert "Release it to climb" in (await bob.click_button("Roll")).error_message
    await bob("climb release")
    assert server.get_climber("Bo").status == "climbing"


async def test_a_player_ropes_up_their_own_climbers_and_unties_or_cuts(party, server, ann):
    await join_as(ann, "Ash")
    assert "30 ft apart" in (await ann("climb rope", other="Ada", gap=30)).text
    assert server.get_climb_record().climb.find_rope("Ash").members == ("Ada", "Ash")
    assert "Ada cuts the rope!" in (await ann("climb untie", cut=True, climber="Ada")).text
    await ann("climb rope", other="Ada")
    assert "Ash unties" in (await ann("climb untie")).text
    assert not server.get_climb_record().climb.ropes


async def test_a_rope_team_waits_for_its_leader_and_holds_a_fall(party, server, gm, ann, bob):
    await gm("climb rope", climber="Bo", other="Ada")
    assert "no room on the rope until Ada moves" in (await bob.click_button("Roll")).error_message
    await gm("gm set", climber="Ada", height=50)
    await gm("gm set", climber="Bo", height=40)
    server.script_dice(*FALL_ROLLS, 20, *[1] * 6)
    assert "Bo holds the rope" in (await ann.click_button("Roll")).text
    assert get_heights(server) == [20, 40]


async def test_a_blocked_climber_gets_the_reason_and_climbs_once_a_rope_is_fixed(party, server, gm, ann):
    other_player = server.create_member("cat")
    await join_as(other_player, "Cy", dexterity=10)
    error_message = (await other_player.click_button("Roll")).error_message
    assert "Cy needs Dexterity 15 for this wall and has 10" in error_message and "fixed rope (DC 5)" in error_message
    await gm("gm set", climber="Ada", height=60)
    assert "fixed rope, DC 5" in (await ann("climb fix-rope")).text
    server.script_dice(10)
    assert "Cy climbs 10 ft" in (await other_player.click_button("Roll")).text


async def test_an_unconscious_climber_is_hauled_and_lowered_without_consent(party, server, gm, ann):
    await gm("gm set", climber="Ada", height=60)
    await gm("gm set", climber="Bo", hp=0)
    await ann("climb haul", other="Bo")
    await gm("climb next", rounds=2)
    assert get_heights(server) == [60, 20]
    await ann("climb lower", other="Bo")
    assert "Bo is lowered 10 ft to 10 ft by Ada" in (await gm("climb next")).text


async def test_spikes_climb_a_smooth_wall(server, ann):
    await start_with_party(server, height=20, surface="smooth", rules="bx")
    assert "Ada climbs 20 ft to 20 ft on 2 spikes" in (await ann("climb spikes")).text
    assert get_heights(server) == [20, 0]


async def test_a_rest_restores_stamina_but_needs_a_standing_position(party, server, gm, ann):
    server.script_dice(TEN_FOOT_ROLL)
    await ann("climb roll")
    assert "A rest needs a ledge" in (await ann("climb rest")).error_message
    await gm("gm set", climber="Ada", height=0)
    assert "Ada rests ten minutes" in (await ann("climb rest")).text
    assert server.get_climber("Ada").condition.stamina_used == 0


async def test_press_on_toggles_skipping_rests(party, ann):
    assert "Ada will press on past ledges" in (await ann("climb press-on")).text
    assert "Ada will rest on ledges" in (await ann("climb press-on")).text


async def test_turning_back_goes_down_by_the_same_rules(party, server, gm, ann):
    await gm("gm set", climber="Ada", height=30)
    await ann("climb turn-back")
    server.script_dice(TEN_FOOT_ROLL)
    assert "Ada descends 10 ft to 20 ft" in (await ann.click_button("Roll")).text


async def test_a_fallen_climber_cannot_roll_until_a_retry(party, server, gm, ann):
    server.script_dice(*FALL_ROLLS, TEN_FOOT_ROLL, TEN_FOOT_ROLL)
    await gm("climb next")
    assert "Try again" in (await ann.click_button("Roll")).error_message
    await ann("climb retry")
    assert "Ada climbs 10 ft" in (await ann.click_button("Roll")).text


async def test_a_climber_is_found_by_case_insensitive_name_or_number(party, server, gm, ann):
    assert "Ada belays Bo" in (await ann("climb belay", other="2")).text
    assert "Zed is not on this climb, which has Ada, Bo" in (await ann("climb belay", other="Zed")).error_message
    assert "no climber on this climb" in (await gm("climb hold")).error_message


async def test_the_more_menu_is_ephemeral_and_lists_only_available_actions(party, ann):
    menu_reply = await ann.click_button("More")
    assert menu_reply.ephemeral and not get_buttons(menu_reply.message)
    assert {"Roll", "Hold still", "Belay Bo", "Rope up with Bo", "Leave the climb"} <= set(menu_reply.option_labels)
    assert not {"Try again", "Untie", "Haul Bo", "Turn back"} & set(menu_reply.option_labels)


async def test_an_action_from_the_more_menu_is_announced_like_its_command(party, server, ann):
    await select_action(ann, "Belay Bo")
    assert "Ada belays Bo" in get_text(server.get_card())
    await select_action(ann, "Let go")
    assert "Ada lets go of the rope" in get_text(server.get_card())


async def test_more_lets_the_gm_act_for_anyone(party, server, gm):
    menu_reply = await gm.select_option(await gm.click_button("More"), "Bo")
    assert "GM acts for Bo\nBo holds still" in (await gm.select_option(menu_reply, "Hold still")).text


async def test_an_option_that_targets_a_departed_climber_is_rejected(party, ann, bob):
    menu_reply = await ann.click_button("More")
    await bob("climb leave")
    assert "no longer applies" in (await ann.select_option(menu_reply, "Belay Bo")).error_message


async def test_leaving_and_joining_again_heals_nothing(party, server, gm, ann):
    await gm("gm hit", climber="Ada", damage="20")
    await ann("climb leave")
    await ann("climb join")
    assert (server.get_climber("Ada").hp, server.get_climber("Ada").damage) == (10, 20)


async def test_the_card_offers_a_retry_once_everyone_has_fallen(party, server, gm, ann):
    server.script_dice(*FALL_ROLLS, *FALL_ROLLS)
    await gm.click_button("Next round")
    assert "no fallen climber" in (await gm.click_button("Try again")).error_message
    await ann.click_button("Try again")
    assert server.get_climber("Ada").status == "climbing"


async def test_a_second_climber_cannot_change_another_players_rope_without_consent(party, gm, ann):
    await gm("gm act", climber="Bo", move="Rope up with", other="Ada")
    await join_as(ann, "Cy")
    assert "Bo is on that rope too" in (await ann("climb rope", climber="Cy", other="Ada", gap=100)).error_message


async def test_drop_rope_ropes_every_pitch_down_to_the_ledge(server, gm, ann, bob):
    await create_route(gm, "Steps", "10 rock wide\n20 rock\n30 rough")
    await start_with_party(server, route="Steps")
    await gm("gm set", climber="Ada", height=60)
    custom_id = f"drop-rope:{server.get_climb_record().id}"
    assert "Bo must be at the upper end" in (await bob.send_custom_id(custom_id)).error_message
    assert "Drop a rope to the ledge below" in (await ann.click_button("More")).option_labels
    await gm.send_custom_id(custom_id)
    assert [pitch.roped for pitch in server.get_climb_record().climb.route.pitches] == [False, True, True]
    assert "has a rope" in (await ann.send_custom_id(custom_id)).error_message
