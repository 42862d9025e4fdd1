"""The search for one-pitch walls on which a party's best plan has a given risk of a knockout.

A *difficulty* is a `Pitch` whose height is ignored. Solo odds, which are cheap, select the difficulties. Every figure
in the result is that of `find_best_plan`.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from math import ceil, inf

from rules import limits
from rules.base import replace
from rules.odds.design_results import Design, RatedWall, Rockfall, is_climbable
from rules.odds.plan_odds import calculate_solo_odds, find_best_plan
from rules.odds.scenarios import reset_climb
from rules.odds.work_budget import WorkLimitError, limit_work
from rules.route import Pitch, Route, Surface, Wetness
from rules.state import Climb

CANDIDATE_COUNT = 3
GRID_HEIGHTS = (50, 100, 200, 300, 500)
SHORT_HEIGHTS = (20, 30)  # for a party that can climb few of the grid's walls
COLUMN_COUNT = 4
MAX_DIFFICULTIES = 7
HEIGHT_STEP = 10
MAX_REFINEMENTS = 3
CONVERGED_RISK_RATIO = 1.15
# Risk grows roughly as this power of height, so its root can be interpolated linearly.
RISK_EXPONENT = 3

# The first guess: a rockfall sized to the frailest climber, which has about this risk if it always strikes.
HP_PER_ROCKFALL_DIE = 4
TYPICAL_ROCKFALL_RISK = 0.14
ROCKFALL_DICE_GROWTH = 1.2
MAX_ROCKFALL_DICE = 40
ROCKFALL_CHANCE_BACKOFF = 0.8

# Of difficulties with equal odds, the first is kept.
SURFACES: tuple[Surface, ...] = ("rough", "rock", "ledges", "cracked", "overhang", "smooth")
CONDITIONS: tuple[Wetness, ...] = ("dry", "damp", "slippery")


@limit_work()
def design_walls(climb: Climb, target_risk: float, height: int | None = None) -> Design:
    """Return a grid of walls for the party and rules of `climb`, and those nearest to `target_risk`.

    Where too few plain walls fit, safer ones get a rockfall. If `height` is given, every candidate has that height,
    and the grid adds half and double for comparison. Those, and tuning, are omitted if the work budget ends.
    """
    search = _WallSearch(climb, target_risk)
    difficulties = search.list_difficulties(height or GRID_HEIGHTS[0])
    if height:
        walls = [search.rate_wall(difficulty, height) for difficulty in difficulties]
        nearest_walls = search.sort_by_fit(walls[::-1])[:COLUMN_COUNT]
        columns: list[tuple[RatedWall, ...]] = [(wall,) for wall in walls if wall in nearest_walls]
        heights: tuple[int, ...] = (height,)
        with suppress(WorkLimitError):
            all_heights = tuple(sorted({max(height // 2, 1), height, min(height * 2, limits.MAX_ROUTE_FEET)}))
            columns, heights = [search.rate_column(wall.pitch, all_heights) for (wall,) in columns], all_heights
    else:
        heights = GRID_HEIGHTS
        columns = [search.rate_column(difficulty, heights) for difficulty in _sample_evenly(difficulties)]
        walls = search.refine_columns(columns)
    bases = [wall for column in reversed(columns) for wall in column if height in (None, wall.pitch.height)]
    with suppress(WorkLimitError):
        if columns and not height and sum(wall.is_climbable for wall in bases) < CANDIDATE_COUNT:
            bases += search.rate_column(difficulties[0], SHORT_HEIGHTS)
        for wall in search.iterate_rockfall_walls(tuple(walls), bases):
            walls.append(wall)
    walls = [wall for wall in search.sort_by_fit(walls) if wall.risk and wall.is_climbable]
    candidates = _select_distinct(wall for wall in walls if wall.fits_risk(target_risk))[:CANDIDATE_COUNT]
    candidates.sort(key=lambda wall: (bool(wall.rockfall), wall.pitch.height, wall.pitch.dc or 0))
    return Design(target_risk, heights, tuple(columns), tuple(candidates), next(iter(walls), None))


def _select_distinct(walls: Iterable[RatedWall]) -> list[RatedWall]:
    """Return `walls` without those that resemble an earlier one."""
    distinct: list[RatedWall] = []
    for wall in walls:
        if not any(map(wall.resembles_wall, distinct)):
            distinct.append(wall)
    return distinct


def _sample_evenly(difficulties: Sequence[Pitch]) -> list[Pitch]:
    """Return at most `COLUMN_COUNT` of `difficulties`, including the first and the last."""
    indexes = {round(column * (len(difficulties) - 1) / (COLUMN_COUNT - 1)) for column in range(COLUMN_COUNT)}
    return [difficulty for index, difficulty in enumerate(difficulties) if index in indexes]


class _WallSearch:
    def __init__(self, climb: Climb, target_risk: float) -> None:
        self._climb, self._target_risk = climb, target_risk
        self._walls: dict[Pitch, RatedWall] = {}

    def list_difficulties(self, height: int) -> list[Pitch]:
        """Return the difficulties that someone can lead for `height` feet and that differ in odds, easiest first."""
        by_odds: dict[tuple[tuple[float, float], ...], Pitch] = {}
        for pitch in self._iterate_difficulties(height):
            climb = self._build_climb(pitch)
            solo_odds = [calculate_solo_odds(climb, climber) for climber in climb.climbers]
            if any(map(is_climbable, solo_odds)):
                by_odds.setdefault(tuple((round(odds.all_up, 9), round(odds.any_down, 9)) for odds in solo_odds), pitch)
            if len(by_odds) == MAX_DIFFICULTIES:
                break
        keys = sorted(by_odds, key=lambda key: (by_odds[key].dc or 0, sum(down - up for up, down in key)))
        return [by_odds[key] for key in keys]

    def rate_wall(self, difficulty: Pitch, height: int, rockfall: Rockfall | None = None) -> RatedWall:
        pitch = replace(difficulty, height=height, hazards=(rockfall.build_hazard(),) if rockfall else ())
        if pitch not in self._walls:
            self._walls[pitch] = RatedWall(pitch, find_best_plan(self._build_climb(pitch)), rockfall)
        return self._walls[pitch]

    def rate_column(self, difficulty: Pitch, heights: Sequence[int]) -> tuple[RatedWall, ...]:
        """Rate `difficulty` at each of `heights`, up to and including the first that is unclimbable."""
        column = []
        for height in heights:
            column.append(wall := self.rate_wall(difficulty, height))
            if not wall.is_climbable:
                break
        return tuple(column)

    def sort_by_fit(self, walls: Sequence[RatedWall]) -> list[RatedWall]:
        return sorted(walls, key=lambda wall: wall.calculate_risk_ratio(self._target_risk))

    def refine_columns(self, columns: Sequence[Sequence[RatedWall]]) -> list[RatedWall]:
        """Return the best wall of each of `columns`, hardest first, until `CANDIDATE_COUNT` fit."""
        walls: list[RatedWall] = []
        for column in reversed(columns):
            if self._count_missing(walls):
                walls.append(self._refine_height(column))
        return walls

    def iterate_rockfall_walls(
        self, plain_walls: Sequence[RatedWall], bases: Sequence[RatedWall]
    ) -> Iterator[RatedWall]:
        """Yield the shortest of `bases` with a tuned rockfall, one for each candidate that `plain_walls` lacks."""
        hit_points = [climber.hp for climber in self._climb.climbers]
        rockfall = Rockfall(
            min(max(round(min(hit_points) / HP_PER_ROCKFALL_DIE), 1), MAX_ROCKFALL_DICE),
            _round_chance(100 * self._target_risk / TYPICAL_ROCKFALL_RISK),
        )
        safe_bases = [
            base
            for base in sorted(bases, key=lambda wall: wall.pitch.height)
            if base.is_climbable and base.risk < self._target_risk and not base.fits_risk(self._target_risk)
        ]
        for base in _select_distinct(safe_bases)[: self._count_missing(plain_walls)]:
            yield (wall := self._refine_rockfall(base, rockfall))
            if not wall.fits_risk(self._target_risk):
                break
            rockfall = wall.rockfall or rockfall

    def _count_missing(self, walls: Sequence[RatedWall]) -> int:
        fitting = _select_distinct(wall for wall in walls if wall.fits_risk(self._target_risk))
        return max(CANDIDATE_COUNT - len(fitting), 0)

    def _refine_rockfall(self, base: RatedWall, rockfall: Rockfall) -> RatedWall:
        """Return `base` with `rockfall` adjusted towards the target risk, which is almost linear in its chance."""
        walls = []
        for _ in range(MAX_REFINEMENTS + 1):
            walls.append(wall := self.rate_wall(base.pitch, base.pitch.height, rockfall))
            if wall.fits_risk(self._target_risk, CONVERGED_RISK_RATIO):
                break
            added_risk = wall.risk - base.risk
            chance = rockfall.chance * (self._target_risk - base.risk) / added_risk if added_risk > 0 else inf
            if not wall.is_climbable:  # so risky that the best plan does not get the party up
                rockfall = Rockfall(rockfall.dice_count, _round_chance(rockfall.chance * ROCKFALL_CHANCE_BACKOFF))
            elif chance <= 100 * CONVERGED_RISK_RATIO and _round_chance(chance) != rockfall.chance:
                rockfall = Rockfall(rockfall.dice_count, _round_chance(chance))
            elif chance < 100:  # no other chance is nearer
                break
            else:
                dice_count = min(ceil(rockfall.dice_count * ROCKFALL_DICE_GROWTH), MAX_ROCKFALL_DICE)
                rockfall = Rockfall(dice_count, rockfall.chance)
        return self.sort_by_fit(walls)[0]

    def _refine_height(self, column: Sequence[RatedWall]) -> RatedWall:
        """Return the wall of `column`'s difficulty that is nearest to the target risk, by false position."""
        walls = list(column)
        for _ in range(MAX_REFINEMENTS):
            if self.sort_by_fit(walls)[0].fits_risk(self._target_risk, CONVERGED_RISK_RATIO):
                break
            if not (height := self._estimate_height(sorted(walls, key=lambda wall: wall.pitch.height))):
                break
            try:
                walls.append(self.rate_wall(column[0].pitch, height))
            except WorkLimitError:
                break
        return self.sort_by_fit(walls)[0]

    def _estimate_height(self, walls: Sequence[RatedWall]) -> int | None:
        """Return an unrated height between the two of `walls` that bracket the target risk, if there is one."""
        low_height, low_risk = 0, 0.0
        for wall in walls:
            if wall.is_climbable and wall.risk < self._target_risk:
                low_height, low_risk = wall.pitch.height, wall.risk
                continue
            low, target, high = (risk ** (1 / RISK_EXPONENT) for risk in (low_risk, self._target_risk, wall.risk))
            fraction = (target - low) / (high - low) if high > target else 0.5
            height = _round_height(low_height + fraction * (wall.pitch.height - low_height))
            height = min(max(height, low_height + HEIGHT_STEP), wall.pitch.height - HEIGHT_STEP)
            return height if height > low_height else None
        return None

    def _iterate_difficulties(self, height: int) -> Iterator[Pitch]:
        if self._climb.ruleset.uses_dc:
            return (Pitch(height, dc=dc) for dc in range(limits.RANGES["dc"][1], 0, -1))
        return (Pitch(height, surface, condition) for condition in CONDITIONS for surface in SURFACES)

    def _build_climb(self, pitch: Pitch) -> Climb:
        return reset_climb(replace(self._climb, route=Route((pitch,))), self._climb.rules)


def _round_chance(chance: float) -> int:
    step = 5 if chance >= 20 else 1
    return min(max(round(chance / step) * step, 1), 100)


def _round_height(height: float) -> int:
    return round(height / HEIGHT_STEP) * HEIGHT_STEP
