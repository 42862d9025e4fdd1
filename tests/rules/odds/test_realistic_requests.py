"""Realistic requests fit in the work budget, and a job that exceeds it omits its optional parts."""

import sys
from contextlib import suppress

import pytest

from bot.presets import load_preset_routes
from bot.rendering.design_chart import render_design
from bot.workers import jobs
from rules.odds.design import design_walls
from rules.odds.party import calculate_climber_odds, calculate_party_odds, compare_best_plans
from rules.odds.work_budget import WorkLimitError, limit_work
from rules.route import Pitch, Route
from rules.rulesets import RULESETS
from tests.benchmarks.scenes import build_archers_scene, build_climb, build_scene, list_level_10_profiles

HAZARD_PRESETS = [scene.route.reveal_hidden() for scene in load_preset_routes().values() if scene.route.has_hazards]


@pytest.fixture(autouse=True)
def _clear_caches():
    """A cache hit is not charged, so earlier tests would make a job look cheaper."""
    for name, module in list(sys.modules.items()):
        if name.startswith("rules.odds."):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


def build_level_10_climb(route, rules="bones"):
    return build_climb(build_scene(route, list_level_10_profiles(), rules=rules))


@pytest.mark.parametrize("route", [build_archers_scene().route, *HAZARD_PRESETS], ids=lambda route: route.name)
class TestSixClimbersUnderHazards:
    def test_odds_are_not_refused(self, route):
        climb = build_level_10_climb(route)
        text = jobs.build_odds_report(climb, with_image=False).text
        assert all(climber.name in text for climber in climb.climbers)

    def test_best_plan_is_not_refused(self, route):
        assert jobs.search_plan(build_level_10_climb(route), None).odds.all_up > 0

    def test_comparison_is_not_refused(self, route):
        assert compare_best_plans(build_level_10_climb(route)).keys() == RULESETS.keys()


@pytest.mark.parametrize("rules", ["bones", "3.5"])
def test_design_for_six_climbers_has_candidates(rules):
    assert design_walls(build_level_10_climb(Route((Pitch(100),)), rules), 0.05).candidates


def design_with_least_budget(climb, target_risk, height=None):
    for max_work in range(20_000, 2_000_000, 20_000):
        with suppress(WorkLimitError), limit_work(max_work):
            return design_walls(climb, target_risk, height)
    pytest.fail("design_walls exceeded every max_work")


def test_design_for_a_height_omits_the_other_heights_when_the_budget_ends():
    climb = build_level_10_climb(Route((Pitch(100),)))
    partial_design = design_with_least_budget(climb, 0.05, 200)
    assert (partial_design.heights, design_walls(climb, 0.05, 200).heights) == ((200,), (100, 200, 400))
    assert render_design(climb, partial_design).png


def test_design_keeps_its_grid_when_the_budget_ends_during_tuning():
    climb = build_level_10_climb(Route((Pitch(100),)))
    partial_design, design = design_with_least_budget(climb, 0.05), design_walls(climb, 0.05)
    assert partial_design.columns == design.columns
    assert len(partial_design.candidates) < len(design.candidates)


def test_suggested_plan_is_omitted_when_the_budget_ends():
    climb = build_level_10_climb(Route((Pitch(100, dc=20),)))
    calculate_climber_odds(climb), calculate_party_odds(climb)  # cached, so that the required part is cheap
    with limit_work(5_000):
        assert not jobs.build_advised_report(climb, with_image=False).suggests_plan
    assert jobs.build_advised_report(climb, with_image=False).suggests_plan
