"""Starting, joining and replacing a climb."""

import pytest

from bot.presets import load_preset_climbers, load_preset_routes
from tests.support.play_steps import TEN_FOOT_ROLL, get_heights, join_as, save_climber, start_with_party
from tests.support.simcord_harness import get_alt_text, get_buttons, get_select_menus, get_text

PRESET_NAME = load_preset_climbers()[0].name


async def test_a_new_user_rolls_on_their_third_interaction(server, ann):
    start_reply = await ann("climb start", height=60, dc=5)
    await ann.select_option(start_reply, PRESET_NAME)
    server.script_dice(TEN_FOOT_ROLL)
    assert f"{PRESET_NAME} climbs" in (await ann.click_button("Roll")).text
    assert get_heights(server)[0] > 0


async def test_the_starters_climber_joins_and_the_card_offers_the_same_party(server, ann):
    save_climber(ann, "Ada")
    card = await ann("climb start", height=60, dc=15)
    assert not card.ephemeral
    assert "1 Ada 0 ft · 30/30 hp\nstamina 14/14 · unprotected" in card.text
    assert list(get_buttons(card.message)) == ["Roll", "Join", "Next round", "Odds", "More", "Same party"]
    assert "Ada" in get_alt_text(card.message)
    assert server.get_climb_record().climb.gm == ann.id


async def test_a_gm_can_start_without_joining(server, gm):
    save_climber(gm, "Ada")
    assert "No one is on the wall yet" in (await gm("climb start", dc=15, join=False)).text
    assert "Press Join first" in (await gm.click_button("Roll")).error_message


async def test_start_without_a_surface_prompts_with_each_dc(server, gm):
    prompt = await gm("climb start", height=40, condition="damp", join=False)
    assert prompt.ephemeral and "rough, damp, DC 17" in prompt.option_labels
    assert server.get_climb_record() is None
    (menu_id,) = get_select_menus(prompt.message)
    start_reply = await gm.select_option(prompt, "rough")
    assert "40 ft up · rough, damp, DC 17" in start_reply.text and not get_select_menus(start_reply.updated_menu)
    assert "used already" in (await gm.send_custom_id(menu_id, prompt.message)).error_message


async def test_start_without_options_offers_the_preset_routes(server, gm):
    name, scene = next(iter(load_preset_routes().items()))
    await gm.select_option(await gm("climb start", join=False), name)
    assert server.get_climb_record().climb.route.length == scene.route.length
    assert name in get_text(server.get_card())


async def test_direction_drop_and_options_are_applied(server, gm):
    await start_with_party(server, height=40, dc=10, direction="down", drop=20, falls="flat", exhaustion="2024")
    options = server.get_climb_record().climb.options
    assert (options.falls, options.exhaustion) == ("flat", "2024")
    assert get_heights(server) == [40, 40]
    assert "40 ft down, over a 20 ft drop" in get_text(server.get_card())


@pytest.mark.parametrize(
    ("options", "expected_error"),
    [
        ({"dc": 15, "rules": "bx"}, "has no DCs"),
        ({"dc": 15, "surface": "ladder"}, "dc would be ignored"),
        ({"dc": 15, "direction": "rappel"}, "dc would be ignored"),
        ({"dc": 15, "checks": "round"}, "would ignore the checks option"),
        ({"surface": "ruogh"}, "rough"),
        ({"rules": "4e"}, "4e"),
        ({"route": "Nowhere"}, "/route list"),
        ({"route": next(iter(load_preset_routes())), "height": 20}, "leave out height"),
    ],
)
async def test_invalid_start_options_are_rejected(gm, options, expected_error):
    assert expected_error in (await gm("climb start", **options)).error_message


async def test_commands_without_a_climb_suggest_climb_start(ann):
    for command in ("climb join", "climb roll", "climb next", "climb status", "climb undo", "climb end", "climb log"):
        assert "/climb start" in (await ann(command)).error_message


