"""Formatting of odds, advice and ruleset comparisons."""

from collections.abc import Iterator, Mapping, Sequence

from bot.formatting.checks import Detail
from bot.formatting.events import format_landing
from bot.formatting.plans import format_goal, format_party_odds, format_plan, list_omissions
from bot.formatting.routes import (
    format_difficulty,
    format_route_notices,
    format_route_outline,
    format_route_title,
    get_displayed_pitch,
)
from bot.formatting.text import (
    count_characters,
    escape_markdown,
    format_bold,
    format_count,
    format_feet,
    format_list,
    format_percent,
)
from rules.events import Landed
from rules.odds.results import Advice, BestPlan, FallOdds, Odds, PartyOdds
from rules.options import FallStyle
from rules.rulesets import get_ruleset
from rules.state import Climb

MAX_ODDS_LENGTH = 3_600
LAST_PARTY_NOTE = "-# For the last party to climb here. Name a `climber` to ask about someone else."
METRIC_LABELS = {"down": "to be knocked out", "fell": "to fall", "done": "to make it"}


def format_odds(
    climb: Climb,
    party_odds: PartyOdds,
    climber_odds: Sequence[Odds],
    advice: Sequence[Advice],
    suggested: BestPlan | None,
    *,
    with_image: bool,
) -> str:
    """Format the odds, `advice` and the `suggested` plan. `climb` must be redacted."""
    has_hidden_pitch = any(pitch.hidden for pitch in climb.route.pitches)
    heading = f"### The odds · {format_route_title(climb.route)}\n-# {_format_wall(climb)} · {climb.ruleset.title}"
    start = "where each climber is" if any(climber.position for climber in climb.climbers) else "the start"
    notes = [f"One attempt from {start}, up to the first fall.", format_route_notices(climb)]
    if with_image and len(climber_odds) > 1:
        notes.append("The risk shown on the wall is the mean for those who can move.")
    notes += list_omissions(climb)
    if simulated := [odds for odds in climber_odds if odds.trials]:
        trials, margin = min(odds.trials for odds in simulated), max(odds.margin for odds in simulated)
        notes.append(
            f"Rope teams are simulated: {trials:,} climbs, good to ±{margin * 100:.1f} points. The rest is exact."
        )
    party_lines = [format_party_odds(party_odds, format_goal(climb))] if len(climb.climbers) > 1 else []
    if climb.plan:
        party_lines.append(f"-# The plan: {format_plan(climb.plan, climb.route)}.")
        notes.append("A follower's figure assumes that the leader has fixed the rope.")
    footer = f"-# {' '.join(filter(None, notes))}"
    advice = filter_advice(advice, suggests_plan=suggested is not None)
    barred = [odds for odds in climber_odds if _is_barred(climb, odds)]
    grouped = barred if len(barred) > 1 else []
    for compact in (False, True):
        lines = [
            _format_climber_odds(climb, odds, has_hidden_pitch, compact) for odds in climber_odds if odds not in grouped
        ]
        if grouped:
            lines.append(_format_barred_group(climb, grouped))
        if advice or suggested:
            lines.append("**What would help most**")
        if suggested and suggested.plan:
            change = f"{format_percent(party_odds.all_up)} → {format_percent(suggested.odds.all_up)}"
            plan_text = format_plan(suggested.plan, climb.route)
            lines.append(f"- A plan: {change} to get everyone {format_goal(climb)}. {plan_text}")
        lines += _format_advice(advice[:2] if compact else advice, has_hidden_pitch, with_names=len(climber_odds) > 1)
        text = "\n".join((heading, *party_lines, *lines, footer))
        if count_characters(text) <= MAX_ODDS_LENGTH:
            break
    return text


def filter_advice(advice: Sequence[Advice], *, suggests_plan: bool) -> list[Advice]:
    """Return `advice`, without fixed ropes if `suggests_plan`, since the leader of a plan fixes one."""
    return [suggestion for suggestion in advice if not (suggests_plan and suggestion.kind == "fixed-rope")]


def _format_wall(climb: Climb) -> str:
    outline = format_route_outline(climb.route)
    if len(climb.route.pitches) > 1:
        return outline
    return f"{outline} · {format_difficulty(get_displayed_pitch(climb, 1), climb.ruleset)}"


def _is_barred(climb: Climb, odds: Odds) -> bool:
    obstacle = climb.get_climber(odds.name).obstacle
    return odds.stuck == 1 and obstacle is not None and obstacle.is_barred


def _format_barred_group(climb: Climb, barred: Sequence[Odds]) -> str:
    """Format one line for all of `barred`, with the obstacle of the first."""
    names = format_list([_format_name(climb, odds.name) for odds in barred])
    first = climb.get_climber(barred[0].name)
    reason = f": {escape_markdown(first.name)}, for one, {first.obstacle.format_reason()}" if first.obstacle else ""
    return f"{names} cannot climb this unaided{reason}."


def _format_name(climb: Climb, name: str) -> str:
    return f"`{climb.get_token_number(name)}` {format_bold(name)}"


