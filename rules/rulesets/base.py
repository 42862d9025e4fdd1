"""The interface of a ruleset, and the rolls that all rulesets share."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from rules.attempts import (
    AttemptContext,
    AttemptResult,
    Check,
    ClimberCondition,
    Modifier,
    build_modifiers,
    sum_modifiers,
)
from rules.base import replace
from rules.dice import DiceSource
from rules.effects import EFFECTS_BY_KIND, Effect, EffectKind
from rules.obstacles import Obstacle, Remedy
from rules.profile import Ability, Profile
from rules.route import Pitch, Route
from rules.ruleset_spec import RulesetSpec

# The profile keys that falls and protection read, whatever the ruleset.
COMMON_FIELDS = ("level", "str", "dex", "con", "hp", "pitons")
COMMON_SPEC_KEYS = (
    "title",
    "falls",
    "max_flat_dice",
    "fall_die",
    "caught_fall_die",
    "piton_dice",
    "piton_holds_on",
    "rope_save_dc",
)
COMMON_EFFECTS: frozenset[EffectKind] = frozenset(
    {"spider-climb", "feather-fall", "resistance", "climbers-kit", "grant"}
)
FIFTH_EDITION_EFFECTS: frozenset[EffectKind] = frozenset({"lucky", "reliable", "slow-fall", "guidance"})

LADDER_FEET = 15
SIEGE_LADDER_FEET = 60
MAX_SIEGE_LADDER_CLIMBERS = 3
DEFAULT_SPEED = 30
HAUL_POUNDS_PER_STRENGTH = 30
IMMOBILE_EXHAUSTION = 5
FATAL_EXHAUSTION = 6


class RollEffects(NamedTuple):
    """What a climber's effects and exhaustion do to one roll."""

    advantage: int = 0
    lucky: bool = False
    modifiers: tuple[Modifier, ...] = ()
    dice_effects: tuple[Effect, ...] = ()
    notes: tuple[str, ...] = ()  # the names of the effects behind `advantage`

    @property
    def max_bonus(self) -> int:
        terms = filter(None, (effect.bonus_dice for effect in self.dice_effects))
        return sum_modifiers(self.modifiers) + sum(count * sides for count, sides in terms)

    def roll_modifiers(self, dice: DiceSource) -> tuple[Modifier, ...]:
        """Return the flat modifiers, followed by one for each effect that adds dice."""
        if not self.dice_effects:
            return self.modifiers
        terms = tuple(effect.bonus_dice for effect in self.dice_effects if effect.bonus_dice)
        rolled = zip(self.dice_effects, terms, dice.roll_totals(terms), strict=True)
        return self.modifiers + tuple(
            Modifier(f"{effect.name} {count}d{sides}", total, is_effect=True)
            for effect, (count, sides), total in rolled
        )

    def get_thresholds(self, *faces: int) -> tuple[int, ...]:
        """Return `faces` as thresholds, or none if dice that are rolled later would move them."""
        return () if self.dice_effects else faces


NO_ROLL_EFFECTS = RollEffects()


