"""Turns and rounds."""

from functools import partial

from rules import limits
from rules.actions import FollowPlan, NextRound, Retry, Roll
from rules.base import replace
from rules.engine import falling, hauling, hazard_strikes, pitons, planning, queries, resting
from rules.engine.context import StepContext
from rules.engine.player_input import PlayerDice, roll_with_reroll, validate_typed_face
from rules.engine.registry import handles
from rules.engine.state_resolution import drop_stale_obstacles, resolve_state
from rules.errors import UserError
from rules.events import AttemptMade, Fell, Revealed, RoundClosed, Waited
from rules.state import Climb, Climber


@handles(Roll)
def apply_roll(context: StepContext, action: Roll) -> None:
    climber = context[action.climber_name]
    hauling.require_turn(climber)
    if not queries.is_hauled(context.climb, climber):
        _require_can_climb(context.climb, context.require_conscious(climber.name))
        context.put_climber(replace(climber, holding=False))
    if action.face is not None:
        validate_typed_face(context.climb, climber, action.face)
    _take_turn(context, climber.name, action.face)


@handles(NextRound)
def apply_next_round(context: StepContext, action: NextRound) -> None:
    limits.validate_range("rounds", action.rounds)
    require_can_close(context.climb)
    for _ in range(action.rounds):
        start_index = len(context.events)
        close_round(context)
        should_stop = any(isinstance(event, Fell | Revealed) for event in context.events[start_index:])
        if should_stop or not queries.can_close_round(context.climb):
            return


def close_round(context: StepContext) -> None:
    """Take every turn that is left, advance the clock, and give the plan's orders for the next round."""
    round_start_index = len(context.events)
    for name in _list_turn_order(context.climb):
        if context[name].acted:
            continue
        start_index = len(context.events)
        _take_turn(context, name)
        # A new pitch or a fall can change who is on a rope, which the next turn must see.
        climber = context[name]
        is_at_boundary = climber.acted and climber.position in context.climb.route.pitch_boundaries
        has_fallen = any(isinstance(event, Fell) for event in context.events[start_index:])
        if is_at_boundary or has_fallen or (climber.acted and not climber.is_conscious):
            resolve_state(context)
    resolve_state(context)
    climb = context.climb
    context.climb = replace(
        climb,
        climbers=tuple([replace(climber, acted=False) for climber in climb.climbers]),
        departed=tuple([replace(climber, acted=False) for climber in climb.departed]),
        rounds=climb.rounds + 1,
        seconds=climb.seconds + climb.round_seconds,
        break_taken=False,
        on_ladders=(),
    )
    planning.follow_plan(context)
    drop_stale_obstacles(context, round_start_index)
    context.emit_event(RoundClosed(climb.rounds + 1))


def _list_turn_order(climb: Climb) -> list[str]:
    """Return the names in the order of joining, except that a rope team goes together, leader first."""
    teams = (rope.members if (rope := climb.find_rope(each.name)) else (each.name,) for each in climb.climbers)
    return list(dict.fromkeys(name for team in teams for name in team))


def _take_turn(context: StepContext, name: str, face: int | None = None) -> None:
    """Take the turn of the climber `name`, whose first check is the physical die `face` if that is given."""
    climb, climber = context.climb, context[name]
    can_move = queries.can_take_turn(climb, climber)
    if climb.route.has_hazards and not (climber.dead or climber.depth_below_foot):
        is_exposed = can_move or not climb.is_standing(climber)
        if is_exposed and not hazard_strikes.run_hazards(context, name):
            return
    if queries.is_hauled(climb, climber):
        hauling.take_hauled_turn(context, name)
    elif can_move:
        _make_attempt(context, context[name], None if face is None else PlayerDice(context, name, face=face))
    elif queries.is_moving(climber):
        context.emit_event(Waited(name, for_ladder=not queries.list_blockers(climb, climber)))


def _make_attempt(context: StepContext, before: Climber, dice: PlayerDice | None) -> None:
    climb, name = context.climb, before.name
    location, attempt = climb.locate_pitch(before), queries.build_attempt_context(climb, before)
    if ladder_number := queries.find_siege_ladder(climb, before):
        context.climb = replace(climb, on_ladders=(*climb.on_ladders, ladder_number))
    result = roll_with_reroll(context, name, partial(context.ruleset.resolve_attempt, attempt), dice)
    feet, feet_left = min(result.feet, attempt.max_distance), location.pitch.height - location.along
    failed_pitches = before.failed_pitches + ((climb.get_pitch_key(before),) if result.outcome == "balked" else ())
    rolled = replace(
        context[name], condition=result.condition, failed_pitches=failed_pitches, acted=True, hanging=False
    )
    after = context.move_climber(rolled, location.get_position(location.along + feet))
    exhaustion, has_arrived = after.condition.exhaustion, climb.has_arrived(after)
    is_cut_short = result.feet > feet == feet_left and not has_arrived
    context.emit_event(
        AttemptMade(
            name,
            result.outcome,
            location.way,
            feet,
            climb.get_height(after),
            result.checks,
            exhaustion=exhaustion if exhaustion > before.condition.exhaustion else 0,
            ladder_siege=bool(ladder_number) and location.way == "up",
            arrived=has_arrived,
            roped_short=feet < min(result.feet, feet_left),
            stopped_at=climb.route.standing_positions.get(after.position, "none") if is_cut_short else None,
        )
    )
    pitons.follow_standing_order(context, name, before.position)
    if result.outcome == "fell":
        falling.resolve_fall(context, name)
    elif result.outcome == "slipped":
        falling.save_or_fall(context, name, PlayerDice(context, name, asks_player=True) if dice else None)
    elif feet:
        resting.rest_on_arrival(context, name)


def _require_can_climb(climb: Climb, climber: Climber) -> None:
    name = climber.name
    if climber.holding and queries.is_under_plan(climb, climber) and climber.status in ("climbing", "stuck"):
        raise UserError(f"{name} is waiting their turn under the plan.", remedy=FollowPlan)
    if climber.obstacle:
        raise UserError(climber.obstacle.format_sentence(name))
    if climber.status == "belaying":
        raise UserError(f"{name} has their hands on a rope. Release it to climb.")
    if climb.has_arrived(climber):
        raise UserError(f"{name} has finished. They can belay, haul, fix a rope or turn back.")
    if climber.status == "fallen":
        raise UserError(f"{name} has fallen.", remedy=Retry)
    if blockers := queries.list_blockers(climb, climber):
        raise UserError(f"{name} has no room on the rope until {blockers[0]} moves. The turn is not spent.")
    if queries.is_ladder_full(climb, climber):
        raise UserError(f"The ladder is full this round. {name} can go in the next.")


def require_can_close(climb: Climb) -> None:
    """Raise `UserError` if no climber has acted or can act in this round."""
    if not climb.climbers:
        raise UserError("No one is on the wall yet. Players join first, or the GM adds an NPC.")
    if not queries.can_close_round(climb):
        statuses = (
            f"{each.name} is {'holding still' if each.status == 'climbing' and each.holding else each.status}"
            for each in climb.climbers
        )
        raise UserError(f"No one can move: {', '.join(statuses)}. Get someone moving, or end the climb.")
