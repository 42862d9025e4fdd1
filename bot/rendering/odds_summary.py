"""Summary values shared by the odds chart and its alt text."""

from collections.abc import Sequence
from math import isclose
from typing import Literal

from rules.engine.queries import is_under_plan
from rules.odds.results import Odds
from rules.state import Climb, Status


def find_fixed_status(climb: Climb, odds: Odds) -> Status | Literal["waiting for a haul"] | None:
    """Return the status in which the climber of `odds` must end, or None if they can still finish or fall."""
    climber = climb.get_climber(odds.name)
    if not climber.is_conscious:
        return "dead" if climber.dead else "down"
    if climb.has_arrived(climber):
        return "done"
    # Simulated probabilities are smoothed, so they are never exactly 1.
    if not isclose(odds.stuck, 1) or any(odds.risk):
        return None
    is_follower = climb.plan and is_under_plan(climb, climber) and climber.name != climb.plan.leader
    return "waiting for a haul" if is_follower else "stuck"


def calculate_mean_risk(climb: Climb, party_odds: Sequence[Odds]) -> list[float]:
    """Return the fall probability at each position, averaged over those in `party_odds` who can finish or fall."""
    risks = [odds.risk for odds in party_odds if not find_fixed_status(climb, odds)]
    return [sum(values) / len(risks) for values in zip(*risks, strict=True)] or [0.0] * (climb.route.length + 1)


def get_headline_outcome(odds: Odds) -> tuple[Status, str, float]:
    """Return the badge, label and probability that lead the summary of `odds`.

    A stuck climber is also unhurt, so "unhurt" would read as success for one who is more likely stuck than done.
    """
    return ("stuck", "stuck", odds.stuck) if odds.stuck > odds.done else ("done", "unhurt", odds.damage_distribution[0])
