"""The search for walls at a target risk."""

from itertools import combinations

import pytest

from bot.presets import load_preset_party
from rules.base import replace
from rules.odds.design import design_walls
from rules.odds.plan_odds import find_best_plan
from rules.odds.scenarios import build_scenario
from rules.options import RuleOptions
from rules.profile import Profile
from rules.route import Pitch, Route
from rules.rulesets import RULESETS
from rules.scene import PartyMember, Scene

THIEF = Profile("Mira", level=3, strength=14, dexterity=16, constitution=12, hp=21, thief=True)
WIZARD = Profile("Bran", level=3, strength=8, dexterity=12, constitution=13, hp=17)
SCENE = Scene(Route((Pitch(10),)), party=(PartyMember(THIEF), PartyMember(WIZARD)))


def assert_candidates_fit(scene, design, target_risk):
    assert design.candidates
    assert not any(first.resembles_wall(second) for first, second in combinations(design.candidates, 2))
    for wall in design.candidates:
        odds = find_best_plan(build_scenario(replace(scene, route=Route((wall.pitch,))))).odds
        assert odds == wall.best.odds
        assert target_risk / 1.4 <= odds.any_down <= target_risk * 1.4
        assert abs(odds.any_down - target_risk) <= 0.05
        assert odds.all_up >= (1 - odds.any_down) / 2


@pytest.mark.parametrize("rules", RULESETS)
def test_three_distinct_candidates_have_target_risk(rules):
    scene = replace(SCENE, rules=rules)
    design = design_walls(build_scenario(scene), 0.05)
    assert_candidates_fit(scene, design, 0.05)
    assert len(design.candidates) == 3
    assert all((wall.pitch.dc is not None) == RULESETS[rules].uses_dc for wall in design.candidates)


@pytest.mark.parametrize("target_risk", [0.01, 0.2])
def test_height_constraint_applies_to_every_candidate(target_risk):
    design = design_walls(build_scenario(SCENE), target_risk, 60)
    assert_candidates_fit(SCENE, design, target_risk)
    assert {wall.pitch.height for wall in design.candidates} == {60}


def test_short_wall_at_high_risk_has_one_candidate_near_the_target():
    scene = replace(SCENE, party=tuple(map(PartyMember, load_preset_party())))
    design = design_walls(build_scenario(scene), 0.5, 10)
    assert_candidates_fit(scene, design, 0.5)
    assert len(design.candidates) == 1


def test_design_uses_house_rules():
    house_rules = replace(RULESETS["5e-srd"].spec, fall_die=12)
    plain = replace(SCENE, rules="5e-srd")
    scene = replace(plain, options=RuleOptions(house_rules=house_rules))
    design = design_walls(build_scenario(scene), 0.05)
    assert_candidates_fit(scene, design, 0.05)
    assert design.columns != design_walls(build_scenario(plain), 0.05).columns


def test_party_that_cannot_climb_has_no_candidates():
    immobile = PartyMember(replace(WIZARD, exhaustion=5))
    design = design_walls(build_scenario(replace(SCENE, party=(immobile,))), 0.05)
    assert (design.columns, design.candidates, design.nearest) == ((), (), None)
