"""Replies stay within Discord's limits at the maximum name length, party size and route height."""

import re
from itertools import chain, repeat
from random import Random

import pytest

from rules import actions, limits
from rules.dice import RandomDice
from rules.events import Landed
from rules.hazards import Hazard
from rules.plan import Plan
from tests.support.card_steps import publish_action
from tests.support.play_steps import create_route, join_as, read_log, save_climber
from tests.support.simcord_harness import get_buttons


def build_long_name(index):
    """Return a 32-character name, unique to `index`, in which every character needs escaping."""
    return f"{index:032b}".replace("0", "*").replace("1", "_")


NAMES = [build_long_name(index) for index in range(limits.MAX_CLIMBERS_PER_CLIMB)]


class AlwaysFailDice(RandomDice):
    """Roll 10 for the first `success_count` checks and 1 afterwards. Damage rolls stay random."""

    def __init__(self, success_count):
        super().__init__(Random(0))
        self._faces = chain([10] * success_count, repeat(1))

    def roll(self, sides, thresholds=()):  # noqa: ARG002
        return next(self._faces)


@pytest.fixture
async def players(server, gm):
    await create_route(gm, build_long_name(99), "5000 rock")
    await gm("climb start", route=build_long_name(99), join=False)
    players = [server.create_member(f"player{index}") for index in range(len(NAMES))]
    for player, name in zip(players, NAMES, strict=True):
        await join_as(player, name, hp=999, constitution=30)
    return players


async def set_heights(gm, height, names=NAMES):
    for name in names:
        await gm("gm set", climber=name, height=height)


@pytest.mark.parametrize("rounds", [1, 20])
async def test_twelve_falling_5000_feet_at_once_keep_every_total(players, server, gm, rounds):
    await set_heights(gm, 4999 - 13 * (rounds - 1))
    for player, name in zip(players, NAMES[9:], strict=False):
        await player("climb rope", other=name)
    server.set_dice(AlwaysFailDice(12 * (rounds - 1)))
    card = await gm("climb next", rounds=rounds)
    landings = [event for event in server.list_last_step_events() if isinstance(event, Landed)]
    assert len(landings) == 12
    card_text, log_text = card.text, await read_log(gm)
    for landed in landings:
        assert re.search(rf"{re.escape(landed.climber_name)} lands .* = {landed.damage:,} ", card_text)
        assert f"**{landed.damage:,}**" in log_text
    assert "0 of 12 made it" in (await gm("climb end")).text
    await gm("climb undo")
    assert "GM takes back round" in (await gm("climb undo")).text


async def test_twenty_rounds_of_twelve_report_every_final_height(players, server, gm):
    server.script_dice(*[10] * 240)
    card = await gm("climb next", rounds=20)
    assert "Round 20" in card.text and "/climb log has every die" in card.text
    assert all(f"{name} 260 ft" in card.text for name in NAMES)
    assert (await read_log(gm)).count("d20 (10)") == 240


async def test_a_suspended_run_fits_with_a_plan_a_proposal_requests_and_hazards(players, server, gm):
    await set_heights(gm, 4000)
    await publish_action(gm, actions.SetPlan(Plan(*NAMES[:2], piton_every=1000)))
    await publish_action(players[2], actions.ProposePlan(NAMES[2], Plan(*NAMES[2:4], piton_every=1000)))
    for player, name in zip(players[3:], NAMES[9:], strict=False):
        await player("climb rope", other=name)
    for name in NAMES[: limits.MAX_HAZARDS_PER_PITCH]:
        await publish_action(gm, actions.AddHazard(1, Hazard(name, "round", 99, ("dex", 20), "9d6+9", half=True)))
    await publish_action(gm, actions.SetReaction(NAMES[-1], "feather-fall"))
    server.set_dice(AlwaysFailDice(0))
    card = await publish_action(gm, actions.RunRounds())
    assert "cast Feather Fall?" in card.text and card.mentioned_user_ids == {players[-1].id}
    assert "Proposed" in card.text and "Feather Fall" in get_buttons(card.message)


async def test_odds_and_compare_name_all_twelve(players, gm):
    await gm("gm pitch", height=100, surface="cracked")
    for name in NAMES[:6]:
        await gm("gm waive", climber=name)
    for reply in (await gm("climb odds"), await gm("climb compare")):
        assert all(name in reply.text for name in NAMES)
    assert "too many climbers" in (await gm("climb odds", piton_every=10)).error_message


async def test_more_offers_every_action_with_all_eleven_others(players, gm):
    await set_heights(gm, 5000, NAMES[:1])
    await set_heights(gm, 4990, NAMES[1:])
    menu_reply = await gm.select_option(await gm.click_button("More"), NAMES[0])
    expected_labels = {f"{action} {name}" for action in ("Belay", "Haul", "Lower") for name in NAMES[1:]}
    assert expected_labels <= set(menu_reply.option_labels) and "Undo" in get_buttons(menu_reply.message)
    assert "to lower" in (await gm.select_option(menu_reply, f"Lower {NAMES[-1]}")).text


async def test_a_full_list_of_climbers_names_them_all(ann):
    for count in range(1, limits.MAX_CLIMBERS_PER_USER + 1):
        save_climber(ann, build_long_name(count), level=36, hp=999, wounds=100)
        if count in (20, limits.MAX_CLIMBERS_PER_USER):
            list_text = (await ann("climber list")).text
            assert all(build_long_name(index + 1) in list_text for index in range(count))
    assert len(await ann.get_suggestions("climber use", "climber")) == 25


async def test_the_longest_route_is_truncated_in_the_reply_and_exported_in_full(gm):
    pitch = f'[[pitches]]\nheight = 100\ndc = 20\nhidden = true\nnote = "{"*" * limits.MAX_NOTE_LENGTH}"\n'
    reply = await gm("route import", file=("long.toml", (pitch * limits.MAX_PITCHES).encode()))
    assert re.search(r"… and \d+ more", reply.text)
    assert "/route export" in (await gm("route edit", route="long")).error_message
    _, content = await (await gm("route export", route="long")).read_attachment()
    assert content.count(b"[[pitches]]") == limits.MAX_PITCHES
    assert "5,000 ft up, 50 pitches" in (await gm("climb start", route="long", join=False)).text
