"""Routes: surfaces, landing points, ladders and hidden pitches."""

import pytest

from rules.actions import ChangePitch, FixRope, NextRound, Retry
from rules.errors import UserError
from rules.events import AttemptMade, Revealed, Waited
from rules.route import Pitch, Route
from rules.rulesets import RULESETS
from tests.support.builders import SLIP_AND_FALL, ClimbDriver, build_hit, build_profile, build_strong_profile

DCS = {
    "slope": (5, 0),
    "rope-and-wall": (5, 5),
    "ledges": (10, 10),
    "tree": (10, 15),
    "rope": (10, 15),
    "rock": (12, 15),
    "rough": (15, 20),
    "cracked": (20, 25),
    "overhang": (22, 25),
    "smooth": (25, None),
    "ladder": (None, None),
}
MINUTE_RULES = ("odnd", "bx", "1e", "1e-dmg", "dsg", "2e")


def get_dcs(pitch):
    return RULESETS["bones"].get_dc(pitch), RULESETS["3e"].get_dc(pitch)


@pytest.mark.parametrize("surface", DCS)
def test_a_surface_sets_the_dc_in_bones_and_3e(surface):
    assert get_dcs(Pitch(10, surface)) == DCS[surface]


def test_wetness_adds_to_the_dc():
    assert get_dcs(Pitch(10, "rough", "damp")) == (17, 20)
    assert get_dcs(Pitch(10, "rough", "slippery")) == (20, 25)


def test_a_pitchs_own_dc_replaces_surface_and_wetness():
    assert get_dcs(Pitch(10, "smooth", "slippery", dc=0)) == (0, 0)


@pytest.mark.parametrize("pitches", [(), (Pitch(1),) * 51, (Pitch(5_000), Pitch(1))])
def test_a_route_has_1_to_50_pitches_and_5000_feet(pitches):
    with pytest.raises(UserError):
        Route(pitches)


def test_a_rounds_progress_stops_at_the_end_of_a_pitch():
    assert ClimbDriver([Pitch(10), Pitch(50)]).close_round(20).get_height_and_status() == (10, "climbing")


@pytest.mark.parametrize(("ledge", "landing_height"), [("none", 0), ("perch", 0), ("wide", 30)])
def test_only_a_wide_ledge_stops_a_fall(ledge, landing_height):
    driver = ClimbDriver([Pitch(30, ledge=ledge), Pitch(50)]).set_heights(Mira=45).close_round(*SLIP_AND_FALL)
    assert (driver.landing.feet, driver.get_height_and_status()) == (45 - landing_height, (landing_height, "fallen"))


def test_a_retry_starts_from_the_landing_point():
    driver = ClimbDriver([Pitch(30, ledge="wide"), Pitch(50)]).set_heights(Mira=45).close_round(*SLIP_AND_FALL)
    with pytest.raises(UserError, match="has fallen") as error:
        driver.roll_attempt("Mira")
    assert error.value.remedy is Retry
    assert driver.apply_action(Retry("Mira")).close_round(8).get_height_and_status() == (40, "climbing")


def test_a_traverse_gains_no_height():
    driver = ClimbDriver([Pitch(10), Pitch(30, traverse=True), Pitch(10)]).close_round(8).close_round(8)
    assert (driver["Mira"].position, driver.get_height()) == (20, 10)


def test_a_ledge_level_with_a_traverse_does_not_stop_a_fall_from_it():
    wall = [Pitch(10, ledge="wide"), Pitch(20, ledge="wide"), Pitch(30, traverse=True)]
    assert ClimbDriver(wall).set_heights(Mira=30).close_round(5).close_round(
        *SLIP_AND_FALL
    ).get_height_and_status() == (10, "fallen")


def test_a_fall_continues_into_the_drop_where_a_retry_is_rejected():
    driver = ClimbDriver(Pitch(50), drop=25).set_heights(Mira=10).close_round(*SLIP_AND_FALL)
    assert (driver.landing.feet, driver.get_height_and_status()) == (35, (-25, "fallen"))
    assert "haul" in driver.get_error_message(Retry("Mira"))


def test_a_descent_starts_at_the_top_and_is_done_at_the_foot():
    driver = ClimbDriver(Pitch(30), build_strong_profile(), direction="down")
    assert [
        driver.get_height_and_status(),
        driver.close_round(5).get_height_and_status(),
        driver.close_round(20).get_height_and_status(),
    ] == [
        (30, "climbing"),
        (20, "climbing"),
        (0, "done"),
    ]


