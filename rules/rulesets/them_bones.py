"""The default: the 5e house rule of "Climbing Revisited" (Them Bones of Adventure XXII)."""

from functools import lru_cache
from typing import Literal

from rules.attempts import AttemptContext, AttemptResult, Check, Modifier, build_modifiers, sum_modifiers
from rules.base import replace
from rules.dice import DiceSource
from rules.obstacles import Obstacle
from rules.profile import Profile, is_trained
from rules.route import Pitch
from rules.ruleset_spec import RulesetSpec
from rules.rulesets.base import COMMON_EFFECTS, COMMON_SPEC_KEYS, FIFTH_EDITION_EFFECTS, Ruleset, build_grip_result
from rules.rulesets.d20 import RELIABLE_MIN_FACE


class ThemBones(Ruleset):
    default_spec = RulesetSpec(
        key="bones",
        title="5e (Them Bones)",
        aliases=("5e", "Them Bones", "5th edition"),
        summary=(
            "To try a wall, your Dexterity score must reach its DC. "
            "Athletics or Acrobatics adds your proficiency bonus.",
            "Each round you gain d20 + Dexterity modifier + Acrobatics in feet.",
            "If your Strength is below the DC, it caps those feet. Athletics raises the cap.",
            "Stamina lasts as many rolls as your Constitution score, or its modifier above DC 20. "
            "Athletics adds to it. After that, a die above your Constitution adds a level of exhaustion.",
            "A 1 is a slip: make a Dexterity save at the DC, then another at half the DC. Fail both and you fall.",
            "Ten minutes on a ledge restores stamina and removes one level of exhaustion gained since the last rest.",
        ),
        falls="exploding",
        surface_dc=(
            ("slope", 5),
            ("rope-and-wall", 5),
            ("ledges", 10),
            ("tree", 10),
            ("rope", 10),
            ("rock", 12),
            ("rough", 15),
            ("cracked", 20),
            ("overhang", 22),
            ("smooth", 25),
        ),
        condition_dc=(("damp", 2), ("slippery", 5)),
        fifth_edition=True,
    )
    spec_keys = (*COMMON_SPEC_KEYS, "surface_dc", "condition_dc", "dexterity_bar", "very_hard_dc")
    fields = ("athletics", "acrobatics", "saves", "traits", "exhaustion", "weight", "climb_speed", "check_bonus")
    options = ("exhaustion",)
    effect_kinds = COMMON_EFFECTS | FIFTH_EDITION_EFFECTS | {"advantage", "disadvantage", "waiver"}
    uses_dc = True
    has_stamina = True

    def __init__(self, spec: RulesetSpec | None = None) -> None:
        super().__init__(spec)
        self.has_dexterity_bar = self.spec.dexterity_bar

    def find_bar(self, attempt: AttemptContext) -> Obstacle | None:
        profile, dc = attempt.profile, self.get_dc(attempt.pitch) or 0
        is_exempt = not self.has_dexterity_bar or profile.climb_speed or self.has_effect(attempt, "waiver")
        if not is_exempt and (max_dc := _calculate_max_dc(profile)) < dc:
            bonus = max_dc - profile.dexterity
            return Obstacle("dexterity", required=dc, actual=max_dc, skill=_find_skill(profile), skill_bonus=bonus)
        effects = self.get_roll_effects(attempt.spend_effects(is_climbing_roll=True), is_climbing_roll=True)
        best_total = 20 + sum_modifiers(_list_progress_modifiers(profile)) + effects.max_bonus
        return None if self._calculate_feet(attempt, dc, best_total)[0] else Obstacle("no-progress")

    def roll_attempt(self, attempt: AttemptContext, dice: DiceSource) -> AttemptResult:
        profile, before, dc = attempt.profile, attempt.condition, self.get_dc(attempt.pitch) or 0
        effects = self.get_roll_effects(attempt, is_climbing_roll=True)
        die = dice.roll_die(20, effects.advantage, lucky=effects.lucky)
        overexerts = die.kept > profile.constitution and before.stamina_used >= self._calculate_stamina(profile, dc)
        after = replace(
            before,
            exhaustion=before.exhaustion + overexerts,
            stamina_used=before.stamina_used + 1,
            overexerted=before.overexerted or overexerts,
        )
        if die.kept == 1:
            return AttemptResult("slipped", 0, after, (Check("", die, notes=effects.notes),))
        modifiers, notes = _list_progress_modifiers(profile) + effects.roll_modifiers(dice), effects.notes
        if die.kept < RELIABLE_MIN_FACE and self.has_effect(attempt, "reliable") and is_trained(profile.acrobatics):
            modifiers, notes = (Modifier("reliable", RELIABLE_MIN_FACE - die.kept), *modifiers), (*notes, "reliable")
        feet, feet_notes = self._calculate_feet(attempt, dc, die.kept + sum_modifiers(modifiers))
        return AttemptResult("moved", feet, after, (Check("", die, modifiers, notes=notes + feet_notes),))

    def roll_grip(self, attempt: AttemptContext, dice: DiceSource) -> AttemptResult:
        dc = self.get_dc(attempt.pitch) or 0
        checks: tuple[Check, ...] = (self.roll_check(attempt, "dex", dc, dice, save=True),)
        if not checks[0].passed:
            second_attempt = attempt.spend_effects(is_climbing_roll=False)
            checks += (self.roll_check(second_attempt, "dex", dc // 2, dice, save=True, name="second save"),)
        return build_grip_result(attempt, checks, is_climbing_roll=False)

    def get_stamina(self, profile: Profile, pitch: Pitch) -> int:
        return self._calculate_stamina(profile, self.get_dc(pitch) or 0)

    def list_facts(self, profile: Profile) -> dict[str, str]:
        very_hard_dc, has_bar = self.spec.very_hard_dc, self.has_dexterity_bar and not profile.climb_speed
        stamina, very_hard_stamina = (self._calculate_stamina(profile, dc) for dc in (0, very_hard_dc))
        cap = f"{_calculate_cap(profile)} ft a round on walls above DC {profile.strength}"
        return {
            "Hardest wall": f"DC {_calculate_max_dc(profile)}" if has_bar else "any",
            "Feet a round": f"d20 {sum_modifiers(_list_progress_modifiers(profile)):+}",
            "Cap": f"none, and at least {profile.climb_speed} ft a round" if profile.climb_speed else cap,
            "Stamina": f"{stamina} rolls, or {very_hard_stamina} above DC {very_hard_dc - 1}",
        }

    def _calculate_stamina(self, profile: Profile, dc: int) -> int:
        base = profile.constitution if dc < self.spec.very_hard_dc else profile.get_modifier("con")
        return max(0, base + _get_athletics_bonus(profile))

    def _calculate_feet(self, attempt: AttemptContext, dc: int, total: int) -> tuple[int, tuple[str, ...]]:
        """Return the feet that a progress roll of `total` gains at `dc`, and a note for each adjustment."""
        profile, feet = attempt.profile, max(0, total)
        notes: tuple[str, ...] = ()
        if profile.climb_speed:
            if feet < profile.climb_speed:
                feet, notes = profile.climb_speed, (f"climb speed {profile.climb_speed}",)
        elif profile.strength < dc and feet > (cap := _calculate_cap(profile)):
            feet, notes = cap, (f"STR cap {cap}",)
        if self.is_slowed_by_exhaustion(attempt):
            feet, notes = feet // 2, (*notes, "halved by exhaustion")
        return feet, notes


def _find_skill(profile: Profile) -> Literal["athletics", "acrobatics"] | None:
    return "acrobatics" if is_trained(profile.acrobatics) else "athletics" if is_trained(profile.athletics) else None


def _calculate_max_dc(profile: Profile) -> int:
    return profile.dexterity + (profile.proficiency if _find_skill(profile) else 0)


def _get_athletics_bonus(profile: Profile) -> int:
    return profile.proficiency if is_trained(profile.athletics) else 0


def _calculate_cap(profile: Profile) -> int:
    return profile.strength + _get_athletics_bonus(profile)


@lru_cache(maxsize=64)
def _list_progress_modifiers(profile: Profile) -> tuple[Modifier, ...]:
    return build_modifiers(
        ("DEX", profile.get_modifier("dex")),
        ("Acrobatics", profile.get_skill_bonus(profile.acrobatics)),
        ("bonus", profile.check_bonus),
    )
