"""OED: the d6 house rule of the author of "Climbing Through the Ages"."""

from bisect import bisect_left

from rules.attempts import AttemptContext, AttemptResult, Check, Modifier, build_modifiers, sum_modifiers
from rules.dice import DiceSource
from rules.obstacles import Obstacle
from rules.profile import Profile
from rules.ruleset_spec import RulesetSpec
from rules.rulesets.base import COMMON_SPEC_KEYS, Ruleset

DEXTERITY_BANDS = (5, 8, 12, 15)
SPEED_BY_LOAD = (60, 45, 30, 15)
POUNDS_PER_STONE = 14


class Oed(Ruleset):
    default_spec = RulesetSpec(
        key="oed",
        title="OED (d6)",
        aliases=("Original Edition Delta",),
        summary=(
            "Each round, roll a d6 at or under your target: 2 + Dexterity bonus − load, and 2 more on a rope.",
            "Thieves add 1, and 1 more every four levels, to 5 at most.",
            "Success climbs half your speed. One over gains nothing; two or more over, you fall.",
        ),
        round_seconds=10,
        max_flat_dice=50,
        fall_margin=2,
    )
    spec_keys = (*COMMON_SPEC_KEYS, "fall_margin")
    fields = ("thief", "load", "weight")

    def find_bar(self, attempt: AttemptContext) -> Obstacle | None:
        target = sum_modifiers(_list_target_modifiers(attempt.profile, _is_on_rope(attempt)))
        return Obstacle("target-too-low", required=target) if target < 1 else None

    def roll_attempt(self, attempt: AttemptContext, dice: DiceSource) -> AttemptResult:
        effects = self.get_roll_effects(attempt, is_climbing_roll=True)
        die = dice.roll_die(6, effects.advantage, keep_lowest=True)
        modifiers = _list_target_modifiers(attempt.profile, _is_on_rope(attempt)) + effects.roll_modifiers(dice)
        check = Check("", die, modifiers, sum_modifiers(modifiers), under=True)
        feet = _calculate_pace(attempt.profile) if check.passed else 0
        has_fallen = -check.margin >= self.spec.fall_margin
        return AttemptResult("fell" if has_fallen else "moved", feet, attempt.condition, (check,))

    def calculate_haul_limit(self, profile: Profile) -> int:
        return POUNDS_PER_STONE * profile.strength

    def list_facts(self, profile: Profile) -> dict[str, str]:
        target, rope_target = (sum_modifiers(_list_target_modifiers(profile, each)) for each in (False, True))
        return {
            "Target on a d6": f"{target}, or {rope_target} on a rope",
            "Feet a round": str(_calculate_pace(profile)),
        }


def _calculate_pace(profile: Profile) -> int:
    return SPEED_BY_LOAD[profile.load] // 2


def _is_on_rope(attempt: AttemptContext) -> bool:
    return attempt.pitch.surface in ("rope", "rope-and-wall")


def _list_target_modifiers(profile: Profile, is_on_rope: bool) -> tuple[Modifier, ...]:
    return build_modifiers(
        ("", 2),
        ("DEX", bisect_left(DEXTERITY_BANDS, profile.dexterity) - 2),
        ("load", -profile.load),
        ("rope", 2 if is_on_rope else 0),
        ("thief", min(5, 1 + profile.level // 4) if profile.thief else 0),
    )
