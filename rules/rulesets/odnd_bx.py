"""OD&D (Greyhawk) and B/X, which give thieves the same chance."""

from rules.attempts import AttemptContext, Modifier
from rules.obstacles import Obstacle
from rules.route import SHEER_SURFACES
from rules.ruleset_spec import RulesetSpec
from rules.rulesets.percentile import Chance, PercentileRuleset, list_thief_modifiers

NOT_ON_SHEER_WALLS = Obstacle("sheer-wall")


class ThievesOnlyRuleset(PercentileRuleset):
    """A book with no climbing rule for anyone else."""

    def get_thief_chance(self, attempt: AttemptContext) -> Chance:
        return Chance(list_thief_modifiers(attempt.profile, 86 + attempt.profile.level))

    def get_chance(self, attempt: AttemptContext) -> Chance | Obstacle | None:
        if attempt.pitch.surface in ("slope", "rope-and-wall"):
            return None
        if not attempt.profile.thief:
            return Obstacle("thieves-only")
        return self.get_thief_chance(attempt)


class OriginalEdition(ThievesOnlyRuleset):
    default_spec = RulesetSpec(
        key="odnd",
        title="OD&D",
        aliases=("0e", "original"),
        summary=(
            "A thief rolls d100 at or under 86 + level, once for each pitch. A failure falls from its midpoint.",
            "Anyone manages a slope, or a rope against a wall, without a roll. Otherwise only thieves climb.",
            "Surface and damp change nothing else.",
        ),
        round_seconds=60,
        max_flat_dice=0,
    )
    fields = ("thief", "climb_walls")


class BasicExpert(PercentileRuleset):
    default_spec = RulesetSpec(
        key="bx",
        title="B/X",
        aliases=("Basic", "Basic/Expert", "Moldvay", "OSE"),
        summary=(
            "A thief rolls d100 at or under 86 + level, 99 at most, for each 100 ft or part.",
            "Anyone else rolls d20 at or under Dexterity, and cannot climb sheer walls. A 1 passes and a 20 fails.",
            "A thief uses that roll instead where it is the better chance. A slope needs no roll.",
            "A failure falls from the middle of that stretch.",
        ),
        checks="100ft",
        round_seconds=60,
        max_flat_dice=0,
    )
    fields = ("thief", "climb_walls")

    def get_chance(self, attempt: AttemptContext) -> Chance | Obstacle | None:
        profile, surface = attempt.profile, attempt.pitch.surface
        if surface == "slope":
            return None
        chances = [Chance(list_thief_modifiers(profile, min(86 + profile.level, 99)))] if profile.thief else []
        if surface not in SHEER_SURFACES:
            chances.append(Chance((Modifier("DEX", profile.dexterity),), uses_d20=True))
        return max(chances, key=Chance.get_probability, default=NOT_ON_SHEER_WALLS)
