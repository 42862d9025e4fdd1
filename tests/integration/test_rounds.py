"""Turns, rounds, and the card that reports each round."""

import re

from tests.support.play_steps import FALL_ROLLS, TEN_FOOT_ROLL, get_heights, start_with_party
from tests.support.simcord_harness import get_alt_text, get_buttons, get_markdown, get_text


async def test_clicks_edit_the_card_in_place_and_it_names_who_has_yet_to_act(party, server, ann):
    message_count = len(server.list_public_messages())
    server.script_dice(11)
    await ann.click_button("Roll")
    assert len(server.list_public_messages()) == message_count
    assert "Ada climbs 14 ft to 14 ft · d20 (11) + 3" in get_text(server.get_card())
    assert "Round 1 · yet to act: Bo\n" in get_text(server.get_card())


async def test_next_round_rolls_for_whoever_has_not(party, server, gm, ann):
    server.script_dice(11, TEN_FOOT_ROLL)
    await ann("climb roll")
    card = await gm.click_button("Next round")
    assert get_heights(server) == [14, 10]
    assert "Round 2 · yet to act: Ada and Bo" in card.text


async def test_a_new_round_posts_a_new_card_and_the_old_card_keeps_only_its_announcements(party, server, gm, ann):
    server.script_dice(TEN_FOOT_ROLL, TEN_FOOT_ROLL)
    await ann.click_button("Roll")
    await gm.click_button("Next round")
    *older_cards, previous_card, current_card = server.list_public_messages()
    assert current_card.id == server.get_card().id
    assert "Ada climbs" in get_text(previous_card) and "Ada climbs" not in get_text(current_card)
    assert not any(
        get_buttons(message) or get_alt_text(message) or message.attachments
        for message in (*older_cards, previous_card)
    )


async def test_old_cards_keep_rounds_in_order(party, server, gm, ann, bob):
    server.script_dice(*[TEN_FOOT_ROLL] * 4)
    await ann.click_button("Roll")
    await bob.click_button("Roll")
    await gm.click_button("Next round")  # posts a card with no events
    await gm.click_button("Next round")
    await gm("climb status")  # posts a second card with no events
    await gm("climb end")
    channel_text = "\n".join(map(get_markdown, server.list_public_messages()))
    round_numbers = re.findall(r"### Round (\d+)", channel_text)
    assert round_numbers == sorted(round_numbers) and round_numbers[-1] == "2"
    assert channel_text.count("The climb ends") == 1


async def test_a_fall_posts_a_new_card_and_shows_every_die(party, server, gm, ann, bob):
    await bob("climb belay", other="Ada")
    await ann("climb piton", piton_every=10)
    server.script_dice(17, 12)
    await gm("climb next", rounds=2)
    message_count = len(server.list_public_messages())
    server.script_dice(1, 6, 3, 4, 2, 14, 2, 4, 1, 3, 3, 1)
    card = await ann.click_button("Roll")
    assert len(server.list_public_messages()) == message_count + 1
    assert card.text.splitlines()[:8] == [
        "Round 3 · 60 ft wall",
        "Ada slips at 35 ft! · d20 (1)",
        "  DEX save d20 (6) + 3 = 9 vs 15 ✗ · second save d20 (3) + 3 = 6 vs 7 ✗",
        "  Ada falls from 35 ft!",
        "  Piton at 30 ft tears out · d4 (4)",
        "  Piton at 20 ft holds · d6 (2)",
        "  Bo holds the rope · STR d20 (14) + 3 = 17 vs 15 ✓",
        "  Ada is caught after 30 ft · 6d4 (2, 4, 1, 3, 3, 1) = 14 · 30 → 16 hp",
    ]


async def test_several_rounds_each_have_a_heading_and_stop_at_the_first_fall(party, server, gm):
    server.script_dice(TEN_FOOT_ROLL, TEN_FOOT_ROLL, *FALL_ROLLS, 6, 2, TEN_FOOT_ROLL)
    card = await gm("climb next", rounds=10)
    assert re.findall(r"### Round (\d+)", get_markdown(card.message)) == ["1", "2"]
    assert "1d6! (6!, 2) = 8 · 30 → 22 hp" in card.text
    assert get_heights(server) == [0, 20]


async def test_several_rounds_stop_when_no_climber_can_move_and_the_card_offers_the_end(party, server, gm):
    server.script_dice(*[17] * 6)
    await gm.click_button("20 rounds", (await gm.click_button("More")).message)
    assert server.get_climb_record().climb.rounds == 3
    assert "No one can move: Ada is done, Bo is done" in (await gm("climb next")).error_message
    assert "2 of 2 made it · 3 rounds in 18 s" in (await gm.click_button("End climb")).text


async def test_a_second_roll_in_a_round_is_rejected(party, server, ann):
    server.script_dice(TEN_FOOT_ROLL)
    await ann.click_button("Roll")
    assert "Ada has acted this round" in (await ann.click_button("Roll")).error_message


async def test_a_double_click_on_next_round_advances_one_round(party, server, gm):
    card = server.get_card()
    server.script_dice(TEN_FOOT_ROLL, TEN_FOOT_ROLL)
    await gm.click_button("Next round")
    duplicate_reply = await server.admin.send_custom_id(get_buttons(card)["Next round"], card)
    assert duplicate_reply.ephemeral and not duplicate_reply.changed
    assert "nothing has changed" in duplicate_reply.text and "Ada climbs 10 ft" in duplicate_reply.text


async def test_buttons_from_before_another_players_roll_are_still_valid(party, server, gm, ann, bob):
    custom_ids = get_buttons(server.get_card())
    server.script_dice(TEN_FOOT_ROLL, 11)
    await ann.send_custom_id(custom_ids["Roll"])
    await bob.send_custom_id(custom_ids["Roll"])
    await gm.send_custom_id(custom_ids["Next round"])
    assert get_heights(server) == [10, 14] and server.get_climb_record().climb.rounds == 1


async def test_last_rounds_roll_button_rolls_nothing(party, server, gm, ann):
    card = server.get_card()
    await gm("climb next")
    stale_reply = await ann.send_custom_id(get_buttons(card)["Roll"], card)
    assert stale_reply.ephemeral and not stale_reply.changed and "Round 2 · yet to act" in stale_reply.text


async def test_a_button_of_an_earlier_climb_does_nothing_to_this_one(party, server, gm):
    custom_ids = get_buttons(server.get_card())
    await gm("climb end")
    await gm("climb start", dc=10, join=False)
    for custom_id in custom_ids.values():
        assert "another climb" in (await gm.send_custom_id(custom_id)).error_message


async def test_auto_rounds_close_themselves_and_mention_whose_turn_it_is(server, gm, ann, bob):
    await start_with_party(server, height=20, dc=15, auto=True)
    await gm("gm npc", name="Guide", dex=16)
    server.script_dice(17, TEN_FOOT_ROLL, TEN_FOOT_ROLL)
    assert (await ann.click_button("Roll")).mentioned_user_ids == set()
    closing_reply = await bob.click_button("Roll")
    assert get_heights(server) == [20, 10, 10] and server.get_climb_record().climb.rounds == 1
    assert closing_reply.mentioned_user_ids == {bob.id} and f"<@{bob.id}>" in closing_reply.text
    assert (await ann("climb status")).mentioned_user_ids == set()


async def test_a_manual_round_mentions_no_one(party, gm):
    assert (await gm("climb next")).mentioned_user_ids == set()
