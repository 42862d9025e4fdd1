"""Parsing of house-rule files."""

import re
from importlib.resources import files
from pathlib import Path

import pytest

from bot.parsing.house_rules import parse_house_rules_file
from rules.base import replace
from rules.errors import UserError
from rules.ruleset_spec import SPEC_RANGES, list_differences
from rules.rulesets import RULESETS

MANUAL_TEXT = (Path(__file__).parents[3] / "docs" / "house-rules.md").read_text(encoding="utf-8")


def test_the_manual_has_a_valid_example_and_every_range():
    spec = parse_house_rules_file(re.search(r"```toml\n(.*?)```", MANUAL_TEXT, re.DOTALL)[1].encode())
    assert (spec.key, dict(spec.surface_dc)["overhang"]) == ("3.5", 30)
    documented = re.findall(r"^\| `(\w+)` \|.*\| (-?\d+) to (\d+) \|", MANUAL_TEXT, re.MULTILINE)
    assert {key: (int(minimum), int(maximum)) for key, minimum, maximum in documented} == SPEC_RANGES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Extends = "5e"\n"Dex Bar" = "Off"\nFALL-DIE = "d10"', {"dexterity_bar": False, "fall_die": 10}),
        ('extends = "bones"\npiton_dice = "d6, d6, d8"', {"piton_dice": (6, 6, 8)}),
        ('extends = 3.5\n[Surface_DC]\nOverhanging = "DC 30"', {"surface_dc": {"overhang": 30}}),
        ('[house_rules]\nextends = "3e"\narmour_penalty = { "Chain Mail" = 4 }', {"armor_penalty": {"chain": 4}}),
        ('extends = "srd"\nchecks = "move"\nabilities = "Dexterity"', {"checks": None, "abilities": ("dex",)}),
        ('extends = "bx"\ntitle = "B/X (Jo\'s v1.2)"', {"title": "B/X (Jo's v1.2)"}),
    ],
)
def test_aliases_and_case_are_accepted(text, expected):
    spec = parse_house_rules_file(text.encode())
    assert list_differences(spec, RULESETS[spec.key].spec) == expected


@pytest.mark.parametrize("key", ["3e", "5e-srd", "shadowdark"])
def test_a_data_file_defines_the_same_ruleset(key):
    text = (files("rules.rulesets") / "data" / f"{key}.toml").read_text(encoding="utf-8")
    assert parse_house_rules_file(text.encode()) == replace(RULESETS[key].spec, key="d20", aliases=())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fall_die = 10", 'extends = "bones"'),
        ('extends = "bones"\nfall_dei = 10', "Did you mean fall_die?"),
        ('extends = "bones"\nfall_die = 1', "fall_die must be from 2 to 100, not 1."),
        ('extends = "bones"\nfall_die = "2d6"', "fall_die must be a plain number"),
        ('extends = "bones"\nfall_die = true', "fall_die must be a plain number"),
        ('extends = "bones"\npiton_dice = []', "piton_dice must list"),
        ('extends = "bx"\ndexterity_bar = false', "would ignore dexterity_bar"),
        ('extends = "3e"\nsurface_dc = 5', "surface_dc is a table"),
        ('extends = "3e"\n[surface_dc]\nrough = 41', "rough: surface_dc must be from 0 to 40"),
        ('extends = "3e"\n[surface_dc]\nrough = 4\nbrick = 5', "rough is given twice"),
        ('extends = "3e"\n[surface_dc]\nladder = 4', "A ladder needs no roll"),
        ('extends = "3e"\n[surface_dc]\nrough = 4\nfall_die = 8', "Move it above"),
        ('extends = "3e"\nno_check_surfaces = ["tree"]', "no_check_surfaces lists tree"),
        (f'extends = "3e"\nsummary = "{"x" * 601}"', "summary has at most"),
        *(
            (f'extends = "3e"\ntitle = "{title}"', "title cannot be")
            for title in ("a*b*", "a @here", "a.gg/b", "", "x" * 33)
        ),
    ],
)
def test_invalid_values_are_rejected_by_name(text, expected):
    with pytest.raises(UserError, match=re.escape(expected)):
        parse_house_rules_file(text.encode())
