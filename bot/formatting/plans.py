"""Formatting of plans and of a party's odds."""

from bot.formatting.text import format_bold, format_feet, format_list, format_percent
from rules.odds.results import BestPlan, PartyOdds
from rules.plan import FollowStyle, Plan
from rules.route import Route
from rules.state import Climb

FOLLOW_LABELS: dict[FollowStyle, str] = {"belayed": "one at a time, belayed", "together": "together"}


def format_plan(plan: Plan, route: Route | None = None) -> str:
    """Describe `plan`. If `route` only descends, its leader goes last."""
    is_descent = route is not None and all(stage.rise < 0 for stage in route.stages)
    lead, follow = ("fixes a rope and goes last", "descend") if is_descent else ("leads", "follow the rope")
    pitons = f" with a piton every {format_feet(plan.piton_every)}" if plan.piton_every else ""
    belayer = f", {format_bold(plan.belayer)} belays" if plan.belayer else ""
    return f"{format_bold(plan.leader)} {lead}{pitons}{belayer}; the rest {follow} {FOLLOW_LABELS[plan.follow]}"


def format_party_odds(odds: PartyOdds, goal: str = "up") -> str:
    all_up, any_down = format_percent(odds.all_up), format_percent(odds.any_down)
    suffix = " (simulated)" if odds.method == "simulated" else ""
    return f"Everyone {goal} **{all_up}** · someone knocked out **{any_down}**{suffix}"


def format_goal(climb: Climb) -> str:
    """Return the words that follow "everyone" for a party that finishes `climb`."""
    if any(pitch.hidden for pitch in climb.route.pitches):
        return "through what is known"
    return "across" if not climb.route.top else "up" if climb.route.is_ascent else "down"


def list_omissions(climb: Climb) -> list[str]:
    """Return the sentences that name the parts of `climb` that its odds leave out."""
    omissions = {
        "hidden pitches": any(pitch.hidden for pitch in climb.route.pitches),
        "reactions such as Feather Fall": any(climber.profile.reactions for climber in climb.climbers),
    }
    subjects = format_list([subject for subject, is_omitted in omissions.items() if is_omitted])
    sentences = [f"{subjects[0].upper()}{subjects[1:]} are left out."] if subjects else []
    return [*sentences, "The slip or fall that awaits an answer is not counted."] if climb.suspension else sentences


def format_best_plan(climb: Climb, result: BestPlan) -> str:
    summary = f"{format_plan(result.plan, climb.route)}." if result.plan else _explain_no_plan(climb, result.odds)
    lines = [summary, format_party_odds(result.odds, format_goal(climb))]
    if omissions := list_omissions(climb):
        lines.append(f"-# {' '.join(omissions)}")
    return "\n".join(lines)


def _explain_no_plan(climb: Climb, odds: PartyOdds) -> str:
    if odds.all_up or len(climb.climbers) < 2:
        return "No plan does better than everyone climbing alone."
    return f"No plan gets everyone {format_goal(climb)} at a risk worth taking. With each climbing alone:"