def _format_climber_odds(climb: Climb, odds: Odds, has_hidden_pitch: bool, compact: bool) -> str:
    climber = climb.get_climber(odds.name)
    name = _format_name(climb, odds.name)
    if not climber.is_conscious:
        return f"{name} is {climber.status}."
    if climb.has_arrived(climber):
        return f"{name} has finished."
    if odds.stuck == 1 and climber.obstacle and not compact:
        return climber.obstacle.format_sentence(name)
    duration = f", in about {format_count(round(odds.rounds), 'round')}" if odds.rounds and not has_hidden_pitch else ""
    outcomes = {"a fall": odds.fell, "a caught fall": odds.caught, "stuck": odds.stuck}
    consequences = {"knocked out": odds.down, "killed outright": odds.dead, "injured": odds.injured}
    percentages = {
        label: format_percent(probability) for label, probability in (outcomes | consequences).items() if probability
    }
    negligible = [label for label, percentage in percentages.items() if percentage.startswith("<")]
    risks = [f"{label} {percentage}" for label, percentage in percentages.items() if label not in negligible]
    if odds.damage >= 0.05:
        risks.append(f"mean damage {odds.damage:,.1f}")
    if set(negligible) - {"stuck"}:  # a negligible chance of being stuck is not worth a line of its own
        risks.append(f"under 0.1%: {', '.join(negligible)}")
    goal = _get_metric_label("done", has_hidden_pitch)
    headline = f"{name}: **{format_percent(odds.done)}** {goal}{duration}{' (simulated)' if odds.trials else ''}"
    details = [" · ".join(risks)] if risks else []
    if odds.bar and not compact:
        details.append(f"At pitch {odds.bar[0]}, {odds.bar[1].format_sentence(escape_markdown(odds.name))}")
    return "\n> ".join((headline, *details))


def _format_advice(advice: Sequence[Advice], has_hidden_pitch: bool, *, with_names: bool) -> Iterator[str]:
    for suggestion in advice:
        change = f"{escape_markdown(suggestion.name)}, with {suggestion.change}" if with_names else suggestion.change
        label = _get_metric_label(suggestion.metric, has_hidden_pitch)
        yield f"- {change}: {format_percent(suggestion.before)} → {format_percent(suggestion.after)} {label}"


def _get_metric_label(metric: str, has_hidden_pitch: bool) -> str:
    return "to get through what is known" if metric == "done" and has_hidden_pitch else METRIC_LABELS[metric]


def format_comparison(climb: Climb, plans: Mapping[str, BestPlan], solo_odds: Mapping[str, Sequence[Odds]]) -> str:
    """Format `plans` by ruleset key. `solo_odds` has each climber's unaided odds, for the keys whose plan has 0%."""
    lines = []
    for key, best in plans.items():
        title = format_bold(get_ruleset(key, climb.options).title)
        details = [f"{escape_markdown(best.plan.leader)} leads"] if best.plan else []
        if best.odds.any_down:
            details.append(f"knocked out {format_percent(best.odds.any_down)}")
        reason = _format_failure_reason(solo_odds[key]) if key in solo_odds else " · ".join(details)
        lines.append(f"{title}: **{format_percent(best.odds.all_up)}**" + (f"\n-# {reason}" if reason else ""))
    notes = [
        f"The chance to get everyone {format_goal(climb)} under each edition's best plan, starting fresh.",
        *list_omissions(climb),
    ]
    if any(pitch.dc is not None for pitch in climb.route.pitches):
        notes.append("Rulesets without DCs go by the surface.")
    heading = f"### Every edition · {format_route_title(climb.route)}\n-# {_format_wall(climb)}"
    party = format_list([escape_markdown(climber.name) for climber in climb.climbers])
    return "\n".join((heading, f"For {party}", *lines, f"-# {' '.join(notes)}"))


def _format_failure_reason(solo_odds: Sequence[Odds]) -> str:
    """Return why a party with `solo_odds` has no chance: the obstacle of the blocked climber who gets furthest."""
    blocked = [odds for odds in solo_odds if not odds.done]
    bars = [(odds.bar[0], odds.name, odds.bar[1]) for odds in blocked if odds.bar]
    if not bars:
        return "Not everyone is fit to get there."
    _, name, obstacle = max(bars, key=lambda bar: (bar[0], bar[2].actual))
    reason = f"{escape_markdown(name)} {obstacle.format_reason()}"
    if len(solo_odds) == 1:
        return f"{reason}."
    return f"No one can lead: {reason}." if len(blocked) == len(solo_odds) else f"{reason}, and no plan helps."


def format_single_fall(landed: Landed, odds: FallOdds, style: FallStyle) -> str:
    """Format `landed`, a fall outside a climb, and its `odds`. Hit points are shown only if it names a climber."""
    parts = [f"Mean damage {odds.damage:,.1f}"] if odds.damage else []
    if odds.injured:
        parts.append(f"{format_percent(odds.injured)} to leave a lasting injury")
    if landed.climber_name and odds.damage:
        parts.append(
            f"{format_percent(odds.down)} to knock out {escape_markdown(landed.climber_name)} at {landed.hp_before} hp"
        )
    if landed.climber_name and odds.dead:
        parts.append(f"{format_percent(odds.dead)} to kill outright")
    heading = f"### A {format_feet(landed.feet)} fall · {style}"
    return "\n".join((heading, format_landing(landed, Detail.DICE), " · ".join(parts))).strip()
