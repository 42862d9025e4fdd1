"""One trial of a rope team through the engine, split so that its rare falls are not left to chance.

An *incident* is an attempt that ends in a fall or leaves the climber stuck. A trial plays one path without any, and
multiplies up the exact probability of that. The remaining probability goes to a few branches, each of which leaves the
path by a forced incident and then plays on with fair dice. Every weighted mean over these paths is unbiased.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Literal, NamedTuple, cast

from rules.attempts import AttemptContext, AttemptResult
from rules.base import replace
from rules.dice import DicePool, DiceSource, RandomDice, ReplayingDice
from rules.engine.context import StepContext
from rules.engine.queries import can_close_round
from rules.engine.rounds import close_round
from rules.engine.scene_runner import MAX_SCENE_ROUNDS
from rules.events import DamageDealt, Event, Landed
from rules.odds.kernels import normalize_attempt, restore_condition
from rules.odds.transitions import Branch, enumerate_round
from rules.odds.work_budget import charge_work
from rules.rulesets.base import Ruleset
from rules.state import Climb

BRANCH_COUNT = 6
SAMPLING_DIE_SIDES = 2**53 - 1
WORK_PER_TURN = 60
WORK_PER_HARM = 100

End = Literal["done", "caught", "fell", "stuck"]


class Outcome(NamedTuple):
    """How one climber's attempt ended."""

    end: End
    rounds: int
    damage: int
    is_down: bool
    is_dead: bool
    landed: Landed | None = None


class Path(NamedTuple):
    weight: float
    outcomes: dict[str, Outcome]  # by name


class _TeamState(NamedTuple):
    """A team between rounds."""

    climb: Climb
    outcomes: dict[str, Outcome]  # of those whose attempt has ended
    damage: Counter[str]

    @property
    def is_finished(self) -> bool:
        climb = self.climb
        has_ended = len(self.outcomes) == len(climb.climbers)
        return has_ended or climb.rounds >= MAX_SCENE_ROUNDS or not can_close_round(climb)


class _BranchPoint(NamedTuple):
    """An attempt on the main path, with what is needed to replay its round up to it."""

    climber_name: str
    probability: float  # that the first incident is here
    state: _TeamState
    dice_history: list[int | DicePool]
    attempt_index: int


class _AttemptTable(NamedTuple):
    """Every result of an attempt, with the incidents first."""

    branches: list[Branch]
    cumulative: list[float]  # the last is 1
    incident_chance: float


class _ConditionedRuleset:
    """Wraps `ruleset` for one round, and samples each attempt from its exact distribution.

    The attempts before `incident_index` have no incident, the one at it has one, and later ones are unconditioned.
    """

    def __init__(self, ruleset: Ruleset, dice: ReplayingDice, incident_index: int) -> None:
        self._ruleset, self._dice, self._incident_index = ruleset, dice, incident_index
        self.attempts: list[tuple[str, float, int]] = []  # the climber, the incident's chance, and the dice before it

    def __getattr__(self, name: str) -> object:
        return getattr(self._ruleset, name)

    def resolve_attempt(self, attempt: AttemptContext, _dice: DiceSource) -> AttemptResult:
        normalized = normalize_attempt(self._ruleset, attempt)
        branches, cumulative, chance = _build_attempt_table(self._ruleset, normalized)
        index = len(self.attempts)
        self.attempts.append((attempt.profile.name, chance, len(self._dice.history)))
        low = chance if index < self._incident_index else 0
        high = chance if index == self._incident_index else 1
        quantile = low + (high - low) * self._dice.roll(SAMPLING_DIE_SIDES) / SAMPLING_DIE_SIDES
        outcome, feet, condition = branches[bisect_left(cumulative, quantile, hi=len(branches) - 1)]
        return AttemptResult(outcome, feet, restore_condition(condition, normalized.condition, attempt.condition))


