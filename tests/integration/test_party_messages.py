"""The wording and length of the messages of plans, runs and party odds."""

import pytest

from bot.client import responses
from tests.support.mixed_party import start_with_mixed_party
from tests.support.play_steps import FALL_ROLLS, create_route, join_as, read_log
from tests.support.simcord_harness import get_buttons, get_markdown, get_select_menus, get_text


@pytest.fixture(autouse=True)
def disable_deferral(monkeypatch):
    """Keep the request count of an interaction independent of the machine's load."""
    monkeypatch.setattr(responses, "DEFER_TIMEOUT_SECONDS", 60)


async def test_a_new_plan_has_no_menus_until_change_is_pressed(server, gm):
    await start_with_mixed_party(server)
    plan = await gm("party plan")
    plan_text = plan.text
    assert list(get_buttons(plan.message)) == ["Go", "Change"] and not get_select_menus(plan.message)
    expanded = await gm.click_button("Change", plan.message)
    assert expanded.updates_source and not expanded.changed and expanded.text == plan_text
    assert len(get_select_menus(expanded.message)) == 4


async def test_the_card_states_the_plan_once_and_the_log_keeps_it(server, gm):
    await start_with_mixed_party(server)
    await gm("party plan")
    assert get_text(server.get_card()).count("the rest follow the rope") == 1
    assert "leads with a piton every 10 ft" in await read_log(gm)


async def test_the_plan_of_a_descent_says_that_the_leader_goes_last(server, gm):
    await start_with_mixed_party(server, height=80, dc=15, direction="down")
    texts = (await gm("party plan")).text, get_text(server.get_card()), (await gm("climb odds")).text
    assert all("fixes a rope and goes last; the rest descend" in text for text in texts)


async def test_a_party_with_no_useful_plan_can_still_pick_a_leader(server, gm):
    await create_route(gm, "Keep", "200 dc19\n! Archers: DC 12 Dex save, 1d6, each round")
    await start_with_mixed_party(server, route="Keep")
    reply = await gm("party plan")
    assert reply.text.startswith("No plan gets everyone up at a risk worth taking.")
    assert (await gm.select_option(reply, "Rogue leads")).text.startswith("Rogue leads")


async def test_a_run_of_one_round_names_the_round_once(party, server, gm):
    await gm("gm hazard", add="Archers: 2, no dislodge, each round")
    run = await gm("party go")
    assert "someone is hurt" in run.text and run.text.count("Round 1") == 1


async def test_odds_omit_rope_advice_that_the_suggested_plan_covers(server, gm):
    await start_with_mixed_party(server)
    odds = await gm("climb odds")
    assert "A plan: 0% → 98.8%" in odds.text and "with a fixed rope" not in odds.text
    assert not any(label.endswith("…") for label in get_buttons(odds.message))
    await gm("party plan")
    planned = await gm("climb odds")
    assert "assumes that the leader has fixed the rope" in planned.text and "0.1%: stuck" not in planned.text


async def test_the_prompt_for_a_second_save_differs_from_the_first(party, gm, ann):
    await gm("gm dice", allowed=True)
    await gm("gm set", climber="Ada", height=30)
    assert "Ada, roll a d20" in (await ann("climb roll", die=1)).text
    second_prompt = await ann.submit_modal(await ann.click_button("Type my save"), die="2")
    assert "Ada, roll another d20" in second_prompt.text


async def test_odds_have_no_button_for_the_rope_advice_that_they_omit(server, gm):
    await start_with_mixed_party(server)
    await gm("gm set", climber="Rogue", height=100)
    labels = list(get_buttons((await gm("climb odds")).message))
    assert labels[0] == "Plan" and not any("fixed rope" in label for label in labels)


async def test_odds_say_that_they_omit_a_suspended_fall(party, server, gm):
    await join_as(gm, "Cy", reactions=("feather-fall",))
    await gm("gm set", climber="Ada", height=30)
    assert "awaits an answer" not in (await gm("climb odds")).text
    server.script_dice(*FALL_ROLLS)
    await gm("climb roll", climber="Ada")
    assert "The slip or fall that awaits an answer is not counted." in (await gm("climb odds")).text


async def test_one_sentence_names_hidden_pitches_and_reactions(server, gm):
    await create_route(gm, "Crag", "40 dc15 perch\n40 dc15 hidden")
    await start_with_mixed_party(server, route="Crag")
    await join_as(gm, "Cy", reactions=("feather-fall",))
    assert "Hidden pitches and reactions such as Feather Fall are left out." in (await gm("party plan")).text


async def test_the_card_omits_roll_and_next_round_when_no_one_can_move(server, gm):
    await start_with_mixed_party(server, height=30, dc=25)
    assert list(get_buttons(server.get_card())) == ["Plan", "Join", "Odds", "More", "End climb"]


async def test_joins_share_a_line_and_the_card_explains_an_obstacle_once(server, gm):
    await start_with_mixed_party(server)
    card_text = get_text(server.get_card())
    assert "Fighter, Wizard, Cleric, Rogue and Ranger join the climb" in card_text
    assert card_text.count("needs Dexterity") == 1
    assert (await read_log(gm)).count("joins the climb") == 5


async def test_an_answer_after_an_undo_is_outside_the_quote_of_the_undone_lines(party, server, gm):
    await join_as(gm, "Cy", reactions=("feather-fall",))
    await gm("gm set", climber="Ada", height=10)
    server.script_dice(*FALL_ROLLS, 2)
    await gm("climb roll", climber="Ada")
    await gm.click_button("Feather Fall")
    await gm("climb undo")
    card = await gm.click_button("Let them fall")
    assert "\n\n**Cy** casts no Feather Fall\n> **Ada** lands" in get_markdown(card.message)
