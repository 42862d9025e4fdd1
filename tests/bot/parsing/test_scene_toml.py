import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.parsing.scene_toml import format_scene, parse_scene_file
from rules import limits
from rules.options import RuleOptions
from rules.profile import Armor, Profile, Race, Training
from rules.route import Direction, Pitch, Route
from rules.scene import PartyMember, Scene
from tests.support.parsing import get_error_message, pitch_tuples, sample_literal, sample_range, seeded_settings

SCENE_TOML = """\
name = "The Weeping Wall"
rules = "2e"
drop = 10
rope = ["Mira", "Bran"]

[options]
falls = "flat"

[[pitches]]
height = 60
condition = "damp"
pitons = [10, 20]

[[climbers]]
name = "Mira"
str = 15
climb_walls = 85

[[climbers]]
name = "Bran"
piton_every = 10

[[climbers]]
name = "Pip"
belays = "Bran"
"""
EXPECTED_SCENE = Scene(
    Route((Pitch(60, condition="damp", pitons=(10, 20)),), "The Weeping Wall", drop=10),
    "2e",
    RuleOptions(falls="flat"),
    (
        PartyMember(Profile("Mira", strength=15, climb_walls=85.0)),
        PartyMember(Profile("Bran"), piton_every=10),
        PartyMember(Profile("Pip"), belays="Bran"),
    ),
    ("Mira", "Bran"),
)


def replace_in_scene(old, new):
    assert old in SCENE_TOML
    return SCENE_TOML.replace(old, new).encode()


def test_scene_is_parsed_and_serialized():
    assert parse_scene_file(SCENE_TOML.encode()) == EXPECTED_SCENE
    assert format_scene(EXPECTED_SCENE) == SCENE_TOML


def test_route_only_and_climber_only_files_are_parsed():
    assert parse_scene_file(b"[[pitches]]\nheight = 5") == Scene(Route((Pitch(5),)))
    assert parse_scene_file(b'[climber]\nname = "Pip"') == Scene(party=(PartyMember(Profile("Pip")),))


def test_roped_flag_is_not_serialized():
    assert format_scene(Scene(Route((Pitch(5, roped=True),)))) == "[[pitches]]\nheight = 5\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('name = "The', '\ufeffname = "The'),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("str =", "Strength ="),
        ("[[pitches]]", "[[Pitches]]"),
        ("60", '" 60 ft"'),
        ('"2e"', '"AD&D 2E"'),
        ('["Mira", "Bran"]', '"mira , BRAN"'),
        ('belays = "Bran"', 'belays = " bran "'),
    ],
)
def test_formatting_variants_parse_to_same_scene(old, new):
    assert parse_scene_file(replace_in_scene(old, new)) == EXPECTED_SCENE


@pytest.mark.parametrize(
    ("old", "new", "expected_prefix"),
    [
        ("height", "hieght", 'Pitch 1: There is no key "hieght". Did you mean height?'),
        ("height = 60", "", "Pitch 1: A pitch needs a height in feet."),
        ("60", '"18 yards"', 'Pitch 1: height must be a plain number of feet or metres, not "18 yards"'),
        ("str = 15", "str = 55", "Climber Mira: str must be from 1 to 30, not 55."),
        ('name = "Pip"', "", "Climber 3: A climber needs a name."),
        ('"flat"', '"flatt"', 'Options: falls cannot be "flatt". Did you mean flat?'),
        ("str = 15", "gap = 15", 'Climber Mira: "gap" is in the wrong place. Move it so that it is at the top'),
        ('"Pip"', '"MIRA"', 'Two climbers are named "MIRA".'),
        ('belays = "Bran"', 'belays = "Brann"', 'Climber Pip: belays names "Brann", who is not a climber in this'),
        ('belays = "Bran"', 'belays = "Pip"', "Climber Pip: No one can belay themselves."),
        ('"Bran"]', '"mira"]', 'rope names "Mira" twice.'),
        (', "Bran"]', "]", 'rope names only "Mira".'),
        ("60", "60 ft", 'Line 10, "height = 60 ft", is not valid TOML. Put anything but a plain number'),
        ('"damp"', "“damp”", 'Line 11, "condition = “damp”", is not valid TOML. Use straight quotes'),
        ('"damp"', '"damp', 'Line 11, "condition = "damp", is not valid TOML. Check that each quote'),
        ("height ", "height\u00a0", 'Line 10, "height = 60", is not valid TOML. It holds an invisible character'),
        ('name = "The', '```toml\nname = "The', 'This file begins with "```toml". Delete each line like that'),
        ("height = 60", "height: 60", 'Line 10, "height: 60", is not valid TOML. Write each line as key = value'),
        ("[[climbers]]", "[climbers]", 'Line 19, "[climbers]", is not valid TOML. It repeats a key or a table.'),
    ],
)
def test_error_message_names_location_and_cause(old, new, expected_prefix):
    assert get_error_message(parse_scene_file, replace_in_scene(old, new)).startswith(expected_prefix)


INVALID_FILES = {
    "is a PDF": b"%PDF-1.7\n\xe2\xe3",
    "is an image": b"\x89PNG\r\n\x1a\n",
    "Office document": b"PK\x03\x04",
    "is a web page": b"\n<!DOCTYPE html>",
    "is JSON": b'{"pitches": []}',
    "is empty": b"\xef\xbb\xbf \n",
    "is not UTF-8": SCENE_TOML.encode("utf-16"),
    "the encoding UTF-8": SCENE_TOML.encode("utf-16-le"),
    "at most 5 MB": b" " * (limits.MAX_FILE_BYTES + 1),
    "no pitches and no climbers": b"# To do",
    "pitches must be tables": b"pitches = [60]",
    "options must be one table": b"options = 1\n[[pitches]]\nheight = 5",
    "at most 50 pitches": b"[[pitches]]\nheight = 5\n" * 51,
    "at most 12 climbers": b"[[climbers]]\n" * 13,
    "at most 5,000 ft": b"[[pitches]]\nheight = 3000\n" * 2,
    "too long": b"drop = " + b"9" * 5_000,
    "too deeply": b"rope = " + b"[" * 5_000,
    "nested": b"a." * 100_000 + b"a = 1",
}


@pytest.mark.parametrize("expected_message", INVALID_FILES)
def test_invalid_file_is_rejected(expected_message):
    assert expected_message in get_error_message(parse_scene_file, INVALID_FILES[expected_message])


profiles = st.builds(
    Profile,
    name=st.sampled_from(["K'ara", 'The "Ox"', "a\\b, c", "美良"]),
    level=sample_range("level"),
    dexterity=sample_range("dex"),
    athletics=sample_literal(Training),
    saves=st.sampled_from([(), ("str", "con")]),
    thief=st.booleans(),
    race=sample_literal(Race),
    armor=sample_literal(Armor),
    ranks=st.none() | sample_range("ranks"),
    climb_walls=st.sampled_from([None, 0.0, 99.1]),
    wounds=sample_range("wounds"),
)


@seeded_settings
@given(
    route=st.builds(Route, pitch_tuples, direction=sample_literal(Direction), drop=sample_range("drop")),
    profile=profiles,
    gap=sample_range("gap"),
)
def test_scene_round_trips(route, profile, gap):
    scene = Scene(route, party=(PartyMember(profile), PartyMember(Profile("Pip"))), rope=("Pip", profile.name), gap=gap)
    assert parse_scene_file(format_scene(scene).encode()) == scene
