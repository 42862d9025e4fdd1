"""Rope teams: tying on, untying, and how companions stop a fall."""

from functools import partial

from rules import limits
from rules.actions import DEFAULT_GAP, Tie, Untie
from rules.attempts import AttemptResult
from rules.base import replace
from rules.dice import DiceSource
from rules.engine.belaying import Catch
from rules.engine.context import StepContext
from rules.engine.player_input import roll_with_reroll
from rules.engine.queries import build_attempt_context
from rules.engine.registry import handles
from rules.errors import UserError
from rules.events import RopeSlack, RopeTested
from rules.state import Climb, Climber, Rope

DC_PER_COMPANION = 5


def catch_fall(context: StepContext, name: str, rope: Rope) -> dict[str, Catch | None]:
    """Return everyone who comes off when `name` falls, in rope order, with where `rope` stops them."""
    pulled_off, holder = _find_holder(context, name, rope)
    fallers = [member for member in rope.members if member == name or member in pulled_off]
    catches: dict[str, Catch | None] = dict.fromkeys(fallers)
    if not holder:
        return catches
    climb, get_index = context.climb, rope.members.index
    for member in fallers:
        hang_height = climb.get_height(holder) - abs(get_index(member) - get_index(holder.name)) * rope.gap
        if hang_height > climb.get_landing_point(context[member]).height:
            catches[member] = Catch(min(hang_height, climb.get_height(context[member])), holder.position)
    return catches


def _find_holder(context: StepContext, name: str, rope: Rope) -> tuple[list[str], Climber | None]:
    """Roll each companion's save in turn, and return the names of those pulled off and the one who holds."""
    climb, floor_height = context.climb, context.climb.get_landing_point(context[name]).height
    pulled_off: list[str] = []
    dc = context.ruleset.spec.rope_save_dc
    for side in _split_rope(climb, name, rope):
        for companion in map(climb.get_climber, side):
            if climb.get_height(companion) - rope.gap <= floor_height:
                context.emit_event(RopeSlack(companion.name))
                break
            result = roll_with_reroll(context, companion.name, partial(_roll_rope_save, climb, companion, dc))
            context.put_climber(replace(context[companion.name], condition=result.condition))
            check = result.checks[0] if result.checks else None
            context.emit_event(RopeTested(companion.name, check, pulled_off=result.outcome == "fell"))
            if check and check.passed:
                return pulled_off, companion
            if result.outcome == "fell":
                pulled_off.append(companion.name)
            dc += DC_PER_COMPANION
    return pulled_off, None


def _roll_rope_save(climb: Climb, companion: Climber, dc: int, dice: DiceSource) -> AttemptResult:
    """Roll `companion`'s save against `dc`, if they are conscious. The outcome is "fell" if they are pulled off."""
    attempt = build_attempt_context(climb, companion)
    checks = (climb.ruleset.roll_check(attempt, "str", dc, dice, save=True),) if companion.is_conscious else ()
    is_secure = (
        any(check.passed for check in checks)
        or climb.route.standing_positions.get(companion.position) == "wide"
        or (companion.is_conscious and climb.ruleset.has_effect(attempt, "spider-climb"))
    )
    condition = companion.condition.spend_effects(is_climbing_roll=False) if checks else companion.condition
    return AttemptResult("moved" if is_secure else "fell", 0, condition, checks)


def _split_rope(climb: Climb, name: str, rope: Rope) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the companions of `name` on the upper side of `rope` and on the lower side, each nearest first."""
    index = rope.members.index(name)
    ahead, behind = rope.members[:index][::-1], rope.members[index + 1 :]
    return (behind, ahead) if climb.is_descending(climb.get_climber(name)) else (ahead, behind)


@handles(Tie)
def apply_tie(context: StepContext, action: Tie) -> None:
    climb, climber, target = context.climb, context.require_conscious(action.climber_name), context[action.target_name]
    if climber is target:
        raise UserError(f"{climber.name} needs someone else to rope up with.")
    _require_can_tie(climb, climber)
    _require_can_tie(climb, target)
    ropes = [climb.find_rope(each.name) or Rope((each.name,), 0) for each in (target, climber)]
    gap = action.gap or ropes[0].gap or ropes[1].gap or DEFAULT_GAP
    limits.validate_range("gap", gap)
    if ropes[0] == ropes[1] and gap == ropes[0].gap:
        raise UserError(f"{climber.name} and {target.name} are on the same rope already.")
    if climber.heading != target.heading:
        raise UserError(f"{climber.name} and {target.name} are going opposite ways. One must turn back first.")
    if ropes[0] != ropes[1] and (distance := abs(climber.position - target.position)) > gap:
        raise UserError(
            f"{climber.name} and {target.name} are {distance:,} ft apart, with {gap} ft of rope. Get closer first."
        )
    members = sorted(dict.fromkeys(ropes[0].members + ropes[1].members), key=lambda name: -context[name].progress)
    _replace_ropes(context, ropes, [Rope(tuple(members), gap)])
    context.emit_event(Tie(action.climber_name, action.target_name, gap))


def _require_can_tie(climb: Climb, climber: Climber) -> None:
    if climber.belays or climb.list_belayers(climber.name):
        raise UserError(f"{climber.name} is in a belay, which does not mix with a rope team. Release it first.")
    if climber.obstacle and climber.obstacle.is_barred:
        raise UserError(climber.obstacle.format_sentence(climber.name))
    if climber.fallen:
        raise UserError(f"{climber.name} has fallen, and must choose to try again before roping up.")


@handles(Untie)
def apply_untie(context: StepContext, action: Untie) -> None:
    rope = context.climb.find_rope(context.require_conscious(action.climber_name).name)
    if not rope:
        raise UserError(f"{action.climber_name} is not on a rope team.")
    if action.cut:
        above, below = _split_rope(context.climb, action.climber_name, rope)
        cut_off = below or above
        parts = [tuple(name for name in rope.members if (name in cut_off) == side) for side in (False, True)]
        _replace_ropes(context, [rope], [Rope(members, rope.gap) for members in parts])
        if not any(context[name].is_conscious for name in cut_off):
            for name in cut_off:
                context.put_climber(replace(context[name], hanging=False))  # nothing holds them now
    else:
        remove_from_rope(context, action.climber_name)
    context.emit_event(action)


def remove_from_rope(context: StepContext, name: str) -> None:
    """Take the climber `name` off their rope, if they are on one."""
    if rope := context.climb.find_rope(name):
        _replace_ropes(context, [rope], [Rope(tuple(member for member in rope.members if member != name), rope.gap)])


def _replace_ropes(context: StepContext, old: list[Rope], new: list[Rope]) -> None:
    kept = [rope for rope in context.climb.ropes if rope not in old]
    context.climb = replace(context.climb, ropes=tuple(rope for rope in (*kept, *new) if len(rope.members) > 1))
