"""The /gm commands. Each is announced."""

from tests.support.play_steps import FALL_ROLLS, TEN_FOOT_ROLL, create_route, get_heights, join_as, start_with_party


async def test_the_gm_acts_for_any_climber(party, server, gm):
    server.script_dice(TEN_FOOT_ROLL)
    assert "GM acts for Ada\nAda climbs 10 ft" in (await gm("gm act", climber="Ada", move="Roll")).text
    assert "Bo belays Ada" in (await gm("gm act", climber="Bo", move="Belay", other="Ada")).text
    assert "Haul whom?" in (await gm("gm act", climber="Bo", move="Haul")).error_message
    assert "takes no other climber" in (await gm("gm act", climber="Bo", move="Rest", other="Ada")).error_message


async def test_an_npc_can_copy_a_climber_and_is_not_saved(party, server, gm):
    await gm("climber create", name="Guard", str=15, dex=17)
    assert "GM adds Guide" in (await gm("gm npc", name="Guide", like="Guard", str=8)).text
    guide = server.get_climber("Guide")
    assert (guide.owner_id, guide.profile.strength, guide.profile.dexterity) == (None, 8, 17)
    assert list(server.get_saved_profiles(gm)) == ["Guard"]
    assert "on this climb already" in (await gm("gm npc", name="ada")).error_message


async def test_hit_deals_damage_and_rolls_saves_unless_disabled(party, server, gm):
    await gm("gm set", climber="Ada", height=20)
    server.script_dice(5, 12)
    card = await gm("gm hit", climber="Ada", damage="1d8+2")
    assert "GM hits Ada for 1d8 (5) + 2 = 7 · 30 → 23 hp\n  DEX save d20 (12) + 3 = 15 vs 15 ✓" in card.text
    assert "save" not in (await gm("gm hit", climber="Ada", damage="3", saves=False)).text
    assert server.get_climber("Ada").hp == 20
    assert "lots" in (await gm("gm hit", climber="Ada", damage="lots")).error_message


async def test_a_grant_applies_to_one_roll(party, server, gm, ann):
    grant_reply = await gm("gm grant", climber="Ada", edge="advantage", bonus=2)
    assert "GM gives Ada advantage and +2 on their next roll" in grant_reply.text
    server.script_dice(1, TEN_FOOT_ROLL)
    assert "Ada climbs 12 ft" in (await ann.click_button("Roll")).text
    assert not server.get_climber("Ada").condition.effects


async def test_set_changes_a_climber_within_bounds(party, server, gm):
    card = await gm("gm set", climber="Bo", height=25, hp=7, exhaustion=2, pitons=1)
    assert "GM sets Bo to 25 ft, 7 hp, exhaustion 2 and 1 piton\n" in card.text
    assert "2 Bo 25 ft · 7/30 hp · exhaustion 2" in card.text
    assert "from 0 to 60 ft" in (await gm("gm set", climber="Bo", height=61)).error_message
    assert "Give something to set" in (await gm("gm set", climber="Bo")).error_message


async def test_a_fall_is_halved_or_cancelled(party, server, gm):
    server.script_dice(TEN_FOOT_ROLL, TEN_FOOT_ROLL, *FALL_ROLLS, 4, *FALL_ROLLS, 4)
    await gm("climb next", rounds=2)
    assert (
        "GM halves the harm of Ada's fall · 26 → 28 hp" in (await gm("gm soften", climber="Ada", damage="halve")).text
    )
    assert "GM cancels the harm of Bo's fall · 26 → 30 hp" in (await gm("gm soften", climber="Bo")).text


async def test_waiving_the_dexterity_requirement_frees_a_stuck_climber(party, server, gm):
    await join_as(server.create_member("cat"), "Cy", dexterity=10)
    assert "GM waives the Dexterity bar for Cy" in (await gm("gm waive", climber="Cy")).text
    assert server.get_climber("Cy").status == "climbing"


async def test_a_retry_frees_a_user_whose_check_failed(server, gm, ann):
    await start_with_party(server, surface="rock", rules="2e")
    server.script_dice(100)
    assert "What would help: another try from the GM" in (await ann.click_button("Roll")).text
    assert "GM allows Ada another try" in (await gm("gm allow", climber="Ada")).text
    assert server.get_climber("Ada").status == "climbing"


async def test_a_pitch_changes_mid_climb(party, server, gm):
    assert "Give a dc as well" in (await gm("gm pitch", condition="damp")).error_message
    assert (
        "GM changes pitch 1: 60 ft, rock, damp, DC 14" in (await gm("gm pitch", surface="rock", condition="damp")).text
    )
    assert "80 ft up · rock, damp, fixed rope" in (await gm("gm pitch", height=80, rope=True)).text
    assert "dc would be ignored" in (await gm("gm pitch", dc=20)).error_message


async def test_a_multi_pitch_route_requires_a_pitch_number(server, gm):
    await create_route(gm, "Steps", "20 rock perch\n30 rock")
    await start_with_party(server, route="Steps")
    await gm("gm set", climber="Bo", height=30)
    assert "Say which" in (await gm("gm pitch", height=10)).error_message
    assert "no pitch 3" in (await gm("gm pitch", number=3, height=10)).error_message
    await gm("gm pitch", number=1, height=10)
    assert get_heights(server) == [0, 20]


async def test_rests_and_auto_rounds_are_toggled_and_shown_on_the_card(party, gm, ann):
    await gm("gm rests", allowed=False)
    assert "turned rests off" in (await ann("climb rest")).error_message
    assert "no rests · rounds close themselves" in (await gm("gm auto", on=True)).text


async def test_auto_rounds_take_a_timeout_in_hours(party, server, gm):
    assert "once everyone has acted, or after 24 hours" in (await gm("gm auto", on=True, hours=24)).text
    assert server.get_climb_record().climb.auto_hours == 24
    assert "hours needs auto" in (await gm("gm auto", on=False, hours=24)).error_message


async def test_lengths_in_metres_are_announced_in_feet(party, gm, ann):
    assert "GM changes pitch 1: 100 ft" in (await gm("gm pitch", height="30 m")).text
    assert "GM sets Bo to 15 ft" in (await gm("gm set", climber="Bo", height="4,5 m")).text
    assert "GM sets Bo to 10 ft along" in (await gm("gm set", climber="Bo", along="3m")).text
    assert "a piton every 10 ft" in (await ann("climb piton", piton_every="3 m")).text
    await gm("gm set", climber="Bo", height=0)
    assert "30 ft of rope apart" in (await ann("climb rope", other="Bo", gap="9 m")).text
    assert "feet or metres" in (await gm("gm set", climber="Bo", height="high")).error_message
