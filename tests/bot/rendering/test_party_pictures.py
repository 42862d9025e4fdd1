"""What the images show of a party: initials, pitons, falls, hazards, waiting climbers and best plans."""

from io import BytesIO

import pytest
from PIL import Image, ImageChops

from bot.rendering.charts import render_odds, render_plan_comparison
from bot.rendering.initials import get_token_labels
from bot.rendering.layout import Layout
from bot.rendering.palette import CLIMBER_COLOURS
from bot.rendering.wall import render_wall
from rules.actions import Haul
from rules.base import replace
from rules.events import Landed
from rules.hazards import Hazard
from rules.odds.party import calculate_climber_odds
from rules.odds.results import BestPlan, PartyOdds
from rules.odds.scenarios import build_scenario
from rules.options import RuleOptions
from rules.plan import Plan
from rules.profile import Profile
from rules.route import Pitch, Route
from rules.rulesets import BASE_RULESETS, RULESETS
from rules.scene import PartyMember, Scene
from rules.state import Climb, Climber

ARCHERS = Hazard("Archers", "round", damage="1d6")
LEADER, BARRED = Profile("Mira", strength=18, dexterity=18), Profile("Bran", dexterity=8)


def build_climb(*names, height=200, **fields):
    climbers = tuple(Climber(Profile(name), hp=10, pitons=0) for name in names)
    return Climb(Route((Pitch(height),)), climbers=climbers, **fields)


def decode_picture(picture):
    return Image.open(BytesIO(picture.png)).convert("RGB")


def render_pitch(pitch, rules="bones"):
    return render_wall(Climb(Route((pitch,)), rules))


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (("Fighter", "Rogue", "Ranger"), ["F", "Ro", "Ra"]),
        (("Mira Vale", "Mira Ash"), ["MV", "MA"]),
        (("éowyn", "名前", "Борис"), ["E", "2", "3"]),
        (("Guard 1", "Guard 2"), ["G1", "G2"]),
        (("2B", "Al", "Ali", "🙂"), ["1", "2", "Ai", "4"]),
    ],
)
def test_token_labels_are_unique_initials_or_numbers(names, expected):
    assert list(get_token_labels(build_climb(*names)).values()) == expected


@pytest.mark.parametrize("spacing", [5, 10])
def test_every_piton_is_drawn_on_200_foot_wall(spacing):
    climb = build_climb(pitons=tuple(range(spacing, 200, spacing)))
    image, bare_image = decode_picture(render_wall(climb)), decode_picture(render_wall(replace(climb, pitons=())))
    for position in climb.pitons:
        x, y = map(round, Layout(climb.route, 0).calculate_point(position))
        spike = (x - 9, y)
        assert sum(image.getpixel(spike)) > max(sum(bare_image.getpixel(spike)), 500), position


def test_fall_label_has_its_climbers_colour():
    climb = build_climb("Mira", "Bran")
    image = decode_picture(render_wall(climb, [Landed("Bran", 150, False, 10, 5, 150, 0)]))
    above_tokens = image.crop((0, 0, image.width, 300))
    assert CLIMBER_COLOURS[1] in {colour for _, colour in above_tokens.getcolors()}


def test_pitch_with_only_a_dc_has_rock_texture():
    face = (160, 100, 300, 300)
    with_dc, rock, rough = (
        decode_picture(render_pitch(pitch)).crop(face) for pitch in (Pitch(60, dc=15), Pitch(60, "rock"), Pitch(60))
    )
    assert not ImageChops.difference(with_dc, rock).getbbox()
    assert ImageChops.difference(with_dc, rough).getbbox()


@pytest.mark.parametrize("rules", BASE_RULESETS)
def test_hazard_is_shown_unless_its_pitch_is_hidden(rules):
    picture = render_pitch(Pitch(60, hazards=(ARCHERS,)), rules)
    assert "hazard: Archers" in picture.alt
    assert picture.png != render_pitch(Pitch(60), rules).png
    hidden = Pitch(60, hidden=True)
    assert render_pitch(replace(hidden, hazards=(ARCHERS,)), rules) == render_pitch(hidden, rules)


@pytest.mark.parametrize("name", ["名前", "W" * 32])
def test_hazard_with_undrawable_name_is_named_in_alt_text(name):
    assert f"hazard: {name}" in render_pitch(Pitch(60, hazards=(replace(ARCHERS, name=name),))).alt


def build_barred_party(plan=None):
    return build_scenario(
        Scene(Route((Pitch(60, dc=15),)), party=(PartyMember(LEADER), PartyMember(BARRED)), plan=plan)
    )


def test_plan_member_who_waits_is_not_shown_as_stuck():
    assert "Bran is stuck" in render_wall(build_barred_party()).alt
    climb = build_barred_party(Plan("Mira"))
    leader, follower = climb.climbers
    picture = render_wall(climb)
    assert "Bran is waiting" in picture.alt
    assert picture.png == render_wall(replace(climb, climbers=(leader, replace(follower, status="climbing")))).png
    assert "stuck" not in render_odds(climb, calculate_climber_odds(climb)).alt


def test_hauled_climber_is_not_shown_as_stuck():
    climb = build_barred_party()
    leader, follower = climb.climbers
    hauler = replace(leader, position=60, status="done", hauls=Haul("Mira", "Bran"))
    assert "Bran is being hauled" in render_wall(replace(climb, climbers=(hauler, follower))).alt


def test_plan_comparison_lists_every_ruleset_with_house_rule_title():
    house_rules = replace(RULESETS["3.5"].spec, title="Our very own règles of the long table")
    plans = dict.fromkeys(RULESETS, BestPlan(None, PartyOdds(0.9, 0.05)))
    picture = render_plan_comparison(build_climb("Mira", options=RuleOptions(house_rules=house_rules)), plans)
    assert picture.alt.count("90.0%, 5.0%") == len(RULESETS)
    assert f"{house_rules.title}: 90.0%" in picture.alt
