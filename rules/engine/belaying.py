"""Belays, and how pitons and a belayer stop a fall. The odds pass arrays of positions through these same functions."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import Any, Generic, NamedTuple, TypeVar

from rules.actions import Belay, Release
from rules.attempts import Check
from rules.base import replace
from rules.dice import DiceSource, DieRoll
from rules.engine import queries
from rules.engine.context import StepContext
from rules.engine.registry import handles
from rules.errors import UserError
from rules.events import PitonTested, RopeTested
from rules.limits import MAX_ROUTE_FEET
from rules.rulesets.base import Ruleset
from rules.state import Climb, Climber

# An int in play, and an array of them in the odds.
Feet = TypeVar("Feet", bound=Any)

KIT_REACH_FEET = 25
DC_PER_EXTRA_BELAYER = 5
NO_TOP_ROPE = -MAX_ROUTE_FEET - 1


class Catch(NamedTuple):
    """The height at which a rope stops a fall, and the position of the piton or companion that it hangs from."""

    height: int
    anchor: int


class Protection(NamedTuple):
    """What holds a climber's rope."""

    holder: Climber | None  # the strongest belayer, or None for a climber's kit, which never fails
    belayer_count: int = 0
    top_rope_height: int = NO_TOP_ROPE  # a climber below it is held from above, and needs no piton
    reach: int = MAX_ROUTE_FEET  # the furthest piton that is tried

    def calculate_dc(self, feet_fallen: Feet) -> Feet:
        dc: Feet = feet_fallen // 2 - DC_PER_EXTRA_BELAYER * (self.belayer_count - 1)
        return dc

    def roll_hold(self, climb: Climb, dc: int, dice: DiceSource) -> Check | None:
        """Roll the holder's check against `dc`, or return None if the rope holds without one."""
        if not self.holder:
            return None
        return climb.ruleset.roll_check(queries.build_attempt_context(climb, self.holder), "str", dc, dice, save=False)


class Anchor(NamedTuple, Generic[Feet]):
    """A point that might stop a fall."""

    position: Feet
    hang_height: Feet
    is_usable: Any  # whether it would stop the fall in time
    die_sides: int = 0  # 0 for a belay from above, which is not rolled for


def get_top_rope_height(climb: Climb, belayer_position: int, climber: Climber) -> int:
    """Return the height below which a belayer at `belayer_position` holds `climber` from above."""
    return climb.route.get_height(belayer_position) + climb.is_descending(climber)


def find_protection(climb: Climb, climber: Climber) -> Protection | None:
    """Return the belay or kit that protects `climber`, who is not on a rope team."""
    if belayers := climb.list_belayers(climber.name):
        holder = max(belayers, key=lambda belayer: belayer.profile.strength)
        top_rope_height = max(get_top_rope_height(climb, belayer.position, climber) for belayer in belayers)
        return Protection(holder, len(belayers), top_rope_height)
    if climb.ruleset.has_effect(queries.build_attempt_context(climb, climber), "climbers-kit"):
        return Protection(None, reach=KIT_REACH_FEET)
    return None


def iterate_anchors(
    ruleset: Ruleset,
    protection: Protection,
    position: Feet,
    height: Feet,
    floor_height: Feet,
    pitons: Iterable[tuple[Feet, Feet]],
) -> Iterator[Anchor[Feet]]:
    """Yield the anchors of a fall from `position` and `height`, in the order in which they are tried.

    `pitons` gives the position and height of each piton that has been passed, nearest first.
    """
    is_top_roped = height < protection.top_rope_height
    yield Anchor(position, height, is_top_roped)
    dice = chain(ruleset.spec.piton_dice, repeat(ruleset.spec.piton_dice[-1]))
    for (piton_position, piton_height), sides in zip(pitons, dice, strict=False):
        rope_out = position - piton_position
        hang_height = piton_height - rope_out
        is_usable = (
            (height >= protection.top_rope_height) & (hang_height > floor_height) & (rope_out <= protection.reach)
        )
        yield Anchor(piton_position, hang_height, is_usable, sides)


