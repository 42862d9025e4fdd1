"""An ephemeral menu is refreshed after each use."""

from bot.presets import load_preset_climbers
from tests.support.simcord_harness import get_buttons, get_select_menus, get_text


def list_labels(message):
    return {label for options in get_select_menus(message).values() for label in options}


async def test_more_lists_the_next_actions_of_the_same_climber(party, gm):
    hold_reply = await gm.select_option(await gm.select_option(await gm.click_button("More"), "Bo"), "Hold still")
    assert "Stop holding still" in list_labels(hold_reply.updated_menu) and "Bo" in get_text(hold_reply.updated_menu)


async def test_more_removes_an_option_that_no_longer_applies(party, ann, bob):
    menu_reply = await ann.click_button("More")
    await bob("climb leave")
    assert "Belay Bo" not in list_labels((await ann.select_option(menu_reply, "Belay Bo")).updated_menu)


async def test_undo_works_repeatedly_from_one_menu(party, server, gm):
    menu = (await gm.click_button("More")).message
    for _ in range(2):
        menu = (await gm.click_button("Undo", menu)).updated_menu
    assert server.get_climb_record().climb.climbers == ()


async def test_a_stale_undo_works_on_the_second_click(party, server, gm, ann):
    menu_reply = await gm.click_button("More")
    await ann("climb hold")
    stale_reply = await gm.click_button("Undo", menu_reply.message)
    assert not stale_reply.changed
    await gm.click_button("Undo", stale_reply.updated_menu)
    assert not server.get_climber("Ada").holding


async def test_more_offers_only_undo_after_ending_the_climb(party, server, gm):
    menu = (await gm.click_button("End climb", (await gm.click_button("More")).message)).updated_menu
    assert list(get_buttons(menu)) == ["Undo"] and not get_select_menus(menu)
    assert "5 rounds" in get_buttons((await gm.click_button("Undo", menu)).updated_menu)
    assert not server.get_climb_record().climb.ended


async def test_the_start_menu_becomes_the_replace_prompt(party, gm):
    prompt = await gm("climb start", height=40, join=False)
    replace_prompt = await gm.select_option(prompt, "rock")
    assert replace_prompt.message.id == prompt.message.id and not get_select_menus(replace_prompt.message)
    assert not get_buttons((await gm.click_button("End it and start", replace_prompt.message)).updated_menu)


async def test_the_climber_menu_closes_after_joining(party, server):
    other_player = server.create_member("cat")
    join_reply = await other_player.select_option(
        await other_player.click_button("Join"), load_preset_climbers()[0].name
    )
    assert "joins" in join_reply.text and not join_reply.ephemeral and not get_select_menus(join_reply.updated_menu)
