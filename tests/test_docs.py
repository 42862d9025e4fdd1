"""The documentation matches the code."""

import re

import pytest

from bot.cli import piton
from bot.formatting.text import format_percent
from bot.parsing.pitch_lines import parse_pitch_lines
from bot.parsing.scene_toml import parse_scene_file
from bot.presets import load_preset_party, load_preset_routes
from rules.base import replace
from rules.engine.scene_runner import set_up_scene
from rules.odds.plan_odds import find_best_plan
from rules.scene import PartyMember, Scene
from tests.scripts.generate_command_reference import REFERENCE_PATH, format_reference

DOCS_DIRECTORY = REFERENCE_PATH.parent
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (DOCS_DIRECTORY.parent / "README.md", *DOCS_DIRECTORY.glob("*.md"))
}
MANUAL_TEXT = "\n".join(PAGES.values())


async def test_the_command_reference_matches_the_commands(server):
    assert PAGES[REFERENCE_PATH] == format_reference(server.bot.tree), (
        "Run: python -m tests.scripts.generate_command_reference"
    )


async def test_every_slash_command_that_the_manual_names_exists(server):
    commands = {command.qualified_name for command in server.bot.tree.walk_commands()}
    documented_commands = set(
        re.findall(r"`/((?:climber|climb|effect|gm|party|route) [a-z-]+|[a-z]+(?=[` ]))", MANUAL_TEXT)
    )
    assert documented_commands and documented_commands <= commands


def test_every_cli_command_and_setting_is_in_the_manual():
    settings = re.findall(
        r"^(\w+)=", (DOCS_DIRECTORY.parent / ".env.example").read_text(encoding="utf-8"), re.MULTILINE
    )
    for name in (*(f"piton {command}" for command in piton.commands), *settings):
        assert name in MANUAL_TEXT


def test_link_targets_and_anchors_exist():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
            path = (page.parent / target) if target else page
            assert path.exists(), f"{page.name} links to {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", PAGES[path], re.MULTILINE)
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_example_files_parse():
    scene_toml, pitch_lines = re.findall(r"```(?:toml)?\n(.*?)```", PAGES[DOCS_DIRECTORY / "files.md"], re.DOTALL)
    assert set_up_scene(parse_scene_file(scene_toml.encode())).climb.get_climber("Oswin").belays == "Mira"
    assert [pitch.height for pitch in parse_pitch_lines(pitch_lines)] == [40, 25, 50]


def scale_to_level(profile, level):
    dexterity = min(20, profile.dexterity + 2 * (level // 4)) if profile.thief else profile.dexterity
    return replace(profile, level=level, hp=profile.hp * (2 * level + 1) // 7, dexterity=dexterity)


def calculate_best_odds(route, level):
    party = tuple(PartyMember(scale_to_level(profile, level)) for profile in load_preset_party())
    return find_best_plan(set_up_scene(Scene(route.reveal_hidden(), party=party)).climb).odds


def meets_safety_threshold(odds):
    return odds.all_up >= 0.95 and odds.any_down <= 0.02


@pytest.mark.parametrize("name", load_preset_routes())
def test_a_preset_route_has_the_level_and_odds_that_the_manual_gives(name):
    row = re.search(rf"\| {name} \| .*? \| (\d+) \| (.*?) \| (.*?) \|", PAGES[DOCS_DIRECTORY / "routes.md"])
    route, level = load_preset_routes()[name].route, int(row[1])
    odds = calculate_best_odds(route, level)
    assert (format_percent(odds.all_up), format_percent(odds.any_down)) == (row[2], row[3])
    assert meets_safety_threshold(odds)
    assert level == 1 or not meets_safety_threshold(calculate_best_odds(route, level - 1))
