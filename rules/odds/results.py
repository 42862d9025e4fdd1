"""The results of the odds. This module must not import NumPy, since the bot's own process loads it."""

from typing import Literal

from rules.base import FrozenStruct
from rules.obstacles import Obstacle
from rules.plan import FollowStyle, Plan
from rules.rulesets.base import Ruleset
from rules.state import Climber

Method = Literal["exact", "simulated"]
Metric = Literal["down", "fell", "done"]
AdviceKind = Literal["pitons", "belay-from-above", "belayer", "rests", "no-armor", "no-load", "fixed-rope"]


class Odds(FrozenStruct):
    """One climber's attempt. `done`, `caught`, `fell` and `stuck` add up to 1, and only a certainty is 0 or 1."""

    name: str
    method: Method
    done: float
    caught: float
    fell: float
    stuck: float
    damage: float  # the mean over all attempts, not capped by hit points
    down: float  # deaths included
    dead: float
    injured: float
    rounds: float | None  # the mean among attempts that are done
    hp: int  # as the attempt begins
    lethal: int | None  # the least damage that kills outright, if any does
    risk: tuple[float, ...]  # the probability of falling from each position along the route
    damage_distribution: tuple[float, ...]  # by amount; the last entry is that much or more
    trials: int = 0
    margin: float = 0.0  # of a simulated probability, at 95% confidence
    bar: tuple[int, Obstacle] | None = None  # the pitch at which they are likeliest to be stuck, and why


class PartyOdds(FrozenStruct):
    all_up: float  # everyone reaches the end
    any_down: float  # someone reaches 0 hit points
    method: Method = "exact"
    margin: float = 0.0

    @property
    def score(self) -> float:
        """What the best plan maximizes."""
        return self.all_up - self.any_down


class PlanConstraints(FrozenStruct):
    """The parts of a plan that have been named. The search chooses the rest."""

    leader: str | None = None
    belayer: str | None = None
    has_no_belayer: bool = False
    piton_every: int | None = None
    follow: FollowStyle | None = None


class BestPlan(FrozenStruct):
    plan: Plan | None  # None if everyone does best to climb alone
    odds: PartyOdds


class FallOdds(FrozenStruct):
    damage: float
    down: float
    dead: float
    injured: float


class Advice(FrozenStruct):
    """What one change would do to one of a climber's probabilities. `change` is for display."""

    name: str
    kind: AdviceKind
    change: str
    metric: Metric
    before: float
    after: float
    piton_every: int = 0


def calculate_lethal_damage(ruleset: Ruleset, climber: Climber) -> int | None:
    return climber.hp + climber.profile.hp if ruleset.spec.fifth_edition else None
