"""The Dungeoneer's Survival Guide: the first rules for climbers who are not thieves."""

from rules.attempts import AttemptContext, build_modifiers
from rules.obstacles import Obstacle
from rules.profile import Armor, Race
from rules.route import SHEER_SURFACES, Surface
from rules.ruleset_spec import RulesetSpec
from rules.rulesets.adnd_1e import list_phb_modifiers
from rules.rulesets.adnd_tables import RISK_MULTIPLIERS, THIEF_FEET, get_table_row, select_by_wetness
from rules.rulesets.odnd_bx import NOT_ON_SHEER_WALLS
from rules.rulesets.percentile import RAPPEL_BONUS, Chance, PercentileRuleset

RACE_MODIFIERS: dict[Race, int] = {"dwarf": -5, "gnome": -10, "halfling": -5, "half-orc": 5}
ARMOR_MODIFIERS: dict[Armor, int] = {
    "padded": -5,
    "studded": -5,
    "scale": -15,
    "chain": -15,
    "banded": -15,
    "splint": -15,
}
SURFACE_MODIFIERS: dict[Surface, int] = {"ledges": 20, "rope": 20, "tree": 40, "slope": 25, "rope-and-wall": 40}


def is_too_sheer(attempt: AttemptContext) -> bool:
    return attempt.pitch.surface in SHEER_SURFACES and not (attempt.profile.thief or attempt.rappelling)


def get_surface_modifier(attempt: AttemptContext, bonuses: dict[Surface, int]) -> tuple[str, int]:
    return (
        ("rappel", RAPPEL_BONUS)
        if attempt.rappelling
        else (attempt.pitch.surface, bonuses.get(get_table_row(attempt.pitch), 0))
    )


class SurvivalGuide(PercentileRuleset):
    default_spec = RulesetSpec(
        key="dsg",
        title="AD&D 1E (DSG)",
        aliases=("Dungeoneer's Survival Guide", "1e DSG"),
        summary=(
            "Roll d100 once, at the start of each pitch: a thief under Climb Walls, anyone else under 40%.",
            "Easy surfaces add 20 to 40, and armour takes off 5 or 15. "
            "No one climbs in plate; only thieves, sheer walls.",
            "Damp doubles the chance to fail; slippery makes it tenfold.",
            "A thief who fails falls from the midpoint. Anyone else can never climb that pitch.",
            "Thieves gain 3 to 60 ft a round, and others half that. A rappel is +50 and 120 ft a round.",
        ),
        falls="cumulative",
        round_seconds=60,
    )
    fields = ("thief", "race", "armor", "climb_walls")
    has_rappel_rule = True

    def get_chance(self, attempt: AttemptContext) -> Chance | Obstacle:
        profile = attempt.profile
        if profile.armor in ("plate", "full-plate"):
            return Obstacle("plate-armor")
        if is_too_sheer(attempt):
            return NOT_ON_SHEER_WALLS
        base = (
            list_phb_modifiers(profile)
            if profile.thief
            else build_modifiers(("", 40), (profile.race, RACE_MODIFIERS.get(profile.race, 0)))
        )
        extras = build_modifiers(
            get_surface_modifier(attempt, SURFACE_MODIFIERS), ("armour", ARMOR_MODIFIERS.get(profile.armor, 0))
        )
        return Chance(base + extras, select_by_wetness(RISK_MULTIPLIERS, attempt.pitch))

    def get_rate(self, attempt: AttemptContext) -> int:
        feet = select_by_wetness(THIEF_FEET[get_table_row(attempt.pitch)], attempt.pitch)
        return feet if attempt.profile.thief else feet // 2

    def is_failure_final(self, attempt: AttemptContext) -> bool:
        return attempt.descending or not attempt.profile.thief
