"""Undo restores the previous state exactly."""

from contextlib import closing, suppress
from random import Random

import pytest

from bot.formatting.actions import ACTION_VARIANTS
from bot.services.container import Services
from bot.services.drafts import ClimbConfig
from bot.services.permissions import Caller
from bot.storage.database import open_database
from rules import actions
from rules.dice import RandomDice
from rules.errors import UserError
from rules.options import RuleOptions
from rules.profile import Profile
from rules.route import Pitch, Route
from rules.rulesets import RULESETS
from tests.support.builders import build_hit
from tests.support.play_steps import TEN_FOOT_ROLL, start_configured_climb
from tests.support.simcord_harness import get_buttons

NAMES = ("Ada", "Bo", "Cy")


async def test_every_step_including_the_end_is_undone_in_reverse_order(party, server, gm, ann, bob):
    steps = [(bob, "climb belay", {"other": "Ada"}), (ann, "climb roll", {}), (gm, "climb next", {"rounds": 3})]
    states = []
    for user, command, options in (*steps, (gm, "gm remove", {"climber": "Bo"}), (gm, "climb end", {})):
        states.append(server.get_climb_record().climb)
        await user(command, **options)
    for state in reversed(states):
        await gm("climb undo")
        assert server.get_climb_record().climb == state
    assert "Roll" in get_buttons(server.get_card())


async def test_undo_reports_the_reverted_events(party, server, gm):
    server.script_dice(TEN_FOOT_ROLL, 11)
    await gm("climb next")
    assert "GM takes back round 1\n  Ada climbs 10 ft to 10 ft" in (await gm("climb undo")).text
    assert "GM takes back\n  Bo joins the climb" in (await gm("climb undo")).text


async def test_the_end_is_final_once_another_climb_starts(party, gm):
    await gm("climb end")
    await gm("climb start", dc=10, join=False)
    assert "nothing left to undo" in (await gm("climb undo")).error_message


async def test_a_double_click_on_undo_reverts_one_step(party, server, gm):
    menu_reply = await gm.click_button("More")
    undo_id = get_buttons(menu_reply.message)["Undo"]
    await gm.send_custom_id(undo_id, menu_reply.message)
    assert not (await gm.send_custom_id(undo_id, menu_reply.message)).changed
    assert [climber.name for climber in server.get_climb_record().climb.climbers] == ["Ada"]


async def test_a_next_round_button_stays_stale_after_an_undo(party, server, gm):
    used_id = get_buttons(server.get_card())["Next round"]
    await gm.click_button("Next round")
    await gm("climb undo")
    assert not (await gm.send_custom_id(used_id)).changed


def generate_action(rng):
    climber_name, target_name = rng.sample(NAMES, 2)
    return rng.choice(
        (
            *[actions.NextRound(rng.randint(1, 3))] * 3,
            *[
                actions.Join(
                    Profile(climber_name, level=5, strength=15, dexterity=16, hp=60, thief=climber_name != "Bo"), 1
                )
            ]
            * 2,
            *[rng.choice([variant for variant in ACTION_VARIANTS if not variant.has_target]).build(climber_name)] * 4,
            *[
                rng.choice([variant for variant in ACTION_VARIANTS if variant.has_target]).build(
                    climber_name, target_name
                )
            ]
            * 2,
            build_hit(climber_name, count=1),
            actions.Adjust(climber_name, height=rng.randint(0, 70), hp=30),
            actions.End(),
        )
    )


@pytest.mark.parametrize("rules", RULESETS)
async def test_a_random_action_sequence_reloads_equal_and_undoes_exactly(tmp_path, rules):
    rng, gm = Random(rules), Caller(user_id=1, scope_id=2, channel_id=3)
    route = Route((Pitch(30, "rock", ledge="wide"), Pitch(20, traverse=True, note="Bats"), Pitch(40, hidden=True)))
    with closing(open_database(tmp_path / "piton.db")) as db:
        services = Services(db, RandomDice(rng), lambda: 0)
        history = [
            (await start_configured_climb(services, gm, ClimbConfig(route, rules, RuleOptions(), gm.user_id))).climb
        ]
        for _ in range(200):
            record = services.climbs.get_latest(gm)
            assert record.climb == history[-1]
            if record.climb.ended or (len(history) > 1 and rng.random() < 0.15):
                await services.climbs.undo_step(gm)
                history.pop()
            else:
                with suppress(UserError):
                    history.append((await services.climbs.apply_action(gm, generate_action(rng))).climb)
        assert len(history) > 20
        for expected in reversed(history[:-1]):
            assert (await services.climbs.undo_step(gm)).climb == expected
