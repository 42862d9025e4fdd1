"""Benchmark cases for plans, advice, the previous party and route design."""

from itertools import cycle

from rules.actions import SetPlan
from rules.base import replace
from rules.plan import Plan
from rules.scene import PartyMember
from tests.benchmarks.environment import GM_ID, apply_action_to_step, build_first_step
from tests.benchmarks.scenes import FIRST_NAME, FOUR_PROFILES, SECOND_NAME


def generate_cases(scene):
    """Yield pairs of a climb's steps, built from `scene`, and the coroutine function to time on it."""
    # Low hit points make a plan and advice worthwhile. They differ, so that no two climbers share a cached result.
    numbers, templates = range(1, max(len(scene.party), 2) + 1), cycle(reversed(FOUR_PROFILES))
    profiles = (replace(next(templates), name=f"Climber {number}", hp=14 + number) for number in numbers)
    initial = build_first_step(replace(scene, party=tuple(map(PartyMember, profiles))))
    planned = apply_action_to_step(initial, SetPlan(Plan(FIRST_NAME, SECOND_NAME, 10)))
    npcs = tuple(
        replace(climber, owner_id=None, profile=replace(climber.profile, name=f"Guard {number}"))
        for number, climber in enumerate(initial.climb.climbers)
    )
    with_npcs = initial._replace(climb=replace(initial.climb, climbers=npcs))
    yield [initial], _time_plan_button
    yield [initial], _time_proposal
    yield [planned], _time_go_command
    yield [planned], _time_go_button
    yield [initial], _time_advice
    yield [with_npcs], _time_same_party
    yield [initial], _time_design


async def _time_plan_button(measure, gm, card):
    plan = await measure("plan", gm.click(card, "Plan"), followup=True)
    await measure("plan-part", gm.click(plan, "Change" if "Change" in plan.custom_ids else "Best plan"))


async def _time_proposal(measure, gm, _card):
    player = gm._replace(id=GM_ID + 1, manages_server=False)
    proposal = await measure("/party plan leader", player.run_command("party plan", leader=SECOND_NAME))
    await measure("accept-plan", gm.click(proposal, "Accept"))
    await measure("/party plan", gm.run_command("party plan"))


async def _time_go_command(measure, gm, _card):
    await measure("/party go", gm.run_command("party go"))


async def _time_go_button(measure, gm, card):
    await measure("go", gm.click(card, "Go"))


async def _time_advice(measure, gm, card):
    report = await measure("odds, with advice", gm.click(card, "Odds"))
    if label := next((label for label in report.custom_ids if label != "Plan"), None):
        await measure("advice", gm.click(report, label))


async def _time_same_party(measure, gm, _card):
    await measure("/climb end", gm.run_command("climb end"))
    card = await measure("/climb start", gm.run_command("climb start", height="60", dc=15, join=False))
    await measure("same-party", gm.click(card, "Same party"))


async def _time_design(measure, gm, _card):
    design = await measure("/route design", gm.run_command("route design", risk=5.0))
    await measure("/climb end", gm.run_command("climb end"))
    await measure("save-design", gm.click(design, "Save A"))
    await measure("start-design", gm.click(design, "Start A"))
