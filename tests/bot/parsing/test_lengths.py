import pytest

from bot.parsing.fields import parse_number, parse_pitch
from bot.parsing.pitch_lines import parse_pitch_lines
from rules.errors import UserError


@pytest.mark.parametrize("key", ["height", "feet", "drop", "gap", "piton_every", "speed", "climb_speed"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [("30 m", 100), ("4,5 m", 15), ("4.5m", 15), ("1,50 Metres", 5), ("10 meters", 33), ("2 m.", 7), ("30 ft.", 30)],
)
def test_converts_lengths_to_feet(key, text, expected):
    assert parse_number(key, text) == expected


@pytest.mark.parametrize("text", ["4,5", "4,5 ft", "1.200 m", "30 cm", "1 km", "30 mi", "m", "3,6,9 m"])
def test_rejects_ambiguous_lengths(text):
    with pytest.raises(UserError, match="must be a plain number of feet or metres"):
        parse_number("height", text)


def test_converts_piton_lists():
    (pitch,) = parse_pitch_lines("13,5 m rock pitons 4,5 m, 9 metres | 4,5 m wide")
    assert (pitch.height, pitch.pitons, pitch.note) == (45, (15, 30), "4,5 m wide")
    assert parse_pitch({"height": "1,200 m", "pitons": "4,5 m; 9m"}).pitons == (15, 30)


@pytest.mark.parametrize("pitons", ["3,6 m", "10,20 m", "3,5,7 m", "3, 6 m"])
def test_rejects_ambiguous_piton_lists(pitons):
    with pytest.raises(UserError, match="could be feet or metres"):
        parse_pitch_lines(f"100 pitons {pitons}")
    with pytest.raises(UserError, match="could be feet or metres"):
        parse_pitch({"height": 100, "pitons": pitons})
