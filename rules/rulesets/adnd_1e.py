"""AD&D 1E, as the Players Handbook has it and as the Dungeon Masters Guide amends it."""

from rules.attempts import AttemptContext, Modifier
from rules.profile import Profile
from rules.route import Route
from rules.ruleset_spec import RulesetSpec
from rules.rulesets.adnd_tables import PHB_CLIMB_WALLS, PHB_RACE, RISK_MULTIPLIERS, get_dmg_rate, select_by_wetness
from rules.rulesets.odnd_bx import ThievesOnlyRuleset
from rules.rulesets.percentile import Chance, list_thief_modifiers


def list_phb_modifiers(profile: Profile) -> tuple[Modifier, ...]:
    return list_thief_modifiers(profile, PHB_CLIMB_WALLS[: profile.level][-1], PHB_RACE.get(profile.race, 0))


class PlayersHandbook(ThievesOnlyRuleset):
    default_spec = RulesetSpec(
        key="1e",
        title="AD&D 1E (PHB)",
        aliases=("AD&D", "1e PHB", "PHB", "1st edition"),
        summary=(
            "A thief rolls d100 at or under Climb Walls: 85% at level 1, 99% at level 10, adjusted for race.",
            "One check covers a pitch. A failure falls from its midpoint.",
            "Anyone manages a slope, or a rope against a wall, without a roll. Otherwise only thieves climb.",
        ),
        round_seconds=60,
    )
    fields = ("thief", "race", "climb_walls")

    def get_thief_chance(self, attempt: AttemptContext) -> Chance:
        return Chance(list_phb_modifiers(attempt.profile))


class DungeonMastersGuide(PlayersHandbook):
    default_spec = RulesetSpec(
        key="1e-dmg",
        title="AD&D 1E (DMG)",
        aliases=("DMG",),
        summary=(
            "A thief rolls d100 at or under Climb Walls every round. "
            "A failure falls from the middle of that round's feet.",
            "Damp doubles the chance to fail; slippery makes it tenfold. Most dungeon walls are damp.",
            "A round gains 3 to 24 ft, by surface and damp.",
            "Anyone manages a slope, or a rope against a wall, without a roll. Otherwise only thieves climb.",
        ),
        checks="round",
        round_seconds=60,
    )

    def get_thief_chance(self, attempt: AttemptContext) -> Chance:
        return Chance(list_phb_modifiers(attempt.profile), select_by_wetness(RISK_MULTIPLIERS, attempt.pitch))

    def get_rate(self, attempt: AttemptContext) -> int:
        return get_dmg_rate(attempt.pitch)

    def get_route_notice(self, route: Route) -> str:
        if any(not pitch.hidden and (pitch.surface, pitch.condition) == ("rough", "dry") for pitch in route.pitches):
            return "The DMG makes most dungeon walls damp, which doubles the chance to fall. A rough wall here is dry."
        return ""
