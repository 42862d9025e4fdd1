"""The d20 procedure: check against a DC, and fall only on a bad miss. Its rulesets are the files in `data/`."""

from functools import partial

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
from rules.obstacles import Obstacle
from rules.options import RuleOptions
from rules.profile import Profile, is_trained
from rules.route import Pitch
from rules.ruleset_spec import RulesetSpec
from rules.rulesets.base import (
    COMMON_EFFECTS,
    FIFTH_EDITION_EFFECTS,
    RollEffects,
    Ruleset,
    build_grip_result,
    roll_d20,
)
from rules.rulesets.stretches import climb_stretches

MAX_LOAD_FOR_STRENGTH_11_TO_20 = (115, 130, 150, 175, 200, 230, 260, 300, 350, 400)
RELIABLE_MIN_FACE = 10


class D20Ruleset(Ruleset):
    default_spec = RulesetSpec()
    spec_keys = tuple(
        key for key in RulesetSpec.__struct_fields__ if key not in ("key", "aliases", "dexterity_bar", "very_hard_dc")
    )
    uses_dc = True

    def __init__(self, spec: RulesetSpec | None = None) -> None:
        super().__init__(spec)
        spec = self.spec
        is_read = {
            "thief": spec.skill == "ranks" or spec.thief_advantage,
            "athletics": spec.skill != "none",
            "ranks": spec.skill == "ranks",
            "race": spec.race_bonus or spec.short_speed != spec.speed,
            "armor": spec.armor_penalty or spec.slowing_armor,
            **dict.fromkeys(("saves", "traits", "exhaustion"), spec.fifth_edition),
            **dict.fromkeys(("weight", "speed", "climb_speed", "check_bonus"), True),
        }
        self.fields = tuple(key for key, value in is_read.items() if value)
        self.options = ("exhaustion",) * spec.fifth_edition + ("checks",) * bool(spec.checks)
        self.effect_kinds = COMMON_EFFECTS | {"advantage", "disadvantage"}
        if spec.fifth_edition:
            self.effect_kinds |= FIFTH_EDITION_EFFECTS
        self.falls_from_middle = bool(spec.checks)
        self.checks_by_distance = bool(spec.checks) or spec.checks_per_round > 1

    def find_bar(self, attempt: AttemptContext) -> Obstacle | None:
        dc = self.get_dc(attempt.pitch)
        if dc is None and attempt.pitch.surface not in self.spec.no_check_surfaces:
            return Obstacle("no-hold")
        if not self._calculate_pace(attempt):
            return Obstacle("no-progress")
        if dc is None or dc < self.spec.min_checked_dc:
            return None
        effects = self._get_check_effects(attempt.spend_effects(is_climbing_roll=True))
        best_total = 20 + sum_modifiers(self._list_modifiers(attempt.profile)) + effects.max_bonus
        return Obstacle("check-too-hard", required=dc, actual=best_total) if best_total < dc else None

    def roll_attempt(self, attempt: AttemptContext, dice: DiceSource) -> AttemptResult:
        spec, pace, dc = self.spec, self._calculate_pace(attempt), self._find_checked_dc(attempt.pitch)
        if dc is None:
            return AttemptResult("moved", pace * spec.checks_per_round, attempt.condition)
        roll_check = partial(self._roll_climbing_check, dc, dice)
        if spec.checks:
            frequency, feet = attempt.options.checks or spec.checks, pace * spec.checks_per_round
            feet = min(feet, attempt.max_distance)
            return climb_stretches(attempt, frequency, feet, roll_check, fall_margin=spec.fall_margin)
        feet = 0
        checks: tuple[Check, ...] = ()
        while len(checks) < spec.checks_per_round and feet < attempt.max_distance:
            checks += (roll_check(attempt.spend_effects(is_climbing_roll=True) if checks else attempt),)
            if -checks[-1].margin >= spec.fall_margin:
                return AttemptResult("fell", feet, attempt.condition, checks)
            feet += pace * checks[-1].passed
        return AttemptResult("moved", feet, attempt.condition, checks)

    def roll_grip(self, attempt: AttemptContext, dice: DiceSource) -> AttemptResult:
        if self.find_bar(attempt):
            return AttemptResult("fell", 0, attempt.condition)
        dc = self._find_checked_dc(attempt.pitch)
        checks = () if dc is None else (self._roll_climbing_check(dc, dice, attempt),)
        return build_grip_result(attempt, checks, is_climbing_roll=True)

    def calculate_haul_limit(self, profile: Profile) -> int | None:
        if self.spec.hauling == "strength":
            return super().calculate_haul_limit(profile)
        if profile.strength <= 10:
            return 2 * 10 * profile.strength
        tens, index = divmod(profile.strength - 11, 10)
        return int(2 * MAX_LOAD_FOR_STRENGTH_11_TO_20[index] * 4**tens)

    def list_facts(self, profile: Profile) -> dict[str, str]:
        bonus = sum_modifiers(self._list_modifiers(profile))
        pace = self._calculate_pace(AttemptContext(profile, ClimberCondition(), Pitch(1), RuleOptions()))
        return {
            "Climb check": f"d20 {bonus:+}",
            "Cannot fall": f"up to DC {max(bonus + self.spec.fall_margin, self.spec.min_checked_dc - 1)}",
            "Hardest wall": f"DC {bonus + 20}",
            "Feet a round": str(pace * self.spec.checks_per_round),
        }

    def _find_checked_dc(self, pitch: Pitch) -> int | None:
        """Return the DC of `pitch`, or None if it takes no check."""
        dc = self.get_dc(pitch)
        return None if dc is None or dc < self.spec.min_checked_dc else dc

    def _get_check_effects(self, attempt: AttemptContext) -> RollEffects:
        has_advantage = self.spec.thief_advantage and attempt.profile.thief
        return self.get_roll_effects(attempt, is_climbing_roll=True, advantage=has_advantage)

    def _roll_climbing_check(self, dc: int, dice: DiceSource, attempt: AttemptContext) -> Check:
        modifiers, effects = self._list_modifiers(attempt.profile), self._get_check_effects(attempt)
        is_reliable = self.has_effect(attempt, "reliable") and is_trained(attempt.profile.athletics)
        check = roll_d20("", dc, modifiers, effects, dice, () if is_reliable else (0, 1 - self.spec.fall_margin))
        if is_reliable and check.die.kept < RELIABLE_MIN_FACE:
            return replace(
                check, modifiers=(Modifier("reliable", RELIABLE_MIN_FACE - check.die.kept), *check.modifiers)
            )
        return check

    def _list_modifiers(self, profile: Profile) -> tuple[Modifier, ...]:
        spec = self.spec
        ability = max(spec.abilities, key=profile.get_modifier)
        default_ranks = profile.level + 3 if profile.thief or is_trained(profile.athletics) else 0
        return build_modifiers(
            ("ranks", (default_ranks if profile.ranks is None else profile.ranks) if spec.skill == "ranks" else 0),
            (ability.upper(), profile.get_modifier(ability)),
            ("Athletics", profile.get_skill_bonus(profile.athletics) if spec.skill == "athletics" else 0),
            ("armour", -dict(spec.armor_penalty).get(profile.armor, 0)),
            (profile.race, dict(spec.race_bonus).get(profile.race, 0)),
            ("climb speed", spec.climb_speed_bonus if profile.climb_speed else 0),
            ("bonus", profile.check_bonus),
        )

    def _calculate_pace(self, attempt: AttemptContext) -> int:
        """Return the feet that one success gains."""
        spec, profile = self.spec, attempt.profile
        if profile.armor in spec.slowing_armor:
            default_speed = spec.short_armored_speed if profile.is_short else spec.armored_speed
        else:
            default_speed = spec.short_speed if profile.is_short else spec.speed
        speed = profile.climb_speed or profile.speed or default_speed
        if self.is_slowed_by_exhaustion(attempt):
            speed //= 2
        elif self.has_exhaustion and attempt.options.exhaustion == "2024":
            speed = max(speed - 5 * attempt.condition.exhaustion, 0)
        return speed // (spec.checks_per_round if profile.climb_speed else spec.speed_divisor)
