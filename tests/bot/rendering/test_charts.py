"""The odds and comparison charts."""

from io import BytesIO

import pytest
from PIL import Image

from bot.rendering.charts import render_odds
from bot.rendering.layout import HEIGHT, SCALE_WIDTH, WIDTH
from bot.rendering.palette import GREEN
from bot.rendering.risk_overlay import sum_probabilities
from rules.base import replace
from rules.odds.party import calculate_climber_odds
from rules.odds.results import Odds
from rules.profile import Profile
from rules.route import Pitch, Route
from rules.state import Climb, Climber, Rope

MIRA_ODDS = Odds(
    "Mira", "exact", done=0.7, caught=0.1, fell=0.2, stuck=0, damage=2, down=0.1, dead=0.0001, injured=0, rounds=3,
    hp=2, lethal=4, risk=(0.1, 0.2, 0, 0), damage_distribution=(0.7, 0.2, 0.05, 0.0499, 0.0001),
)  # fmt: skip


def build_climb(*names):
    return Climb(Route((Pitch(3),)), climbers=tuple(Climber(Profile(name), hp=2, pitons=0) for name in names))


def assert_valid_picture(picture):
    Image.open(BytesIO(picture.png)).verify()
    assert len(picture.png) <= 100_000
    assert 0 < len(picture.alt) <= 1024


@pytest.mark.parametrize("party_size", [1, 3, 4, 7, 12])
def test_charts_render_for_any_party_size(party_size):
    odds = [replace(MIRA_ODDS, name=f"{index:名>32}") for index in range(party_size)]
    climb = build_climb(*(climber_odds.name for climber_odds in odds))
    assert_valid_picture(render_odds(climb, odds))


@pytest.mark.parametrize(
    "changes",
    [
        {"damage_distribution": (1.0,), "risk": (0, 0, 0, 0), "lethal": None},
        {"damage_distribution": (0.0, 1.0)},
        {"hp": 0, "lethal": None},
        {"hp": 999, "lethal": 1998, "damage_distribution": (0.0005,) * 2000},
    ],
    ids=["no damage", "tail only", "zero hp", "maximum hp"],
)
def test_extreme_damage_distribution_renders(changes):
    assert_valid_picture(render_odds(build_climb("Mira"), [replace(MIRA_ODDS, **changes)]))


def test_odds_alt_text_uses_card_numbers():
    alt = render_odds(build_climb("A belayer", "Mira"), [MIRA_ODDS]).alt
    assert "The likeliest place to fall from is at 1 ft." in alt
    assert "2 Mira, 2 hp: unhurt 70.0%, down 10.0%, dead <0.1%." in alt


def test_probability_sum_is_one_only_if_a_term_is_one():
    assert sum_probabilities([0.5, 0.5 - 1e-20]) < 1
    assert sum_probabilities([0, 1.0]) == 1


ROUGH_WALL = (Pitch(30),)
MOVER = Climber(Profile("Mira", dexterity=15), hp=10, pitons=0)
BARRED = Climber(Profile("Bran", dexterity=8), hp=10, pitons=0)


def render_party_odds(*climbers, pitches=ROUGH_WALL, ropes=()):
    climb = Climb(Route(pitches), climbers=climbers, ropes=ropes)
    return render_odds(climb, calculate_climber_odds(climb))


def crop_picture(picture, box):
    return Image.open(BytesIO(picture.png)).convert("RGB").crop(box)


def has_green_in_first_headline(picture):
    headline = crop_picture(picture, (46, HEIGHT + 40, WIDTH // 2, HEIGHT + 72))
    return GREEN in {colour for _, colour in headline.getcolors()}


@pytest.mark.parametrize(
    ("changes", "expected_status"),
    [({}, "stuck"), ({"position": 30}, "done"), ({"hp": 0}, "down"), ({"hp": 0, "dead": True}, "dead")],
)
def test_stationary_climber_does_not_dilute_risk(changes, expected_status):
    risk_strip = (SCALE_WIDTH, 0, SCALE_WIDTH + 100, HEIGHT - 40)
    picture = render_party_odds(MOVER, replace(BARRED, **changes))
    assert crop_picture(picture, risk_strip).tobytes() == crop_picture(render_party_odds(MOVER), risk_strip).tobytes()
    assert f"2 Bran is {expected_status}." in picture.alt


@pytest.mark.parametrize("party_size", [1, 4])
def test_barred_climber_is_not_shown_as_success(party_size):
    others = [replace(MOVER, profile=replace(MOVER.profile, name=str(index))) for index in range(party_size - 1)]
    assert has_green_in_first_headline(render_party_odds(MOVER, *others))
    assert not has_green_in_first_headline(render_party_odds(BARRED, *others))


def test_climber_barred_from_later_pitch_is_not_shown_as_success():
    picture = render_party_odds(MOVER, pitches=(Pitch(30), Pitch(30, dc=25)))
    assert not has_green_in_first_headline(picture)
    assert "1 Mira, 10 hp: stuck " in picture.alt


def test_barred_rope_team_is_not_shown_as_success():
    picture = render_party_odds(
        MOVER, BARRED, pitches=(Pitch(10, "ladder"), Pitch(30, dc=25)), ropes=(Rope(("Mira", "Bran")),)
    )
    assert "1 Mira is stuck. 2 Bran is stuck." in picture.alt
