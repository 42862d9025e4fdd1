"""Rests, which restore stamina on a ledge."""

from rules.actions import Rest, SkipRests
from rules.base import replace
from rules.engine.context import StepContext
from rules.engine.registry import handles
from rules.errors import UserError
from rules.events import Rested
from rules.state import Climb, Climber


def will_rest_at(climb: Climb, climber: Climber, position: int) -> bool:
    """Return whether `climber` would stop to rest on reaching `position`."""
    mid_route_ledge = 0 < position < climb.route.length and position in climb.route.standing_positions
    return mid_route_ledge and climb.rests and not climber.skips_rests


def rest_on_arrival(context: StepContext, name: str) -> None:
    climber = context[name]
    if (
        climber.is_conscious
        and climber.condition.stamina_used
        and will_rest_at(context.climb, climber, climber.position)
    ):
        _take_rest(context, climber)


@handles(Rest)
def apply_rest(context: StepContext, action: Rest) -> None:
    climber = context.require_conscious(action.climber_name)
    require_stamina(context)
    if not context.climb.rests:
        raise UserError("The GM has turned rests off.")
    if not context.climb.is_standing(climber):
        raise UserError(f"{climber.name} is on the wall. A rest needs a ledge, the foot or the top.")
    if not climber.condition.stamina_used:
        raise UserError(f"{climber.name} has all their stamina, and another rest would remove no exhaustion.")
    _take_rest(context, climber)


@handles(SkipRests)
def apply_skip_rests(context: StepContext, action: SkipRests) -> None:
    require_stamina(context)
    if context.require_conscious(action.climber_name).skips_rests == action.on:
        raise UserError(f"{action.climber_name} already {'presses on past' if action.on else 'rests on'} ledges.")
    context.put_climber(replace(context[action.climber_name], skips_rests=action.on))
    context.emit_event(action)


def require_stamina(context: StepContext) -> None:
    if not context.ruleset.has_stamina:
        missing = "stamina or rests" if context.ruleset.has_exhaustion else "stamina, exhaustion or rests"
        raise UserError(f"{context.ruleset.title} has no {missing}.")


def _take_rest(context: StepContext, climber: Climber) -> None:
    rested = climber.condition.apply_rest()
    context.put_climber(replace(climber, condition=rested))
    context.take_break()
    context.emit_event(
        Rested(climber.name, rested.exhaustion if rested.exhaustion < climber.condition.exhaustion else None)
    )
