"""The reports that the workers build."""

import pytest

from bot.presets import load_preset_party
from bot.workers import jobs
from tests.benchmarks.scenes import build_climb, build_scene, build_wall


@pytest.mark.parametrize(("rules", "dc", "expected"), [("bones", 15, True), ("5e-srd", 15, True), ("bones", 5, False)])
def test_odds_give_the_figure_of_a_plan_if_the_party_will_probably_fail(rules, dc, expected):
    climb = build_climb(build_scene(build_wall(100, dc=dc), load_preset_party(), rules=rules))
    advised = jobs.build_advised_report(climb, with_image=False)
    assert (advised.suggests_plan, "- A plan: " in advised.report.text) == (expected, expected)
