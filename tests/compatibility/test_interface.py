"""Names that release 0.1.0 exposed in Discord, on the command line and in files. Later releases may only add."""

import json
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli import piton
from tests.compatibility.interface import list_slash_options
from tests.support.simcord_harness import get_select_menus

STRING, INTEGER, NUMBER = 3, 4, 10
WIDER_TYPES = {INTEGER: (NUMBER, STRING), NUMBER: (STRING,)}
CUSTOM_IDS = """
    help:for_gms delete-climber:climber forget retry:climb more:climb act-for:climb move:climb:name_crc:menu
    answer:climb:request_crc:accepted next:climb:revision:rounds end:climb:revision roll:climb:round
    undo:climb:revision keep:climb edit-route:route:draft route-form:route delete-route:route start-surface:draft
    start-route:draft start-over:draft:climb join:climb ready-made:climb odds:climb log:climb
    edit-basics:climber:climb:draft climber-basics:climber:climb:ruleset_crc edit-details:climber:draft
    climber-details:climber
"""
RULESET_CRCS = {
    "bones": 3750189868,
    "odnd": 3258485819,
    "bx": 1386878461,
    "1e": 3275548936,
    "1e-dmg": 3130713435,
    "dsg": 1611432352,
    "2e": 3246020433,
    "3e": 3233299814,
    "oed": 2223737504,
}
SURFACES = "slope rope-and-wall ledges tree rope rock rough cracked overhang smooth ladder"
CHECKBOX_VALUES = """
    thief=yes athletics=trained acrobatics=trained acrobatics=expert saves=str saves=dex saves=con traits=lucky
    traits=reliable traits=slow-fall armor=leather armor=padded armor=studded armor=scale armor=chain armor=banded
    armor=splint armor=plate armor=full-plate
"""
CLI_OPTIONS = {
    "demo": {"--port"},
    "play": {"--dice", "--seed", "--json"},
    "odds": {"--compare", "--chart", "--json"},
    "sheet": {"--json"},
    "backup": set(),
}
ODDS_KEYS = {"name", "method", "done", "caught", "fell", "stuck", "damage", "down", "dead", "injured", "rounds"}
PROFILE = """
name = "Ada"
level = 3
str = 12
dex = 16
con = 14
hp = 30
athletics = "trained"
acrobatics = "expert"
saves = ["dex"]
traits = ["lucky"]
thief = true
race = "elf"
armor = "studded"
load = 1
ranks = 4
climb_walls = 80
exhaustion = 1
weight = 150
pitons = 6
wounds = 2
pitons_used = 1
"""
SCENE = """
name = "Crag"
rules = "bones"
direction = "up"
drop = 10
rope = ["Ada", "Bo"]
gap = 20
options = {exhaustion = "2024", falls = "injury", caught_falls = "linear", checks = "100ft"}
pitches = [
    {height = 20, surface = "rock", condition = "damp", ledge = "perch", pitons = [10]},
    {height = 10, dc = 10, traverse = true, hidden = true, note = "Wet"},
]
climbers = [{name = "Ada", piton_every = 10}, {name = "Bo"}, {name = "Cy"}, {name = "Di", belays = "Cy"}]
"""


@pytest.fixture
def run_json(tmp_path):
    def run_command(command, content, *options):
        path = tmp_path / "input.toml"
        path.write_text(content)
        result = CliRunner().invoke(piton, [command, str(path), "--json", *options])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run_command


async def test_slash_commands_keep_their_options(server):
    released = json.loads((Path(__file__).parent / "fixtures" / "0.1.0-commands.json").read_text())
    current = list_slash_options(server.bot)
    for command, options in released.items():
        for name, (option_type, _, choices) in options.items():
            current_type, _, current_choices = current[command][name]
            assert current_type in (option_type, *WIDER_TYPES.get(option_type, ())), (command, name)
            assert not current_choices or (choices and set(choices) <= set(current_choices)), (command, name)
        for name, (_, required, _) in current[command].items():
            assert not required or options[name][1], (command, name)


async def test_custom_ids_are_routed_with_their_argument_counts(server):
    message = (await server.gm("climb start", dc=10, join=False)).message
    for name, *arguments in (pattern.split(":") for pattern in CUSTOM_IDS.split()):
        reply = await server.ann.send_custom_id(name + ":99" * len(arguments), message)
        assert "control is out of date" not in reply.text, name
    assert "control is out of date" in (await server.ann.send_custom_id("roll:99", message)).text


async def test_surface_menu_keeps_its_values(server):
    options = get_select_menus((await server.gm("climb start", height=40)).message)["start-surface:1"]
    assert set(SURFACES.split()) <= set(options.values())


async def test_climber_forms_keep_their_custom_ids_and_fields(server):
    await server.ann("climber create", name="Ada")
    checkbox_values, detail_fields = set(), set()
    for ruleset, crc in RULESET_CRCS.items():
        channel = server.guild.create_text_channel(ruleset)
        await server.gm.with_channel(channel)("climb start", surface="rock", rules=ruleset, join=False)
        basics = await server.ann.with_channel(channel).send_custom_id("edit-basics:1:0:0")
        assert basics.result.modal["custom_id"] == f"climber-basics:1:0:{crc}"
        assert {"name", "scores", "level", "hp", "ticks"} <= basics.modal_fields.keys()
        details = await server.ann.with_channel(channel).send_custom_id("edit-details:1:0")
        assert details.result.modal["custom_id"] == "climber-details:1"
        checkbox_values.update(basics.modal_fields["ticks"])
        detail_fields.update(details.modal_fields)
    assert set(CHECKBOX_VALUES.split()) <= checkbox_values
    assert {"race", "load", "ranks", "climb_walls", "exhaustion", "weight", "pitons"} <= detail_fields


@pytest.mark.parametrize("command", CLI_OPTIONS)
def test_cli_commands_keep_their_options(command):
    assert CLI_OPTIONS[command] <= {flag for parameter in piton.commands[command].params for flag in parameter.opts}
    assert CliRunner().invoke(piton, [command, "--help"]).exit_code == 0


def test_play_accepts_scene_keys_and_keeps_json_keys(run_json):
    output = run_json("play", SCENE, "--seed", "1")
    assert {"rounds", "climbers"} <= output.keys()
    assert {"name", "height", "hp", "exhaustion", "status"} <= output["climbers"][0].keys()


def test_odds_keeps_json_keys(run_json):
    scene = 'pitches = [{height = 10, surface = "rock"}]\nclimbers = [{name = "Ada"}]'
    assert run_json("odds", scene)["climbers"][0].keys() >= ODDS_KEYS
    assert run_json("odds", scene, "--compare")["rulesets"].keys() >= RULESET_CRCS.keys()


def test_sheet_keeps_profile_keys(run_json):
    assert run_json("sheet", "[[climbers]]" + PROFILE).items() >= tomllib.loads(PROFILE).items()
