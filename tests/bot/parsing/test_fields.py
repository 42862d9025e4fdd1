import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.parsing.aliases import PITCH_KEYS, PROFILE_KEYS
from bot.parsing.fields import (
    parse_direction,
    parse_name,
    parse_number,
    parse_options,
    parse_pitch,
    parse_profile,
    parse_rules,
)
from rules.errors import UserError
from rules.options import RuleOptions
from rules.profile import Profile
from rules.route import Pitch
from rules.rulesets import RULESETS
from tests.support.parsing import get_error_message, seeded_settings

BASE_PROFILE = Profile("Mira", level=3, dexterity=16, saves=("dex",), ranks=4, climb_walls=90)


@pytest.mark.parametrize("name", ["@everyone", "**Bo_b**", "K'ara", "👩‍🚀", "美良", "ميرا", "x" * 32])
def test_valid_name_is_unchanged(name):
    assert parse_name(name) == name


def test_name_is_normalized():
    assert parse_name(" \u200bI\u0308lse \t\u00a0Varn\n") == "Ïlse Varn"


@pytest.mark.parametrize(
    ("name", "expected_message"),
    [
        ("  ", "visible"),
        ("\u200d\u3164", "visible"),
        ("Mi\x07ra", "control character"),
        ("\u202eariM", "control character"),
        ("x" * 33, "at most 32 characters"),
        (["Mira"], "not a list"),
    ],
)
def test_invalid_name_is_rejected(name, expected_message):
    assert expected_message in get_error_message(parse_name, name)


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        *(("height", text, 60) for text in (60, 60.0, "60.0", "60 ft", "60FT.", "60'", "60’", "60 feet", "６０")),
        *(("height", text, 1200) for text in ("1,200", "1\u202f200 ft")),
        ("dc", " 15 ", 15),
        ("dc", "DC 15", 15),
        ("bonus", "+3", 3),
        ("bonus", "−2", -2),
        ("weight", "150 lb", 150),
        ("level", "3rd", 3),
    ],
)
def test_number_formats_are_parsed(key, value, expected):
    assert parse_number(key, value) == expected


@pytest.mark.parametrize(
    ("key", "value", "expected_message"),
    [
        ("height", "18 km", 'height must be a plain number of feet or metres, not "18 km".'),
        ("weight", "70kg", 'weight "70kg" is in kilograms. Give pounds: 10 kg is about 22 lb.'),
        ("height", "1.000", 'height must be a plain number of feet or metres, not "1.000".'),
        ("height", "6,5", 'height must be a plain number of feet or metres, not "6,5".'),
        ("height", 60.5, "height must be a whole number, not 60.5."),
        ("height", 5001, "height must be from 1 to 5,000, not 5,001."),
        ("height", 10**30, "height is far too large a number."),
        ("level", "3 ft", 'level must be a plain number, not "3 ft".'),
        ("level", True, 'level must be a plain number, not "true".'),
        ("level", float("nan"), 'level must be a plain number, not "nan".'),
        ("dex", "+3", 'dex "+3" looks like a modifier. Give the score, such as 16 for +3.'),
    ],
)
def test_invalid_number_is_rejected(key, value, expected_message):
    assert get_error_message(parse_number, key, value) == expected_message


def test_every_ruleset_alias_resolves_to_its_key():
    for key, ruleset in RULESETS.items():
        assert {parse_rules(name.upper()) for name in (key, ruleset.title, *ruleset.spec.aliases)} == {key}


def test_informal_ruleset_names_are_parsed():
    expected_by_input = {
        "D&D 5e": "bones",
        "dnd5e": "bones",
        "AD&D 2e": "2e",
        "AD&D 1e": "1e",
        "1e dmg": "1e-dmg",
        "b/x": "bx",
    }
    assert {text: parse_rules(text) for text in expected_by_input} == expected_by_input
    assert get_error_message(parse_rules, "boens") == 'rules cannot be "boens". Did you mean bones?'


def test_direction_aliases_are_parsed():
    assert [parse_direction(text) for text in ("Up", "descend", "Abseil")] == ["up", "down", "rappel"]
    assert get_error_message(parse_direction, "left") == 'direction cannot be "left". Use up, down or rappel.'


