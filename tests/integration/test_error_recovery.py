"""Recovery from restarts, deleted cards, and Discord, database and rendering errors."""

from tests.support.play_steps import TEN_FOOT_ROLL, get_heights
from tests.support.simcord_harness import get_text


def raise_runtime_error(*_):
    raise RuntimeError("a bug")


async def test_after_a_restart_old_buttons_and_menus_work(party, server, gm, ann, bob):
    server.script_dice(TEN_FOOT_ROLL, 11)
    await ann.click_button("Roll")
    menu_reply, record_before = await ann.click_button("More"), server.get_climb_record()
    await server.restart_bot()
    assert server.get_climb_record() == record_before
    await bob.click_button("Roll")
    await gm.click_button("Next round")
    await ann.select_option(menu_reply, "Drive a piton")
    assert get_heights(server) == [10, 14] and server.get_climb_record().climb.pitons == (10,)


async def test_modals_and_prompts_opened_before_a_restart_still_work(server, gm, ann):
    prompt, route_modal = await gm("climb start", height=40, join=False), await gm("route create")
    await server.restart_bot()
    await gm.select_option(prompt, "rock")
    climber_modal = await ann.click_button("Make my own", (await ann.click_button("Join")).message)
    await server.restart_bot()
    assert "Ada joins" in (await ann.submit_modal(climber_modal, name="Ada")).text
    assert "Saved" in (await gm.submit_modal(route_modal, name="Crag", pitches="20 rock")).text


async def test_a_deleted_card_is_reposted_by_status(party, server, ann):
    server.delete_message(server.get_card())
    assert "yet to act: Ada and Bo" in (await ann("climb status")).text
    server.script_dice(TEN_FOOT_ROLL)
    assert "Ada climbs" in (await ann.click_button("Roll")).text


async def test_a_step_whose_response_failed_is_reported_by_the_next_card(party, server, ann):
    server.script_dice(TEN_FOOT_ROLL)
    server.fail_next_request("POST", "/interactions/*", 404)
    assert "That was saved" in (await ann.click_button("Roll")).text
    assert "Ada climbs" not in get_text(server.get_card())
    await ann.click_button("Roll")
    assert "Ada climbs 10 ft" in get_text(server.get_card()) and get_heights(server) == [10, 0]


async def test_an_unexpected_error_is_logged_and_still_answered(party, server, ann, monkeypatch):
    monkeypatch.setattr(server.get_dice(), "roll", raise_runtime_error)
    for reply in (await ann("climb roll"), await ann.click_button("Roll")):
        assert "Something went wrong" in reply.error_message
        assert "RuntimeError: a bug" in server.logged_errors.pop()


async def test_a_card_is_sent_even_if_rendering_fails(party, server, ann, monkeypatch):
    monkeypatch.setattr("bot.views.climb_card.render_wall", raise_runtime_error)
    assert "Ada holds still" in (await ann("climb hold")).text
    assert "Could not draw" in server.logged_errors.pop()


async def test_a_step_that_cannot_be_saved_is_not_announced(party, server, ann):
    server.set_database_read_only()
    assert (
        "not saved, and nothing has changed: the database is read-only"
        in (await ann.click_button("Roll")).error_message
    )
    assert "Could not use the database" in server.logged_errors.pop()


async def test_an_unknown_or_malformed_custom_id_gets_an_error_message(party, ann):
    for custom_id in ("abseil:1", "roll:1", "roll:one:two"):
        assert "out of date" in (await ann.send_custom_id(custom_id)).error_message
