"""Benchmark cases for suspended steps and physical dice."""

from rules.actions import Roll, SetTypedDice
from rules.base import replace
from rules.dice import ScriptedDice
from tests.benchmarks.environment import apply_action_to_step, build_first_step, update_climber
from tests.benchmarks.scenes import FIRST_NAME, MIRA

FALL_ROLLS = (1, 1, 1)  # a slip, then two failed saves


def generate_cases(scene):
    """Yield pairs of a climb's steps, built from `scene`, and the coroutine function to time on it."""
    first_pitch, *other_pitches = scene.route.pitches
    route = replace(scene.route, pitches=(replace(first_pitch, dc=15), *other_pitches))
    profile = replace(MIRA, name=FIRST_NAME, reactions=("feather-fall",))
    on_wall = update_climber(build_first_step(replace(scene, route=route)), FIRST_NAME, position=30, profile=profile)
    with_typed_dice = apply_action_to_step(on_wall, SetTypedDice(on=True))
    yield [apply_action_to_step(on_wall, Roll(FIRST_NAME), ScriptedDice(FALL_ROLLS))], _time_reaction
    yield [with_typed_dice], _time_die_option
    yield [with_typed_dice], _time_die_modal


async def _time_reaction(measure, gm, card):
    await measure("prompt Feather Fall", gm.click(card, "Feather Fall"))


async def _time_die_option(measure, gm, _card):
    await measure("/climb roll die", gm.run_command("climb roll", die="18"))


async def _time_die_modal(measure, gm, card):
    modal = await measure("type-die", gm.click(card, "Type a die"))
    card = await measure("die-form", gm.submit(modal, die="1"), followup=True)
    await measure("prompt Roll for me", gm.click(card, "Roll for me"))
