"""Crossing a pitch with hit points in the state, which hazards need.

Here a *span* is a flow over consecutive feet on which a round is the same. It is indexed by PROBABILITY or ROUNDS, then
by hit point row, then by foot. Spans are advanced in an order in which almost no round leads back to an earlier one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rules.attempts import ClimberCondition
from rules.base import replace
from rules.engine.hauling import HAUL_FEET_PER_ROUND
from rules.hazards import Hazard
from rules.odds.damage_distribution import Probabilities
from rules.odds.kernels import RoundKernel, get_kernel, get_stride
from rules.odds.strikes import MULTIPLICATIONS_PER_WORK_UNIT, StrikeTable, build_strike_table
from rules.odds.transitions import (
    PROBABILITY,
    ROUNDS,
    Branch,
    Crossing,
    Flows,
    RoundModel,
    add_flow,
    apply_retries,
    get_condition_order,
)
from rules.odds.work_budget import charge_work

# A state with less than this share of the pitch's probability cannot change a displayed figure.
NEGLIGIBLE_SHARE = 1e-15
WORK_PER_MOVE = 30
CELLS_PER_WORK_UNIT = 100
WORK_PER_FOOT = 3


class HazardModel(NamedTuple):
    """What a pitch's hazards meet."""

    hp: int
    row_count: int
    first_hazards: tuple[Hazard, ...]  # those of the climber's first turn
    starts_standing: bool
    counts_rounds: bool  # if not, spans omit ROUNDS, which halves the work, and the crossing's rounds mean nothing
    is_hauled: bool = False


class _Turn(NamedTuple):
    """The transitions of one span."""

    strikes: StrikeTable
    kernels: list[tuple[Probabilities, RoundKernel]]  # each matrix of `strikes.conscious`, and what follows it


def cross_with_hazards(model: RoundModel, hazard_model: HazardModel, arrivals: Flows) -> Crossing:
    """Return where `arrivals` end up on the pitch of `model`."""
    return _HazardChain(model, hazard_model).solve(arrivals)


def strike_on_entry(model: RoundModel, hazard_model: HazardModel, arrivals: Flows) -> tuple[Crossing, Flows]:
    """Strike `arrivals` with their first turn's hazards. Return what those end, and the flows that go on climbing."""
    return _HazardChain(model, hazard_model).strike_on_entry(arrivals)


