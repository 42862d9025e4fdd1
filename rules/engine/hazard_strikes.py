"""Hazards striking climbers, and the GM's blows, which are hazards that strike once."""

from typing import NamedTuple

from rules import damage, limits
from rules.actions import AddHazard, ChangePitch, Hit, StopHazard
from rules.attempts import AttemptContext, Check
from rules.base import replace
from rules.dice import DiceSource, DieRoll
from rules.engine import falling, queries
from rules.engine.context import StepContext
from rules.engine.registry import handles
from rules.errors import UserError
from rules.events import DamageDealt, HazardMissed
from rules.hazards import DamageRoll, Hazard, roll_damage, validate_damage, validate_hazard
from rules.route import PitchLocation
from rules.rulesets.base import Ruleset
from rules.state import Climber


class Exposure(NamedTuple):
    """The rolls that come before a hazard's damage."""

    strikes: bool
    chance_die: DieRoll | None = None
    save: Check | None = None

    @property
    def is_saved(self) -> bool:
        return bool(self.save and self.save.passed)


def roll_exposure(
    ruleset: Ruleset, attempt: AttemptContext, hazard: Hazard, dice: DiceSource, *, can_save: bool
) -> Exposure:
    chance_die = dice.roll_die(100, thresholds=(hazard.chance,)) if hazard.chance < 100 else None
    if chance_die and chance_die.kept > hazard.chance:
        return Exposure(strikes=False, chance_die=chance_die)
    save = ruleset.roll_check(attempt, *hazard.save, dice, save=True) if hazard.save and can_save else None
    return Exposure(True, chance_die, save)


def list_due_hazards(climber: Climber, location: PitchLocation) -> list[Hazard]:
    """Return the hazards at `location` that would strike in `climber`'s next turn there."""
    hazards = location.pitch.hazards
    return [each for each in hazards if each.when == "round" or (location.number, each.name) not in climber.met_hazards]


def run_hazards(context: StepContext, name: str) -> bool:
    """Strike the climber `name` with their pitch's hazards, and return whether they can still take their turn."""
    climber = context[name]
    location = context.climb.locate_pitch(climber)
    for hazard in list_due_hazards(climber, location):
        if hazard.when == "enter":
            met_hazards = (*context[name].met_hazards, (location.number, hazard.name))
            context.put_climber(replace(context[name], met_hazards=met_hazards))
        held = _strike_climber(context, name, hazard, by_gm=False)
        if not held or context[name].dead or (climber.is_conscious and not context[name].is_conscious):
            context.put_climber(replace(context[name], acted=True))
            return False
    return True


def _strike_climber(context: StepContext, name: str, hazard: Hazard, *, by_gm: bool) -> bool:
    """Strike the climber `name` with `hazard`, and return False if it dislodges them."""
    before = context[name]
    exposure = roll_exposure(
        context.ruleset, context.build_attempt(name), hazard, context.dice, can_save=before.is_conscious
    )
    if exposure.chance_die and not exposure.strikes:
        context.emit_event(HazardMissed(name, hazard, exposure.chance_die))
        return True
    rolled = roll_damage(hazard.damage, context.dice) if hazard.half or not exposure.is_saved else DamageRoll()
    amount = hazard.scale_damage(rolled.total, saved=exposure.is_saved)
    hp, is_dead = damage.apply_damage(context.ruleset, amount, before.hp, before.profile.hp)
    last_fall = None if amount else before.last_fall
    after = context.put_climber(
        replace(before, hp=hp, dead=is_dead, damage=before.damage + amount, last_fall=last_fall)
    )
    if exposure.save:
        context.spend_effects(name)
    context.emit_event(
        DamageDealt(
            name, amount, before.hp, hp, hazard, rolled.pools, is_dead, exposure.save, exposure.chance_die, by_gm
        )
    )
    is_secure = context.climb.is_standing(after) or queries.is_hauled(context.climb, after)
    if hazard.dislodge and after.is_conscious and not (is_secure or exposure.is_saved):
        return falling.save_or_fall(context, name)
    return True


@handles(Hit)
def apply_hit(context: StepContext, action: Hit) -> None:
    validate_damage(action.hazard.damage)
    if not action.climber_names:
        raise UserError("Name a climber to hit.")
    for climber in map(context.climb.get_climber, action.climber_names):
        if climber.dead:
            raise UserError(f"{climber.name} is dead already.")
    for name in action.climber_names:
        if not context[name].dead:  # an earlier target may have pulled them off
            _strike_climber(context, name, action.hazard, by_gm=True)


@handles(AddHazard)
def apply_add_hazard(context: StepContext, action: AddHazard) -> None:
    """Add the hazard to its pitch, in place of any of the same name."""
    validate_hazard(action.hazard)
    pitch = context.climb.route.get_pitch(action.number)
    hazards = (
        *(each for each in pitch.hazards if each.name.casefold() != action.hazard.name.casefold()),
        action.hazard,
    )
    if len(hazards) > limits.MAX_HAZARDS_PER_PITCH:
        raise UserError(f"A pitch has at most {limits.MAX_HAZARDS_PER_PITCH} hazards. Stop one first.")
    _set_hazards(context, action, hazards)


@handles(StopHazard)
def apply_stop_hazard(context: StepContext, action: StopHazard) -> None:
    pitch = context.climb.route.get_pitch(action.number)
    hazards = tuple(each for each in pitch.hazards if each.name.casefold() != action.name.casefold())
    if hazards == pitch.hazards:
        raise UserError(f"Pitch {action.number} has no hazard named {action.name}.")
    _set_hazards(context, action, hazards)


def _set_hazards(context: StepContext, action: AddHazard | StopHazard, hazards: tuple[Hazard, ...]) -> None:
    route = context.climb.route
    pitch = replace(route.get_pitch(action.number), hazards=hazards)
    context.climb = replace(context.climb, route=route.replace_pitch(action.number, pitch))
    # Of a hidden pitch, the channel learns only that it has changed.
    context.emit_event(ChangePitch(action.number, pitch.redact_hidden()) if pitch.hidden else action)
