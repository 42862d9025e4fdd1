"""The `piton` command. Each subcommand imports its dependencies lazily, so that `--help` starts quickly."""

import io
import sys
from pathlib import Path
from typing import Any

import click

from rules.errors import UserError

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON for programs instead of words.")


class PitonGroup(click.Group):
    """A command group that writes UTF-8 and reports `UserError` without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=PitonGroup, invoke_without_command=True)
@click.version_option(package_name="piton-bot")
@click.pass_context
def piton(ctx: click.Context) -> None:
    """A Discord dice bot for tabletop climbing. With no command, runs the bot with the settings in .env."""
    if not ctx.invoked_subcommand:
        from bot.cli.server import run_bot

        run_bot()


@piton.command()
@click.option("--port", type=click.IntRange(1, 65535), help="Serve on this port instead of a free one.")
@click.option("--database", type=OUTPUT_FILE, help="Keep the demo's climbs in this file between runs.")
def demo(port: int | None, database: Path | None) -> None:
    """Try the bot in a browser, with no token."""
    from bot.cli.demo import run_demo

    run_demo(port, database)


@piton.command()
@click.argument("scene", type=INPUT_FILE)
@click.option("--dice", help="Take the dice from this list, such as 14,1,7, and stop when it runs out.")
@click.option("--seed", type=int, help="Roll the same dice each time.")
@json_option
def play(scene: Path, dice: str | None, seed: int | None, as_json: bool) -> None:
    """Play a scene until no one can move."""
    from bot.cli.file_commands import play_scene

    play_scene(scene, dice, seed, as_json=as_json)


@piton.command()
@click.argument("scene", type=INPUT_FILE)
@click.option("--compare", is_flag=True, help="Under every ruleset, each with its best plan.")
@click.option("--chart", type=OUTPUT_FILE, help="Write the chart to this PNG file.")
@json_option
def odds(scene: Path, compare: bool, chart: Path | None, as_json: bool) -> None:
    """Work out a scene's odds."""
    from bot.cli.file_commands import print_odds

    print_odds(scene, chart, compare=compare, as_json=as_json)


@piton.command()
@click.argument("scene", type=INPUT_FILE)
@json_option
def plan(scene: Path, as_json: bool) -> None:
    """Find the best plan for a scene's party."""
    from bot.cli.file_commands import print_best_plan

    print_best_plan(scene, as_json=as_json)


@piton.command()
@click.argument("file", type=INPUT_FILE)
@json_option
def sheet(file: Path, as_json: bool) -> None:
    """Read a climber from TOML, Foundry VTT or D&D Beyond."""
    from bot.cli.file_commands import print_character

    print_character(file, as_json=as_json)


@piton.command()
@click.argument("file", type=OUTPUT_FILE, required=False)
@click.option("--database", type=INPUT_FILE, help="Copy this database instead of PITON_DATABASE.")
def backup(file: Path | None, database: Path | None) -> None:
    """Copy the database, even while the bot runs."""
    from bot.cli.server import create_backup

    create_backup(file, database)
