from itertools import product

import pytest

from bot.formatting.hazards import format_hazard
from bot.parsing.hazards import parse_hazard_line
from rules.errors import UserError
from rules.hazards import Hazard


@pytest.mark.parametrize(
    ("clauses", "expected"),
    [
        ("DC 13 Dex save, 2d6, half, each round", "DC 13 Dex save, 2d6, half, each round"),
        ("every round; half on a success; 2D6 + 1; dexterity 13; 25%", "25%, DC 13 Dex save, 2d6+1, half, each round"),
        (
            "DC 15 Dexterity saving throw, taking 7 (2d6) bludgeoning damage on a failed save, "
            "or half as much damage on a successful one.",
            "DC 15 Dex save, 2d6 bludgeoning, half, once",
        ),
        ("succeed on a DC 11 Constitution saving throw or take 3 cold damage", "DC 11 Con save, 3 cold, once"),
        ("4 (1d6 + 1) piercing damage plus 7 (2d6) poison damage", "1d6+1+2d6 piercing and poison, once"),
        ("Str save (DC: 12), 50% chance once per round", "50%, DC 12 Str save, each round"),
        ("2d6 25% no dislodge", "25%, 2d6, no dislodge, once"),
        ("2d6 (DC 13 Dex save for half)", "DC 13 Dex save, 2d6, half, once"),
    ],
)
def test_parses_clauses_in_any_order(clauses, expected):
    assert format_hazard(parse_hazard_line(f"! Rockfall: {clauses}")) == f"Rockfall: {expected}"


def test_round_trips_formatted_hazards():
    for name, when, chance, save, damage, half, dislodge in product(
        ("Rockfall", "Trap: darts, 2d6"),
        ("enter", "round"),
        (1, 100),
        (None, ("con", 0), ("dex", 13)),
        ("", "4", "d6", "2d6+1d4-1 fire and cold"),
        (False, True),
        (False, True),
    ):
        if (damage or dislodge) and (not half or (save and damage)):
            hazard = Hazard(name, when, chance, save, damage, half, dislodge)
            assert parse_hazard_line(format_hazard(hazard)) == hazard


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Rockfall 2d6", "begins with its name and a colon"),
        ("Rockfall:", "Say what the hazard does"),
        (": 2d6", "A name needs"),
        ("Rockfall: DC 13 Wis save, 2d6", '"DC 13 Wis save, 2d6" is not understood'),
        ("Rockfall: DC 13, 2d6", "is not understood"),
        ("Rockfall: 2d6 every other round", '"every other round" is not understood'),
        ("Rockfall: 2-12 damage", "looks like a range"),
        pytest.param(f"Rockfall: {'1+' * 140}x", "is not understood", id="backtracking"),
        ("Rockfall: 2d6!", "is not understood"),
        ("Rockfall: 2.5%", "is not understood"),
        ("Archers: +4 to hit, 1d6+2", "is not understood"),
        ("Rockfall: 2d6, 1d4", "damage is given twice"),
        ("Rockfall: 2d6, once, each round", "when is given twice"),
        ("Rockfall: 2d6, half", "half needs both"),
        ("Rockfall: 2d6, 0%", "chance must be from 1 to 100"),
    ],
)
def test_rejects_invalid_lines(line, expected):
    with pytest.raises(UserError, match=expected):
        parse_hazard_line(line)