class Ruleset(ABC):
    """Decides what one attempt on a pitch does. Protection and falling belong to the engine."""

    default_spec: ClassVar[RulesetSpec]
    spec_keys: ClassVar[tuple[str, ...]] = COMMON_SPEC_KEYS  # those that it reads, and so that a house rule may set
    fields: tuple[str, ...]  # the profile keys that it reads, besides the common ones
    options: tuple[str, ...] = ()  # the options that it reads, besides those for falls
    effect_kinds = COMMON_EFFECTS
    uses_dc = False
    has_stamina = False
    has_dexterity_bar = False
    has_rappel_rule = False
    falls_from_middle = False  # of a stretch, and not from where the check was rolled
    checks_by_distance = False  # an attempt depends on `along` or `max_distance`

    def __init__(self, spec: RulesetSpec | None = None) -> None:
        self.spec = spec or self.default_spec
        self.key, self.title = self.spec.key, self.spec.title
        self.has_exhaustion = self.spec.fifth_edition
        self.has_minute_rounds = self.spec.round_seconds == 60

    @abstractmethod
    def find_bar(self, attempt: AttemptContext) -> Obstacle | None:
        """Return why the climber may not try this pitch, or None if they may."""

    @abstractmethod
    def roll_attempt(self, attempt: AttemptContext, dice: DiceSource) -> AttemptResult:
        """Roll one round for a climber who is not barred. The engine trims the feet to `attempt.max_distance`."""

    @abstractmethod
    def list_facts(self, profile: Profile) -> dict[str, str]:
        """Return the figures that follow from `profile`, by label."""

    def get_dc(self, pitch: Pitch) -> int | None:
        """Return the DC of `pitch`, if it has one. An attempt must then read nothing else of its surface."""
        if not self.uses_dc or pitch.surface == "ladder":
            return None
        if pitch.dc is not None:
            return pitch.dc
        for surface, dc in self.spec.surface_dc:
            if surface == pitch.surface:
                return dc + dict(self.spec.condition_dc).get(pitch.condition, 0)
        return None

    def get_route_notice(self, route: Route) -> str:  # noqa: ARG002
        """Return a note for the GM on how this ruleset reads the visible pitches of `route`, or an empty string."""
        return ""

    def get_stamina(self, profile: Profile, pitch: Pitch) -> int | None:  # noqa: ARG002
        """Return the number of progress rolls between rests, or None if the ruleset does not count them."""
        return None

    def calculate_haul_limit(self, profile: Profile) -> int | None:
        """Return the pounds that this helper can haul, or None for no limit."""
        return None if self.has_minute_rounds else HAUL_POUNDS_PER_STRENGTH * profile.strength

    def roll_grip(self, attempt: AttemptContext, dice: DiceSource) -> AttemptResult:
        """Roll to hold on where that takes a roll. By default it is one climbing check, which any failure loses."""
        if self.find_bar(attempt):
            return AttemptResult("fell", 0, attempt.condition)
        unchecked = replace(attempt, condition=replace(attempt.condition, checked_distance=0), max_distance=1)
        return build_grip_result(attempt, self.roll_attempt(unchecked, dice).checks, is_climbing_roll=True)

    def roll_saves(self, attempt: AttemptContext, dice: DiceSource) -> AttemptResult:
        """Roll to hold on after a slip or a blow. The outcome is "moved" for a climber who does."""
        if self._get_free_pace(attempt):
            return AttemptResult("moved", 0, attempt.condition)
        return self.roll_grip(attempt, dice)

    def resolve_attempt(self, attempt: AttemptContext, dice: DiceSource) -> AttemptResult:
        """Return the result of one round on any pitch, including one that takes no roll."""
        if pace := self._get_free_pace(attempt):
            return AttemptResult("moved", pace, attempt.condition)
        result = self.roll_attempt(attempt, dice)
        if result.checks and result.condition.effects:
            return replace(result, condition=result.condition.spend_effects(is_climbing_roll=True))
        return result

    def _get_free_pace(self, attempt: AttemptContext) -> int:
        """Return the feet gained in a round with no roll, on a ladder or by Spider Climb; otherwise 0."""
        pace = (attempt.profile.speed or DEFAULT_SPEED) if self.has_effect(attempt, "spider-climb") else 0
        if attempt.pitch.surface == "ladder":
            return max(pace, SIEGE_LADDER_FEET if self.has_minute_rounds else LADDER_FEET)
        return pace

    def roll_check(
        self,
        attempt: AttemptContext,
        ability: Ability,
        dc: int,
        dice: DiceSource,
        *,
        save: bool,
        name: str = "",
        skill: tuple[str, int] = ("", 0),
        margin_thresholds: tuple[int, ...] = (0,),
    ) -> Check:
        """Roll a d20 check or saving throw of `ability` against `dc`, adding the label and bonus in `skill`.

        `margin_thresholds` holds the lowest margin of each outcome that the exact odds must distinguish.
        """
        profile = attempt.profile
        modifiers = build_modifiers(
            (ability.upper(), profile.get_modifier(ability)),
            ("proficiency", profile.proficiency if save and ability in profile.saves else 0),
            ("bonus", profile.save_bonus if save else 0),
            skill,
        )
        name = name or f"{ability.upper()}{' save' if save else ''}"
        return roll_d20(name, dc, modifiers, self.get_roll_effects(attempt, save=save), dice, margin_thresholds)

    def list_effects(self, attempt: AttemptContext) -> list[Effect]:
        """Return the climber's effects that count in this ruleset. Only grants stack with their own kind."""
        added = attempt.condition.effects
        permanent = (kind for kind in attempt.profile.traits if all(effect.kind != kind for effect in added))
        return [
            effect
            for effect in (*added, *map(EFFECTS_BY_KIND.__getitem__, permanent))
            if effect.kind in self.effect_kinds
        ]

    def has_effect(self, attempt: AttemptContext, kind: EffectKind) -> bool:
        added = attempt.condition.effects
        is_present = kind in attempt.profile.traits or (bool(added) and any(effect.kind == kind for effect in added))
        return is_present and kind in self.effect_kinds

    def get_roll_effects(
        self, attempt: AttemptContext, *, is_climbing_roll: bool = False, save: bool = False, advantage: bool = False
    ) -> RollEffects:
        """Return what changes this roll. `advantage` is the ruleset's own, which a disadvantage cancels."""
        exhaustion = attempt.condition.exhaustion if self.has_exhaustion else 0
        if not (exhaustion or advantage or attempt.condition.effects or attempt.profile.traits):
            return NO_ROLL_EFFECTS
        effects = [each for each in self.list_effects(attempt) if each.changes_roll(is_climbing_roll=is_climbing_roll)]
        is_2024 = attempt.options.exhaustion == "2024"
        has_advantage = advantage or any(effect.advantage > 0 for effect in effects)
        is_hindered = not is_2024 and exhaustion >= (3 if save else 1)
        has_disadvantage = is_hindered or any(effect.advantage < 0 for effect in effects)
        bonuses = tuple(Modifier(effect.name, effect.bonus, is_effect=True) for effect in effects if effect.bonus)
        return RollEffects(
            has_advantage - has_disadvantage,
            self.has_effect(attempt, "lucky"),
            build_modifiers(("exhaustion", -2 * exhaustion * is_2024)) + bonuses,
            tuple(effect for effect in effects if effect.bonus_dice),
            tuple(effect.name for effect in effects if effect.advantage and effect.kind != "grant"),
        )

    def is_slowed_by_exhaustion(self, attempt: AttemptContext) -> bool:
        return self.has_exhaustion and attempt.options.exhaustion != "2024" and attempt.condition.exhaustion >= 2

    def is_exhaustion_fatal(self, condition: ClimberCondition) -> bool:
        return self.has_exhaustion and condition.exhaustion >= FATAL_EXHAUSTION

    def get_hp_ceiling(self, attempt: AttemptContext) -> int:
        """Return the most hit points that the climber can have when a harmful fall's damage is taken."""
        is_halved = self.has_exhaustion and attempt.options.exhaustion != "2024" and attempt.condition.exhaustion >= 4
        return attempt.profile.hp // 2 if is_halved else attempt.profile.hp

    @property
    def ascent_remedies(self) -> tuple[Remedy, ...]:
        return ("haul", "spikes") if self.has_minute_rounds else ("haul",)

    def find_obstacle(self, attempt: AttemptContext) -> Obstacle | None:
        """Return why the climber is stuck, with every remedy, or None if they can go on."""
        if self.has_exhaustion and attempt.condition.exhaustion >= IMMOBILE_EXHAUSTION:
            return Obstacle("exhausted", ("haul-off",))
        if self._get_free_pace(attempt) or not (obstacle := self.find_bar(attempt)):
            return None
        rope_pitch, profile = attempt.pitch.to_rope_surface(), attempt.profile
        alternatives: dict[Remedy, AttemptContext] = {
            "fixed-rope": replace(attempt, pitch=rope_pitch),
            "less-armor": replace(attempt, profile=replace(profile, armor="none")),
            "less-load": replace(attempt, profile=replace(profile, load=0)),
        }
        remedies = [remedy for remedy, alternative in alternatives.items() if not self.find_bar(alternative)]
        rope_dc = self.get_dc(rope_pitch) if "fixed-rope" in remedies else None
        return replace(obstacle, remedies=(*remedies, *self.list_rescues(attempt)), rope_dc=rope_dc)

    def list_rescues(self, attempt: AttemptContext) -> tuple[Remedy, ...]:
        """Return the ways past this pitch that take no roll."""
        if attempt.descending:
            return ("lower",)
        return ("haul-across",) if attempt.pitch.traverse else self.ascent_remedies


def roll_d20(
    name: str,
    dc: int,
    modifiers: tuple[Modifier, ...],
    effects: RollEffects,
    dice: DiceSource,
    margin_thresholds: tuple[int, ...],
) -> Check:
    """Roll a d20 with `modifiers` and `effects` against `dc`."""
    highest_failure = dc - sum_modifiers(modifiers + effects.modifiers) - 1
    thresholds = effects.get_thresholds(*[highest_failure + margin for margin in margin_thresholds])
    dice.announce_check(name, dc)
    die = dice.roll_die(20, effects.advantage, lucky=effects.lucky, thresholds=thresholds)
    return Check(name, die, modifiers + effects.roll_modifiers(dice), dc, notes=effects.notes)


def build_grip_result(attempt: AttemptContext, checks: tuple[Check, ...], *, is_climbing_roll: bool) -> AttemptResult:
    """Return the result of rolls to hold on, of which the last in `checks` decides."""
    if not checks:
        return AttemptResult("moved", 0, attempt.condition)
    condition = attempt.condition.spend_effects(is_climbing_roll=is_climbing_roll)
    return AttemptResult("moved" if checks[-1].passed else "fell", 0, condition, checks)
