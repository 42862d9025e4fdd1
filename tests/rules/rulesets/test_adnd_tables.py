"""The chances and rates of OD&D, B/X and AD&D."""

import pytest

from rules.route import Pitch
from tests.support.builders import ClimbDriver, build_profile, build_thief

WETNESS = ("dry", "damp", "slippery")
SHEER = ("rough", "cracked", "overhang", "smooth")
PHB = (85, 86, 87, 88, 90, 92, 94, 96, 98, 99, 99.1, 99.2, 99.3, 99.4, 99.5, 99.6, 99.7, 99.7)
# Percent adjustments: (PHB thieves, DSG non-thieves, 2E).
RACES = {
    "dwarf": (-10, -5, -10),
    "gnome": (-15, -10, -15),
    "halfling": (-15, -5, -15),
    "half-orc": (5, 5, 0),
    "elf": (0, 0, 0),
}
# Percent adjustments: (DSG, 2E). None means that the armour prevents climbing.
ARMOR = {
    "leather": (0, 0),
    "padded": (-5, -5),
    "studded": (-5, -5),
    "scale": (-15, -15),
    "chain": (-15, -15),
    "banded": (-15, -25),
    "splint": (-15, -25),
    "plate": (None, -50),
    "full-plate": (None, -50),
}
# A thief's feet a round in 1E; the DSG's bonus; 2E's bonus; a human thief's feet a round in 2E.
SURFACES = {
    "smooth": ((6, 3, 0), 0, 0, (6, 6, 0)),
    "cracked": ((12, 6, 3), 0, 0, (12, 8, 6)),
    "overhang": ((12, 6, 3), 0, 0, (12, 8, 6)),
    "rough": ((18, 9, 6), 0, 0, (24, 8, 6)),
    "ledges": ((24, 12, 9), 20, 40, (24, 12, 8)),
    "rock": ((24, 12, 9), 20, 40, (24, 12, 8)),
    "rope": ((36, 24, 12), 20, 40, (24, 12, 8)),
    "tree": ((60, 40, 20), 40, 40, (96, 72, 48)),
    "slope": ((60, 30, 15), 25, 25, (72, 48, 24)),
    "rope-and-wall": ((40, 30, 20), 40, 55, (48, 24, 12)),
}


def get_check_percent(rules, climber, surface="rough", wetness="dry", **driver_options):
    """Return the target of `climber`'s first check as a percentage, or None if `climber` is stuck."""
    driver = ClimbDriver(Pitch(200, surface, wetness), climber, rules=rules, **driver_options)
    if driver["Mira"].status == "stuck":
        return None
    check = driver.close_round(1).check
    return pytest.approx(100 * check.target / check.die.sides)


def get_climb_rate(rules, climber, surface, wetness="dry", dice=(1,), **driver_options):
    driver = ClimbDriver(Pitch(200, surface, wetness), climber, rules=rules, **driver_options)
    return 0 if driver["Mira"].status == "stuck" else driver.close_round(*dice)["Mira"].position


@pytest.mark.parametrize(("level", "odnd", "bx"), [(1, 87, 87), (13, 99, 99), (14, 100, 99), (15, 100, 99)])
def test_odnd_and_bx_thieves_have_86_plus_level_whatever_the_wall_or_race(level, odnd, bx):
    climber = build_thief(level=level, race="dwarf", armor="plate")
    assert [get_check_percent(rules, climber, "smooth", "slippery") for rules in ("odnd", "bx")] == [odnd, bx]


@pytest.mark.parametrize(("dexterity", "percent"), [(1, 5), (12, 60), (19, 95), (20, 95)])
def test_bx_non_thieves_roll_a_d20_under_dexterity_and_a_20_never_passes(dexterity, percent):
    assert get_check_percent("bx", build_profile(dexterity=dexterity), "rock") == percent


@pytest.mark.parametrize("rules", ["bx", "dsg", "2e"])
def test_only_thieves_climb_sheer_walls(rules):
    statuses = {surface: ClimbDriver(Pitch(100, surface), rules=rules)["Mira"].status for surface in SURFACES}
    assert {surface for surface, status in statuses.items() if status == "stuck"} == set(SHEER)


@pytest.mark.parametrize("rules", ["odnd", "1e", "1e-dmg"])
def test_thief_only_rulesets_allow_anyone_on_a_slope_or_a_rope_and_wall(rules):
    assert {surface for surface in SURFACES if get_climb_rate(rules, build_profile(), surface, dice=())} == {
        "slope",
        "rope-and-wall",
    }
    assert get_climb_rate(rules, build_thief(), "slope", dice=())


@pytest.mark.parametrize("rules", ["1e", "1e-dmg", "dsg"])
def test_1e_thieves_follow_the_phb_table(rules):
    assert tuple(get_check_percent(rules, build_thief(level=level)) for level in range(1, 19)) == PHB


