"""The `play`, `odds`, `plan` and `sheet` commands, which read a file and do not connect to Discord."""

import json
import re
from pathlib import Path
from random import Random, SystemRandom

import click
from msgspec.structs import asdict

from bot.formatting.checks import Detail
from bot.formatting.climb_status import format_summary
from bot.formatting.plans import format_best_plan
from bot.formatting.profiles import format_import_warnings, format_profile
from bot.formatting.rounds import format_round, group_by_round
from bot.formatting.text import strip_markdown
from bot.parsing.scene_toml import parse_scene_file
from bot.parsing.values import quote_text
from rules import limits
from rules.base import replace
from rules.dice import DiceSource, RandomDice, ScriptedDice
from rules.engine.scene_runner import play_rounds, set_up_scene
from rules.errors import UserError
from rules.odds.results import BestPlan, Odds, PartyOdds
from rules.rulesets import DEFAULT_RULES, RULESETS
from rules.state import Climb


def play_scene(path: Path, dice_script: str | None, seed: int | None, *, as_json: bool) -> None:
    dice = _create_dice_source(dice_script, seed)
    climb, setup_events = set_up_scene(parse_scene_file(_read_file(path)))
    steps = [(1, setup_events)]
    for climb, events in play_rounds(climb, dice):  # noqa: B020
        steps.append((climb.rounds, events))
    if as_json:
        _print_json({"rounds": climb.rounds, "climbers": _serialize_climbers(climb)})
        return
    rounds = (
        format_round(climb, round_events, Detail.DICE, with_title=round_events[0] == 1)
        for round_events in group_by_round(steps)
    )
    click.echo(strip_markdown("\n\n".join((*rounds, format_summary(climb)))))


def _create_dice_source(dice_script: str | None, seed: int | None) -> DiceSource:
    if dice_script is None:
        return RandomDice(SystemRandom() if seed is None else Random(seed))
    if seed is not None:
        raise UserError("Give --dice or --seed, not both.")
    faces = re.findall(r"[^\s,]+", dice_script)
    for face in faces:
        if not re.fullmatch("[0-9]{1,9}", face):
            raise UserError(f"--dice takes whole numbers, such as 14,1,7, and {quote_text(face)} is not one.")
    return ScriptedDice(map(int, faces))


def _serialize_climbers(climb: Climb) -> list[dict[str, object]]:
    return [
        {
            "name": climber.name,
            "height": climb.get_height(climber),
            "hp": climber.hp,
            "exhaustion": climber.condition.exhaustion,
            "status": climber.status,
        }
        for climber in climb.climbers
    ]


def print_odds(path: Path, chart_path: Path | None, *, compare: bool, as_json: bool) -> None:
    from bot.workers import jobs
    from rules.odds import party

    climb = _load_revealed_climb(path)
    if chart_path or not as_json:
        text, image = (jobs.build_comparison_report if compare else jobs.build_odds_report)(climb, bool(chart_path))
        if chart_path and image:
            _write_chart(chart_path, image.png)
    if not as_json:
        click.echo(strip_markdown(text))
    elif compare:
        best_plans = party.compare_best_plans(climb)
        results = {
            key: {"climbers": list(map(_serialize_odds, climber_odds)), **_serialize_best_plan(best_plans[key])}
            for key, climber_odds in party.compare_rulesets(climb).items()
        }
        _print_json({"rulesets": results})
    else:
        climbers = list(map(_serialize_odds, party.calculate_climber_odds(climb)))
        _print_json({"climbers": climbers, "party": _serialize_party_odds(party.calculate_party_odds(climb))})


def print_best_plan(path: Path, *, as_json: bool) -> None:
    from rules.odds.plan_odds import find_best_plan

    climb = _load_revealed_climb(path)
    best = find_best_plan(climb)
    if as_json:
        _print_json(_serialize_best_plan(best))
    else:
        click.echo(strip_markdown(format_best_plan(climb, best)))


def _load_revealed_climb(path: Path) -> Climb:
    """Return the scene at `path` with no pitch hidden, since the user can read the file."""
    climb = set_up_scene(parse_scene_file(_read_file(path))).climb
    return replace(climb, route=climb.route.reveal_hidden())


def _serialize_best_plan(best: BestPlan) -> dict[str, object]:
    """Return `best` with every key of a scene's `[plan]` table. The plan is None if climbing alone is best."""
    return {"plan": asdict(best.plan) if best.plan else None, "party": _serialize_party_odds(best.odds)}


def _serialize_party_odds(odds: PartyOdds) -> dict[str, object]:
    values: dict[str, object] = {"all_up": odds.all_up, "any_down": odds.any_down, "method": odds.method}
    if odds.method == "simulated":
        values["margin"] = odds.margin
    return values


def _serialize_odds(odds: Odds) -> dict[str, object]:
    """Return `odds` under the public `--json` keys, which are independent of the attribute names."""
    values: dict[str, object] = {
        "name": odds.name,
        "method": odds.method,
        "done": odds.done,
        "caught": odds.caught,
        "fell": odds.fell,
        "stuck": odds.stuck,
        "damage": odds.damage,
        "down": odds.down,
        "dead": odds.dead,
        "injured": odds.injured,
        "rounds": odds.rounds,
    }
    if odds.trials:
        values |= {"trials": odds.trials, "margin": odds.margin}
    return values


def print_character(path: Path, *, as_json: bool) -> None:
    from bot.importers import import_character

    result = import_character(_read_file(path))
    if as_json:
        _print_json({key: value for key, value in result.profile.to_dict().items() if value is not None})
    else:
        click.echo(
            strip_markdown(f"Read from {result.source}.\n{format_profile(result.profile, RULESETS[DEFAULT_RULES])}")
        )
    if result.warnings:
        click.echo(strip_markdown(format_import_warnings(result.warnings)), err=as_json)


def _read_file(path: Path) -> bytes:
    limits.validate_file_size(path.stat().st_size)
    with path.open("rb") as file:
        return file.read(limits.MAX_FILE_BYTES + 1)  # a pipe has no size to check first


def _write_chart(path: Path, png: bytes) -> None:
    if path.suffix.lower() != ".png":
        raise UserError(f"The chart is a PNG, so its name must end in .png, which {path} does not.")
    try:
        path.write_bytes(png)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None


def _print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False))
