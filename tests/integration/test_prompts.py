"""Reactions and physical dice, through the components of a suspended step."""

import pytest

from tests.support.play_steps import (
    FALL_ROLLS,
    TEN_FOOT_ROLL,
    get_heights,
    join_as,
    read_log,
    select_action,
    start_with_party,
)
from tests.support.simcord_harness import get_buttons


def get_suspension(server):
    return server.get_climb_record().climb.suspension


def get_custom_id(server, label):
    return get_buttons(server.get_card())[label]


@pytest.fixture
async def suspended_fall(party, server, gm, ann, bob):
    """Suspend Ada's 30 ft fall at Bo's Feather Fall."""
    await select_action(bob, "Ready Feather Fall")
    await gm("gm set", climber="Ada", height=30)
    server.script_dice(*FALL_ROLLS)
    await ann.click_button("Roll")
    assert get_suspension(server).prompt.climber_name == "Bo"


@pytest.fixture
async def physical_dice(party, gm):
    assert "GM allows physical dice" in (await gm("gm dice", allowed=True)).text


@pytest.mark.parametrize("user_name", ["bob", "gm"])
async def test_the_holder_or_the_gm_answers_after_a_restart(suspended_fall, server, ann, user_name):
    custom_id = get_custom_id(server, "Feather Fall")
    await server.restart_bot()
    assert "Bo is not your climber" in (await ann.send_custom_id(custom_id)).error_message
    assert "Feather Fall" in (await getattr(server, user_name).send_custom_id(custom_id)).text
    assert (get_suspension(server), get_heights(server), server.get_climber("Ada").hp) == (None, [0, 0], 30)


async def test_a_double_click_answers_once_even_if_another_prompt_follows(party, server, gm, ann, bob):
    for user in (ann, bob):
        await select_action(user, "Ready Feather Fall")
    await gm("gm set", climber="Ada", height=30)
    server.script_dice(*FALL_ROLLS)
    await ann.click_button("Roll")
    custom_id = get_custom_id(server, "Let them fall")
    await gm.send_custom_id(custom_id)
    repeated = await gm.send_custom_id(custom_id)
    assert repeated.ephemeral and not repeated.changed and "nothing has changed" in repeated.text
    assert get_suspension(server).prompt.climber_name == "Bo"


async def test_an_answer_can_be_undone_and_changed(suspended_fall, server, gm, bob):
    use_id, decline_id = (get_custom_id(server, label) for label in ("Feather Fall", "Let them fall"))
    server.seed_dice(0)
    await bob.send_custom_id(decline_id)
    assert server.get_climber("Ada").hp < 30
    await gm("climb undo")
    await bob.send_custom_id(use_id)
    assert server.get_climber("Ada").hp == 30


async def test_rolls_during_a_suspension_are_applied_after_the_answer(suspended_fall, server, ann, bob):
    custom_id = get_custom_id(server, "Feather Fall")
    await bob.click_button("Roll")
    for user in (ann, bob):
        assert "waiting already for Bo's answer" in (await user.click_button("Roll")).error_message
    server.script_dice(TEN_FOOT_ROLL)
    await bob.send_custom_id(custom_id)
    assert get_heights(server) == [0, 10]


async def test_a_second_roll_during_a_suspension_is_for_the_players_next_climber(party, server, gm, ann, bob):
    await join_as(bob, "Cy")
    await select_action(ann, "Ready Feather Fall")
    await gm("gm set", climber="Ada", height=30)
    server.script_dice(*FALL_ROLLS, TEN_FOOT_ROLL, TEN_FOOT_ROLL)
    await ann.click_button("Roll")
    for _ in range(2):
        await bob.click_button("Roll")
    await ann.click_button("Feather Fall")
    assert get_heights(server) == [0, 10, 10]


async def test_the_gm_restores_a_used_reaction(suspended_fall, server, gm, bob):
    await bob.click_button("Feather Fall")
    assert not server.get_climber("Bo").can_react("feather-fall")
    assert "GM restores Bo's reactions" in (await gm("gm restore", climber="Bo")).text
    assert server.get_climber("Bo").can_react("feather-fall")


async def test_physical_dice_are_off_by_default(party, server, ann):
    assert "has not allowed physical dice" in (await ann("climb roll", die=12)).error_message
    assert "has not allowed physical dice" in (await ann.send_custom_id("type-die:1:0")).error_message


async def test_a_typed_face_is_used_and_marked_in_the_log(physical_dice, server, ann):
    server.script_dice()
    assert "Ada climbs 15 ft" in (await ann("climb roll", die=12)).text
    assert "typed" in await read_log(ann)


@pytest.mark.parametrize(
    ("face", "expected"),
    [("21", "cannot show 21"), ("00", "cannot show 100"), ("0", "No die shows 0"), ("12+3", "plain number")],
)
async def test_an_impossible_face_is_rejected(physical_dice, ann, face, expected):
    assert expected in (await ann("climb roll", die=face)).error_message


async def test_the_modal_takes_a_roll_and_then_each_save(physical_dice, server, gm, ann, bob):
    await gm("gm set", climber="Ada", height=30)
    server.script_dice()
    await ann.submit_modal(await ann.click_button("Type a die"), die="1")
    custom_id = get_custom_id(server, "Type my save")
    assert "Ada is not your climber" in (await bob.send_custom_id(custom_id)).error_message
    modal = await ann.send_custom_id(custom_id)
    assert "No die shows 0" in (await ann.submit_modal(modal, die="0")).error_message
    await ann.submit_modal(await ann.send_custom_id(custom_id), die="2")
    assert "nothing has changed" in (await ann.send_custom_id(custom_id)).text
    await ann("climb roll", die=20)
    assert (get_suspension(server), get_heights(server)) == (None, [30, 0])


async def test_a_modal_from_an_earlier_round_changes_nothing(physical_dice, server, gm, ann):
    modal = await ann.click_button("Type a die")
    server.script_dice(TEN_FOOT_ROLL, TEN_FOOT_ROLL)
    await gm("climb next")
    assert not (await ann.submit_modal(modal, die="20")).changed


async def test_next_round_rolls_the_saves_that_were_not_typed(physical_dice, server, gm, ann):
    await gm("gm set", climber="Ada", height=30)
    await ann("climb roll", die=1)
    server.script_dice(20, TEN_FOOT_ROLL)
    await gm("climb next")
    assert (get_suspension(server), get_heights(server)) == (None, [30, 10])


async def test_a_reroll_replaces_the_save_that_would_cause_a_fall(party, server, gm, ann):
    await select_action(ann, "Ready a reroll")
    await gm("gm set", climber="Ada", height=30)
    server.script_dice(*FALL_ROLLS, 20)
    await ann.click_button("Roll")
    await ann.click_button("Reroll")
    assert (get_suspension(server), get_heights(server)) == (None, [30, 0])


async def test_a_percentile_ruleset_reads_00_as_100(server, gm, ann):
    await start_with_party(server, surface="rock", rules="2e")
    await gm("gm dice", allowed=True)
    assert "(100, typed)" in (await ann.submit_modal(await ann.click_button("Type a die"), die="00")).text