async def test_a_user_without_a_climber_joins_by_submitting_a_modal(server, gm, ann):
    await gm("climb start", dc=15, join=False)
    modal = await ann.click_button("Make my own", (await ann.click_button("Join")).message)
    card = await ann.submit_modal(modal, name="Ada", scores="12 16 14", hp="22")
    assert "Ada joins the climb" in card.text and not card.ephemeral
    assert server.get_climber("Ada").profile == server.get_saved_profiles(ann)["Ada"]


async def test_roll_offers_a_climber_to_a_user_who_has_none(party, server):
    other_player = server.create_member("cat")
    await other_player.select_option(await other_player.click_button("Roll"), PRESET_NAME)
    assert server.get_climber(PRESET_NAME).owner_id == other_player.id


async def test_a_modal_submitted_after_the_climb_ends_still_saves_the_climber(party, server, gm):
    other_player = server.create_member("cat")
    modal = await other_player.click_button("Make my own", (await other_player.click_button("Join")).message)
    await gm("climb end")
    assert "Cy is saved, but did not join" in (await other_player.submit_modal(modal, name="Cy")).text
    assert "Cy" in server.get_saved_profiles(other_player)
    assert "has ended" in (await other_player("climb join")).error_message


async def test_players_join_and_leave_mid_climb(party, server, gm, ann):
    server.script_dice(TEN_FOOT_ROLL, TEN_FOOT_ROLL)
    await gm("climb next")
    await ann("climb join", climber=PRESET_NAME.upper())
    assert get_heights(server) == [10, 10, 0]
    assert "Ada leaves the climb" in (await ann("climb leave", climber="Ada")).text
    assert get_heights(server) == [10, 0]


async def test_a_climber_joins_once_and_a_duplicate_name_gets_a_number(party, server, ann):
    assert "on this climb already" in (await ann.click_button("Join")).error_message
    assert "ada 2 joins" in (await join_as(server.create_member("cat"), "ada")).text


async def test_a_non_gm_cannot_replace_a_climb_in_progress(party, ann):
    assert "A climb is under way here" in (await ann("climb start", dc=10)).error_message


async def test_a_finished_climb_is_offered_for_replacement_and_summarized(server, gm, ann, bob):
    await start_with_party(server, height=10, dc=15)
    server.script_dice(TEN_FOOT_ROLL, TEN_FOOT_ROLL)
    await gm("climb next")
    other_player = server.create_member("cat")
    prompt = await other_player("climb start", height=30, dc=10)
    assert prompt.ephemeral and not prompt.changed
    await other_player.click_button("End it and start", prompt.message)
    summary, card = server.list_public_messages()[-2:]
    assert "2 of 2 made it" in get_text(summary) and "30 ft wall" in get_text(card)
    assert [message.id for message in server.list_public_messages() if "More" in get_buttons(message)] == [card.id]
    assert "Kept" in (await bob.click_button("Keep", summary)).text


async def test_a_replaced_climb_whose_card_cannot_be_edited_is_still_summarized(server, gm):
    gm = gm.with_channel(channel := server.create_restricted_channel("view_channel"))
    await gm("climb start", height=10, dc=15, join=False)
    await server.restart_bot()
    await gm.click_button("End it and start", (await gm("climb start", height=30, dc=10)).message)
    summary, card = server.list_public_messages(channel)[-2:]
    assert "Keep" in get_buttons(summary) and "30 ft wall" in get_text(card)


async def test_a_climb_never_expires_but_can_be_replaced_after_14_idle_days(party, server, ann, bob):
    await server.advance_time(days=13.9)
    assert "under way" in (await ann("climb start", dc=10)).error_message
    await server.advance_time(days=0.2)
    prompt = await ann("climb start", dc=10)
    assert "End it and start yours?" in prompt.text
    server.script_dice(TEN_FOOT_ROLL)
    assert "Bo climbs" in (await bob.click_button("Roll")).text
    assert "under way" in (await ann.click_button("End it and start", prompt.message)).error_message


async def test_a_starter_with_no_hit_points_gets_the_reason_for_not_joining(server, gm):
    save_climber(gm, "Ada", wounds=30)
    assert "Use /climber rest, then join" in (await gm("climb start", dc=15)).text
    assert server.get_climb_record().climb.climbers == ()
