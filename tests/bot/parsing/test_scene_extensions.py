"""Hazards, plans, house rules and effects in scene files, pitch lines and modals."""

import pytest

from bot.parsing.fields import parse_profile
from bot.parsing.modals import CHECKBOXES_FIELD, parse_basics_modal
from bot.parsing.pitch_lines import format_pitch_lines, parse_pitch_lines
from bot.parsing.scene_toml import format_scene, parse_scene
from bot.presets import load_preset_routes
from rules.errors import UserError
from rules.hazards import Hazard
from rules.plan import Plan
from rules.profile import Profile

SCENE_TOML = """\
[options]
falls = "flat"

[house_rules]
extends = "3e"
piton_dice = [6, 8]
surface_dc = { rope-and-wall = 0, smooth = 30 }

[plan]
leader = "Mira"
belayer = "Bran"
piton_every = 10
follow = "together"

[[pitches]]
height = 60
note = "Loose rock"

[[pitches.hazards]]
name = "Rockfall"
when = "round"
chance = 25
save = "dex 13"
damage = "2d6"
half = true
dislodge = false

[[pitches]]
height = 10

[[climbers]]
name = "Mira"
athletics = "half"
traits = ["spider-climb", "climbers-kit"]
speed = 40
climb_speed = 20
check_bonus = -1
save_bonus = 2
reactions = ["feather-fall", "reroll"]

[[climbers]]
name = "Bran"
"""
ROCKFALL = Hazard("Rockfall", "round", 25, ("dex", 13), "2d6", half=True, dislodge=False)


def test_scene_round_trips():
    scene = parse_scene(SCENE_TOML)
    assert (scene.rules, scene.options.house_rules.piton_dice) == ("3e", (6, 8))
    assert (scene.plan, scene.route.pitches[0].hazards) == (Plan("Mira", "Bran", 10, "together"), (ROCKFALL,))
    assert format_scene(scene) == SCENE_TOML


def test_generic_d20_house_rules_round_trip():
    scene = parse_scene(SCENE_TOML.replace('extends = "3e"', 'extends = "d20"\ntitle = "Ours"\nchecks = "once"'))
    assert scene.rules == "d20" and parse_scene(format_scene(scene)) == scene


@pytest.mark.parametrize("name", load_preset_routes())
def test_preset_round_trips(name):
    scene = load_preset_routes()[name]
    assert parse_scene(format_scene(scene)) == scene
    assert parse_pitch_lines(format_pitch_lines(scene.route.pitches)) == scene.route.pitches


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"half"', '"Jack of All Trades"'),
        ('["spider-climb", "climbers-kit"]', '"Climber’s Kit, Slippers of Spider Climbing"'),
        ('["feather-fall", "reroll"]', '"Inspiration; Feather Fall"'),
        ("speed = 40", 'speed = "12 m"'),
        ("climb_speed = 20", '"Climbing speed" = "20 ft."'),
        ("check_bonus = -1", 'check_bonus = "–1"'),
        ("save_bonus = 2", 'save_bonus = "+2"'),
        ('name = "Bran"', 'name = "Bran"\nclimb_speed = "0 ft."'),
        ('"dex 13"', '"DC 13 Dexterity saving throw"'),
        ('"2d6"', '"7 (2D6) damage"'),
        ('"round"', '"Each round"'),
        ('leader = "Mira"', 'Leader = " mira"'),
    ],
)
def test_aliases_parse_to_the_same_scene(old, new):
    assert old in SCENE_TOML and parse_scene(SCENE_TOML.replace(old, new)) == parse_scene(SCENE_TOML)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("[options]", 'rules = "2e"\n[options]', "They extend 3e, and rules is 2e"),
        ("[plan]", "[[plan]]", "plan must be one table"),
        ('leader = "Mira"', "", "A plan needs a leader"),
        ('"2d6"', '"2d6 halved"', "Pitch 1: Hazard 1: A hazard's damage is a sum"),
        ('"dex 13"', '"dex +5"', "save must name"),
        ("half = true", "hidden = true", '"hidden" is in the wrong place'),
        ("height = 10", 'height = 10\nhazards = ["Bats: 1", "bats: 2"]', 'Two hazards on this pitch are named "Bats"'),
    ],
)
def test_invalid_scene_is_rejected(old, new, expected):
    with pytest.raises(UserError, match=expected):
        parse_scene(SCENE_TOML.replace(old, new))


def test_hazard_line_belongs_to_the_preceding_pitch():
    pitches = parse_pitch_lines("10\n20\n\n !Rockfall: 25%, Dex 13, 2d6, half, no dislodge, each round\n30")
    assert [pitch.hazards for pitch in pitches] == [(), (ROCKFALL,), ()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("! Bats: 1\n20", "Line 1: A hazard goes on the line beneath its pitch"),
        ("20 ! Bats: DC 13 Dex", "Line 1: A hazard goes on a line of its own"),
        ("20\nBats: 1", "Line 2: .* A hazard begins with a ! sign"),
        ("20\n! Bats: 1\n! BATS: 2", "Line 3: Two hazards"),
        ("20" + "".join(f"\n! {name}: 1" for name in "ABCDEF"), "Line 7: A pitch has at most 5 hazards"),
    ],
)
def test_invalid_hazard_line_is_rejected(text, expected):
    with pytest.raises(UserError, match=expected):
        parse_pitch_lines(text)


@pytest.mark.parametrize(
    ("checked", "expected"),
    [
        (("athletics=trained", "traits=lucky"), ("expert", "half", ("lucky", "resistance"))),
        (("acrobatics=trained",), ("none", "trained", ("resistance",))),
    ],
)
def test_basics_modal_preserves_values_without_a_checkbox(checked, expected):
    base = Profile("Mira", athletics="expert", acrobatics="half", traits=("lucky", "resistance"))
    fields = parse_basics_modal({CHECKBOXES_FIELD: checked}, ("athletics", "acrobatics", "traits"), base)
    profile = parse_profile(fields, base)
    assert (profile.athletics, profile.acrobatics, profile.traits) == expected
