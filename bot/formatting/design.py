"""Formatting of the walls that `/route design` finds."""

from string import ascii_uppercase

from bot.formatting.hazards import format_hazard
from bot.formatting.plans import format_party_odds, format_plan
from bot.formatting.text import escape_markdown, format_feet, format_list, format_percent
from rules.odds.design_results import Design, RatedWall
from rules.route import Pitch
from rules.state import Climb


def label_candidates(design: Design) -> dict[str, RatedWall]:
    return dict(zip(ascii_uppercase, design.candidates, strict=False))


def format_target_risk(design: Design) -> str:
    return f"{design.target_risk * 100:.3g}%"


def format_wall_difficulty(pitch: Pitch) -> str:
    """Return what was chosen for the designed `pitch`, such as "DC 16" or "damp rock"."""
    if pitch.dc is not None:
        return f"DC {pitch.dc}"
    return pitch.surface if pitch.condition == "dry" else f"{pitch.condition} {pitch.surface}"


def format_wall_name(pitch: Pitch) -> str:
    hazard_names = (hazard.name.lower() for hazard in pitch.hazards)
    return ", ".join((format_feet(pitch.height), format_wall_difficulty(pitch), *hazard_names))


def format_design_heading(climb: Climb, design: Design) -> str:
    names = format_list([escape_markdown(climber.name) for climber in climb.climbers])
    return (
        f"### Walls with a {format_target_risk(design)} risk\n"
        f"-# That someone is knocked out, under the best plan for {names} · {escape_markdown(climb.ruleset.title)}"
    )


def format_candidate(letter: str, wall: RatedWall) -> str:
    plan = format_plan(wall.best.plan) if wall.best.plan else "Everyone climbs alone"
    title, hazards = f"**{letter} · {format_wall_name(wall.pitch)}**", map(format_hazard, wall.pitch.hazards)
    return "\n".join((title, *hazards, format_party_odds(wall.best.odds), f"-# {plan}"))


def format_no_fit(design: Design, height: int | None) -> str:
    """Explain why `design`, which was restricted to `height` if that is given, has no candidates."""
    verdict = f"**No wall {f'of {format_feet(height)} ' if height else ''}fits.**"
    nearest, other_height = design.nearest, "another `height` or " if height else ""
    if not any(column[0].is_climbable for column in design.columns):
        return f"{verdict} This party can hardly get up any under these rules. Try {other_height}other `rules`."
    if nearest:
        finding = f"The nearest is {format_wall_name(nearest.pitch)}, at {format_percent(nearest.risk)}."
    else:
        finding = "None that this party can get up would knock anyone out."
    return f"{verdict} {finding} Try {other_height}another `risk`."