def test_a_fall_to_the_end_of_a_descent_finishes_it_as_a_fall():
    driver = ClimbDriver(Pitch(30), direction="down").close_round(*SLIP_AND_FALL)
    assert (driver.get_height_and_status(), driver["Mira"].falls) == ((0, "fallen"), 1)
    assert "over" in driver.get_error_message(Retry("Mira"))


def test_the_foot_is_a_landing_point_even_if_the_route_continues_from_it():
    driver = (
        ClimbDriver([Pitch(30), Pitch(20, traverse=True)], direction="down")
        .set_heights(Mira=20)
        .apply_action(build_hit("Mira", plus=500))
    )
    assert (driver.landing.feet, driver.get_height_and_status()) == (20, (0, "down"))


def test_a_wide_ledge_stops_a_fall_on_a_descent():
    driver = ClimbDriver([Pitch(30, ledge="wide"), Pitch(50)], direction="down").close_round(*SLIP_AND_FALL)
    assert (driver.landing.feet, driver.apply_action(Retry("Mira")).get_height_and_status()) == (30, (50, "climbing"))


@pytest.mark.parametrize(("surface", "dc"), [("smooth", 5), ("overhang", 10)])
def test_a_fixed_rope_replaces_the_surface_and_the_pitchs_own_dc(surface, dc):
    driver = ClimbDriver(
        Pitch(30, surface, dc=30),
        build_profile(dexterity=dc),
        build_profile("Pip", dexterity=dc - 1),
        build_profile("Bran"),
    )
    assert driver["Mira"].status == "stuck"
    driver.set_heights(Bran=30).apply_action(FixRope("Bran"))
    assert (driver["Mira"].status, driver["Pip"].status) == ("climbing", "stuck")


def test_a_rope_is_fixed_from_the_upper_end_and_only_once():
    assert "upper end" in ClimbDriver(Pitch(30)).get_error_message(FixRope("Mira"))
    assert "already" in ClimbDriver(Pitch(30), direction="down").apply_action(FixRope("Mira")).get_error_message(
        FixRope("Mira")
    )


def test_the_gm_can_fix_a_rope():
    assert ClimbDriver(Pitch(30, "smooth")).apply_action(
        ChangePitch(1, Pitch(30, "smooth", roped=True))
    ).get_height_and_status() == (
        0,
        "climbing",
    )


@pytest.mark.parametrize("rules", MINUTE_RULES)
def test_minute_round_rulesets_move_three_climbers_60_feet_up_a_ladder(rules):
    driver = ClimbDriver(Pitch(70, "ladder"), *map(build_profile, "ABCD"), rules=rules).close_round()
    assert [driver.get_height(name) for name in "ABCD"] == [60, 60, 60, 0]
    assert [attempt.ladder_siege for attempt in driver.list_events(AttemptMade)] == [True] * 3
    assert driver.list_events(Waited) == [Waited("D", for_ladder=True)]


@pytest.mark.parametrize("rules", ["bones", "3e", "oed"])
def test_other_rulesets_move_every_climber_15_feet_up_a_ladder(rules):
    driver = ClimbDriver(
        Pitch(70, "ladder"), *(build_profile(name, dexterity=1) for name in "ABCD"), rules=rules
    ).close_round()
    assert [driver.get_height(name) for name in "ABCD"] == [15] * 4


@pytest.mark.parametrize(
    ("rules", "seconds"), {"bones": 6, "3e": 6, "oed": 10, **dict.fromkeys(MINUTE_RULES, 60)}.items()
)
def test_elapsed_time_uses_the_rulesets_round_length(rules, seconds):
    assert ClimbDriver(Pitch(500, "ladder"), rules=rules).apply_action(NextRound(3)).climb.seconds == 3 * seconds


def test_a_hidden_pitch_shows_only_its_length_until_someone_reaches_it():
    hidden_pitch = Pitch(40, "cracked", "damp", ledge="wide", pitons=(5,), hidden=True, note="Bats!")
    driver = ClimbDriver([Pitch(10), hidden_pitch], build_strong_profile())
    redacted = driver.climb.redact_hidden()
    assert (redacted.route.get_pitch(2), redacted.pitons) == (Pitch(40, hidden=True), ())

    (revealed,) = driver.close_round(20).list_events(Revealed)
    redacted = driver.climb.redact_hidden()
    assert (revealed.pitch.note, redacted.route.get_pitch(2).surface, redacted.pitons) == ("Bats!", "cracked", (15,))