@pytest.mark.parametrize(
    ("key", "value", "attribute", "expected"),
    [
        ("STR", "15", "strength", 15),
        (" Constitution ", 14, "constitution", 14),
        ("hit points", "24 hp", "hp", 24),
        ("Pitons Used", 2, "pitons_used", 2),
        ("armour", "Chain Mail", "armor", "chain"),
        ("armor", "half plate", "armor", "plate"),
        ("armor", "Studded Leather Armour", "armor", "studded"),
        ("armor", "Full Plate", "armor", "full-plate"),
        ("race", "Halfling", "race", "halfling"),
        ("race", "Hill Dwarf", "race", "dwarf"),
        ("race", "Variant Half Elf", "race", "half-elf"),
        *(("race", race, "race", "other") for race in ("tiefling", "Gnoll", "orc", "changeling", "half-ogre")),
        ("athletics", "proficient", "athletics", "trained"),
        ("traits", "Slow Fall, lucky, Lucky", "traits", ("lucky", "slow-fall")),
        ("saves", ["CON", "Wisdom", "Strength"], "saves", ("str", "con")),
        ("saves", "none", "saves", ()),
        ("thief", "yes", "thief", True),
        ("climb walls", "99.1%", "climb_walls", 99.1),
        ("climb_walls", "", "climb_walls", None),
        ("ranks", "Auto", "ranks", None),
        ("ranks", None, "ranks", 4),
    ],
)
def test_profile_values_are_parsed(key, value, attribute, expected):
    assert getattr(parse_profile({key: value}, BASE_PROFILE), attribute) == expected


def test_omitted_keys_default_to_base_profile():
    assert parse_profile({}, BASE_PROFILE) == BASE_PROFILE
    assert parse_profile({"name": "Pip", "dex": None}) == Profile("Pip")
    assert get_error_message(parse_profile, {"dex": 12}) == "A climber needs a name."


@pytest.mark.parametrize(
    ("values", "expected_message"),
    [
        ({"strenght": 15}, 'There is no key "strenght". Did you mean str?'),
        ({"STR": 15, "Strength": 16}, 'str is given twice, as "STR" and "Strength". Keep one.'),
        ({"race": "Stout Hafling"}, 'race cannot be "Stout Hafling". Did you mean halfling? If not, use other.'),
        ({"armor": "lether"}, 'armor cannot be "lether". Did you mean leather?'),
        ({"thief": "maybe"}, 'thief cannot be "maybe". Use yes or no.'),
        ({"climb_walls": 0.85}, "climb_walls is a percentage, and 0.85 looks like a fraction. Did you mean 85%?"),
    ],
)
def test_invalid_profile_is_rejected(values, expected_message):
    assert get_error_message(parse_profile, values, BASE_PROFILE) == expected_message


def test_pitch_values_are_parsed():
    values = {"Height": "40 ft", "surface": "Rope & Wall", "ledge": "wide ledge", "pitons": "20 ft, 10", "dc": None}
    assert parse_pitch(values) == Pitch(40, "rope-and-wall", ledge="wide", pitons=(10, 20))
    assert parse_pitch({"dc": "auto"}, Pitch(40, dc=12, roped=True)) == Pitch(40, roped=True)


@pytest.mark.parametrize(
    ("values", "expected_message"),
    [
        ({"height": 15}, "A piton at 20 ft is off this pitch"),
        ({"pitons": [-5]}, "A piton at -5 ft is off this pitch"),
        ({"roped": True}, 'There is no key "roped"'),
        ({"note": "x" * 301}, "A note has at most 300 characters"),
    ],
)
def test_invalid_pitch_is_rejected(values, expected_message):
    assert expected_message in get_error_message(parse_pitch, values, Pitch(40, pitons=(20,)))


def test_rule_options_are_parsed():
    options = parse_options({"exhaustion": 2024, "Falls": "Flat", "caught falls": "linear", "checks": "every 100 ft"})
    assert options == RuleOptions("2024", "flat", "linear", "100ft")
    assert parse_options({"falls": "default", "checks": None}, options) == RuleOptions("2024", None, "linear", "100ft")


@seeded_settings
@given(value=st.text() | st.text("09,. -ft", min_size=300) | st.integers() | st.floats() | st.lists(st.text()))
def test_arbitrary_value_is_parsed_or_rejected_with_short_message(value):
    for parse, keys, base in ((parse_profile, PROFILE_KEYS, BASE_PROFILE), (parse_pitch, PITCH_KEYS, Pitch(40))):
        for key in keys.names:
            try:
                parse({key: value}, base)
            except UserError as error:
                assert len(str(error)) < 250
