"""Hypothetical climbs, built only to calculate their odds. This module must not import NumPy."""

from rules.base import replace
from rules.dice import ScriptedDice
from rules.engine.context import StepContext
from rules.engine.hauling import can_take_rope
from rules.engine.queries import sum_haul_limits
from rules.engine.scene_runner import set_up_scene
from rules.engine.state_resolution import update_statuses
from rules.plan import Plan
from rules.route import Pitch, Route
from rules.scene import Scene
from rules.state import Climb, Climber


def reset_climb(climb: Climb, rules: str) -> Climb:
    """Return `climb` at its start under `rules`, with everyone's ropes, standing orders and lasting effects."""
    empty = Climb(climb.route, rules, climb.options, (), climb.route.fixed_pitons, climb.ropes, rests=climb.rests)
    party = tuple(_reset_climber(empty, climber) for climber in climb.climbers)
    context = StepContext(replace(empty, climbers=party, plan=climb.plan), ScriptedDice(()))
    update_statuses(context)
    return context.climb


def _reset_climber(climb: Climb, climber: Climber) -> Climber:
    fresh = Climber.from_profile(climber.profile, climb.ruleset)
    return replace(
        fresh,
        condition=replace(fresh.condition, effects=climber.condition.spend_effects(is_climbing_roll=True).effects),
        skips_rests=climber.skips_rests,
        piton_every=climber.piton_every,
        belays=climber.belays,
    )


def clear_orders(climb: Climb) -> Climb:
    """Return `climb` without the belays, hauls, rope teams and piton orders that a plan replaces."""
    party = tuple(replace(climber, belays=None, hauls=None, piton_every=0) for climber in climb.climbers)
    return replace(climb, climbers=party, ropes=())


def lift_stranded(climb: Climb) -> Climb:
    """Return `climb` with each climber who is below the foot hauled up to it, if the others can lift them."""
    helpers = [each for each in climb.climbers if each.is_conscious and each.follows_plan and not each.depth_below_foot]
    limit = sum_haul_limits(climb.ruleset, helpers)
    party = (
        replace(each, depth_below_foot=0, fallen=False)
        if each.depth_below_foot and helpers and (limit is None or each.profile.weight <= limit)
        else each
        for each in climb.climbers
    )
    return replace(climb, climbers=tuple(party))


def build_role_climb(climb: Climb, *, is_leader: bool) -> Climb:
    """Return `climb` with the ropes that a plan will have fixed by the time its leader, or a follower, sets out."""
    route = climb.route
    # Going down, a rope is fixed only on a pitch that someone has yet to enter.
    rearmost = min((each.position for each in climb.climbers if each.is_conscious and each.heading > 0), default=0)
    numbers = {
        number
        for stage in route.stages
        for number in stage.pitch_numbers
        if (rearmost <= route.pitch_boundaries[number - 1] if stage.rise < 0 else not is_leader)
        and can_take_rope(climb, route.get_pitch(number))
    }
    pitches = (
        replace(pitch, roped=True) if number in numbers else pitch for number, pitch in enumerate(route.pitches, 1)
    )
    party = (
        replace(climber, failed_pitches=tuple(key for key in climber.failed_pitches if abs(key) not in numbers))
        for climber in climb.climbers
    )
    return replace(climb, route=replace(route, pitches=tuple(pitches)), climbers=tuple(party))


def build_role_scenario(climb: Climb, plan: Plan, name: str) -> Climb:
    """Return a climb in which the climber `name` has the ropes, pitons and belay of their role in `plan`."""
    is_leader, route = name == plan.leader, climb.route
    climb = build_role_climb(lift_stranded(clear_orders(climb)), is_leader=is_leader)
    party = [replace(climb.get_climber(name), piton_every=plan.piton_every if is_leader else 0)]
    holder_name = plan.belayer if is_leader else plan.leader if plan.follow == "belayed" and route.top else None
    if holder_name:
        position = 0 if is_leader == route.is_ascent else route.length
        party.append(replace(climb.get_climber(holder_name), belays=name, position=position, depth_below_foot=0))
    return replace(climb, climbers=tuple(party), plan=None)


def neutralize_hidden(climb: Climb) -> Climb:
    """Return `climb` with each hidden pitch made safe, so that its odds disclose nothing."""
    return replace(climb.redact_hidden(), route=_replace_hidden_with_ladders(climb.route))


def build_scenario(scene: Scene) -> Climb:
    """Return `scene` set up without revealing its first pitch, if that is hidden."""
    climb = set_up_scene(replace(scene, route=scene.route and _replace_hidden_with_ladders(scene.route))).climb
    return replace(climb, route=scene.route or climb.route)


def _replace_hidden_with_ladders(route: Route) -> Route:
    pitches = (Pitch(each.height, "ladder", traverse=each.traverse) if each.hidden else each for each in route.pitches)
    return replace(route, pitches=tuple(pitches))
