"""What a fall of a given length does to a climber."""

from typing import Any, NamedTuple, TypeVar

from rules.attempts import AttemptContext, Check, Modifier, sum_modifiers
from rules.dice import DiceSource
from rules.events import Landed
from rules.options import FallStyle, RuleOptions
from rules.rulesets.base import Ruleset

# An int in play, and an array of them in the odds.
Amount = TypeVar("Amount", bound=Any)

STEP_FEET = 10
CUMULATIVE_CAP = 20
SLOW_FALL_PER_LEVEL = 5

# Indexed by severity, which rises by 1 for each INJURY_ROW_WIDTH by which the save is missed. 0 is no injury.
INJURIES = (
    "",
    "sprained ankle",
    "broken arm",
    "broken leg",
    "cracked skull",
    "broken back",
    "lost limb",
    "fatal injury",
)
FATAL_INJURY = len(INJURIES) - 1
INJURY_ROW_WIDTH = 5
MAX_SURVIVABLE_MISS = INJURY_ROW_WIDTH * (FATAL_INJURY - 1)


class FallDice(NamedTuple):
    number: int
    sides: int
    explodes: bool = False


class FallReduction(NamedTuple):
    """How a climber's effects reduce a fall's damage: by `modifiers`, then by `divisor`."""

    modifiers: tuple[Modifier, ...]
    divisor: int

    def reduce_damage(self, rolled: int) -> int:
        return max(rolled + sum_modifiers(self.modifiers), 0) // self.divisor


def get_fall_style(ruleset: Ruleset, options: RuleOptions) -> FallStyle:
    return options.falls or ruleset.spec.falls


def get_fall_dice(ruleset: Ruleset, options: RuleOptions, feet: int, *, caught: bool) -> FallDice:
    spec, style, step_count = ruleset.spec, get_fall_style(ruleset, options), feet // STEP_FEET
    is_linear = style == "flat" or (caught and options.caught_falls == "linear")
    number = step_count if is_linear else step_count * (step_count + 1) // 2
    cap = {"exploding": number, "cumulative": CUMULATIVE_CAP, "flat": spec.max_flat_dice or number, "injury": 0}[style]
    if caught:
        return FallDice(min(number, cap), spec.caught_fall_die)
    return FallDice(min(number, cap), spec.fall_die, style == "exploding")


def get_fall_reduction(ruleset: Ruleset, attempt: AttemptContext) -> FallReduction:
    slow_fall = Modifier("slow fall", -SLOW_FALL_PER_LEVEL * attempt.profile.level)
    modifiers = (slow_fall,) if ruleset.has_effect(attempt, "slow-fall") else ()
    return FallReduction(modifiers, 2 if ruleset.has_effect(attempt, "resistance") else 1)


def is_fall_harmful(ruleset: Ruleset, attempt: AttemptContext, feet: int) -> bool:
    return feet >= STEP_FEET and not ruleset.has_effect(attempt, "feather-fall")


def can_landing_harm(ruleset: Ruleset, attempt: AttemptContext, feet: int, *, caught: bool) -> bool:
    """Return whether `roll_landing` would roll anything. A caught fall has no injury save, only its dice."""
    has_roll = not caught or get_fall_dice(ruleset, attempt.options, feet, caught=True).number > 0
    return has_roll and is_fall_harmful(ruleset, attempt, feet)


def apply_damage(ruleset: Ruleset, damage: Amount, hp: Amount, max_hp: int) -> tuple[Amount, Any]:
    """Return what `damage` leaves of `hp`, and whether it kills outright."""
    return (hp - damage) * (hp > damage), ruleset.spec.fifth_edition & (damage - hp >= max_hp)


def roll_injury_save(
    ruleset: Ruleset, attempt: AttemptContext, feet: int, dice: DiceSource, *, caught: bool
) -> Check | None:
    """Roll the save against a harmful fall of `feet`, or return None if the fall style has none."""
    if caught or get_fall_style(ruleset, attempt.options) != "injury":
        return None
    dc = 8 + 2 * (feet // STEP_FEET)
    return ruleset.roll_check(attempt, "con", dc, dice, save=True, margin_thresholds=(-MAX_SURVIVABLE_MISS, 0))


def get_injury(save: Check | None) -> int:
    """Return the severity of the injury from a failed `save`, or 0 if it passed or is None."""
    if save is None or save.passed:
        return 0
    return min((-save.margin - 1) // INJURY_ROW_WIDTH + 1, FATAL_INJURY)


def roll_landing(
    ruleset: Ruleset,
    attempt: AttemptContext,
    hp: int,
    feet: int,
    dice: DiceSource,
    *,
    caught: bool = False,
    is_spared: bool = False,
) -> Landed:
    """Roll the harm of falling `feet` with `hp` hit points. `is_spared` means that a Feather Fall was cast."""
    profile = attempt.profile
    if is_spared or not is_fall_harmful(ruleset, attempt, feet):
        return Landed(profile.name, feet, caught, hp, hp, softened_by="feather-fall" if feet >= STEP_FEET else None)
    hp_at_impact = min(hp, ruleset.get_hp_ceiling(attempt))
    number, sides, explodes = get_fall_dice(ruleset, attempt.options, feet, caught=caught)
    pool = dice.roll_pool(number, sides, explodes=explodes) if number else None
    reduction = get_fall_reduction(ruleset, attempt) if pool else FallReduction((), 1)
    damage = reduction.reduce_damage(pool.total if pool else 0)
    hp_after, is_dead = apply_damage(ruleset, damage, hp_at_impact, profile.hp)
    save = roll_injury_save(ruleset, attempt, feet, dice, caught=caught)
    injury = get_injury(save)
    return Landed(
        profile.name,
        feet,
        caught,
        hp_before=hp,
        hp=0 if injury == FATAL_INJURY else hp_after,
        pool=pool,
        modifiers=reduction.modifiers,
        damage=damage,
        weakened_to=hp_at_impact if hp_at_impact < hp else None,
        dead=is_dead or injury == FATAL_INJURY,
        save=save,
        injury=injury,
        softened_by="resistance" if reduction.divisor > 1 else None,
    )
