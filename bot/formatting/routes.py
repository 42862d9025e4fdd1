"""Formatting of routes and pitches."""

from bot.formatting.hazards import format_hazard
from bot.formatting.text import escape_markdown, format_count, format_feet, format_list
from rules.engine.queries import get_rigged_pitch
from rules.route import Pitch, Route, Surface
from rules.rulesets.base import Ruleset
from rules.state import Climb

SURFACE_DESCRIPTIONS: dict[Surface, str] = {
    "slope": "Too steep to walk",
    "rope-and-wall": "A rope, with a wall to brace against",
    "ledges": "Holds all the way",
    "tree": "Branches within reach",
    "rope": "A free-hanging rope or a pole",
    "rock": "A very rough, natural face",
    "rough": "A dungeon wall",
    "cracked": "Sheer, with a few cracks",
    "overhang": "Leaning out over the drop",
    "smooth": "Hardly a hold",
    "ladder": "No roll",
}
LEDGE_DESCRIPTIONS = {"none": "", "perch": "to a perch", "wide": "to a wide ledge"}


def format_route_title(route: Route) -> str:
    return escape_markdown(route.name) or f"{format_feet(route.length)} {'wall' if route.is_ascent else 'descent'}"


def format_route_outline(route: Route) -> str:
    traverse_length = route.length - route.top
    parts = (
        route.top and f"{format_feet(route.top)} {'by rappel' if route.direction == 'rappel' else route.direction}",
        traverse_length and f"{format_feet(traverse_length)} across",
        len(route.pitches) > 1 and format_count(len(route.pitches), "pitch", "pitches"),
        route.drop and f"over a {format_feet(route.drop)} drop",
    )
    return ", ".join(part for part in parts if part)


def format_difficulty(pitch: Pitch, ruleset: Ruleset) -> str:
    """Format the difficulty of `pitch` under `ruleset`, such as "rough, damp, DC 17"."""
    if pitch.hidden:
        return "unknown"
    dc = ruleset.get_dc(pitch.to_rope_surface() if pitch.roped else pitch)
    parts = (
        pitch.surface,
        pitch.condition != "dry" and pitch.condition,
        pitch.roped and "fixed rope",
        dc is not None and f"DC {dc}",
    )
    return ", ".join(part for part in parts if part)


def format_pitch(pitch: Pitch, ruleset: Ruleset) -> str:
    parts = (
        f"{format_feet(pitch.height)}{' traverse' if pitch.traverse else ''}",
        format_difficulty(pitch, ruleset),
        pitch.pitons and format_count(len(pitch.pitons), "fixed piton"),
        LEDGE_DESCRIPTIONS[pitch.ledge],
    )
    return ", ".join(part for part in parts if part)


def format_pitch_with_hazards(pitch: Pitch, ruleset: Ruleset) -> str:
    return " · ".join((format_pitch(pitch, ruleset), *list_hazard_texts(pitch)))


def list_hazard_texts(pitch: Pitch) -> list[str]:
    """Return the Markdown of each hazard of `pitch`, or none if it is hidden."""
    return [f"⚠️ {escape_markdown(format_hazard(hazard))}" for hazard in pitch.redact_hidden().hazards]


def get_displayed_pitch(climb: Climb, number: int) -> Pitch:
    """Return pitch `number` of `climb` with any rappel rope applied, so that it shows the effective DC."""
    return get_rigged_pitch(climb, climb.route.get_pitch(number))


def format_route_notices(climb: Climb) -> str:
    """Return the notices for the GM about `climb`'s route under its ruleset."""
    return " ".join(filter(None, (_format_unused_dcs(climb), climb.ruleset.get_route_notice(climb.route))))


def _format_unused_dcs(climb: Climb) -> str:
    """Return a notice that lists the pitches whose DCs `climb`'s ruleset ignores, or "" if there are none."""
    pitches = enumerate(climb.route.pitches, 1)
    numbers = [str(number) for number, pitch in pitches if pitch.dc is not None and not climb.ruleset.uses_dc]
    if not numbers:
        return ""
    pitch_list = f"pitch {numbers[0]}" if len(numbers) == 1 else f"pitches {format_list(numbers)}"
    return f"{climb.ruleset.title} has no DCs, so it goes by the surface of {pitch_list}."
