"""The limit on the work of an odds job."""

import pytest

from rules.hazards import Hazard
from rules.odds.advice import list_advice
from rules.odds.party import calculate_climber_odds, calculate_party_odds, compare_best_plans, compare_rulesets
from rules.odds.plan_odds import find_best_plan
from rules.odds.work_budget import WorkLimitError, charge_work, limit_work
from rules.route import Pitch
from tests.support.builders import ClimbDriver, build_profile


def test_an_inner_limit_cannot_extend_an_outer_one():
    with limit_work(10):
        with limit_work(100):
            charge_work(6)
        with limit_work(100), pytest.raises(WorkLimitError):
            charge_work(6)


def test_an_exceeded_inner_limit_leaves_the_rest_of_the_outer_one():
    with limit_work(100):
        with pytest.raises(WorkLimitError), limit_work(10):
            charge_work(20)
        charge_work(80)
        with pytest.raises(WorkLimitError):
            charge_work(1)


def test_a_slow_rope_team_on_the_longest_wall_is_refused():
    names = [f"Climber {number}" for number in range(12)]
    profiles = (build_profile(name, strength=1, dexterity=30, constitution=30) for name in names)
    with pytest.raises(WorkLimitError, match="shorter route"):
        calculate_climber_odds(ClimbDriver(Pitch(5_000), *profiles).tie_rope(*names).climb)


@pytest.mark.parametrize(
    "job", [calculate_climber_odds, calculate_party_odds, find_best_plan, compare_rulesets, compare_best_plans]
)
def test_every_job_refuses_hazards_with_999_hit_points_on_the_longest_wall(job):
    pitch = Pitch(5_000, hazards=(Hazard("Rockfall", "round", 30, ("dex", 12), "1d6"),))
    with pytest.raises(WorkLimitError):
        job(ClimbDriver(pitch, build_profile(hp=999)).climb)


def test_advice_is_omitted_when_the_budget_runs_out():
    climb = ClimbDriver(Pitch(100), build_profile(hp=10)).climb
    party = calculate_climber_odds(climb)
    with limit_work(1):
        assert list_advice(climb, party) == []
    assert list_advice(climb, party)
