"""The losses that Keep saves equal those in the summary."""

import asyncio
from contextlib import suppress
from random import Random

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from sqlite_utils import Database

from bot.formatting.climb_status import format_summary
from bot.services.container import Services
from bot.services.drafts import ClimbConfig
from bot.services.permissions import Caller
from bot.storage.migrations import migrations
from rules.actions import End, Leave
from rules.dice import RandomDice
from rules.errors import UserError
from rules.options import RuleOptions
from rules.profile import Profile
from rules.route import Pitch, Route
from tests.support.builders import build_hit
from tests.support.play_steps import join_as, save_climber, start_configured_climb
from tests.support.simcord_harness import get_text


@pytest.mark.parametrize("is_removed", [False, True])
async def test_a_departed_climber_is_in_the_summary_and_can_be_kept(party, server, gm, ann, is_removed):
    await gm("gm hit", climber="Ada", damage="4")
    await (gm("gm remove", climber="Ada") if is_removed else ann("climb leave"))
    await gm("climb end")
    assert "0 of 2 made it" in get_text(server.get_card())
    assert "Ada left the climb · 4 damage" in get_text(server.get_card())
    await ann.click_button("Keep")
    assert server.get_saved_profiles(ann)["Ada"].wounds == 4


async def test_a_rest_between_two_keeps_resets_the_first(party, server, gm, ann):
    await gm("gm hit", climber="Ada", damage="16")
    await gm("climb end")
    await ann.click_button("Keep")
    await gm("climb undo")
    await gm("climb undo")
    await ann("climber rest")
    await gm("gm hit", climber="Ada", damage="20")
    await gm("climb end")
    await ann.click_button("Keep")
    assert server.get_saved_profiles(ann)["Ada"].wounds == 20


async def test_rejoining_after_a_rest_does_not_reapply_old_exhaustion(server, gm, ann):
    await gm("climb start", dc=10, join=False)
    await join_as(ann, "Ada", exhaustion=1)
    for command in ("climber rest", "climb leave", "climb join"):
        await ann(command)
    await gm("climb end")
    assert "exhaustion" not in get_text(server.get_card())
    await ann.click_button("Keep")
    assert server.get_saved_profiles(ann)["Ada"].exhaustion == 0


async def test_a_climber_at_exhaustion_6_must_rest_before_joining(server, gm, ann):
    save_climber(ann, "Ada", exhaustion=6)
    await gm("climb start", dc=10, join=False)
    assert "exhaustion 6" in (await ann("climb join")).error_message


async def test_the_summary_names_healing_that_keep_saves(server, gm, ann):
    await gm("climb start", dc=10, join=False)
    await join_as(ann, "Ada", wounds=10)
    await gm("gm set", climber="Ada", hp=27)
    await gm("climb end")
    assert "regained 7 hp" in get_text(server.get_card())
    await ann.click_button("Keep")
    assert server.get_saved_profiles(ann)["Ada"].wounds == 3


class KeepMachine(RuleBasedStateMachine):
    """Compare saved wounds with a model: a stack of damage totals, one for each undoable step."""

    def __init__(self):
        super().__init__()
        self.db = Database(memory=True)
        migrations.apply(self.db)
        self.services = Services(self.db, RandomDice(Random(0)), lambda: 0)
        self.caller = Caller(1, 10, 100)
        self.climber_id = self.services.repositories.climbers.create(1, 10, Profile("Ada", hp=900)).id
        asyncio.run(
            start_configured_climb(
                self.services, self.caller, ClimbConfig(Route((Pitch(60, dc=5),)), "bones", RuleOptions(), gm=1)
            )
        )
        self.damage_totals = [0]
        self.expected_wounds = 0

    def teardown(self):
        self.db.close()

    def get_climb_record(self):
        return self.services.climbs.get_latest(self.caller)

    def get_climber_record(self):
        return self.services.repositories.climbers.find_by_id(1, self.climber_id)

    def apply_action(self, action, damage=0):
        with suppress(UserError):
            asyncio.run(self.services.climbs.apply_action(self.caller, action))
            self.damage_totals.append(self.damage_totals[-1] + damage)

    @rule()
    def join_climb(self):
        with suppress(UserError):
            asyncio.run(self.services.climbs.join_by_name(self.caller, None))
            self.damage_totals.append(self.damage_totals[-1])

    @rule()
    def leave_climb(self):
        self.apply_action(Leave("Ada"))

    @rule(damage=st.integers(1, 20))
    def take_damage(self, damage):
        self.apply_action(build_hit("Ada", damage), damage)

    @rule()
    def undo_step(self):
        if len(self.damage_totals) > 1:
            asyncio.run(self.services.climbs.undo_step(self.caller))
            self.damage_totals.pop()

    @rule()
    def rest_climber(self):
        asyncio.run(self.services.climbers.clear_losses(self.caller, "Ada"))
        self.expected_wounds = 0

    @rule(should_undo=st.booleans())
    def end_and_keep(self, should_undo):
        self.apply_action(End())
        asyncio.run(self.services.climbs.keep_losses(self.caller, self.get_climb_record().id))
        self.expected_wounds = self.damage_totals[-1]
        assert f"· {self.expected_wounds} damage" in format_summary(self.get_climb_record().climb)
        if should_undo:
            self.undo_step()

    @invariant()
    def check_saved_wounds(self):
        assert self.get_climber_record().profile.wounds == self.expected_wounds


TestKeep = KeepMachine.TestCase
TestKeep.settings = settings(max_examples=40, stateful_step_count=25, derandomize=True, deadline=None, database=None)
