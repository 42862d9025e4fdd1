"""/party plan, /party go and their components."""

import asyncio
import threading

import pytest

from bot.client import responses
from bot.services.permissions import Caller
from bot.services.references import LATEST_CLIMB, StaleComponentError
from rules import engine
from rules.actions import RunRounds
from rules.plan import Plan
from tests.support.mixed_party import start_with_mixed_party
from tests.support.play_steps import create_route, get_heights, join_as
from tests.support.simcord_harness import get_alt_text, get_buttons, get_text


@pytest.fixture(autouse=True)
def disable_deferral(monkeypatch):
    """Keep the request count of an interaction independent of the machine's load."""
    monkeypatch.setattr(responses, "DEFER_TIMEOUT_SECONDS", 60)


@pytest.fixture
async def players(server):
    return await start_with_mixed_party(server)


def get_climb(server):
    return server.get_climb_record().climb


async def open_plan_menus(user, **options):
    return await user.click_button("Change", (await user("party plan", **options)).message)


async def press_plan(user):
    return await user.click_button("Plan")


@pytest.mark.parametrize("request_plan", [press_plan, lambda gm: gm("party plan")], ids=["button", "command"])
async def test_two_interactions_and_two_messages_take_the_party_to_the_top(players, server, gm, request_plan):
    message_count = len(server.list_public_messages())
    plan = await request_plan(gm)
    assert "Rogue leads with a piton every 10 ft, Fighter belays" in plan.text
    assert "Everyone up 98.8% · someone knocked out 0.2%" in plan.text and not plan.message.ephemeral
    await gm.click_button("Go", plan.message)
    assert get_heights(server) == [100] * 5
    assert len(server.list_public_messages()) - message_count == 2


async def test_go_completes_three_stages_and_one_undo_reverts_the_run(server, gm):
    await create_route(gm, "Crag", "30 dc15 perch\n30 dc15 perch\n30 dc15")
    await start_with_mixed_party(server, route="Crag")
    assert len(get_climb(server).route.stages) == 3
    await gm("party plan")
    await gm("party go")
    assert get_heights(server) == [90] * 5
    await gm("climb undo")
    assert get_heights(server) == [0] * 5 and get_climb(server).plan
    await gm("climb undo")
    assert get_climb(server).plan is None


async def test_options_constrain_the_plan_and_each_menu_changes_one_part(players, server, gm):
    reply = await open_plan_menus(gm, leader="ranger", belayer="none", piton_every=0, follow="together")
    assert get_climb(server).plan == Plan("Ranger", None, 0, "together")
    for label, expected_plan in (
        ("Rogue belays", Plan("Ranger", "Rogue", 0, "together")),
        ("A piton every 15", Plan("Ranger", "Rogue", 15, "together")),
        ("Follow one", Plan("Ranger", "Rogue", 15, "belayed")),
        ("Rogue leads", Plan("Rogue", "Fighter", 15, "belayed")),
        ("No one belays", Plan("Rogue", None, 15, "belayed")),
    ):
        reply = await gm.select_option(reply, label)
        assert get_climb(server).plan == expected_plan
    assert "98.8%" in (await gm.click_button("Best plan", reply.message)).text
    await gm.click_button("No plan", reply.message)
    assert get_climb(server).plan is None


async def test_the_card_is_updated_in_place_after_each_change(players, server, gm):
    card_id = server.get_card().id
    reply = await open_plan_menus(gm, leader="Ranger")
    assert "Plan: Ranger leads" in get_text(server.get_card()) and "Go" in get_buttons(server.get_card())
    await gm.select_option(reply, "Rogue leads")
    assert "Plan: Rogue leads" in get_text(server.get_card()) and get_alt_text(server.get_card())
    await gm.click_button("No plan", reply.message)
    assert "Go" not in get_buttons(server.get_card()) and server.get_card().id == card_id


