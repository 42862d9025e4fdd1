"""Reference scenes, run through the CLI. The first line of each scene file describes its case."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli import piton

SCENES = Path(__file__).parent / "scenes"
CASES = json.loads((SCENES / "expected.json").read_text(encoding="utf-8"))


def approximate_float(value):
    return pytest.approx(value, rel=1e-6, abs=1e-6) if isinstance(value, float) else value


@pytest.mark.parametrize("scene", sorted(path.name for path in SCENES.glob("*.toml")))
def test_a_scene_produces_its_expected_report(scene):
    case = CASES[scene]
    script = ["--dice", ",".join(map(str, case["dice"]))] if "dice" in case else []

    result = CliRunner().invoke(piton, [case["run"], str(SCENES / scene), "--json", *script], catch_exceptions=False)

    report = json.loads(result.stdout)
    climbers = {climber["name"]: climber for climber in report["climbers"]}
    assert report.get("rounds") == case.get("rounds")
    for name, expected in case["climbers"].items():
        assert {key: climbers[name][key] for key in expected} == {
            key: approximate_float(value) for key, value in expected.items()
        }
