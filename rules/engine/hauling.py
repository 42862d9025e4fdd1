"""The ways past a pitch other than climbing it: hauls, lowers, spikes, fixed ropes and grappling hooks."""

from collections.abc import Iterable
from itertools import takewhile

from rules.actions import FixRope, Haul, Spike, ThrowHook
from rules.base import replace
from rules.engine import hazard_strikes, queries, resting
from rules.engine.belaying import require_helper
from rules.engine.context import StepContext
from rules.engine.registry import handles
from rules.errors import UserError
from rules.events import Hauled, HookThrown, RopeFixed, TooHeavy
from rules.route import Pitch, Route, Stage, Way
from rules.state import Climb, Climber

HAUL_FEET_PER_ROUND = 10
FEET_PER_SPIKE = 10
MAX_HOOK_FEET = 50
HOOK_DC = 13


def find_destination(climb: Climb, helper: Climber, haul: Haul) -> int | None:
    """Return the position to which `helper` can take the target of `haul`, or None if they cannot move them."""
    target, route = climb.get_climber(haul.target_name), climb.route
    is_above = not helper.depth_below_foot and climb.get_height(helper) >= climb.get_height(target)
    if not haul.lower:
        if is_above and target.depth_below_foot and not route.is_ascent and queries.is_under_plan(climb, target):
            return route.foot  # any higher would undo their descent
        return helper.position if is_above and (target.depth_below_foot or target.position != helper.position) else None
    if target.depth_below_foot or not (is_above or (helper.belays == target.name and target.hanging)):
        return None
    if route.is_ascent:
        return max((ledge for ledge in route.standing_positions if ledge < target.position), default=None)
    return min((ledge for ledge in route.standing_positions if ledge > target.position), default=None)


@handles(Haul)
def apply_haul(context: StepContext, action: Haul) -> None:
    verb = "lower" if action.lower else "haul"
    helper, target = require_helper(context, action.climber_name, action.target_name, verb), context[action.target_name]
    if helper.hauls == action:
        raise UserError(f"{helper.name} is {verb}ing {target.name} already.")
    if find_destination(context.climb, helper, action) is None:
        if action.lower and context.climb.get_height(target) <= 0:
            raise UserError(f"{target.name} can go no lower.")
        raise UserError(f"{helper.name} must stand above {target.name} to {verb} them.")
    for other in context.climb.list_haulers(target.name):
        if other is not helper and other.hauls and other.hauls.lower != action.lower:
            raise UserError(f"{other.name} is pulling {target.name} the other way, and must release first.")
    context.put_climber(replace(helper, hauls=action, belays=helper.belays if helper.belays == target.name else None))
    context.emit_event(action)
    if not queries.is_hauled(context.climb, target):
        limit = queries.calculate_haul_limit(context.climb, target) or 0
        context.emit_event(TooHeavy(target.name, target.profile.weight, limit))


def take_hauled_turn(context: StepContext, name: str) -> None:
    climb, target, helpers = context.climb, context[name], context.climb.list_haulers(name)
    destinations = (find_destination(climb, helper, helper.hauls) for helper in helpers if helper.hauls)
    reachable = [destination for destination in destinations if destination is not None]
    if not reachable:  # a helper was moved earlier in this round
        return
    end = min(reachable, key=lambda position: abs(position - target.position))
    distance = target.depth_below_foot + abs(end - target.position)
    feet = distance if context.ruleset.has_minute_rounds else min(distance, HAUL_FEET_PER_ROUND)
    feet_on_route = max(feet - target.depth_below_foot, 0)
    position = target.position + (feet_on_route if end > target.position else -feet_on_route)
    _move_without_roll(context, target, position, feet, tuple(helper.name for helper in helpers))
    if feet == distance:
        for helper in helpers:
            context.put_climber(replace(context[helper.name], hauls=None, acted=True))


