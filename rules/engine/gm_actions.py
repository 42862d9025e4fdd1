"""The GM's overrides of climbers, pitches and the climb's own settings."""

from rules import actions, damage, limits
from rules.base import replace
from rules.engine import hauling, queries, resting
from rules.engine.context import StepContext
from rules.engine.registry import handles
from rules.errors import UserError
from rules.events import FallDamageReduced
from rules.state import Climb, Climber


@handles(actions.Adjust)
def apply_adjust(context: StepContext, action: actions.Adjust) -> None:
    climber = context[action.climber_name]
    if action == actions.Adjust(climber.name):
        raise UserError("Give something to set, such as a height, hit points or exhaustion.")
    if (position := _find_position(context.climb, climber, action)) is not None:
        reached_end = climber.reached_end and climber.heading < 0
        climber = context.move_climber(replace(climber, reached_end=reached_end, fallen=False, hanging=False), position)
    if action.load is not None:
        limits.validate_range("load", action.load)
        climber = replace(climber, profile=replace(climber.profile, load=action.load))
    if action.armor:
        climber = replace(climber, profile=replace(climber.profile, armor=action.armor))
    if action.hp is not None:
        if not 0 <= action.hp <= climber.profile.hp:
            raise UserError(f"{climber.name} can have from 0 to {climber.profile.hp} hit points, not {action.hp:,}.")
        climber = replace(climber, hp=action.hp, last_fall=None)
    if action.exhaustion is not None:
        if not context.ruleset.has_exhaustion:
            resting.require_stamina(context)
        limits.validate_range("exhaustion", action.exhaustion)
        climber = replace(climber, condition=replace(climber.condition, exhaustion=action.exhaustion))
    if action.pitons is not None:
        limits.validate_range("pitons", action.pitons)
        climber = replace(climber, pitons=action.pitons)
    context.put_climber(replace(climber, dead=climber.dead and not climber.hp))
    context.emit_event(action)


def _find_position(climb: Climb, climber: Climber, action: actions.Adjust) -> int | None:
    route, height, along = climb.route, action.height, action.along
    if height is not None and along is not None:
        raise UserError("Give a height or feet along the route, not both.")
    if along is not None and not 0 <= along <= route.length:
        raise UserError(f"This route is {route.length:,} ft long, so {along:,} ft along is off it.")
    if height is not None and not 0 <= height <= route.top:
        hint = " On a traverse, give feet along instead." if route.top < route.length else ""
        raise UserError(f"This route runs from 0 to {route.top:,} ft, so {height:,} ft is off it.{hint}")
    return along if height is None else route.find_position(height, near=climber.position)


@handles(actions.ReduceFallDamage)
def apply_reduce_fall_damage(context: StepContext, action: actions.ReduceFallDamage) -> None:
    climber = context[action.climber_name]
    fall = climber.last_fall
    if not (fall and fall.was_harmful(climber.hp)):
        raise UserError(f"{climber.name} has no harm from a last fall to take back. Set their hit points instead.")
    if action.cancel:
        amount, hp_before, injury = 0, fall.hp_before, 0
    else:
        hp_ceiling = context.ruleset.get_hp_ceiling(context.build_attempt(climber.name))
        amount, hp_before, injury = fall.damage // 2, min(fall.hp_before, hp_ceiling), max(fall.injury - 1, 0)
    hp, is_dead = damage.apply_damage(context.ruleset, amount, hp_before, climber.profile.hp)
    injuries = (climber.injuries[:-1] if fall.injury else climber.injuries) + ((injury,) if injury else ())
    total_damage = climber.damage - fall.damage + amount
    context.put_climber(replace(climber, hp=hp, dead=is_dead, damage=total_damage, injuries=injuries, last_fall=None))
    context.emit_event(FallDamageReduced(climber.name, action.cancel, climber.hp, hp, injury))


@handles(actions.AllowRetry)
def apply_allow_retry(context: StepContext, action: actions.AllowRetry) -> None:
    climber = context[action.climber_name]
    if not context.climb.has_failed_pitch(climber):
        reason = f" {climber.obstacle.format_sentence(climber.name)}" if climber.obstacle else ""
        raise UserError(f"{climber.name} has failed no check that bars another try.{reason}")
    pitch_key = context.climb.get_pitch_key(climber)
    context.put_climber(
        replace(climber, failed_pitches=tuple(key for key in climber.failed_pitches if key != pitch_key))
    )
    context.emit_event(action)


@handles(actions.ChangePitch)
def apply_change_pitch(context: StepContext, action: actions.ChangePitch) -> None:
    old_route = context.climb.route
    if old_route.get_pitch(action.number) == action.pitch:
        raise UserError(f"That would leave pitch {action.number} as it is. Say what to change.")
    new_route = old_route.replace_pitch(action.number, action.pitch)
    old_end, new_end = old_route.pitch_boundaries[action.number], new_route.pitch_boundaries[action.number]

    def shift_position(position: int) -> int:
        """Move a `position` past the pitch with its end, and keep one on the pitch within it."""
        return position - old_end + new_end if position >= old_end else min(position, new_end - 1)

    pitons = {shift_position(piton) for piton in context.climb.pitons if not new_end <= piton < old_end}
    context.climb = replace(context.climb, route=new_route, pitons=tuple(sorted(pitons)))
    for climber in context.climb.climbers:
        position = new_route.foot if climber.depth_below_foot else shift_position(climber.position)
        context.put_climber(replace(climber, position=position))
    hauling.clear_failed_pitch(context, action.number)
    context.emit_event(replace(action, pitch=queries.get_rigged_pitch(context.climb, action.pitch.redact_hidden())))


@handles(actions.SetRests)
def apply_set_rests(context: StepContext, action: actions.SetRests) -> None:
    resting.require_stamina(context)
    context.climb = replace(context.climb, rests=action.on)
    context.emit_event(action)


@handles(actions.SetAuto)
def apply_set_auto(context: StepContext, action: actions.SetAuto) -> None:
    limits.validate_range("hours", action.hours)
    if action.hours and not action.on:
        raise UserError("hours needs auto to be on.")
    context.climb = replace(context.climb, auto=action.on, auto_hours=action.hours)
    context.emit_event(action)


@handles(actions.TransferGm)
def apply_transfer_gm(context: StepContext, action: actions.TransferGm) -> None:
    context.climb = replace(context.climb, gm=action.gm)
    context.emit_event(action)


@handles(actions.End)
def apply_end(context: StepContext, action: actions.End) -> None:
    climb = context.climb
    # A round in which someone has acted counts, closed or not.
    has_begun = any(climber.acted for climber in climb.climbers)
    rounds, seconds = climb.rounds + has_begun, climb.seconds + has_begun * climb.round_seconds
    context.climb = replace(climb, ended=True, consent_requests=(), proposed_plan=None, rounds=rounds, seconds=seconds)
    context.emit_event(action)
