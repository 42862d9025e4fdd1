"""3E and OED, which check every round with a margin."""

import pytest

from rules.route import Pitch
from tests.support.builders import ClimbDriver, build_hit, build_profile

ARMOR_3E = {
    "none": (0, 15, 10),
    "leather": (0, 15, 10),
    "padded": (0, 15, 10),
    "studded": (-1, 15, 10),
    "scale": (-4, 10, 7),
    "chain": (-5, 10, 7),
    "banded": (-6, 10, 7),
    "splint": (-7, 10, 7),
    "plate": (-7, 10, 7),
    "full-plate": (-6, 10, 7),
}


def create_3e_climb(surface="ledges", **profile):
    return ClimbDriver(Pitch(100, surface), build_profile(**profile), rules="3e")


def create_oed_climb(surface="rough", **profile):
    return ClimbDriver(Pitch(100, surface), build_profile(**{"dexterity": 10, **profile}), rules="oed")


@pytest.mark.parametrize(
    ("die", "expected_state"),
    [(10, (45, "climbing")), (9, (30, "climbing")), (6, (30, "climbing")), (5, (0, "fallen"))],
)
def test_3e_gains_half_speed_stays_on_a_near_miss_and_falls_by_5(die, expected_state):
    assert create_3e_climb().set_heights(Mira=30).close_round(die).get_height_and_status() == expected_state


@pytest.mark.parametrize(
    ("profile", "bonus"),
    [
        ({"level": 4}, 0),
        ({"level": 4, "athletics": "trained"}, 7),
        ({"level": 4, "athletics": "trained", "ranks": 0}, 0),
        ({"level": 4, "thief": True}, 7),
        ({"level": 4, "thief": True, "athletics": "trained"}, 7),
        ({"level": 4, "thief": True, "ranks": 2}, 2),
        ({"ranks": 3, "strength": 7}, 1),
        ({"race": "halfling"}, 2),
        ({"race": "gnome"}, 0),
    ],
)
def test_3e_adds_ranks_strength_and_2_for_a_halfling(profile, bonus):
    assert create_3e_climb(**profile).close_round(15).check.total == 15 + bonus


@pytest.mark.parametrize("armor", ARMOR_3E)
def test_3e_armour_penalizes_the_check_and_from_scale_up_the_speed(armor):
    penalty, feet, short_feet = ARMOR_3E[armor]
    driver = create_3e_climb(armor=armor).close_round(20)
    assert (driver.check.total, driver.get_height()) == (20 + penalty, feet)
    assert {
        create_3e_climb(armor=armor, race=race).close_round(20).get_height() for race in ("dwarf", "gnome", "halfling")
    } == {short_feet}


@pytest.mark.parametrize(
    ("create_climb", "passing_die", "near_miss_die"), [(create_3e_climb, 10, 9), (create_oed_climb, 2, 3)]
)
def test_after_a_hit_a_pass_gains_nothing_and_a_near_miss_is_a_fall(create_climb, passing_die, near_miss_die):
    driver, hit = create_climb().set_heights(Mira=30), build_hit("Mira", plus=1, saves=True)
    assert driver.apply_action(hit, passing_die).get_height_and_status() == (30, "climbing")
    assert driver.apply_action(hit, near_miss_die).get_height_and_status() == (0, "fallen")


def test_3e_has_no_special_1_or_20():
    assert create_3e_climb(ranks=9).close_round(1).get_height() == 15
    assert [create_3e_climb("cracked", ranks=ranks)["Mira"].status for ranks in (5, 4)] == ["climbing", "stuck"]


def test_3e_smooth_walls_cannot_be_climbed():
    assert create_3e_climb("smooth", ranks=50)["Mira"].status == "stuck"


def test_an_obstacle_caused_by_armour_lists_less_armour_as_a_remedy():
    assert "less-armor" in create_3e_climb("rough", armor="chain")["Mira"].obstacle.remedies


@pytest.mark.parametrize(("die", "expected_state"), [(2, (60, "climbing")), (3, (30, "climbing")), (4, (0, "fallen"))])
def test_oed_gains_half_speed_stays_when_1_over_and_falls_when_2_over(die, expected_state):
    assert create_oed_climb().set_heights(Mira=30).close_round(die).get_height_and_status() == expected_state


@pytest.mark.parametrize(
    ("dexterity", "bonus"), [(5, -2), (6, -1), (8, -1), (9, 0), (12, 0), (13, 1), (15, 1), (16, 2)]
)
@pytest.mark.parametrize("surface", ["rope", "rope-and-wall"])
def test_oed_adds_dexterity_and_2_for_a_rope(surface, dexterity, bonus):
    assert create_oed_climb(surface, dexterity=dexterity).close_round(1).check.target == 4 + bonus


@pytest.mark.parametrize(("level", "bonus"), [(3, 1), (4, 2), (15, 4), (16, 5), (20, 5)])
def test_oed_thieves_add_1_and_1_for_each_4_levels_to_at_most_5(level, bonus):
    assert create_oed_climb(thief=True, level=level).close_round(1).check.target == 2 + bonus


@pytest.mark.parametrize(("load", "feet"), [(0, 30), (1, 22), (2, 15), (3, 7)])
def test_oed_load_lowers_the_target_and_the_speed(load, feet):
    driver = create_oed_climb("rope", load=load).close_round(1)
    assert (driver.check.target, driver.get_height()) == (4 - load, feet)


def test_oed_is_stuck_with_a_target_under_1():
    assert create_oed_climb(load=1)["Mira"].status == "climbing"
    assert "less-load" in create_oed_climb(load=2)["Mira"].obstacle.remedies
