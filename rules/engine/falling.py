"""A fall, from the rolls to hold on to the landing."""

from functools import partial

from rules import damage
from rules.base import replace
from rules.engine import belaying, player_input, queries, rope_teams
from rules.engine.belaying import Catch
from rules.engine.context import StepContext
from rules.events import Fell, SavesRolled
from rules.state import Climb, Climber, LastFall


def save_or_fall(context: StepContext, name: str, dice: player_input.PlayerDice | None = None) -> bool:
    """Roll for the climber `name` to hold on, resolve their fall if they fail, and return whether they held."""
    climber = context[name]
    if climber.obstacle and climber.obstacle.is_barred and not context.climb.locate_pitch(climber).along:
        # They never entered the pitch that bars them, and are still on the end of the one before.
        climber = replace(climber, position=climber.position - climber.heading)
    roll_saves = partial(context.ruleset.roll_saves, queries.build_attempt_context(context.climb, climber))
    result = player_input.roll_with_reroll(context, name, roll_saves, dice)
    context.put_climber(replace(context[name], condition=result.condition))
    context.emit_event(SavesRolled(name, result.checks, held := result.outcome == "moved"))
    if not held:
        resolve_fall(context, name)
    return held


def resolve_fall(context: StepContext, name: str) -> None:
    """Roll the protection of the climber `name`, offer any Feather Fall, and land everyone who comes off."""
    climb = context.climb
    context.emit_event(Fell(name, climb.get_height(context[name])))
    if rope := climb.find_rope(name):
        catches = rope_teams.catch_fall(context, name, rope)
    else:
        catches = {name: belaying.catch_fall(context, name)}
    falls = [
        (faller, climb.get_height(context[faller]), (catch or climb.get_landing_point(context[faller])).height)
        for faller, catch in catches.items()
    ]
    harmful_falls = [
        (faller, start, end)
        for faller, start, end in falls
        if damage.can_landing_harm(
            context.ruleset, context.build_attempt(faller), start - end, caught=bool(catches[faller])
        )
    ]
    spared = player_input.offer_feather_fall(context, harmful_falls)
    for faller, start, end in falls:
        _land_climber(context, context[faller], start - end, catches[faller], is_spared=faller in spared)


def _land_climber(context: StepContext, climber: Climber, feet: int, catch: Catch | None, *, is_spared: bool) -> None:
    climb, attempt = context.climb, context.build_attempt(climber.name)
    landed = damage.roll_landing(
        context.ruleset, attempt, climber.hp, feet, context.dice, caught=bool(catch), is_spared=is_spared
    )
    context.emit_event(replace(landed, position=climber.position, height=climb.get_height(climber) - feet))
    condition = climber.condition.spend_effects(is_climbing_roll=False) if landed.save else climber.condition
    fallen = replace(
        climber,
        condition=replace(condition, checked_distance=0),
        hp=landed.hp,
        dead=climber.dead or landed.dead,
        acted=True,
        hanging=bool(catch),
        falls=climber.falls + 1,
        damage=climber.damage + landed.damage,
        injuries=(*climber.injuries, landed.injury) if landed.injury else climber.injuries,
        last_fall=None if climber.dead else LastFall(climber.hp, landed.damage, landed.injury),
    )
    if catch:
        context.move_climber(fallen, _find_hanging_position(climb, climber, catch), climber.depth_below_foot)
    else:
        floor = climb.get_landing_point(climber)
        context.move_climber(replace(fallen, fallen=True), floor.position, max(-floor.height, 0))
        rope_teams.remove_from_rope(context, climber.name)


def _find_hanging_position(climb: Climb, climber: Climber, catch: Catch) -> int:
    if climb.locate_pitch(climber).pitch.traverse:
        return min(catch.anchor, climber.position, key=lambda position: position * climber.heading)
    return climb.route.find_position(catch.height, near=climber.position)
