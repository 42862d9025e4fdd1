"""Driving pitons."""

from collections.abc import Sequence
from itertools import islice

from rules import limits
from rules.actions import DrivePiton, PitonEvery
from rules.base import replace
from rules.engine.belaying import find_protection
from rules.engine.context import StepContext
from rules.engine.registry import handles
from rules.errors import UserError
from rules.events import PitonsDriven
from rules.state import Climb, Climber


def list_ordered_positions(climb: Climb, climber: Climber, start: int, stop: int) -> list[int]:
    """Return where `climber`'s standing order drives pitons after `start` and up to `stop`. Going back, nowhere."""
    if not (spacing := climber.piton_every) or climber.heading < 0:
        return []
    occupied = set(climb.pitons)
    positions = range(start - start % spacing + spacing, stop + 1, spacing)
    return list(islice((position for position in positions if position not in occupied), climber.pitons))


def follow_standing_order(context: StepContext, name: str, start: int) -> None:
    climber = context[name]
    if positions := list_ordered_positions(context.climb, climber, start, climber.position):
        _drive_pitons(context, climber, positions)


@handles(DrivePiton)
def apply_drive_piton(context: StepContext, action: DrivePiton) -> None:
    climber = context.require_conscious(action.climber_name)
    if not climber.pitons:
        raise UserError(f"{climber.name} has no pitons left.")
    if climber.depth_below_foot:
        raise UserError(f"{climber.name} is below the route, where a piton would catch no one.")
    if climber.position in context.climb.pitons:
        raise UserError(f"There is a piton at {context.climb.get_height(climber):,} ft already.")
    _drive_pitons(context, climber, [climber.position])


@handles(PitonEvery)
def apply_piton_every(context: StepContext, action: PitonEvery) -> None:
    limits.validate_range("piton_every", action.feet)
    climber = context.require_conscious(action.climber_name)
    if climber.piton_every == action.feet:
        raise UserError(
            f"{climber.name} has that standing order already." if action.feet else "There is none to cancel."
        )
    if action.feet and not climber.pitons:
        raise UserError(f"{climber.name} has no pitons left.")
    context.put_climber(replace(context[action.climber_name], piton_every=action.feet))
    context.emit_event(action)


def _drive_pitons(context: StepContext, climber: Climber, positions: Sequence[int]) -> None:
    climb, remaining = context.climb, climber.pitons - len(positions)
    context.climb = replace(context.climb, pitons=tuple(sorted((*climb.pitons, *positions))))
    context.put_climber(replace(climber, pitons=remaining))
    heights = tuple(climb.route.get_height(position) for position in positions)
    is_belayed = not climb.find_rope(climber.name) and find_protection(climb, climber) is not None
    context.emit_event(PitonsDriven(climber.name, heights, remaining, is_belayed))
