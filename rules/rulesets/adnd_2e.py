"""AD&D 2E: the Survival Guide's procedure with its own tables."""

from rules.attempts import AttemptContext, build_modifiers
from rules.obstacles import Obstacle
from rules.profile import Armor, Race
from rules.route import Surface
from rules.ruleset_spec import RulesetSpec
from rules.rulesets.adnd_dsg import get_surface_modifier, is_too_sheer
from rules.rulesets.adnd_tables import get_table_row, select_by_wetness
from rules.rulesets.odnd_bx import NOT_ON_SHEER_WALLS
from rules.rulesets.percentile import Chance, PercentileRuleset, list_thief_modifiers

RACE_MODIFIERS: dict[Race, int] = {"dwarf": -10, "gnome": -15, "halfling": -15}
ARMOR_MODIFIERS: dict[Armor, int] = {
    "padded": -5,
    "studded": -5,
    "scale": -15,
    "chain": -15,
    "banded": -25,
    "splint": -25,
    "plate": -50,
    "full-plate": -50,
}
SURFACE_MODIFIERS: dict[Surface, int] = {"ledges": 40, "rope": 40, "tree": 40, "slope": 25, "rope-and-wall": 55}
WETNESS_MODIFIERS = (0, -25, -40)
# The book's factors of movement rate, in twelfths so that they stay whole.
RATE_TWELFTHS: dict[Surface, tuple[int, int, int]] = {
    "smooth": (3, 3, 0),
    "cracked": (6, 4, 3),
    "rough": (12, 4, 3),
    "ledges": (12, 6, 4),
    "rope": (12, 6, 4),
    "tree": (48, 36, 24),
    "slope": (36, 24, 12),
    "rope-and-wall": (24, 12, 6),
}


class SecondEdition(PercentileRuleset):
    default_spec = RulesetSpec(
        key="2e",
        title="AD&D 2E",
        aliases=("2nd edition", "second edition"),
        summary=(
            "Roll d100 once, at the start of each pitch: a thief under Climb Walls (60% untrained), "
            "anyone else under 40%.",
            "Easy surfaces add 25 to 55. Armour takes off 5 to 50, damp 25, slippery 40, and each step of load 5.",
            "Only thieves climb sheer walls.",
            "Anyone who fails can never climb that pitch, unless the GM allows another try.",
            "Feet a round go by surface and race, doubled for thieves. A rappel is +50 and 120 ft a round.",
        ),
        round_seconds=60,
    )
    fields = ("thief", "race", "armor", "load", "climb_walls")
    has_rappel_rule = True

    def get_chance(self, attempt: AttemptContext) -> Chance | Obstacle:
        profile, pitch = attempt.profile, attempt.pitch
        if is_too_sheer(attempt):
            return NOT_ON_SHEER_WALLS
        race = RACE_MODIFIERS.get(profile.race, 0)
        base = (
            list_thief_modifiers(profile, 60, race)
            if profile.thief
            else build_modifiers(("", 40), (profile.race, race))
        )
        extras = build_modifiers(
            get_surface_modifier(attempt, SURFACE_MODIFIERS),
            ("armour", ARMOR_MODIFIERS.get(profile.armor, 0)),
            (pitch.condition, select_by_wetness(WETNESS_MODIFIERS, pitch)),
            ("load", -5 * profile.load),
        )
        return Chance(base + extras)

    def get_rate(self, attempt: AttemptContext) -> int:
        movement = (6 if attempt.profile.is_short else 12) * (2 if attempt.profile.thief else 1)
        return select_by_wetness(RATE_TWELFTHS[get_table_row(attempt.pitch)], attempt.pitch) * movement // 12

    def is_failure_final(self, attempt: AttemptContext) -> bool:  # noqa: ARG002
        return True
