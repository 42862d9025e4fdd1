"""What would help most: each candidate change is solved, and kept if it improves the odds."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from rules.base import replace
from rules.engine import queries
from rules.odds.exact import calculate_exact_odds
from rules.odds.results import Advice, AdviceKind, Metric, Odds
from rules.odds.work_budget import WorkLimitError, limit_work
from rules.profile import Profile
from rules.state import Climb, Climber

MAX_CLIMBERS_ADVISED = 3
MAX_ADVICE_PER_CLIMBER = 2
MIN_ADVICE_GAIN = 0.001
MAX_ADVICE_WORK = 600_000
PLACEHOLDER_BELAYER = Profile("\0")  # an ordinary person, under a name that no climber can have


class _Candidate(NamedTuple):
    kind: AdviceKind
    change: str
    climb: Climb


def list_advice(climb: Climb, party: list[Odds]) -> list[Advice]:
    """Return the best changes for those in `party` who are most at risk, and have no plan to follow.

    Climbers for whom the work budget does not last get no advice.
    """
    climbers = ((odds, climb.get_climber(odds.name)) for odds in party if odds.done < 1 - MIN_ADVICE_GAIN)
    at_risk = [odds for odds, climber in climbers if climber.is_conscious and not queries.is_under_plan(climb, climber)]
    at_risk.sort(key=lambda odds: (-odds.down, odds.done))
    advice: list[Advice] = []
    with suppress(WorkLimitError), limit_work(MAX_ADVICE_WORK):
        for odds in at_risk[:MAX_CLIMBERS_ADVISED]:
            advice += _list_best_changes(climb, odds)
    return advice


def _list_best_changes(climb: Climb, current: Odds) -> list[Advice]:
    metric: Metric = "done" if current.stuck > current.fell else "down" if current.down > MIN_ADVICE_GAIN else "fell"
    suffix = ", off the rope team" if climb.find_rope(current.name) else ""
    climb, before = replace(climb, ropes=()), _get_metric(current, metric)
    gains = []
    for kind, change, changed_climb in _iterate_candidates(climb, climb.get_climber(current.name)):
        climber = changed_climb.get_climber(current.name)
        changed = calculate_exact_odds(changed_climb, climber)
        after = _get_metric(changed, metric)
        gain = after - before if metric == "done" else before - after
        # A change that only stops someone from setting off is no help.
        if gain > MIN_ADVICE_GAIN + current.margin and changed.done >= current.done - current.margin - MIN_ADVICE_GAIN:
            gains.append(
                (gain, Advice(current.name, kind, change + suffix, metric, before, after, climber.piton_every))
            )
    return [advice for _, advice in sorted(gains, key=lambda pair: -pair[0])[:MAX_ADVICE_PER_CLIMBER]]


def _get_metric(odds: Odds, metric: Metric) -> float:
    return {"down": odds.down, "fell": odds.fell, "done": odds.done}[metric]


def _iterate_candidates(climb: Climb, climber: Climber) -> Iterator[_Candidate]:
    route, profile = climb.route, climber.profile

    def put_climbers(*changed: Climber) -> Climb:
        party = {each.name: each for each in (*climb.climbers, *changed)}
        return replace(climb, climbers=tuple(party.values()))

    is_belayed = bool(climb.list_belayers(climber.name))
    belayer = Climber(PLACEHOLDER_BELAYER, PLACEHOLDER_BELAYER.hp, 0, belays=climber.name)
    standing = (each for each in climb.climbers if each.is_conscious and climb.is_standing(each))
    above = [each for each in standing if climb.get_height(each) > climb.get_height(climber)]
    if above and not is_belayed and route.is_ascent:
        helper = max(above, key=lambda each: (climb.get_height(each), each.profile.strength))
        yield _Candidate("belay-from-above", "a belay from above", put_climbers(replace(helper, belays=climber.name)))
    elif (
        climber.pitons
        and route.is_ascent
        and climber.heading > 0
        and all(each.belays != climber.name for each in above)
    ):
        # As close together as is useful, or as the pack allows.
        spacing = max(10, -(-(route.length - climber.position) // climber.pitons // 5) * 5)
        reason = ", so that the pack lasts" if 0 < climber.piton_every < spacing else ""
        change = f"a piton every {spacing} ft{reason if is_belayed else ' and a belayer'}"
        changed = [replace(climber, piton_every=spacing), *([] if is_belayed else [belayer])]
        yield _Candidate("pitons", change, put_climbers(*changed))
    if is_belayed or not route.is_ascent:
        yield _Candidate("belayer", "another belayer" if is_belayed else "a belayer at the top", put_climbers(belayer))
    if climber.skips_rests:
        yield _Candidate("rests", "resting on ledges", put_climbers(replace(climber, skips_rests=False)))
    if profile.armor != "none" and "armor" in climb.ruleset.fields:
        yield _Candidate(
            "no-armor", "no armour", put_climbers(replace(climber, profile=replace(profile, armor="none")))
        )
    if profile.load and "load" in climb.ruleset.fields:
        yield _Candidate("no-load", "no load", put_climbers(replace(climber, profile=replace(profile, load=0))))
    roped_route = replace(route, pitches=tuple(replace(pitch, roped=True) for pitch in route.pitches))
    failed_pitches = tuple(key for key in climber.failed_pitches if route.get_pitch(abs(key)).roped)
    roped_climb = replace(put_climbers(replace(climber, failed_pitches=failed_pitches)), route=roped_route)
    yield _Candidate("fixed-rope", "a fixed rope", roped_climb)
