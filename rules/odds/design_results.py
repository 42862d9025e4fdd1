"""The results of a wall design. This module must not import NumPy, since the bot's own process loads it."""

from math import inf
from typing import NamedTuple

from rules.hazards import Hazard
from rules.odds.results import BestPlan, PartyOdds
from rules.route import Pitch

# A wall fits if its risk is within this factor of the target, and within this difference.
MAX_RISK_RATIO = 1.4
MAX_RISK_DIFFERENCE = 0.05
MIN_DISTINCT_ALL_UP_DIFFERENCE = 0.05
MIN_SUCCESS_RATE = 0.5


class Rockfall(NamedTuple):
    """The adjustable parameters of the hazard that a design adds to a wall that is too safe."""

    dice_count: int
    chance: int

    def build_hazard(self) -> Hazard:
        return Hazard("Rockfall", "enter", self.chance, ("dex", 13), f"{self.dice_count}d6", half=True)


class RatedWall(NamedTuple):
    pitch: Pitch
    best: BestPlan
    rockfall: Rockfall | None = None  # the source of the hazard on `pitch`

    @property
    def risk(self) -> float:
        return self.best.odds.any_down

    @property
    def is_climbable(self) -> bool:
        return is_climbable(self.best.odds)

    def calculate_risk_ratio(self, target_risk: float) -> float:
        """Return the factor, at least 1, by which `risk` differs from `target_risk`. It is infinite if unclimbable."""
        return max(self.risk / target_risk, target_risk / self.risk) if self.risk and self.is_climbable else inf

    def fits_risk(self, target_risk: float, max_ratio: float = MAX_RISK_RATIO) -> bool:
        is_near = abs(self.risk - target_risk) <= MAX_RISK_DIFFERENCE
        return is_near and self.calculate_risk_ratio(target_risk) <= max_ratio

    def resembles_wall(self, other: "RatedWall") -> bool:
        """Return whether `other` has the same height, presence of a rockfall and leader, and a similar `all_up`."""
        keys = {
            (wall.pitch.height, bool(wall.rockfall), wall.best.plan and wall.best.plan.leader) for wall in (self, other)
        }
        return len(keys) == 1 and abs(self.best.odds.all_up - other.best.odds.all_up) < MIN_DISTINCT_ALL_UP_DIFFERENCE


class Design(NamedTuple):
    target_risk: float
    heights: tuple[int, ...]  # of the grid's rows, ascending
    columns: tuple[tuple[RatedWall, ...], ...]  # easiest first; each ends early at its first unclimbable wall
    candidates: tuple[RatedWall, ...]  # plain walls first, then the shortest
    nearest: RatedWall | None  # the wall whose risk is nearest to `target_risk`, of those that carry any


def is_climbable(odds: PartyOdds) -> bool:
    """Return whether everyone arrives in `MIN_SUCCESS_RATE` of the attempts that knock no one out."""
    return odds.all_up > 0 and odds.all_up >= MIN_SUCCESS_RATE * (1 - odds.any_down)