@handles(Spike)
def apply_spike(context: StepContext, action: Spike) -> None:
    climber = context.require_conscious(action.climber_name)
    location = context.climb.locate_pitch(climber)
    if not context.ruleset.has_minute_rounds:
        raise UserError(f"{context.ruleset.title} has no rule for spiking a way up. Ask for a rope or a haul.")
    if not (climber.obstacle and climber.obstacle.is_barred and (climber.depth_below_foot or location.way == "up")):
        raise UserError("Spikes are a way up for someone who is stuck, or has fallen below the foot.")
    require_turn(climber)
    feet = climber.depth_below_foot or location.pitch.height - location.along
    spike_count = -(-feet // FEET_PER_SPIKE)
    if spike_count > climber.pitons:
        raise UserError(f"{feet:,} ft takes {spike_count} spikes, and {climber.name} has {climber.pitons} in the pack.")
    if not (climber.depth_below_foot or hazard_strikes.run_hazards(context, climber.name)):
        return
    climber = context[climber.name]
    position = climber.position if climber.depth_below_foot else location.get_position(location.pitch.height)
    _move_without_roll(context, replace(climber, pitons=climber.pitons - spike_count), position, feet, (), spike_count)


def require_turn(climber: Climber) -> None:
    if climber.acted:
        raise UserError(f"{climber.name} has acted this round. Wait for the next one.")


def _move_without_roll(
    context: StepContext, climber: Climber, position: int, feet: int, helpers: tuple[str, ...], spike_count: int = 0
) -> None:
    depth = max(climber.depth_below_foot - feet, 0)
    moved = context.move_climber(replace(climber, acted=True, fallen=bool(depth), hanging=True), position, depth)
    old_height, height = context.climb.get_height(climber), context.climb.get_height(moved)
    way: Way = "up" if height > old_height else "down" if height < old_height else "across"
    context.emit_event(Hauled(climber.name, way, feet, height, helpers, spike_count, context.ruleset.has_minute_rounds))
    if context.ruleset.has_minute_rounds:
        context.take_break()
    resting.rest_on_arrival(context, climber.name)


@handles(FixRope)
def apply_fix_rope(context: StepContext, action: FixRope) -> None:
    climber, route = context.require_conscious(action.climber_name), context.climb.route
    # A rope hangs from a pitch's upper end, or runs back along a traverse from its far end.
    numbers = [
        number
        for number, pitch in enumerate(route.pitches, 1)
        if not climber.depth_below_foot
        and climber.position == route.pitch_boundaries[number if route.is_ascent or pitch.traverse else number - 1]
    ]
    if not numbers:
        raise UserError(f"{climber.name} must be at the upper end of a pitch to fix a rope on it.")
    if action.whole_stage and context.climb.is_standing(climber):
        stages = [stage for stage in route.stages if set(stage.pitch_numbers) & set(numbers)]
        numbers = sorted({*numbers, *(number for stage in stages for number in list_known_pitches(route, stage))})
    numbers = [number for number in numbers if can_take_rope(context.climb, route.get_pitch(number))]
    if not numbers:
        raise UserError(f"The pitch below {climber.name} has a rope or a ladder already.")
    fix_ropes(context, climber.name, numbers if action.whole_stage else numbers[:1])


def list_known_pitches(route: Route, stage: Stage) -> list[int]:
    """Return the pitch numbers of `stage` before its first hidden pitch. A rope on more would disclose that pitch."""
    return list(takewhile(lambda number: not route.get_pitch(number).hidden, stage.pitch_numbers))


def can_take_rope(climb: Climb, pitch: Pitch) -> bool:
    return not (pitch.surface == "ladder" or queries.is_roped(climb.route, climb.ruleset, pitch))


def fix_ropes(context: StepContext, name: str, numbers: Iterable[int]) -> None:
    """Have the climber `name` fix a rope on each pitch in `numbers` that can take one."""
    for number in numbers:
        route = context.climb.route
        if can_take_rope(context.climb, pitch := route.get_pitch(number)):
            context.climb = replace(context.climb, route=route.replace_pitch(number, replace(pitch, roped=True)))
            clear_failed_pitch(context, number)
            context.emit_event(RopeFixed(name, number))


@handles(ThrowHook)
def apply_throw_hook(context: StepContext, action: ThrowHook) -> None:
    climber = context.require_conscious(action.climber_name)
    location, profile = context.climb.locate_pitch(climber), climber.profile
    if location.way != "up" or location.along or climber.depth_below_foot:
        raise UserError(f"{climber.name} must be at the lower end of a pitch that goes up to throw a hook.")
    if location.pitch.height > MAX_HOOK_FEET:
        raise UserError(f"A hook reaches {MAX_HOOK_FEET} ft, and this pitch is {location.pitch.height:,} ft.")
    if not can_take_rope(context.climb, location.pitch):
        raise UserError(f"The pitch above {climber.name} has a rope or a ladder already.")
    require_turn(climber)
    skill = ("Acrobatics", profile.get_skill_bonus(profile.acrobatics))
    attempt = context.build_attempt(climber.name)
    check = context.ruleset.roll_check(attempt, "dex", HOOK_DC, context.dice, save=False, skill=skill)
    context.put_climber(replace(climber, acted=True))
    context.spend_effects(climber.name)
    context.emit_event(HookThrown(climber.name, check))
    if check.passed:
        fix_ropes(context, climber.name, [location.number])


def clear_failed_pitch(context: StepContext, number: int) -> None:
    """Let everyone who failed the pitch `number` try it again."""
    for climber in context.climb.climbers:
        if climber.failed_pitches:
            failed_pitches = tuple(key for key in climber.failed_pitches if abs(key) != number)
            context.put_climber(replace(climber, failed_pitches=failed_pitches))
