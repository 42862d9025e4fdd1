"""Output of `piton play`, `odds`, `plan`, `sheet` and `demo`."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
import tomli_w
from click.testing import CliRunner

from bot.cli import piton
from rules.rulesets import RULESETS
from tests.support.character_exports import build_foundry_actor
from tests.support.play_steps import FALL_ROLLS, TEN_FOOT_ROLL, save_climber
from tests.support.simcord_harness import get_text

PITCH_TOML = "[[pitches]]\nheight = 60\ndc = 15\n"
CLIMBER_TOML = '[[climbers]]\nname = "A_da"\nstr = 16\ndex = 16\ncon = 14\nhp = 30\n'


@pytest.fixture
def run_cli(tmp_path):
    """Return a function that runs `command` with `options` on a file that contains `content`."""

    def invoke_command(command, *options, content=PITCH_TOML + CLIMBER_TOML):
        path = tmp_path / "input"
        path.write_text(content)
        return CliRunner().invoke(piton, [command, str(path), *map(str, options)], catch_exceptions=False)

    return invoke_command


async def test_play_prints_the_same_text_as_discord(run_cli, server, ann):
    dice = (TEN_FOOT_ROLL, *FALL_ROLLS, 6, 2)
    save_climber(ann, "A_da")
    server.script_dice(*dice)
    for command, options in (("climb start", {"dc": 15}), ("climb next", {"rounds": 5}), ("climb end", {})):
        last_reply = await ann(command, **options)
    channel_lines = "\n".join(map(get_text, server.list_public_messages())).splitlines()
    output_lines = run_cli("play", "--dice", ",".join(map(str, dice))).stdout.splitlines()
    assert (
        "  A_da lands after 10 ft · 1d6! (6!, 2) = 8 · 30 → 22 hp" in output_lines
        and output_lines[-1] in last_reply.text
    )
    assert [line for line in output_lines if line and line not in channel_lines] == []


def test_play_reports_the_last_complete_round_when_the_dice_are_exhausted(run_cli):
    climber = {"name": "A_da", "height": 10, "hp": 30, "exhaustion": 0, "status": "climbing"}
    assert json.loads(run_cli("play", "--dice", "7, 1", "--json").stdout) == {"rounds": 1, "climbers": [climber]}


def test_the_same_seed_gives_the_same_output(run_cli):
    assert (
        run_cli("play", "--seed", 1).stdout
        == run_cli("play", "--seed", 1).stdout
        != run_cli("play", "--seed", 2).stdout
    )


async def test_odds_prints_the_same_text_as_discord(run_cli, ann):
    save_climber(ann, "A_da")
    assert run_cli("odds").stdout.split() == (await ann("climb odds", dc=15)).text.split()
    assert run_cli("odds", "--compare").stdout.split() == (await ann("climb compare", dc=15)).text.split()


def test_json_probabilities_sum_to_one_under_every_ruleset(run_cli):
    odds_by_ruleset = json.loads(run_cli("odds", "--compare", "--json").stdout)["rulesets"]
    assert list(odds_by_ruleset) == list(RULESETS)
    assert odds_by_ruleset["bones"]["climbers"] == json.loads(run_cli("odds", "--json").stdout)["climbers"]
    for (odds,) in (ruleset_odds["climbers"] for ruleset_odds in odds_by_ruleset.values()):
        assert odds["method"] == "exact"
        assert sum(odds[key] for key in ("done", "caught", "fell", "stuck")) == pytest.approx(1)


def test_the_best_plan_has_the_odds_of_a_scene_that_contains_it(run_cli):
    scene_toml = PITCH_TOML + "hidden = true\n" + CLIMBER_TOML + '[[climbers]]\nname = "Bo"\ndex = 8\n'
    best = json.loads(run_cli("plan", "--json", content=scene_toml).stdout)
    assert (best["plan"]["leader"], best["plan"]["belayer"]) == ("A_da", "Bo") and best["party"]["all_up"] > 0.9
    assert json.loads(run_cli("odds", "--json", content=scene_toml).stdout)["party"]["all_up"] == 0
    planned_toml = scene_toml + tomli_w.dumps({"plan": best["plan"]})
    assert json.loads(run_cli("odds", "--json", content=planned_toml).stdout)["party"] == pytest.approx(best["party"])
    comparison = json.loads(run_cli("odds", "--compare", "--json", content=scene_toml).stdout)["rulesets"]["bones"]
    assert (comparison["plan"], comparison["party"]) == (best["plan"], pytest.approx(best["party"]))
    assert re.match(r"A_da leads.*Bo belays.*\nEveryone up 9", run_cli("plan", content=scene_toml).stdout)


def test_the_plan_is_null_if_climbing_alone_is_best(run_cli):
    assert json.loads(run_cli("plan", "--json").stdout)["plan"] is None
    assert "climbing alone" in run_cli("plan").stdout


def test_simulated_party_odds_have_a_margin(run_cli):
    scene_toml = 'rope = ["A_da", "Bo"]\n' + PITCH_TOML + CLIMBER_TOML + CLIMBER_TOML.replace("A_da", "Bo")
    party = json.loads(run_cli("odds", "--json", content=scene_toml).stdout)["party"]
    assert party["method"] == "simulated" and 0 < party["margin"] < 0.1


@pytest.mark.parametrize("options", [(), ("--compare",), ("--json",)])
def test_a_chart_is_written_as_a_png(run_cli, tmp_path, options):
    run_cli("odds", "--chart", tmp_path / "chart.png", *options)
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


def test_sheet_prints_the_imported_profile(run_cli):
    export_json = json.dumps(build_foundry_actor())
    assert re.match(
        r"Read from Foundry.*\nMira\nLevel 3 · STR 12 · DEX 16", run_cli("sheet", content=export_json).stdout
    )
    assert json.loads(run_cli("sheet", "--json", content=export_json).stdout)["dex"] == 16


@pytest.mark.parametrize(
    ("arguments", "content", "expected_error"),
    [
        (["play"], PITCH_TOML, "no one to climb it"),
        (["odds"], CLIMBER_TOML, "no wall"),
        (["play"], PITCH_TOML + "surfce = 'rock'\n" + CLIMBER_TOML, "surfce"),
        (["play", "--dice", "7,x"], PITCH_TOML + CLIMBER_TOML, '"x" is not one'),
        (["play", "--dice", "21"], PITCH_TOML + CLIMBER_TOML, "the rules roll a d20"),
        (["play", "--dice", "7", "--seed", "1"], PITCH_TOML + CLIMBER_TOML, "not both"),
        (["odds", "--chart", "chart.jpg"], PITCH_TOML + CLIMBER_TOML, "must end in .png"),
        (["odds", "--chart", "missing-directory/chart.png"], PITCH_TOML + CLIMBER_TOML, "Cannot write"),
        (["sheet"], "%PDF-1.7", "PDF"),
    ],
)
def test_invalid_input_is_reported_on_stderr(run_cli, arguments, content, expected_error):
    result = run_cli(*arguments, content=content)
    assert (result.exit_code, result.stdout) == (1, "")
    assert expected_error in result.stderr


def test_the_demo_serves_on_loopback_until_sigterm(tmp_path):
    database_path = tmp_path / "demo.db"
    command, project_directory = (
        [sys.executable, "-m", "bot.cli", "demo", "--database", database_path],
        Path(__file__).parents[2],
    )
    with subprocess.Popen(
        command, cwd=project_directory, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            url = re.fullmatch(r"The demo is at (http://127\.0\.0\.1:\S+)\n", process.stdout.readline())[1]
            with build_opener(ProxyHandler({})).open(url, timeout=30) as response:
                assert b"<html" in response.read()
            process.send_signal(signal.SIGTERM)
            _, stderr = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, stderr) == (0, "")
    assert database_path.read_bytes().startswith(b"SQLite format 3")