class _HazardChain:
    def __init__(self, model: RoundModel, hazard_model: HazardModel) -> None:
        self._model, self._hazard_model, self._hp = model, hazard_model, hazard_model.hp
        self._crossing = Crossing(hazard_model.row_count, model.distance)
        self._downed = self._crossing.downed = np.zeros(hazard_model.row_count)
        # Where stamina counts the rounds, strides reach every foot, so all feet past the entry form one span.
        # Elsewhere the pace is fixed, and each of the few feet that it reaches is a span of its own.
        self._has_wall_span = model.ruleset.has_stamina and not hazard_model.is_hauled
        self._spans: dict[tuple[ClimberCondition, int], Probabilities] = {}  # by condition and first foot
        self._strike_tables: dict[object, StrikeTable] = {}
        self._kernels: dict[object, RoundKernel] = {}
        self._turns: dict[object, _Turn] = {}
        self._repeat_matrices: dict[object, Probabilities] = {}

    def solve(self, arrivals: Flows) -> Crossing:
        negligible = NEGLIGIBLE_SHARE * sum(arrival[PROBABILITY].sum() for arrival in arrivals.values())
        hazards = tuple(hazard for hazard in self._model.attempt.pitch.hazards if hazard.when == "round")
        for condition, arrival in self._remove_blocked(arrivals).items():
            span = arrival[: 1 + self._hazard_model.counts_rounds, :, None].copy()
            span[ROUNDS:] += span[PROBABILITY]
            self._play_turn(self._get_turn(condition, 0, self._hazard_model.first_hazards), condition, span, 0)
        while self._spans:
            condition, start = min(self._spans, key=lambda key: (get_condition_order(key[0]), key[1]))
            span = self._spans.pop((condition, start))
            if span[PROBABILITY].sum() <= negligible:
                continue
            if obstacle := self._get_kernel(condition, start).obstacle:
                self._crossing.add_blocked(condition, span.sum(axis=2), obstacle)
                continue
            turn = self._get_turn(condition, start, hazards)
            span = self._sum_repeated_rounds(turn, condition, span, start)
            self._play_turn(turn, condition, span, start, skips_repeats=True)
        for flows in (self._crossing.crossed, self._crossing.blocked):
            flows.update({condition: np.resize(flow, (2, flow.shape[1])) for condition, flow in flows.items()})
        return self._crossing

    def strike_on_entry(self, arrivals: Flows) -> tuple[Crossing, Flows]:
        hazards, climbing = self._hazard_model.first_hazards, self._remove_blocked(arrivals)
        if not hazards:
            return self._crossing, climbing
        struck: Flows = {}
        for condition, arrival in climbing.items():
            table = self._get_strike_table(condition, 0, hazards)
            self._record_harm(table, condition, arrival[:, :, None], 0)
            for outcome, matrix in table.conscious.items():
                flow, struck_condition = arrival @ matrix.T, replace(condition, effects=outcome.effects)
                if not outcome.is_dislodged:
                    add_flow(struck, struck_condition, flow)
                    continue
                flow[ROUNDS] += flow[PROBABILITY]
                for branch, share in self._list_fall_branches(struck_condition):
                    if branch.outcome == "moved":
                        add_flow(struck, branch.condition, share * flow)
                    else:
                        self._record_stop(branch, share * flow[:, :, None], 0)
        return self._crossing, {condition: flow for condition, flow in struck.items() if flow.any()}

    def _remove_blocked(self, arrivals: Flows) -> Flows:
        """Record those of `arrivals` who cannot try the pitch, and return the rest."""
        climbing = {}
        for condition, arrival in arrivals.items():
            if obstacle := self._get_kernel(condition, 0).obstacle:
                self._crossing.add_blocked(condition, arrival, obstacle)
            else:
                climbing[condition] = arrival
        return climbing

    def _play_turn(
        self, turn: _Turn, condition: ClimberCondition, span: Probabilities, start: int, *, skips_repeats: bool = False
    ) -> None:
        """Advance `span` by `turn`. If `skips_repeats`, it includes already the rounds that lead back into it."""
        self._record_harm(turn.strikes, condition, span, start)
        for matrix, (_, stops, strides) in turn.kernels:
            charge_work(span.size * len(matrix) / MULTIPLICATIONS_PER_WORK_UNIT)
            struck = matrix @ span
            for branch, probability in stops:
                self._record_stop(branch, probability * struck, start)
            for next_condition, stride in strides:
                charge_work(WORK_PER_MOVE + span.size / CELLS_PER_WORK_UNIT)
                first = span.shape[2] if skips_repeats and next_condition == condition else 0
                if self._has_wall_span:
                    if (moved := stride.move_flow(struck)[:, :, first:]).size:
                        self._add_span(next_condition, moved, start + first)
                    continue
                for feet in stride.probabilities.nonzero()[0].tolist():
                    if feet >= first:
                        self._add_span(next_condition, stride.probabilities[feet] * struck, start + feet)

    def _sum_repeated_rounds(
        self, turn: _Turn, condition: ClimberCondition, span: Probabilities, start: int
    ) -> Probabilities:
        """Return `span` summed over every round that is spent in it, with the time of each round counted."""
        repeats = [
            (matrix, stride.probabilities)
            for matrix, kernel in turn.kernels
            for next_condition, stride in kernel.strides
            if next_condition == condition
        ]
        # Rounds that gain no ground form a geometric series of matrices.
        stays = [(matrix, float(probabilities[0])) for matrix, probabilities in repeats if probabilities[0]]
        series = self._sum_series(stays) if stays else None
        advances = [
            (matrix, each[:0:-1]) for matrix, each in repeats if len(each) > 1 and self._has_wall_span and start
        ]
        if advances:
            span = np.pad(span, ((0, 0), (0, 0), (0, self._crossing.distance - start - span.shape[2])))
            work_per_foot = WORK_PER_FOOT + len(span[0]) ** 2 / 5000
            charge_work(work_per_foot * len(span) * span.shape[2])

        def sum_visits(inflow: Probabilities) -> Probabilities:
            visits = inflow if series is None else series @ inflow
            for matrix, reversed_stride in advances:  # at most one, since only a climbing roll gains ground
                visits = _propagate_visits(visits, matrix if series is None else series @ matrix, reversed_stride)
            return visits

        span[PROBABILITY] = sum_visits(span[PROBABILITY])
        if self._hazard_model.counts_rounds:
            span[ROUNDS] = sum_visits(span[ROUNDS] + span[PROBABILITY])
        return span

    def _sum_series(self, terms: Sequence[tuple[Probabilities, float]]) -> Probabilities:
        """Return 1 + M + M² + …, where M is the sum of the matrices in `terms`, each times its probability."""
        key = tuple((id(matrix), probability) for matrix, probability in terms)  # `_strike_tables` keeps them alive
        if key not in self._repeat_matrices:
            power = np.sum([probability * matrix for matrix, probability in terms], axis=0)
            series = np.eye(len(power)) + power
            # The product (1 + M)(1 + M²)(1 + M⁴)…, until a factor adds nothing.
            while (power := power @ power).max() > NEGLIGIBLE_SHARE:
                charge_work(15 + 2 * len(power) ** 3 / MULTIPLICATIONS_PER_WORK_UNIT)
                series += series @ power
            self._repeat_matrices[key] = series
        return self._repeat_matrices[key]

    def _get_turn(self, condition: ClimberCondition, start: int, hazards: tuple[Hazard, ...]) -> _Turn:
        key = (condition, start if self._model.ruleset.checks_by_distance else start > 0, hazards)
        if key not in self._turns:
            table, kernels = self._get_strike_table(condition, start, hazards), []
            for outcome, matrix in table.conscious.items():
                struck = replace(condition, effects=outcome.effects)
                kernel = self._build_fall_kernel(struck) if outcome.is_dislodged else self._get_kernel(struck, start)
                kernels.append((matrix, kernel))
            self._turns[key] = _Turn(table, kernels)
        return self._turns[key]

    def _get_strike_table(self, condition: ClimberCondition, start: int, hazards: tuple[Hazard, ...]) -> StrikeTable:
        condition = ClimberCondition(condition.exhaustion, effects=condition.effects)
        is_secure = self._is_secure(start) or not any(hazard.dislodge for hazard in hazards)
        if (key := (condition, is_secure, hazards)) not in self._strike_tables:
            attempt, hazards = self._model.build_attempt(condition, 0), hazards or (Hazard(dislodge=False),)
            table = build_strike_table(self._model.ruleset, attempt, hazards, self._hp, is_secure=is_secure)
            self._strike_tables[key] = table
        return self._strike_tables[key]

    def _get_kernel(self, condition: ClimberCondition, start: int) -> RoundKernel:
        model = self._model
        if self._hazard_model.is_hauled:
            feet = model.distance if model.ruleset.has_minute_rounds else HAUL_FEET_PER_ROUND
            return RoundKernel(None, [], [(condition, get_stride((feet, 1.0)))])
        key = (condition, start if model.ruleset.checks_by_distance else 0)
        if key not in self._kernels:
            self._kernels[key] = get_kernel(model, *key)
        return self._kernels[key]

    def _build_fall_kernel(self, condition: ClimberCondition) -> RoundKernel:
        branches = self._list_fall_branches(condition)
        stops = [(branch, share) for branch, share in branches if branch.outcome == "fell"]
        retries = [
            (branch.condition, get_stride((0, share))) for branch, share in branches if branch.outcome == "moved"
        ]
        return RoundKernel(None, stops, retries)

    def _list_fall_branches(self, condition: ClimberCondition) -> list[tuple[Branch, float]]:
        """Return how the round of a dislodged climber in `condition` can end."""
        fall = Branch("fell", 0, replace(condition, checked_distance=0))
        return list(apply_retries(self._model.ruleset, {fall: 1}, self._model.retry_chance).items())

    def _is_secure(self, start: int) -> bool:
        return self._hazard_model.is_hauled or (start == 0 and self._hazard_model.starts_standing)

    def _record_harm(self, table: StrikeTable, condition: ClimberCondition, span: Probabilities, start: int) -> None:
        """Record the damage that `table` deals to `span`, and those whom it knocks out."""
        charge_work(WORK_PER_MOVE)
        self._crossing.hazard_damage += float((table.mean_damage @ span[PROBABILITY]).sum())
        incapacitated = table.incapacitated @ span[PROBABILITY]
        if self._is_secure(start):
            self._downed[self._hp :] += incapacitated.sum(axis=1)
        else:
            self._crossing.get_falls(condition.exhaustion)[self._hp :, start : start + span.shape[2]] += incapacitated

    def _record_stop(self, branch: Branch, span: Probabilities, start: int) -> None:
        if branch.outcome == "balked":
            self._crossing.add_blocked(branch.condition, span.sum(axis=2))
            return
        first = start + branch.feet
        self._crossing.get_falls(branch.condition.exhaustion)[:, first : first + span.shape[2]] += span[PROBABILITY]

    def _add_span(self, condition: ClimberCondition, flow: Probabilities, start: int) -> None:
        """Add `flow`, which begins `start` feet in, to the spans that it overlaps and to those who have crossed."""
        on_pitch_count = max(self._crossing.distance - start, 0)
        if on_pitch_count < flow.shape[2]:
            add_flow(self._crossing.crossed, condition, flow[:, :, on_pitch_count:].sum(axis=2))
            flow = flow[:, :, :on_pitch_count]
        if start == 0 and flow.shape[2] > 1:
            self._add_span(condition, flow[:, :, :1], 0)
            flow, start = flow[:, :, 1:], 1
        if not flow.size:
            return
        if (earlier := self._spans.get((condition, start))) is not None:
            flow, narrower = (flow, earlier) if flow.shape[2] > earlier.shape[2] else (earlier, flow)
            flow[:, :, : narrower.shape[2]] += narrower
        self._spans[condition, start] = flow


def _propagate_visits(inflow: Probabilities, matrix: Probabilities, reversed_stride: Probabilities) -> Probabilities:
    """Return `inflow`, by row and foot, plus every later visit of climbers who move by `matrix` and a stride.

    `reversed_stride` holds the probability of gaining n, …, 2, 1 ft.
    """
    reach = len(reversed_stride)
    visits = np.zeros((reach + inflow.shape[1], len(inflow)))
    visits[reach:] = inflow.T
    for foot in range(reach + 1, len(visits)):
        visits[foot] += matrix.dot(reversed_stride.dot(visits[foot - reach : foot]))
    return visits[reach:].T
