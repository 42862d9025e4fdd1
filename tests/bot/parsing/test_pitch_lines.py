import pytest
from hypothesis import given

from bot.parsing.pitch_lines import format_pitch_lines, parse_pitch_lines
from rules.route import Pitch
from tests.support.parsing import get_error_message, pitch_tuples, seeded_settings

PITCH_WITH_ALL_FIELDS = Pitch(30, "rope-and-wall", "dry", 18, "wide", True, (10, 20), True, "Bats | dc 5")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("40", Pitch(40)),
        ("40 rock damp perch", Pitch(40, "rock", "damp", ledge="perch")),
        ("2. 40', Damp, Very Rough, wide ledge", Pitch(40, "rock", "damp", ledge="wide")),
        ("1,200ft smooth wall DC12", Pitch(1200, "smooth", dc=12)),
        ("200 pitons at 50 ft and 100 ft rope", Pitch(200, "rope", pitons=(50, 100))),
        ("200 ledges pitons 50,100", Pitch(200, "ledges", pitons=(50, 100))),
        ("30 ft rope and wall dc 18 traverse wide hidden pitons 10,20 | Bats | dc 5", PITCH_WITH_ALL_FIELDS),
    ],
)
def test_pitch_line_is_parsed(line, expected):
    assert parse_pitch_lines(f"\r\n {line} \r\n\r\n") == (expected,)


@pytest.mark.parametrize(
    ("text", "expected_prefix"),
    [
        ("40\n\n12 km rock", 'Line 3: "km" is not understood.'),
        ("40 pitons 3, 6m", 'Line 1: pitons "3" could be feet or metres.'),
        ("12 m pitons 3, 6", "Line 1: On a pitch in metres, give each piton its unit"),
        ("rock 40", 'Line 1: "rock 40" must begin with its height in feet'),
        ("40 slipery", 'Line 1: "slipery" is not understood. Did you mean slippery?'),
        ("40 rock ledge", 'Line 1: "ledge" is not understood. For a ledge at the end, write perch or wide.'),
        ("40 rock 15", 'Line 1: "15" is not understood. After the height, numbers are written as dc 18'),
        ("40 rock smooth", "Line 1: surface is given twice."),
        ("40 pitons 50", "Line 1: A piton at 50 ft is off this pitch."),
        ("2000 pitons 1,200", 'Line 1: pitons "1,200" could be one number or two.'),
        (" \n", "A route needs at least one pitch."),
        ("10\n" * 51, "A route has at most 50 pitches"),
        ("3000\n3000", "A route is at most 5,000 ft long"),
    ],
)
def test_invalid_pitch_lines_are_rejected(text, expected_prefix):
    assert get_error_message(parse_pitch_lines, text).startswith(expected_prefix)


def test_pitch_lines_are_serialized():
    assert format_pitch_lines((Pitch(40, "rock", "damp"), PITCH_WITH_ALL_FIELDS)) == (
        "40 rock damp\n30 rope-and-wall dc 18 traverse wide hidden pitons 10, 20 | Bats | dc 5"
    )


@seeded_settings
@given(pitch_tuples)
def test_pitch_lines_round_trip(pitches):
    assert parse_pitch_lines(format_pitch_lines(pitches)) == pitches
