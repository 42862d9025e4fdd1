"""/climb odds, /climb compare, /fall and /roll."""

import re

from bot.presets import load_preset_climbers
from rules.rulesets import RULESETS
from tests.support.play_steps import create_route, save_climber
from tests.support.simcord_harness import get_alt_text, get_markdown


def parse_success_percent(reply, name):
    return float(re.search(rf"{name}: ([\d.]+)% to make it", reply.text)[1])


async def test_the_button_gives_ephemeral_odds_from_each_climbers_position(party, gm, ann):
    await gm("gm set", climber="Ada", height=59)
    odds = await ann.click_button("Odds")
    assert odds.ephemeral and not odds.changed and get_alt_text(odds.message)
    # Ada's one roll fails on a slip, a save under 12 and another under 4.
    assert (
        parse_success_percent(odds, "Ada")
        == round(100 - 100 * 1 / 20 * 11 / 20 * 3 / 20, 1)
        > parse_success_percent(odds, "Bo")
    )
    assert "killed outright" in odds.text and "What would help most" in odds.text


async def test_odds_accept_a_hypothetical_wall(party, server, ann):
    current_odds = await ann("climb odds")
    assert not current_odds.ephemeral
    longer_wall_odds = await ann("climb odds", height=200, dc=15, climber="Ada", private=True)
    assert (
        longer_wall_odds.ephemeral
        and parse_success_percent(longer_wall_odds, "Ada") < parse_success_percent(current_odds, "Ada")
        and "Bo:" not in longer_wall_odds.text
    )
    assert "AD&D 2E" in (await ann("climb odds", rules="2e")).text
    assert "caught fall" in (await ann("climb odds", piton_every=10)).text


async def test_with_no_climb_odds_need_a_wall_and_use_the_active_or_a_preset_climber(ann):
    assert "Give a height or a route" in (await ann("climb odds")).error_message
    assert load_preset_climbers()[0].name in (await ann("climb odds", height=30)).text
    save_climber(ann, "Ada")
    assert "1 Ada" in (await ann("climb odds", height=30)).text


async def test_a_rope_team_is_labelled_as_simulated_with_its_margin(party, gm):
    await gm("climb rope", climber="Bo", other="Ada")
    assert re.search(r"\(simulated\).*good to ±\d", (await gm("climb odds")).text, re.DOTALL)


async def test_on_an_empty_wall_the_odds_are_for_the_callers_climber(gm, ann):
    save_climber(ann, "Ada")
    await gm("climb start", dc=15, join=False)
    assert "1 Ada" in (await ann("climb odds")).text
    assert "1 Ada" in (await ann.click_button("Odds")).text


async def test_compare_lists_the_party_under_every_ruleset(party, ann):
    comparison = await ann("climb compare")
    assert "For Ada and Bo" in comparison.text
    for ruleset in RULESETS.values():
        assert re.search(rf"^{re.escape(ruleset.title)}: [<>]?[\d.]+%$", comparison.text, re.MULTILINE)
        assert ruleset.title in get_alt_text(comparison.message)


async def test_the_fall_command_reports_damage_and_odds_and_stores_nothing(server, ann):
    save_climber(ann, "Ada", hp=12)
    server.script_dice(3, 4)
    fall = await ann("fall", feet=20, falls="flat")
    assert "2d6 (3, 4) = 7 · 12 → 5 hp" in fall.text
    assert "Mean damage 7.0 · 2.8% to knock out Ada" in fall.text
    assert not fall.changed and not fall.ephemeral


async def test_the_fall_command_needs_no_climber_and_accepts_any_style(ann):
    assert "Mean damage 25.2" in (await ann("fall", feet=30)).text
    assert "lasting injury" in (await ann("fall", feet=30, falls="injury", rules="3e", private=True)).text


async def test_roll_uses_the_shared_dice_source_and_echoes_the_parsed_expression(server, ann):
    server.script_dice(2, 5, 6, 3, 14)
    public_reply = await ann("roll", dice="4D6kh3 strength")
    assert (
        get_markdown(public_reply.message).startswith("strength\n4d6kh3 (~~2~~, 5, 6, 3) = **14**")
        and not public_reply.ephemeral
    )
    ephemeral_reply = await ann("roll", dice="1d20+5", private=True)
    assert ephemeral_reply.ephemeral and ephemeral_reply.text == "1d20 (14) + 5 = 19"


async def test_roll_rejects_division_by_zero_and_unknown_operators(ann):
    assert "divides by zero" in (await ann("roll", dice="1d6/0")).error_message
    assert "I don't know the operator “z2”" in (await ann("roll", dice="3d6z2")).error_message


async def test_the_odds_of_another_wall_use_the_active_ruleset_and_name_the_wall(gm):
    await gm("climb start", dc=10, rules="3e", join=False)
    assert "80 ft up · rock, DC 15 · D&D 3E" in (await gm("climb odds", height=80, surface="rock")).text


async def test_the_odds_say_which_later_pitch_blocks_a_climber(gm):
    save_climber(gm, "Ada")
    await create_route(gm, "Crag", "20 rock\n20 smooth")
    assert "At pitch 2, Ada needs Dexterity 25" in (await gm("climb odds", route="Crag")).text