@pytest.mark.parametrize(
    ("wetness", "sides", "target"), [("dry", 1000, 991), ("damp", 1000, 982), ("slippery", 100, 91)]
)
def test_a_d1000_is_rolled_only_where_the_final_chance_has_tenths(wetness, sides, target):
    check = ClimbDriver(Pitch(50, condition=wetness), build_thief(level=11), rules="1e-dmg").close_round(target).check
    assert (check.die.sides, check.margin) == (sides, 0)


@pytest.mark.parametrize("race", RACES)
def test_race_adjusts_the_chance(race):
    phb, dsg, expected_2e = RACES[race]
    assert [get_check_percent(rules, build_thief(race=race)) for rules in ("1e", "1e-dmg", "dsg")] == [85 + phb] * 3
    assert get_check_percent("dsg", build_profile(race=race), "slope") == 65 + dsg
    assert [get_check_percent("2e", build(race=race), "slope") for build in (build_thief, build_profile)] == [
        85 + expected_2e,
        65 + expected_2e,
    ]


@pytest.mark.parametrize("armor", ARMOR)
def test_armour_adjusts_the_chance_in_the_dsg_and_2e(armor):
    dsg, expected_2e = ARMOR[armor]
    assert get_check_percent("dsg", build_thief(armor=armor)) == (None if dsg is None else 85 + dsg)
    assert get_check_percent("2e", build_thief(armor=armor)) == 60 + expected_2e
    assert get_check_percent("1e-dmg", build_thief(armor=armor)) == 85


@pytest.mark.parametrize("surface", SURFACES)
def test_the_surface_adjusts_the_chance_in_the_dsg_and_2e(surface):
    _, dsg, expected_2e, _ = SURFACES[surface]
    assert [get_check_percent(rules, build_thief(climb_walls=30), surface) for rules in ("dsg", "2e")] == [
        30 + dsg,
        30 + expected_2e,
    ]


@pytest.mark.parametrize("rules", ["odnd", "bx", "1e", "1e-dmg", "dsg", "2e"])
def test_climb_walls_replaces_a_thiefs_base_and_race_and_0_is_stuck(rules):
    assert get_check_percent(rules, build_thief(climb_walls=42, race="gnome", level=9)) == 42
    assert get_check_percent(rules, build_thief(climb_walls=0)) is None


@pytest.mark.parametrize("rules", ["1e-dmg", "dsg"])
def test_damp_doubles_the_chance_to_fail_and_slippery_makes_it_tenfold(rules):
    assert [get_check_percent(rules, build_thief(level=6), wetness=wetness) for wetness in WETNESS] == [92, 84, 20]
    assert get_check_percent(rules, build_thief(level=5), wetness="slippery") is None


def test_a_chance_is_clamped_before_it_is_multiplied():
    assert get_check_percent("dsg", build_thief(), "tree", "slippery") == 100


def test_2e_subtracts_for_wetness_and_load_and_ignores_level():
    assert [get_check_percent("2e", build_thief(level=12), wetness=wetness) for wetness in WETNESS] == [60, 35, 20]
    assert get_check_percent("2e", build_thief(load=3)) == 45


@pytest.mark.parametrize("surface", SURFACES)
def test_a_thiefs_rate_depends_on_surface_and_wetness(surface):
    rates_1e, _, _, expected_2e = SURFACES[surface]
    infallible_thief, dmg_dice = build_thief(climb_walls=200), () if surface in ("slope", "rope-and-wall") else (1,)
    assert tuple(get_climb_rate("dsg", infallible_thief, surface, wetness) for wetness in WETNESS) == rates_1e
    assert tuple(get_climb_rate("2e", infallible_thief, surface, wetness) for wetness in WETNESS) == expected_2e
    dmg = tuple(get_climb_rate("1e-dmg", infallible_thief, surface, wetness, dmg_dice) for wetness in WETNESS)
    assert dmg == (rates_1e if surface in SHEER else (24, 12, 9))


def test_non_thieves_move_at_half_rate_and_2e_halves_it_again_for_short_races():
    assert get_climb_rate("dsg", build_profile(), "rope") == 18
    assert [get_climb_rate("2e", build(race="dwarf"), "rope", "damp") for build in (build_thief, build_profile)] == [
        6,
        3,
    ]


@pytest.mark.parametrize("rules", ["dsg", "2e"])
def test_a_rappel_is_plus_50_on_any_surface_and_120_feet_a_round(rules):
    assert {get_check_percent(rules, build_profile(), surface, direction="rappel") == 90 for surface in SURFACES} == {
        True
    }
    assert get_climb_rate(rules, build_profile(), "smooth", direction="rappel") == 120


def test_armour_and_wetness_still_count_on_a_rappel():
    damp_percents = [
        get_check_percent(rules, build_profile(armor="chain"), wetness="damp", direction="rappel")
        for rules in ("dsg", "2e")
    ]
    assert damp_percents == [50, 50]
    assert get_check_percent("dsg", build_thief(armor="plate"), direction="rappel") is None
