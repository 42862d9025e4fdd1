"""The /effect commands, the effects menu, and a GM's bonus dice."""

import pytest

from rules.limits import MAX_CLIMBERS_PER_CLIMB
from tests.support.play_steps import TEN_FOOT_ROLL, get_heights, select_action, start_with_party


def list_effect_names(server, climber_name):
    return [effect.name for effect in server.get_climber(climber_name).condition.effects]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("rage", "Rage"), ("FLY", "Flight"), ("spider-climb", "Spider Climb"), ("climber’s kit", "Climber's Kit")],
)
async def test_a_player_adds_and_removes_an_effect_by_any_alias(party, server, ann, text, expected):
    assert f"Ada gains {expected}" in (await ann("effect add", effect=text)).text
    assert list(await ann.get_suggestions("effect remove", "effect")) == [expected]
    assert f"Ada no longer has {expected}" in (await ann("effect remove", effect=text)).text
    assert not list_effect_names(server, "Ada")


async def test_guidance_from_another_player_changes_one_roll(party, server, ann, bob):
    assert "Bo gives Ada Guidance" in (await bob("effect add", effect="guidance", climber="Ada")).text
    server.script_dice(TEN_FOOT_ROLL, 4)
    await ann.click_button("Roll")
    assert (get_heights(server), list_effect_names(server, "Ada")) == ([14, 0], [])


async def test_duration_overrides_the_default(party, server, ann):
    await ann("effect add", effect="Guidance", duration="until removed")
    await ann("effect add", effect="Enhance Ability", duration="next roll")
    server.script_dice(TEN_FOOT_ROLL, TEN_FOOT_ROLL, 4)
    await ann.click_button("Roll")
    assert list_effect_names(server, "Ada") == ["Guidance"]
    assert "changes no roll" in (await ann("effect add", effect="Rage", duration="next roll")).error_message


async def test_only_the_gm_adds_or_removes_a_harmful_effect(party, gm, ann):
    assert "Only this climb's GM" in (await ann("effect add", effect="disadvantage", climber="Bo")).error_message
    assert "GM gives Ada Disadvantage" in (await gm("effect add", effect="disadvantage", climber="Ada")).text
    assert "Only this climb's GM" in (await ann("effect remove", effect="disadvantage")).error_message
    assert not {"Add Disadvantage", "Remove Disadvantage"} & set((await ann.click_button("More")).option_labels)
    assert "no longer has Disadvantage" in (await gm("effect remove", effect="dis", climber="Ada")).text


async def test_invalid_effect_commands_name_the_cause(party, server, ann, bob):
    assert "Did you mean Guidance?" in (await ann("effect add", effect="guidence")).error_message
    assert "Ada has no Rage" in (await ann("effect remove", effect="rage")).error_message
    spectator = server.create_member("cat")
    assert "You have no climber" in (await spectator("effect add", effect="Rage", climber="Ada")).error_message
    await ann("effect add", effect="Rage")
    assert "not your climber" in (await bob("effect remove", effect="Rage", climber="Ada")).error_message


async def test_only_the_effects_of_the_ruleset_are_offered(server, ann):
    await start_with_party(server, surface="rock", rules="2e")
    assert "Guidance" not in await ann.get_suggestions("effect add", "effect")
    assert "Add Guidance" not in (await ann.click_button("More")).option_labels
    assert "does nothing under" in (await ann("effect add", effect="Guidance")).error_message


async def test_the_menu_adds_and_removes_an_effect(party, server, ann):
    assert "Ada gains Spider Climb" in (await select_action(ann, "Add Spider Climb")).text
    assert "Add Spider Climb" not in (await ann.click_button("More")).option_labels
    await select_action(ann, "Remove Spider Climb")
    assert not list_effect_names(server, "Ada")


async def test_the_menu_of_a_full_party_omits_no_choice(party, gm):
    names = [f"{number:02} {'W' * 29}" for number in range(MAX_CLIMBERS_PER_CLIMB - 2)]
    for name in names:
        await gm("gm npc", name=name, dex=16)
    menu = await gm.select_option(await gm.click_button("More"), "Ada")
    expected = {"Add Disadvantage", "Ready a reroll", f"Belay {names[-1]}", f"Rope up with {names[-1]}", names[-1]}
    assert expected <= set(menu.option_labels)


@pytest.mark.parametrize(
    ("bonus", "expected", "dice", "feet"),
    [("1d4", "+1d4", [3], 13), ("+d4 - 1", "+1d4−1", [3], 12), ("-2", "−2", [], 8)],
)
async def test_a_grant_takes_a_number_or_dice(party, server, gm, ann, bonus, expected, dice, feet):
    assert f"GM gives Ada {expected} on their next roll" in (await gm("gm grant", climber="Ada", bonus=bonus)).text
    server.script_dice(TEN_FOOT_ROLL, *dice)
    await ann.click_button("Roll")
    assert get_heights(server) == [feet, 0]


async def test_an_invalid_bonus_is_rejected(party, gm):
    for bonus, expected in {"-1d4": "dice to add", "1d100": "from 2 to 20", "101": "to 100", "x": "number"}.items():
        assert expected in (await gm("gm grant", climber="Ada", bonus=bonus)).error_message