def roll_anchor(ruleset: Ruleset, die_sides: int, dice: DiceSource) -> tuple[DieRoll | None, bool]:
    """Return the die of an anchor with `die_sides`, and whether the anchor holds."""
    if not die_sides:
        return None, True
    die = dice.roll_die(die_sides, thresholds=(ruleset.spec.piton_holds_on,))
    return die, die.kept <= ruleset.spec.piton_holds_on


def catch_fall(context: StepContext, name: str) -> Catch | None:
    """Roll the protection of the climber `name`, and return where it stops their fall, or None if it does not."""
    climb, climber = context.climb, context[name]
    protection = find_protection(climb, climber)
    if not (protection and (catch := _find_anchor(context, climber, protection))):
        return None
    check = protection.roll_hold(climb, protection.calculate_dc(climb.get_height(climber) - catch.height), context.dice)
    if check and protection.holder:
        context.spend_effects(protection.holder.name)
        context.emit_event(RopeTested(protection.holder.name, check))
    return catch if not check or check.passed else None


def _find_anchor(context: StepContext, climber: Climber, protection: Protection) -> Catch | None:
    climb, route = context.climb, context.climb.route
    passed = (piton for piton in reversed(climb.pitons) if piton <= climber.position and not climber.depth_below_foot)
    height, floor_height = climb.get_height(climber), climb.get_landing_point(climber).height
    pitons = ((piton, route.get_height(piton)) for piton in passed)
    for anchor in iterate_anchors(context.ruleset, protection, climber.position, height, floor_height, pitons):
        die, holds = roll_anchor(context.ruleset, anchor.die_sides, context.dice) if anchor.is_usable else (None, False)
        if anchor.die_sides:
            context.emit_event(PitonTested(route.get_height(anchor.position), die, holds))
        if holds:
            return Catch(anchor.hang_height, anchor.position)
        if die:
            remaining = tuple(piton for piton in context.climb.pitons if piton != anchor.position)
            context.climb = replace(context.climb, pitons=remaining)
        elif anchor.die_sides:
            break  # every further piton is less use still
    return None


@handles(Belay)
def apply_belay(context: StepContext, action: Belay) -> None:
    belayer = require_helper(context, action.climber_name, action.target_name, "belay")
    if belayer.belays == action.target_name:
        raise UserError(f"{belayer.name} is belaying {action.target_name} already.")
    if context.climb.has_arrived(context[action.target_name]):
        raise UserError(f"{action.target_name} has finished, and needs no belay unless they turn back.")
    for name in (belayer.name, action.target_name):
        if context.climb.find_rope(name):
            raise UserError(f"{name} is on a rope team, which does not mix with a belay. Untie first.")
    context.put_climber(replace(belayer, belays=action.target_name, hauls=None))
    context.emit_event(action)


@handles(Release)
def apply_release(context: StepContext, action: Release) -> None:
    """End the climber's belay or haul, or the haul on them. Otherwise, if they are standing, end the belay on them."""
    climber, haulers = context[action.climber_name], context.climb.list_haulers(action.climber_name)
    if climber.belays or climber.hauls or haulers:
        context.put_climber(replace(climber, belays=None, hauls=None))
        for helper in haulers:
            context.put_climber(replace(helper, hauls=None))
    elif context.climb.is_standing(climber) and (belayers := context.climb.list_belayers(climber.name)):
        for helper in belayers:
            context.put_climber(replace(helper, belays=None))
    else:
        raise UserError(f"{climber.name} is not belaying, hauling or being hauled.")
    context.emit_event(action)


def require_helper(context: StepContext, name: str, target_name: str, verb: str) -> Climber:
    """Return the climber `name`. Raise `UserError`, worded with `verb`, unless they can hold `target_name`'s rope."""
    helper = context.require_conscious(name)
    if context[target_name] is helper:
        raise UserError(f"{name} cannot {verb} themselves. Name another climber.")
    if helper.depth_below_foot or not context.climb.is_standing(helper):
        location = "below the route" if helper.depth_below_foot else "on the wall"
        raise UserError(f"{name} is {location}, and must stand at the foot, on a ledge or at the top to {verb}.")
    return helper
