"""Hazards, and the GM's volleys."""

import pytest

from rules.actions import AddHazard, Belay, ChangePitch, Haul, Hit, Hold, Spike, StopHazard
from rules.events import DamageDealt, HazardMissed
from rules.hazards import Hazard
from rules.route import Pitch
from tests.support.builders import ClimbDriver, build_profile, build_strong_profile

ARCHERS = Hazard("Archers", "round", damage="3", dislodge=False)


def list_struck(driver):
    return [event.climber_name for event in driver.list_events(DamageDealt)]


def test_the_dice_go_chance_save_damage_and_holding_on_and_the_turn_follows():
    rockfall = Hazard("Rockfall", "round", 50, ("dex", 13), "1d6")
    driver = ClimbDriver(Pitch(60, hazards=(rockfall,))).set_heights(Mira=10).close_round(50, 2, 4, 20, 8)
    assert (driver["Mira"].hp, driver.get_height()) == (496, 20)
    assert driver.close_round(51, 8).list_events(HazardMissed)
    assert driver.close_round(1, 11, 8)["Mira"].hp == 496


def test_a_hazard_on_entering_strikes_once_a_climb():
    driver = ClimbDriver(Pitch(60, hazards=(Hazard("Trap", damage="2"),))).close_round(8)
    assert driver.set_heights(Mira=0).close_round(8)["Mira"].hp == 498


def test_those_who_wait_or_belay_on_a_ledge_are_spared_and_those_who_hold_on_the_wall_are_not():
    driver = ClimbDriver(Pitch(60, hazards=(ARCHERS,)), *map(build_profile, "ABCD")).set_heights(B=10)
    for action in (Hold("B"), Hold("C"), Belay("D", "A")):
        driver.apply_action(action)
    assert list_struck(driver.close_round(8)) == ["A", "B"]


def test_a_hauled_climber_is_struck_but_not_dislodged():
    driver = ClimbDriver(Pitch(30, hazards=(Hazard("Gust", "round"),)), build_strong_profile("A"), build_profile("B"))
    driver.set_heights(A=30, B=10).apply_action(Haul("A", "B")).close_round()
    assert (list_struck(driver), driver.get_height("B")) == (["B"], 20)


def test_a_climber_on_spikes_is_struck():
    driver = ClimbDriver(Pitch(30, hazards=(ARCHERS,)), rules="odnd").apply_action(Spike("Mira"))
    assert (list_struck(driver), driver.get_height()) == (["Mira"], 30)


def test_a_climber_whom_a_hazard_knocks_out_falls_without_a_turn():
    driver = ClimbDriver(Pitch(60, hazards=(ARCHERS,)), build_profile(hp=3)).set_heights(Mira=5).close_round()
    assert driver.get_height_and_status() == (0, "down")


def test_the_gm_adds_and_stops_a_hazard_and_a_hidden_pitchs_is_not_announced():
    driver = ClimbDriver([Pitch(60), Pitch(10, hidden=True)]).apply_action(AddHazard(1, ARCHERS))
    assert list_struck(driver.close_round(8)) == ["Mira"]
    assert list_struck(driver.apply_action(StopHazard(1, "archers")).close_round(8)) == []
    assert driver.apply_action(AddHazard(2, ARCHERS)).events == (ChangePitch(2, Pitch(10, hidden=True)),)


@pytest.mark.parametrize("damage", ["2d20kh1", "1d6*2", "101d6", "1d1000"])
def test_a_pitchs_hazard_must_have_damage_that_the_odds_can_count(damage):
    assert ClimbDriver(Pitch(60)).get_error_message(AddHazard(1, Hazard("Odd", damage=damage)))


def test_a_volley_rolls_any_expression_for_each_climber():
    volley = Hit(("A", "B"), Hazard(save=("dex", 10), damage="2d6kh1*2", half=True))
    driver = ClimbDriver(Pitch(60), *map(build_profile, "AB")).apply_action(volley, 20, 5, 1, 1, 2, 3)
    assert [event.damage for event in driver.list_events(DamageDealt)] == [5, 6]
