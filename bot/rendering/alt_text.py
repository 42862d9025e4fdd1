"""Alt text for each image. Climbers are identified by number and name, as on the card."""

from collections.abc import Mapping, Sequence

from bot.formatting.text import format_count, format_feet, format_percent, truncate_text
from bot.rendering.labels import PitchLabel
from bot.rendering.odds_summary import find_fixed_status, get_headline_outcome
from bot.rendering.status import describe_status
from rules.events import Landed
from rules.odds.results import BestPlan, Odds
from rules.route import Pitch
from rules.rulesets import get_ruleset
from rules.state import Climb, Climber

_MAX_DESCRIBED_PITCHES = 4
_HEADINGS = {"up": "A climb", "down": "A descent", "rappel": "A rappel"}


def format_wall_alt_text(climb: Climb, falls: Sequence[Landed], risk: Sequence[float]) -> str:
    """Describe `climb`, `falls` and `risk` in order of importance, because the text may be truncated."""
    sentences = [_format_route(climb)]
    sentences += [_format_climber(climb, climber) for climber in climb.climbers]
    for fall in falls:
        ending = "and was caught at" if fall.caught else "to"
        sentences.append(
            f"{_shorten_name(fall.climber_name)} fell {format_feet(fall.feet)} {ending} {format_feet(fall.height)}"
        )
    if any(risk):
        sentences.append(_format_risk(climb, risk))
    pitches = climb.route.pitches
    descriptions = [_format_pitch(climb, pitch) for pitch in pitches[:_MAX_DESCRIBED_PITCHES]]
    if omitted_count := len(pitches) - len(descriptions):
        descriptions.append(format_count(omitted_count, "more pitch", "more pitches"))
    sentences.append(f"The route is {'; then '.join(descriptions)}")
    if climb.pitons:
        sentences.append(f"It has {format_count(len(climb.pitons), 'piton')}")
    return join_sentences(sentences)


def format_odds_alt_text(climb: Climb, party_odds: Sequence[Odds], risk: Sequence[float]) -> str:
    sentences = [f"{_format_route(climb)}, above a chart of damage against hit points", _format_risk(climb, risk)]
    for odds in party_odds:
        if status := find_fixed_status(climb, odds):
            sentences.append(f"{_format_numbered_name(climb, odds.name)} is {status}")
            continue
        _, label, probability = get_headline_outcome(odds)
        outcomes = f"{label} {format_percent(probability)}, down {format_percent(odds.down)}"
        dead = f", dead {format_percent(odds.dead)}" if odds.dead else ""
        sentences.append(f"{_format_numbered_name(climb, odds.name)}, {odds.hp} hp: {outcomes}{dead}")
    return join_sentences(sentences)


def format_plan_comparison_alt_text(climb: Climb, plans: Mapping[str, BestPlan]) -> str:
    rows = (
        f"{get_ruleset(key, climb.options).title}: {format_percent(best.odds.all_up)}, "
        f"{format_percent(best.odds.any_down)}"
        for key, best in plans.items()
    )
    heading = "A chart of the chances that everyone gets up, and that someone is knocked out, under each best plan"
    return join_sentences([heading, *rows])


def join_sentences(sentences: Sequence[str]) -> str:
    return " ".join(f"{sentence}." for sentence in sentences)


def _shorten_name(name: str) -> str:
    return truncate_text(name, 16)


def _format_numbered_name(climb: Climb, name: str) -> str:
    return f"{climb.get_token_number(name)} {_shorten_name(name)}"


def _format_route(climb: Climb) -> str:
    route = climb.route
    heading = _HEADINGS[route.direction] if route.top else "A traverse"
    drop = f" over a drop of {format_feet(route.drop)}" if route.drop else ""
    return f"{route.name + ': ' + heading.lower() if route.name else heading} of {format_feet(route.length)}{drop}"


def _format_climber(climb: Climb, climber: Climber) -> str:
    position = _format_position(climb, climber.position, climber.depth_below_foot)
    return f"{_format_numbered_name(climb, climber.name)} is {describe_status(climb, climber)} {position}"


def _format_position(climb: Climb, position: int, depth_below_foot: int = 0) -> str:
    if depth_below_foot:
        return f"{format_feet(depth_below_foot)} below the foot"
    leg, height = climb.route.locate_pitch(position), climb.route.get_height(position)
    return (
        f"at {format_feet(height)}, {format_feet(leg.along)} across"
        if leg.pitch.traverse
        else f"at {format_feet(height)}"
    )


def _format_risk(climb: Climb, risk: Sequence[float]) -> str:
    if not any(risk):
        return "No fall is possible"
    return f"The likeliest place to fall from is {_format_position(climb, risk.index(max(risk)))}"


def _format_pitch(climb: Climb, pitch: Pitch) -> str:
    label = PitchLabel.from_pitch(climb, pitch)
    details = [
        "hidden in fog" if pitch.hidden else pitch.surface,
        "" if pitch.condition == "dry" else pitch.condition,
        "fixed rope" if label.roped else "",
        "" if label.dc is None else f"DC {label.dc}",
        *(f"hazard: {name}" for name in label.hazard_names),
    ]
    ledge = {"none": "", "perch": " to a perch", "wide": " to a wide ledge"}[pitch.ledge]
    return (
        f"{format_feet(pitch.height)}{' across' if pitch.traverse else ''} ({', '.join(filter(None, details))}){ledge}"
    )