@lru_cache(maxsize=4096)
def _build_attempt_table(ruleset: Ruleset, attempt: AttemptContext) -> _AttemptTable:
    probabilities = enumerate_round(ruleset, attempt)
    conditions = {branch.condition for branch in probabilities}
    blocked = {each for each in conditions if ruleset.find_obstacle(replace(attempt, condition=each))}
    incidents = [branch for branch in probabilities if branch.outcome != "moved" or branch.condition in blocked]
    branches = list(dict.fromkeys([*incidents, *probabilities]))
    totals = list(accumulate(probabilities[branch] for branch in branches))
    cumulative = [total / totals[-1] for total in totals]
    return _AttemptTable(branches, cumulative, cumulative[len(incidents) - 1] if incidents else 0.0)


class TrialRunner:
    """Plays trials of `team`, a climb with one rope team and no reactions, and counts the turns that they take."""

    def __init__(self, team: Climb, rng: Random) -> None:
        self._start = _record_round(_TeamState(team, {}, Counter()), team, [])
        self._rng, self._dice = rng, RandomDice(rng)
        self.turn_count = 0

    def play_trial(self) -> list[Path]:
        """Return the main path and then its branches, whose weights add up to 1."""
        state, weight, points = self._start, 1.0, []
        while weight and not state.is_finished:
            dice = ReplayingDice(self._dice)
            next_state, attempts = self._play_round(state, dice, incident_index=len(state.climb.climbers))
            for index, (name, chance, dice_count) in enumerate(attempts):
                if weight * chance:
                    points.append(_BranchPoint(name, weight * chance, state, dice.history[:dice_count], index))
                weight *= 1 - chance
            state = next_state
        return [Path(weight, _list_outcomes(state)), *self._play_branches(points)]

    def _play_branches(self, points: list[_BranchPoint]) -> Iterator[Path]:
        """Yield branches from a systematic sample of `points`, which spreads them over climbers and heights."""
        if not points:
            return
        points.sort(key=lambda point: point.climber_name)
        cumulative = list(accumulate(point.probability for point in points))
        weight, offset = cumulative[-1] / BRANCH_COUNT, self._rng.random()
        for index in range(BRANCH_COUNT):
            point = points[bisect_right(cumulative, (index + offset) * weight, hi=len(points) - 1)]
            state, _ = self._play_round(point.state, ReplayingDice(self._dice, point.dice_history), point.attempt_index)
            while not state.is_finished:
                state, _ = self._play_round(state, ReplayingDice(self._dice), incident_index=-1)
            yield Path(weight, _list_outcomes(state))

    def _play_round(
        self, state: _TeamState, dice: ReplayingDice, incident_index: int
    ) -> tuple[_TeamState, list[tuple[str, float, int]]]:
        self.turn_count += len(state.climb.climbers)
        charge_work(WORK_PER_TURN * len(state.climb.climbers))
        context = StepContext(state.climb, dice)
        conditioned = _ConditionedRuleset(context.ruleset, dice, incident_index)
        context.ruleset = cast("Ruleset", conditioned)
        close_round(context)
        return _record_round(state, context.climb, context.events), conditioned.attempts


def _record_round(before: _TeamState, climb: Climb, events: list[Event]) -> _TeamState:
    """Return the state after a round that began in `before`, emitted `events` and ended in `climb`."""
    outcomes, damage = before.outcomes.copy(), before.damage
    for event in events:
        if isinstance(event, (DamageDealt, Landed)):
            name = event.climber_name
            charge_work(WORK_PER_HARM)
            damage = damage + Counter({name: event.damage})
            if isinstance(event, Landed) and name not in outcomes:
                end: End = "caught" if event.caught else "fell"
                outcomes[name] = Outcome(end, climb.rounds, damage[name], event.hp == 0, event.dead, event)
    for climber in climb.climbers:
        if climber.status != "climbing" and climber.name not in outcomes:
            amount, end = damage[climber.name], "done" if climber.status == "done" else "stuck"
            is_down, is_dead = amount > 0 and not climber.hp, amount > 0 and climber.dead
            outcomes[climber.name] = Outcome(end, climb.rounds, amount, is_down, is_dead)
    return _TeamState(climb, outcomes, damage)


def _list_outcomes(state: _TeamState) -> dict[str, Outcome]:
    """Return everyone's outcome. Whoever has none in `state` is stuck."""
    names = (climber.name for climber in state.climb.climbers)
    return {
        name: state.outcomes.get(name) or Outcome("stuck", state.climb.rounds, state.damage[name], False, False)
        for name in names
    }
