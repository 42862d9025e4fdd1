"""The card's buttons and status in each state of a climb, and its summary of a run."""

import re

import pytest

from bot.formatting.climb_status import format_wall_status
from bot.services.references import calculate_crc
from rules import actions
from rules.effects import EFFECTS_BY_KIND
from rules.hazards import Hazard
from rules.plan import Plan
from rules.route import Pitch
from tests.support.builders import ClimbDriver
from tests.support.card_steps import publish_action
from tests.support.play_steps import FALL_ROLLS, TEN_FOOT_ROLL, create_route, join_as, read_log, start_with_party
from tests.support.simcord_harness import get_buttons, get_markdown, get_text

STANDARD_LABELS = ["Roll", "Join", "Next round", "Odds", "More"]
PLAN = Plan("Ada", "Bo", piton_every=10)
ARCHERS = Hazard("Archers_", "round", chance=50, damage="1d6", dislodge=False)


def list_labels(server):
    return list(get_buttons(server.get_card()))


@pytest.fixture
async def mixed_party(server, gm, ann, bob):
    """Start a 30 ft, DC 15 climb with Ada, and with Bo and Cy, whom the Dexterity bar stops."""
    await gm("climb start", height=30, dc=15, join=False)
    await join_as(ann, "Ada")
    await join_as(bob, "Bo", dexterity=10)
    await join_as(server.create_member("cy"), "Cy", dexterity=8)


async def test_same_party_is_offered_until_there_is_a_party_and_then_plan_is(server, gm, ann, bob):
    await gm("climb start", height=60, dc=15, join=False)
    await join_as(ann, "Ada")
    assert list_labels(server) == [*STANDARD_LABELS, "Same party"]
    await join_as(bob, "Bo")
    assert list_labels(server) == [*STANDARD_LABELS, "Plan"]


async def test_barred_climbers_share_one_line_and_plan_is_the_first_button(mixed_party, server):
    text = get_text(server.get_card())
    assert "Bo and Cy are stuck: each needs Dexterity 15 for this wall. What would help: a fixed rope" in text
    assert list_labels(server) == ["Plan", *STANDARD_LABELS]


async def test_climbers_who_get_stuck_together_share_an_announcement_but_not_a_log_line(party, gm):
    card = await gm("gm pitch", dc=25)
    assert card.text.count("Ada and Bo are stuck: each") == card.text.count("What would help") == 2
    assert (await read_log(gm)).count("**Ada** needs") == 1


async def test_the_tip_about_the_dexterity_bar_is_in_the_channel_once_and_only_in_round_one(mixed_party, server, gm):
    await gm("climb status")
    assert sum("5e-srd" in get_text(message) for message in server.list_public_messages()) == 1
    server.script_dice(TEN_FOOT_ROLL)
    await gm("climb next")
    assert not any("5e-srd" in get_text(message) for message in server.list_public_messages())


async def test_a_proposal_offers_accept_and_a_plan_offers_go(mixed_party, server, gm, ann):
    card = await publish_action(ann, actions.ProposePlan("Ada", PLAN))
    assert get_buttons(card.message)["Accept plan"].endswith(f":{calculate_crc(PLAN)}")
    card = await publish_action(gm, actions.SetPlan(PLAN))
    assert list_labels(server) == ["Go", "Plan", *STANDARD_LABELS]
    assert "Plan: Ada leads with a piton every 10 ft, Bo belays" in card.text and "Cy 0 ft · waiting" in card.text
    assert not re.search("stuck|holding|unprotected|5e-srd", card.text)


async def test_a_run_has_one_line_for_each_climber_and_the_card_offers_the_end(mixed_party, server, gm):
    await publish_action(gm, actions.SetPlan(PLAN))
    server.script_dice(*[TEN_FOOT_ROLL] * 13)
    card = await publish_action(gm, actions.RunRounds())
    assert card.text.splitlines()[:5] == [
        "Rounds 1 to 13 · 30 ft wall",
        "Ada leads 30 ft in 3 rounds, 3 pitons, fixes a rope",
        "Bo climbs 30 ft in 5 rounds",
        "Cy climbs 30 ft in 5 rounds",
        "/climb log has every die.",
    ]
    assert "Everyone is at the top" in card.text and list_labels(server) == ["End climb", "Join", "Odds", "More"]
    log_text = await read_log(gm)
    assert log_text.count("d20 (7)") == 13 and "Round 14" not in log_text


async def test_a_run_keeps_slips_and_falls_in_order_and_says_why_it_stopped(party, server, gm):
    await publish_action(gm, actions.Hold("Bo"))
    server.script_dice(TEN_FOOT_ROLL, 1, 20, TEN_FOOT_ROLL, *FALL_ROLLS, 2, 2, 1)
    card = await publish_action(gm, actions.RunRounds())
    assert card.text.splitlines()[1:11] == [
        "Ada climbs 20 ft in 4 rounds",
        "Round 2",
        "Ada slips at 10 ft! · d20 (1)",
        "  DEX save d20 (20) + 3 = 23 vs 15 ✓ · holds on",
        "",
        "Round 4",
        "Ada slips at 20 ft! · d20 (1)",
        "  DEX save d20 (1) + 3 = 4 vs 15 ✗ · second save d20 (1) + 3 = 4 vs 7 ✗",
        "  Ada falls from 20 ft!",
        "  Ada lands after 20 ft · 3d6! (2, 2, 1) = 5 · 30 → 25 hp",
    ]
    assert "Stopped: someone is hurt." in card.text


