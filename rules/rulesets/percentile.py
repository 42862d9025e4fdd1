"""The procedure of OD&D, B/X and AD&D: roll under a chance for each stretch of the pitch."""

from abc import abstractmethod
from functools import lru_cache, partial

from rules.attempts import AttemptContext, AttemptResult, Check, ClimberCondition, Modifier, build_modifiers
from rules.base import FrozenStruct, replace
from rules.dice import DiceSource
from rules.obstacles import Obstacle
from rules.options import CheckFrequency, RuleOptions
from rules.profile import Profile
from rules.route import Pitch, Surface
from rules.rulesets.adnd_tables import get_dmg_rate
from rules.rulesets.base import Ruleset
from rules.rulesets.stretches import climb_stretches, get_stretch

RAPPEL_FEET = 120
RAPPEL_BONUS = 50
RISK_NOTES = {2: "damp doubles the risk", 10: "slippery makes the risk tenfold"}


class Chance(FrozenStruct):
    """What a climber rolls under: a percentage, or an ability score on a d20."""

    modifiers: tuple[Modifier, ...]
    risk_multiplier: int = 1
    uses_d20: bool = False

    def get_target(self) -> tuple[int, int]:
        """Return the sides of the die, and the highest face that passes."""
        chance = sum(modifier.value for modifier in self.modifiers)
        if self.uses_d20:
            return 20, min(max(int(chance), 1), 19)
        risk = 1000 - min(max(round(chance * 10), 0), 1000)
        tenths = max(1000 - risk * self.risk_multiplier, 0)
        return (1000, tenths) if tenths % 10 else (100, tenths // 10)

    def get_probability(self) -> float:
        sides, target = self.get_target()
        return target / sides


class PercentileRuleset(Ruleset):
    options = ("checks",)
    falls_from_middle = True
    checks_by_distance = True

    @abstractmethod
    def get_chance(self, attempt: AttemptContext) -> Chance | Obstacle | None:
        """Return what to roll under, why the climber may not roll, or None if no roll is needed."""

    def get_rate(self, attempt: AttemptContext) -> int | None:
        """Return the feet gained in a round, or None if a round covers one check's stretch."""
        return get_dmg_rate(attempt.pitch) if self.get_frequency(attempt) == "round" else None

    def is_failure_final(self, attempt: AttemptContext) -> bool:  # noqa: ARG002
        """Return whether failing a pitch's first check leaves the climber stuck at its start, instead of falling."""
        return False

    def get_frequency(self, attempt: AttemptContext) -> CheckFrequency:
        return attempt.options.checks or self.spec.checks or "once"

    def find_bar(self, attempt: AttemptContext) -> Obstacle | None:
        chance, rate = _get_chance_and_rate(self, attempt.profile, attempt.pitch, attempt.options, attempt.rappelling)
        if isinstance(chance, Obstacle):
            return chance
        if chance and not chance.get_target()[1]:
            return Obstacle("zero-chance")
        return Obstacle("zero-rate") if rate == 0 else None

    def roll_attempt(self, attempt: AttemptContext, dice: DiceSource) -> AttemptResult:
        chance, rate = _get_chance_and_rate(self, attempt.profile, attempt.pitch, attempt.options, attempt.rappelling)
        frequency = self.get_frequency(attempt)
        feet = min(rate or get_stretch(attempt, frequency, attempt.along).stop - attempt.along, attempt.max_distance)
        if not isinstance(chance, Chance):
            return AttemptResult("moved", feet, attempt.condition)
        roll_check = partial(self._roll_under, chance, dice)
        return climb_stretches(attempt, frequency, feet, roll_check, balks=self.is_failure_final(attempt))

    def _roll_under(self, chance: Chance, dice: DiceSource, attempt: AttemptContext) -> Check:
        effects = self.get_roll_effects(attempt, is_climbing_roll=True)
        if modifiers := effects.roll_modifiers(dice):  # rolled first, because they decide the size of the die
            chance = replace(chance, modifiers=chance.modifiers + modifiers)
        sides, target = chance.get_target()
        die = dice.roll_die(sides, effects.advantage, keep_lowest=True, thresholds=(target,))
        notes = (RISK_NOTES[chance.risk_multiplier],) if chance.risk_multiplier > 1 else ()
        return Check("", die, chance.modifiers, target, under=True, notes=notes)

    def list_facts(self, profile: Profile) -> dict[str, str]:
        surfaces: dict[str, Surface] = {"Dry wall": "rough", "Ledges": "ledges", "Rope and wall": "rope-and-wall"}
        return {
            label: self._format_chance(AttemptContext(profile, ClimberCondition(), Pitch(100, surface), RuleOptions()))
            for label, surface in surfaces.items()
        }

    def _format_chance(self, attempt: AttemptContext) -> str:
        chance, rate = self.get_chance(attempt), self.get_rate(attempt)
        if isinstance(chance, Obstacle):
            return "cannot climb"
        text = f"{100 * chance.get_probability():g}%" if chance else "no roll"
        return f"{text}, {rate} ft a round" if rate else text


def list_thief_modifiers(profile: Profile, base: float, race_modifier: int = 0) -> tuple[Modifier, ...]:
    """Return a thief's chance: `base` and `race_modifier`, unless `profile.climb_walls` replaces both."""
    if profile.climb_walls is not None:
        return (Modifier("", profile.climb_walls),)
    return (Modifier("", base), *build_modifiers((profile.race, race_modifier)))


@lru_cache(maxsize=256)
def _get_chance_and_rate(
    ruleset: PercentileRuleset, profile: Profile, pitch: Pitch, options: RuleOptions, rappelling: bool
) -> tuple[Chance | Obstacle | None, int | None]:
    # Cached because both hold for a whole pitch, and the odds ask for them at every position on it.
    attempt = AttemptContext(profile, ClimberCondition(), pitch, options, rappelling=rappelling)
    return ruleset.get_chance(attempt), RAPPEL_FEET if rappelling else ruleset.get_rate(attempt)