async def test_a_plan_is_announced_by_the_next_card_if_the_live_card_was_deleted(players, server, gm):
    server.delete_message(server.get_card())
    assert "98.8%" in (await gm("party plan")).text
    assert "GM sets a plan, led by Rogue" in (await gm("climb status")).text


async def test_the_plan_button_shows_an_existing_plan_without_changing_it(players, server, gm):
    created = await gm("party plan", leader="Ranger")
    shown = await press_plan(gm)
    assert shown.ephemeral and not shown.changed and shown.text == created.text
    changed = await gm.select_option(shown, "Rogue leads")
    assert not changed.message.ephemeral and changed.message.id == server.get_card().id


async def test_a_players_plan_is_a_proposal_that_only_the_gm_accepts(players, server, gm):
    proposal = await players["Wizard"]("party plan")
    assert get_climb(server).plan is None and "Go" not in get_buttons(proposal.message)
    assert "98.8%" in (await press_plan(gm)).text
    assert "Only this climb's GM" in (await players["Rogue"].click_button("Accept", proposal.message)).error_message
    menus = await players["Rogue"].click_button("Change", proposal.message)
    assert "Only this climb's GM" in (await players["Rogue"].click_button("No plan", menus.message)).error_message
    await gm.click_button("Accept", proposal.message)
    assert get_climb(server).plan == Plan("Rogue", "Fighter", 10)


async def test_a_replaced_proposal_cannot_be_accepted(players, gm):
    first = await players["Wizard"]("party plan")
    await players["Ranger"]("party plan", leader="Ranger")
    assert "replaced" in (await gm.click_button("Accept", first.message)).error_message


async def test_invalid_requests_name_their_cause(server, gm, ann, bob):
    assert "no climb here" in (await gm("party plan")).error_message
    await gm("climb start", dc=15, join=False)
    assert "No one is on this climb yet" in (await gm("party plan")).error_message
    await join_as(ann, "Ada")
    assert "Zed is not on this climb" in (await gm("party plan", leader="Zed")).error_message
    assert "both lead and belay" in (await gm("party plan", leader="Ada", belayer="Ada")).error_message
    assert "Press Join first" in (await bob("party plan", leader="Ada")).error_message
    assert "Only this climb's GM" in (await ann("party go")).error_message
    await gm("climb end")
    assert "has ended" in (await gm("party plan")).error_message
    assert "has ended" in (await gm("party go")).error_message


async def test_a_second_click_on_go_changes_nothing(players, gm):
    plan = await gm("party plan")
    custom_id = get_buttons(plan.message)["Go"]
    await gm.send_custom_id(custom_id, plan.message)
    assert not (await gm.send_custom_id(custom_id, plan.message)).changed


async def test_the_plan_does_not_depend_on_a_hidden_pitch(server, gm):
    texts = []
    for name, dc in (("Easy", 5), ("Hard", 25)):
        await create_route(gm, name, f"40 dc15 perch\n40 dc{dc} hidden")
        await start_with_mixed_party(server, route=name)
        texts.append((await gm("party plan")).text)
        await gm("climb end")
    assert texts[0] == texts[1] and "Hidden pitches are left out" in texts[0]


async def test_concurrent_runs_execute_off_the_event_loop_and_save_one_step(players, server, gm, monkeypatch):
    await gm("party plan")
    revision, run_threads, apply_action = server.get_climb_record().revision, [], engine.apply_action

    def record_thread(climb, action, dice):
        if isinstance(action, RunRounds):
            run_threads.append(threading.current_thread())
        return apply_action(climb, action, dice)

    monkeypatch.setattr(engine, "apply_action", record_thread)
    caller = Caller(gm.id, server.guild.id, server.channel.id)
    runs = (server.bot.services.runs.run_rounds(caller, LATEST_CLIMB) for _ in range(2))
    results = await asyncio.gather(*runs, return_exceptions=True)
    assert sum(isinstance(result, StaleComponentError) for result in results) == 1
    assert server.get_climb_record().revision == revision + 1
    assert run_threads and threading.current_thread() not in run_threads