async def test_a_roll_after_a_run_shows_its_die_on_the_same_card(party, server, gm, ann):
    await publish_action(gm, actions.AddHazard(1, ARCHERS))
    server.script_dice(99, TEN_FOOT_ROLL, 1, 4, TEN_FOOT_ROLL)
    card = await publish_action(gm, actions.RunRounds())
    assert "Bo is hit by Archers_ for 1d6 (4) = 4" in card.text and "missed" not in card.text
    server.script_dice(99, 11)
    card = await ann.click_button("Roll")
    assert "Ada climbs 10 ft in 1 round" in card.text and "Ada climbs 14 ft to 24 ft · d20 (11) + 3" in card.text


async def test_a_leader_on_top_is_offered_a_rope_until_it_is_fixed(mixed_party, server, gm, ann):
    card = await gm("gm set", climber="Ada", height=30)
    assert "Drop a rope helps those below" in card.text and list_labels(server)[:2] == ["Plan", "Drop a rope"]
    await ann("climb fix-rope")
    assert "Drop a rope" not in list_labels(server)


async def test_a_haul_under_auto_is_summarized_and_its_target_is_not_stuck(server, gm, ann, bob):
    await gm("climb start", height=30, dc=15, join=False)
    await join_as(ann, "Ada")
    await join_as(bob, "Bo", dexterity=10)
    await gm("gm set", climber="Ada", height=30)
    card = await publish_action(gm, actions.Haul("Ada", "Bo"))
    assert not re.search("stuck|unprotected", card.text)
    assert "Bo is hauled 30 ft in 3 rounds" in (await gm("gm auto", on=True)).text


@pytest.mark.parametrize(
    ("holder_name", "reaction", "question", "label"),
    [
        ("Bo", "feather-fall", "Ada is falling 40 ft! Bo, cast Feather Fall?", "Feather Fall"),
        ("Ada", "reroll", "Ada is about to fall 40 ft! Reroll?", "Reroll"),
    ],
)
async def test_a_reaction_prompt_mentions_its_holder_once(
    party, server, gm, ann, holder_name, reaction, question, label
):
    await gm("gm set", climber="Ada", height=40)
    assert f"{label} ready" in (await publish_action(gm, actions.SetReaction(holder_name, reaction))).text
    server.script_dice(*FALL_ROLLS)
    card = await ann.click_button("Roll")
    owner_id = server.get_climber(holder_name).owner_id
    assert f"{question} <@{owner_id}>" in card.text and card.mentioned_user_ids == {owner_id}
    assert list_labels(server) == [label, "Let them fall", *STANDARD_LABELS]
    assert (await gm("climb status")).mentioned_user_ids == set()


async def test_typed_dice_add_a_button_and_a_slip_asks_for_the_save(party, server, gm, ann):
    await publish_action(gm, actions.SetTypedDice(on=True))
    assert get_buttons(server.get_card())["Type a die"].endswith(":0")
    await gm("gm set", climber="Ada", height=40)
    card = await publish_action(ann, actions.Roll("Ada", face=1))
    assert "Ada, roll a d20 and type the die. It is your DEX save, DC" in card.text
    assert list_labels(server) == ["Type my save", "Roll for me", *STANDARD_LABELS]


async def test_effects_are_named_on_the_roster_and_in_the_working(party, server, gm, ann):
    await publish_action(gm, actions.AddEffect("Ada", EFFECTS_BY_KIND["guidance"]))
    card = await publish_action(gm, actions.Grant("Ada", bonus=2, bonus_dice=(1, 6)))
    assert "Guidance next roll · +1d6+2 next roll" in card.text
    server.script_dice(5, 3, 4)
    assert "d20 (5) + 3 + 2 GM + 3 Guidance 1d4 + 4 GM 1d6" in (await ann.click_button("Roll")).text


async def test_a_hazard_is_shown_only_once_its_pitch_is_revealed(server, gm):
    await create_route(gm, "Crag", "20 rough\n20 rough hidden")
    await start_with_party(server, route="Crag")
    card = await publish_action(gm, actions.AddHazard(2, ARCHERS))
    assert "Archers" not in card.text + await read_log(gm)
    card = await gm("gm set", climber="Ada", height=25)
    assert get_markdown(card.message).count(r"⚠️ Archers\_: 50%, 1d6") == 2  # the reveal and the header
    assert (await read_log(gm)).count("Archers") == 2


def test_a_hazard_behind_the_whole_party_is_not_in_the_header():
    driver = ClimbDriver([Pitch(20, hazards=(ARCHERS,)), Pitch(20)])
    assert "Archers" in format_wall_status(driver.climb)
    assert "Archers" not in format_wall_status(driver.set_heights(Mira=25).climb)
